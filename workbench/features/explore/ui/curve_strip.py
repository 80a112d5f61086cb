"""A response curve over a slider: what the chosen metric would be along it."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QToolTip, QWidget

from workbench.features.explore.conclusions import place_lines
from workbench.features.explore.points import Point
from workbench.features.explore.ui.curves import Curve, Curves
from workbench.gui.plots.canvas import Canvas
from workbench.gui.theme import colours, mixed
from workbench.gui.widgets import is_click, tip
from workbench.model.knobs import RULES, Knob
from workbench.stats.marks import Box, Drawing, Polyline, linear
from workbench.stats.wording import band_text

_HEIGHT, _SLIDER = 22, 18
_OVERLAP = 7  # with the empty top of the slider below
_INSET = 8  # to the middle of a slider's handle at either end
_BAR = 6  # the width for each option of a choice
_FADED = 0.25


class CurveStrip(Canvas):
    """All strips share one scale, so that a parameter that does little looks flat. A choice gets bars."""

    picked = Signal(object)  # a value

    def __init__(self, curves: Curves, knob: Knob) -> None:
        super().__init__(f"Response to {knob.title}")
        self.curves, self._knob = curves, knob
        self._shown: object = None
        self.setFixedHeight(_HEIGHT)
        if options := getattr(knob.parameter, "options", ()):
            self.setFixedWidth(_BAR * len(options))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setVisible(False)
        curves.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.curves.set_on_show(self._knob, True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.curves.set_on_show(self._knob, False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        lines = self.pointed.tip() if self.pointed else []
        QToolTip.showText(event.globalPosition().toPoint(), tip(*lines), self)  # at once, to read along it

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        curve, box = self.curves.shown.get(self._knob), self.box_at(event.position())
        if is_click(event, self) and curve and box and box.cell:
            self.picked.emit(curve.sweep.grid.axes[0].values[box.cell[1]])

    def refresh(self) -> None:
        self.setVisible(self.curves.gauge is not None)
        curve, extent = self.curves.shown.get(self._knob), self.curves.extent
        if (curve, extent) != self._shown:
            self._shown = curve, extent
            self.set_source(partial(_draw, curve, extent))


class SliderUnderCurve(QWidget):
    def __init__(self, slider: QWidget, curve: CurveStrip) -> None:
        super().__init__()
        # They share a cell, since the strip reaches down to the groove.
        self._curve, grid = curve, QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(curve, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(slider, 0, 0, Qt.AlignmentFlag.AlignBottom)
        curve.curves.changed.connect(self._fit)
        curve.refresh()
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(_SLIDER + (_HEIGHT - _OVERLAP) * (self._curve.curves.gauge is not None))


def _draw(curve: Curve | None, extent: tuple[float, float], width: float) -> Drawing:
    drawing = Drawing(width, _HEIGHT)
    if curve is None:
        return drawing
    knob, values = curve.sweep.grid.axes[0]
    ink = _ink("muted" if knob.owner == RULES else knob.owner, curve.fresh)
    to_y, inset = linear(*extent, _HEIGHT - 1.5, 1.5), _INSET * knob.is_number
    if knob.is_number and len(values) > 1:
        xs = list(map(linear(values[0], values[-1], inset, width - inset), values))
    else:
        xs = [(at + 0.5) * width / len(values) for at in range(len(values))]
    if band := curve.band:
        top, bottom = to_y(min(extent[1], band.high)) - 0.5, to_y(max(extent[0], band.low)) + 0.5
        drawing.add(Box(inset, top, width - 2 * inset, bottom - top, _ink("good", curve.fresh), opacity=0.3))
    for points in curve.sweep.stretches(curve.gauge):
        spots = [(xs[point.place[0]], to_y(point.value(curve.gauge) or 0)) for point in points]
        bars = (Box(x - 2, y - 1, 4, _HEIGHT - y + 1, ink) for x, y in spots)
        drawing.add(*(_line(points, spots, ink) if knob.is_number else bars))
    warning = _ink("warning", curve.fresh)
    failing = (xs[point.place[0]] for point in curve.sweep.points if point.failed)
    drawing.add(*(Box(x - 1.5, 0, 3, 3, warning) for x in failing))
    edges = [0, *((left + right) / 2 for left, right in pairwise(xs)), width]
    for at, (start, end) in enumerate(pairwise(edges)):
        drawing.add(Box(start, 0, end - start, _HEIGHT, tip=partial(_describe, curve, at), cell=(0, at)))
    return drawing


def _ink(name: str, fresh: bool) -> str:
    return mixed(colours().card, getattr(colours(), name), 1 if fresh else _FADED).name()


def _line(points: list[Point], spots: list[tuple[float, float]], ink: str) -> Iterator[Polyline]:
    """It is dotted where the slider would push another along."""
    yield Polyline([(spots[0][0], _HEIGHT), *spots, (spots[-1][0], _HEIGHT)], ink, fill=0.14)
    steps = zip(pairwise(spots), pairwise(points), strict=True)
    for pushes, run in groupby(steps, lambda step: any(point.pushed for point in step[1])):
        starts, ends = zip(*(line for line, _ in run), strict=True)
        yield Polyline([starts[0], *ends], ink, width=1.5, dashes=(2, 2) if pushes else ())


def _describe(curve: Curve, at: int) -> list[str]:
    if not curve.fresh:
        return ["This curve is out of date. It is played again once the window is idle."]
    target = [f"Target: {band_text(curve.gauge.metric, curve.band)}"] if curve.band else []
    return place_lines(curve.sweep, (at,), curve.gauge) + target
