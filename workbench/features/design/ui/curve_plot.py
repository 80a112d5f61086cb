"""Plots the wanted difficulty curve as a band, with the measured ones on it. The mouse draws the band."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from workbench.gui.plots.canvas import Canvas
from workbench.model.designs import Band
from workbench.model.gauges import Gauge
from workbench.model.parameters import Ranged
from workbench.plotting.axes import Axes, Scale, extent, shown_unit, with_unit
from workbench.plotting.marks import (
    SMALL,
    Box,
    Drawing,
    Mark,
    Polyline,
    Text,
    dot,
    fitted,
    small_text,
    text_width,
)
from workbench.stats.intervals import Estimate
from workbench.stats.round_numbers import round_up
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text, interval_text, value_text

_HEIGHT = 210
_GRIP = 8  # An end of the band is taken from so many pixels away.
_NEW_WIDTH = 0.2  # A new band takes this share of the plot's height.
_DASHES = 5, 3


class MeasuredCurve(NamedTuple):
    name: str
    ink: str
    values: Mapping[float, Estimate]
    tuned: bool = False


@dataclass(frozen=True)
class CurveFigures:
    gauge: Gauge
    rule: Ranged[Any]
    stops: Sequence[float]  # The band can be drawn at these values of the rule.
    bands: Mapping[float, Band]
    traces: Sequence[MeasuredCurve]
    typical: Sequence[float]  # The scale covers these too, so that it has a size before anything is drawn.
    played: float  # The arena has this value of the rule.


@dataclass
class _Stroke:
    axes: Axes  # They hold still under the mouse.
    end: str  # It is "low" or "high" if one end is being dragged.
    at: float  # These two are where the mouse last was.
    level: float
    bands: dict[float, Band]


class CurvePlot(Canvas):
    """A stroke is reported when it ends, so that it is one edit. Escape drops it."""

    drawn = Signal(object)  # It carries the new bands, by the values of the rule.

    def __init__(self) -> None:
        super().__init__("Difficulty curve")
        self.figures: CurveFigures
        self._stroke: _Stroke | None = None
        self.setFixedHeight(_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def axes(self) -> Axes:
        return self._stroke.axes if self._stroke else _axes(self.figures, self.width())

    def show_figures(self, figures: CurveFigures) -> None:
        if self._stroke and figures.bands != self.figures.bands:  # Undo has taken its band away.
            self._stroke = None
        self.figures = figures
        self.set_source(self._make_drawing)

    def stop_at(self, x: float) -> float:
        axes = self.axes
        return min(self.figures.stops, key=lambda at: abs(axes.x(at) - x))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or not self._is_inside(point):
            return
        level = self.axes.values_at(point.x(), point.y())[1]
        self._stroke = _Stroke(self.axes, self._end_at(point), self.stop_at(point.x()), level, {})
        if self._stroke.at not in self.figures.bands:  # A mere click moves nothing that is there.
            self._extend(self._stroke, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._stroke:
            self._extend(self._stroke, point)
            return
        super().mouseMoveEvent(event)
        shapes = Qt.CursorShape
        if self._is_inside(point):
            self.setCursor(shapes.SizeVerCursor if self._end_at(point) else shapes.CrossCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (stroke := self._stroke) and event.button() == Qt.MouseButton.LeftButton:
            self._drop_stroke()
            if stroke.bands:
                self.drawn.emit(stroke.bands)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._stroke and event.key() == Qt.Key.Key_Escape:
            self._drop_stroke()
        else:
            super().keyPressEvent(event)

    def _drop_stroke(self) -> None:
        self._stroke = None
        self.set_source(self._make_drawing)

    def _is_inside(self, point: QPointF) -> bool:
        axes = self.axes
        return axes.left <= point.x() and axes.top - _GRIP <= point.y() <= axes.bottom + _GRIP

    def _end_at(self, point: QPointF) -> str:
        axes = self.axes
        at = self.stop_at(point.x())
        if at not in self.figures.bands or abs(axes.x(at) - point.x()) > 2 * _GRIP:
            return ""
        low, high = (abs(y - point.y()) for y in _heights(axes, self.figures.bands[at]))
        return "" if min(low, high) > _GRIP else "low" if low < high else "high"

    def _extend(self, stroke: _Stroke, point: QPointF) -> None:
        figures = self.figures
        scale = stroke.axes.up
        level = stroke.axes.values_at(point.x(), point.y())[1]
        if stroke.end:
            stroke.bands[stroke.at] = _with_end(figures.bands[stroke.at], stroke.end, level, scale)
        else:
            # A quick stroke skips stops, which get the levels on its line.
            here = self.stop_at(point.x())
            for at in figures.stops:
                if at == here or min(stroke.at, here) < at < max(stroke.at, here):
                    share = 1 if at == here else (at - stroke.at) / (here - stroke.at)
                    middle = stroke.level + share * (level - stroke.level)
                    stroke.bands[at] = _around(figures.bands.get(at), middle, scale, figures.gauge)
            stroke.at, stroke.level = here, level
        self.set_source(self._make_drawing)

    def _make_drawing(self, width: float) -> Drawing:
        figures = self.figures
        axes = self.axes
        bands = dict(sorted({**figures.bands, **(self._stroke.bands if self._stroke else {})}.items()))
        drawing = Drawing(width, _HEIGHT)
        drawing.add(*axes.marks(), *_legend(axes, figures.traces), *_arena_mark(axes, figures.played))
        drawing.add(*_band_marks(axes, bands))
        for trace in figures.traces:
            drawing.add(*_trace_marks(axes, trace, bands))
        if self._stroke and self._stroke.at in bands:
            text = _wanted_text(figures, self._stroke.at, bands)
            drawing.add(small_text(axes.right, 7, text, "text"))
        elif not bands:
            middle = (axes.left + axes.right) / 2, (axes.top + axes.bottom) / 2 - 8
            drawing.add(Text(*middle, "Drag across to draw the curve you want.", "muted", anchor="middle"))
        edges = [-inf, *((left + right) / 2 for left, right in pairwise(figures.stops)), inf]
        for at, span in zip(figures.stops, pairwise(edges), strict=True):
            drawing.add(Box(*axes.rect(across=span), tip=partial(_about, figures, at)))
        return drawing


def _axes(figures: CurveFigures, width: float) -> Axes:
    gauge, rule, stops = figures.gauge, figures.rule, figures.stops
    margin = (stops[-1] - stops[0]) / 24 or 1
    ticks = [(at, rule.show(at)) for at in stops]
    title = fitted(with_unit(rule.title, rule.unit), width - 80)
    across = Scale(stops[0] - margin, stops[-1] + margin, ticks, title)
    low, high = 0.0, 1.0
    if not gauge.metric.share:
        values = [
            0,
            *figures.typical,
            *(end for band in figures.bands.values() for end in band.to_dict().values()),
        ]
        values += extent(Estimate(each.value) for trace in figures.traces for each in trace.values.values())
        # There is room to drag an end outwards, and the scale then grows.
        low, high = 1.2 * min(values), 1.2 * max(values) or 1
    factor, unit = shown_unit(gauge.metric)
    up = Scale.around(low, high, fitted(with_unit(gauge.label, unit), _HEIGHT - 40), most=5, factor=factor)
    return Axes.filling(across, up, width, _HEIGHT, top=24)


def _fineness(scale: Scale) -> float:
    return round_up((scale.high - scale.low) / 100)


def _snapped(value: float, scale: Scale) -> float:
    step = _fineness(scale)
    return round(round(scale.clamp(value) / step) * step, 12)


def _with_end(band: Band, end: str, level: float, scale: Scale) -> Band:
    """An end that is dragged off the plot is open, unless the other is. It never reaches the other."""
    value = _snapped(level, scale)
    room = _fineness(scale)
    if end == "low":
        low = -inf if level <= scale.low and band.high < inf else max(value, scale.low + room)
        return Band(min(low, round(scale.clamp(band.high) - room, 12)), band.high)
    high = inf if level >= scale.high and band.low > -inf else min(value, scale.high - room)
    return Band(band.low, max(high, round(scale.clamp(band.low) + room, 12)))


def _around(band: Band | None, middle: float, scale: Scale, gauge: Gauge) -> Band:
    """Returns the band with another middle, or a new one. A share's is open where it meets 0 or 1."""
    span = scale.high - scale.low
    width = scale.clamp(band.high) - scale.clamp(band.low) if band else _NEW_WIDTH * span
    width = min(max(width, _fineness(scale)), span - _fineness(scale))
    low = _snapped(min(middle - width / 2, scale.high - width), scale)
    high = round(low + width, 12)
    if gauge.metric.share:
        return Band(low or -inf, high if high < 1 else inf)
    return Band(low, high)


def _heights(axes: Axes, band: Band) -> tuple[float, float]:
    return axes.y(axes.up.clamp(band.low)), axes.y(axes.up.clamp(band.high))


def _band_marks(axes: Axes, bands: Mapping[float, Band]) -> Iterator[Mark]:
    """Only the stops have targets, so they are solid and the band between them is faint."""
    columns = [(axes.x(at), *_heights(axes, band)) for at, band in bands.items()]
    if len(columns) > 1:
        lower, upper = ([(column[0], column[end]) for column in columns] for end in (1, 2))
        yield Polyline(lower + upper[::-1], "good", fill=0.13)
    for (x, bottom, top), band in zip(columns, bands.values(), strict=True):
        yield Box(x - 5, top, 10, bottom - top, "good", opacity=0.22)
        for y, end in (bottom, band.low), (top, band.high):
            yield Box(x - 8, y - 2, 16, 4, "good", radius=2, opacity=1 if abs(end) < inf else 0.35)


def _trace_marks(axes: Axes, trace: MeasuredCurve, bands: Mapping[float, Band]) -> Iterator[Mark]:
    known = {at: each for at, each in trace.values.items() if each.value is not None}
    points = [axes.pixel(at, axes.up.clamp(each.value or 0)) for at, each in known.items()]
    if len(points) > 1:
        yield Polyline(points, trace.ink, width=2, dashes=_DASHES if trace.tuned else ())
    for (at, estimate), (x, y) in zip(known.items(), points, strict=True):
        if estimate.low is not None and estimate.high is not None:
            ends = _heights(axes, Band(estimate.low, estimate.high))
            yield Polyline([(x, end) for end in ends], trace.ink, width=1.5)
        is_missed = at in bands and Verdict.of(estimate, bands[at]) is Verdict.MISSED
        yield dot(x, y, 4, "warning" if is_missed else trace.ink)
        if trace.tuned:
            yield dot(x, y, 2.3, "card")


def _arena_mark(axes: Axes, played: float) -> Iterator[Mark]:
    if axes.across.low < played < axes.across.high:
        x = axes.x(played)
        yield Polyline([(x - 4, axes.bottom), (x, axes.bottom - 6), (x + 4, axes.bottom)], "muted", fill=1)


def _legend(axes: Axes, traces: Sequence[MeasuredCurve]) -> Iterator[Mark]:
    x = axes.left
    yield Box(x, 3, 14, 8, "good", opacity=0.4)
    yield small_text(x + 19, 7, "Wanted", anchor="start")
    x += 70
    # Against several opponents the colours are named once, and the tooltip has what does not fit.
    for trace in [each for each in traces if not each.tuned] + [each for each in traces if each.tuned][:1]:
        name = "Tuned" if trace.tuned else fitted(trace.name, 80, SMALL)
        if x + 19 + text_width(name, SMALL) > axes.right:
            return
        yield Polyline([(x, 7), (x + 14, 7)], trace.ink, width=2, dashes=_DASHES if trace.tuned else ())
        yield small_text(x + 19, 7, name, anchor="start")
        x += 28 + text_width(name, SMALL)


def _wanted_text(figures: CurveFigures, at: float, bands: Mapping[float, Band]) -> str:
    wanted = band_text(figures.gauge.metric, bands[at]) if at in bands else "no target"
    return f"{figures.rule.title} {figures.rule.show(at)}: {wanted}"


def _about(figures: CurveFigures, at: float) -> list[str]:
    metric = figures.gauge.metric
    lines = [_wanted_text(figures, at, figures.bands)]
    for trace in figures.traces:
        if (found := trace.values.get(at)) and found.value is not None:
            bounds = "" if found.low is None else f" ({interval_text(metric, found)})"
            lines.append(f"{trace.name}: {value_text(metric, found)}{bounds}")
    if at == figures.played:
        lines.append("The small triangle marks this as the one in the arena.")
    if at in figures.bands:
        return [*lines, "Drag the band or either end. Right-click to play it or remove it."]
    return [*lines, "Click or drag to put the band here."]
