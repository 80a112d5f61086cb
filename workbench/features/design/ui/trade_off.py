"""Plots what one target costs another, with the band of each. A point can be put on the sliders."""

from collections.abc import Callable
from functools import partial
from statistics import fmean

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from workbench.features.design.outcomes import Compromise, Conflict
from workbench.features.design.ui.targets import goal_title
from workbench.features.design.wording import changes_text, missed_text
from workbench.gui.plots.canvas import Canvas
from workbench.gui.plots.cards import offer_saving, save_picture
from workbench.model.designs import Design, Goal
from workbench.model.game import SIDES
from workbench.model.presets import Preset
from workbench.plotting.axes import AXIS_DEPTH, Axes, Scale, extent, shown_unit, with_unit
from workbench.plotting.marks import SMALL, Box, Drawing, Polyline, Text, dot, fitted
from workbench.stats.intervals import Estimate
from workbench.stats.wording import value_text

_HEIGHT = 230
_HINT = "Click a point. A hollow one misses other targets."


class TradeOffPlot(Canvas):
    picked = Signal(Preset)

    def __init__(self) -> None:
        super().__init__("Trade-off")
        self._results: list[Preset] = []
        self._chosen: Preset | None = None
        self.setFixedHeight(_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._pick)
        offer_saving(self, lambda: save_picture(self, "Trade-off"))

    def show_conflict(
        self, design: Design, conflict: Conflict | None, is_tried: Callable[[Preset], bool]
    ) -> None:
        found = conflict.trade_off if conflict else ()
        points = [point for point in found if all(each.value is not None for each in point.values)]
        self._results = [point.result for point in points]
        self._chosen = next(filter(is_tried, self._results), None)
        self.setVisible(bool(points))
        if conflict and points:
            self.set_source(partial(_drawing, design, conflict.goals[:2], points, self._chosen))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            from_the_left = sorted((box.x, number) for (number, _), box in self.cells.items())
            ordered = [self._results[number] for _, number in from_the_left][::step]
            # Two points may have the same result, and a step must get past both.
            place = max((at + 1 for at, each in enumerate(ordered) if each == self._chosen), default=0)
            self.picked.emit(ordered[min(place, len(ordered) - 1)])
        else:
            super().keyPressEvent(event)

    def _pick(self, number: int) -> None:
        self.picked.emit(self._results[number])


def _drawing(
    design: Design, goals: tuple[Goal, ...], points: list[Compromise], on_sliders: Preset | None, width: float
) -> Drawing:
    x_title, y_title = _titles(design, goals)
    across = _scale(x_title, width - 14, goals[0], [point.values[0] for point in points])
    up = _scale(y_title, _HEIGHT - AXIS_DEPTH, goals[1], [point.values[1] for point in points])
    axes = Axes.filling(across, up, width, _HEIGHT, top=24)
    pixels = [axes.pixel(*(each.value or 0 for each in point.values)) for point in points]
    front = [pixel for pixel, point in zip(pixels, points, strict=True) if _on_front(goals, point, points)]
    ink = SIDES[design.side]
    drawing = Drawing(width, _HEIGHT)
    drawing.add(
        Text(0, 8, "Trade-off", bold=True, size=13),
        Text(axes.right, 8, _HINT, "muted", anchor="end", size=SMALL),
        axes.target(goals[0].band),
        axes.target(goals[1].band, vertical=True),
        *axes.marks(),
        Polyline(front, ink, width=1.5),
    )
    for number, (point, (x, y)) in enumerate(zip(points, pixels, strict=True)):
        drawing.add(*axes.error_bars(point.values[0], point.values[1], "muted", width=1))
        if point.result == on_sliders:
            drawing.add(dot(x, y, 6.5, "text"))
        if point.nearest:
            reach = -24 if y > axes.top + 40 else 24  # That keeps the word clear of the line.
            middle = min(axes.right - 20, max(axes.left + 22, x))
            drawing.add(
                Polyline([(x, y), (x, y + reach)], "muted"),
                Text(middle, y + 1.3 * reach, "Nearest", anchor="middle", size=SMALL),
            )
        drawing.add(dot(x, y, 4, ink))
        if point.missed:
            drawing.add(dot(x, y, 2.5, "card"))
        drawing.add(Box(x - 7, y - 7, 14, 14, tip=partial(_about, design, goals, point), cell=(number, 0)))
    return drawing


def _scale(title: str, room: float, goal: Goal, estimates: list[Estimate]) -> Scale:
    """Returns a scale that reaches over the estimates and the nearer end of the goal's band."""
    values = extent(estimates)
    values.append(min(goal.band.low, goal.band.high, key=lambda end: abs(end - fmean(values))))
    margin = (max(values) - min(values)) / 12 or abs(values[0]) / 10 or 0.01
    low, high = min(values) - margin, max(values) + margin
    low = max(low, 0) if min(values) >= 0 else low
    high = min(high, 1) if goal.gauge.metric.share else high
    factor, unit = shown_unit(goal.gauge.metric)
    return Scale.within(low, high, fitted(with_unit(title, unit), room), most=6, factor=factor)


def _titles(design: Design, goals: tuple[Goal, ...]) -> list[str]:
    """A shared target names no opponent, unless it is traded against its own metric."""
    apart = goals[0].gauge != goals[1].gauge
    return [goal_title(design, goal, shared=apart and design.is_shared(goal)) for goal in goals]


def _on_front(goals: tuple[Goal, ...], point: Compromise, points: list[Compromise]) -> bool:
    """The nearest result may give up more of both than it must, for the sake of other targets."""
    misses = [goals[1].band.miss(each.values[1].value) for each in points[: points.index(point) + 1]]
    return misses[-1] == min(misses)


def _about(design: Design, goals: tuple[Goal, ...], point: Compromise) -> list[str]:
    figures = [
        f"{title}: {value_text(goal.gauge.metric, value)}"
        for title, goal, value in zip(_titles(design, goals), goals, point.values, strict=True)
    ]
    also = f"It also misses {missed_text(design, point)}." if point.missed else "It keeps the other targets."
    return [*figures, also, changes_text(design, point.result), "Click to put it on the sliders."]
