"""Writes a drawing as SVG, in the colours of the light theme."""

from html import escape

import numpy as np

from workbench.model.names import printable
from workbench.plotting.marks import Box, Drawing, Mark, Polyline, Raster, Text

_INKS = {
    "text": "#1b2029",
    "muted": "#5d6778",
    "border": "#d3d8e1",
    "warning": "#bb2440",
    "good": "#0a7d5c",
    "a": "#0b6fd0",
    "b": "#c96500",
}


def markup(text: str) -> str:
    """Makes a user's text safe in an element or an attribute. Neither allows control characters."""
    return escape(printable(text))


def svg(drawing: Drawing, title: str) -> str:
    size = f'width="{drawing.width:.0f}" viewBox="0 0 {drawing.width:.0f} {drawing.height:.0f}"'
    marks = "\n".join(map(_element, drawing.marks))
    return f'<svg {size} role="img" aria-label="{markup(title)}">\n{marks}\n</svg>'


def _element(mark: Mark) -> str:
    ink = _INKS.get(mark.ink, mark.ink)
    match mark:
        case Box():
            place = f'x="{mark.x:.1f}" y="{mark.y:.1f}" width="{mark.width:.1f}" height="{mark.height:.1f}"'
            paint = f'fill="{ink}" fill-opacity="{mark.opacity:.2f}"' if ink else 'fill-opacity="0"'
            tip = "<title>{}</title>".format("\n".join(map(markup, mark.tip()))) if mark.tip else ""
            return f'<rect {place} rx="{mark.radius}" {paint}>{tip}</rect>'
        case Raster():
            height, width = np.divide((mark.height, mark.width), mark.opacities.shape)
            cells = (
                Box(mark.x + column * width, mark.y + row * height, width, height, ink, opacity=share)
                for (row, column), share in np.ndenumerate(mark.opacities)
            )
            return "".join(map(_element, cells))
        case Polyline():
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points)
            if mark.fill:
                return f'<polygon points="{points}" fill="{ink}" fill-opacity="{mark.fill:.2f}"/>'
            dashes = f' stroke-dasharray="{" ".join(map(str, mark.dashes))}"' if mark.dashes else ""
            paint = f'fill="none" stroke="{ink}" stroke-width="{mark.width}"{dashes}'
            return f'<polyline points="{points}" {paint}/>'
        case Text():
            place = f'transform="translate({mark.x:.1f} {mark.y:.1f}) rotate({mark.angle})" dy="0.35em"'
            weight = ' font-weight="600"' if mark.bold else ""
            style = f'font-size="{mark.size}" text-anchor="{mark.anchor}"{weight}'
            return f'<text {place} {style} fill="{ink}">{markup(mark.text)}</text>'
