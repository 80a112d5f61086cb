"""A drawing as SVG."""

from html import escape

from workbench.model.names import printable
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text

_INKS = {
    "text": "#1b2029",
    "muted": "#5d6778",
    "border": "#d3d8e1",
    "warning": "#bb2440",
    "a": "#0b6fd0",
    "b": "#c96500",
}


def markup(text: str) -> str:
    """A user's text, safe in an element or an attribute. Control characters are allowed in neither."""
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
            tip = "\n".join(map(markup, mark.tip()))
            return f'<rect {place} rx="{mark.radius}" {paint}>{tip and f"<title>{tip}</title>"}</rect>'
        case Polyline():
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points)
            if mark.fill:
                return f'<polygon points="{points}" fill="{ink}" fill-opacity="{mark.fill:.2f}"/>'
            dashes = f' stroke-dasharray="{" ".join(map(str, mark.dashes))}"' * bool(mark.dashes)
            paint = f'fill="none" stroke="{ink}" stroke-width="{mark.width}"{dashes}'
            return f'<polyline points="{points}" {paint}/>'
        case Text():
            place = f'transform="translate({mark.x:.1f} {mark.y:.1f}) rotate({mark.angle})" dy="0.35em"'
            style = f'font-size="{mark.size}" text-anchor="{mark.anchor}"' + ' font-weight="600"' * mark.bold
            return f'<text {place} {style} fill="{ink}">{markup(mark.text)}</text>'
