"""Plots what one target costs another, with the band of each. A point can be put on the sliders."""

from functools import partial
from statistics import fmean

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from workbench.features.design.outcomes import Compromise, Conflict
from workbench.features.design.ui.targets import goal_title
from workbench.features.design.wording import missed_text
from workbench.features.explore.ui.sweep_plots import BELOW, TARGET_OPACITY, axis_below, axis_beside, dot
from workbench.gui.plots.canvas import Canvas
from workbench.gui.plots.cards import save_picture
from workbench.gui.widgets import is_click
from workbench.model.designs import Design, Goal
from workbench.model.game import SIDES
from workbench.model.presets import Behaviour
from workbench.stats.intervals import Estimate
from workbench.stats.marks import Box, Drawing, Polyline, Text, fitted, linear, tick_text
from workbench.stats.scales import round_ticks
from workbench.stats.wording import changed_values, value_text

_HEIGHT, _LEFT, _RIGHT, _TOP = 230, 52, 14, 24


class TradeOffPlot(Canvas):
    picked = Signal(Behaviour)

    def __init__(self) -> None:
        super().__init__("Trade-off")
        self._players: list[Behaviour] = []
        self._chosen: Behaviour | None = None
        self.setFixedHeight(_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Save as an image…", lambda: save_picture(self, "Trade-off"))

    def show_conflict(self, design: Design, conflict: Conflict | None, on_sliders: Behaviour) -> None:
        points = [
            each
            for each in (conflict.trade_off if conflict else ())
            if all(v.value is not None for v in each.values)
        ]
        self._players, self._chosen = [each.player for each in points], on_sliders
        self.setVisible(bool(points))
        if conflict and points:
            self.set_source(partial(_drawing, design, conflict.goals[:2], points, on_sliders))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        over_point = self.pointed and self.pointed.cell
        self.setCursor(Qt.CursorShape.PointingHandCursor if over_point else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if is_click(event, self) and (box := self.box_at(event.position())) and box.cell:
            self.picked.emit(self._players[box.cell[0]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            boxes = sorted(
                (mark.x, mark.cell[0]) for mark in self.drawing.marks if isinstance(mark, Box) and mark.cell
            )
            players = list(dict.fromkeys(self._players[number] for _, number in boxes))[::step]
            place = players.index(self._chosen) + 1 if self._chosen in players else 0
            self.picked.emit(players[min(place, len(players) - 1)])
        else:
            super().keyPressEvent(event)


class _Axis:
    """It reaches over the estimates and the nearest end of the band."""

    def __init__(self, title: str, goal: Goal, estimates: list[Estimate], start: float, end: float) -> None:
        metric, self._pixels = goal.gauge.metric, (start, end)
        values = [each for estimate in estimates for each in vars(estimate).values() if each is not None]
        values.append(min(goal.band.low, goal.band.high, key=lambda end: abs(end - fmean(values))))
        margin = (max(values) - min(values)) / 12 or abs(values[0]) / 10 or 0.01
        low, high = min(values) - margin, max(values) + margin
        self._low, self._high = (
            max(low, 0) if min(values) >= 0 else low,
            min(high, 1) if metric.share else high,
        )
        scale, unit = (100, "%") if metric.share else (1, metric.unit)
        ticks = [each for each in round_ticks(self._low, self._high, 6) if self._low <= each <= self._high]
        self.ticks = [(self.place(each), tick_text(each * scale)) for each in ticks]
        self.title = ", ".join(filter(None, [title, unit]))
        self.band = sorted([self.place(goal.band.low), self.place(goal.band.high)])

    def place(self, value: float) -> float:
        return linear(self._low, self._high, *self._pixels)(min(self._high, max(self._low, value)))


def _drawing(
    design: Design, goals: tuple[Goal, ...], points: list[Compromise], on_sliders: Behaviour, width: float
) -> Drawing:
    right, bottom = width - _RIGHT, _HEIGHT - BELOW
    xs, ys = ([each.values[which] for each in points] for which in range(2))
    across_title, up_title = _titles(design, goals)
    x, y = _Axis(across_title, goals[0], xs, _LEFT, right), _Axis(up_title, goals[1], ys, bottom, _TOP)
    (x0, x1), (y0, y1) = x.band, y.band
    places = [(x.place(across.value or 0), y.place(up.value or 0)) for across, up in zip(xs, ys, strict=True)]
    drawing, ink = Drawing(width, _HEIGHT), SIDES[design.side]
    drawing.add(
        Text(0, 8, "Trade-off", bold=True, size=13),
        Text(right, 8, "Click a point. A hollow one misses other targets.", "muted", anchor="end", size=10),
        Box(x0, _TOP, max(1, x1 - x0), bottom - _TOP, "good", opacity=TARGET_OPACITY),
        Box(_LEFT, y0, right - _LEFT, max(1, y1 - y0), "good", opacity=TARGET_OPACITY),
        Polyline([(_LEFT, _TOP), (_LEFT, bottom), (right, bottom)], "border"),
        *axis_below(x.ticks, fitted(x.title, right), (_LEFT + right) / 2, bottom),
        *axis_beside(y.ticks, fitted(y.title, bottom), _LEFT, (_TOP + bottom) / 2),
        Polyline(
            [place for place, point in zip(places, points, strict=True) if _on_front(goals, point, points)],
            ink,
            width=1.5,
        ),
    )
    for number, (point, (across, up)) in enumerate(zip(points, places, strict=True)):
        first, second = point.values
        if first.low is not None and first.high is not None:
            drawing.add(Polyline([(x.place(first.low), up), (x.place(first.high), up)], "muted"))
        if second.low is not None and second.high is not None:
            drawing.add(Polyline([(across, y.place(second.low)), (across, y.place(second.high))], "muted"))
        if point.player == on_sliders:
            drawing.add(dot(across, up, 6.5, "text"))
        if point.nearest:
            reach = -24 if up > _TOP + 40 else 24  # clear of the line
            middle = min(right - 20, max(_LEFT + 22, across))
            drawing.add(
                Polyline([(across, up), (across, up + reach)], "muted"),
                Text(middle, up + 1.3 * reach, "Nearest", anchor="middle", size=10),
            )
        drawing.add(
            dot(across, up, 4, ink),
            *[dot(across, up, 2.5, "card")] * bool(point.missed),
            Box(across - 7, up - 7, 14, 14, tip=partial(_about, design, goals, point), cell=(number, 0)),
        )
    return drawing


def _titles(design: Design, goals: tuple[Goal, ...]) -> list[str]:
    """A shared target names no opponent, unless it is traded against its own metric."""
    apart = goals[0].gauge != goals[1].gauge
    return [
        goal.gauge.label if apart and design.is_shared(goal) else goal_title(design, goal) for goal in goals
    ]


def _on_front(goals: tuple[Goal, ...], point: Compromise, points: list[Compromise]) -> bool:
    """The nearest result may give up more of both than it must, for the sake of other targets."""
    misses = [goals[1].band.miss(each.values[1].value) for each in points[: points.index(point) + 1]]
    return misses[-1] == min(misses)


def _about(design: Design, goals: tuple[Goal, ...], point: Compromise) -> list[str]:
    figures = [
        f"{title}: {value_text(goal.gauge.metric, value)}"
        for title, goal, value in zip(_titles(design, goals), goals, point.values, strict=True)
    ]
    changes = changed_values(point.player.brain.params, point.player.params, design.player.params)
    also = f"It also misses {missed_text(design, point)}." if point.missed else "It keeps the other targets."
    return [*figures, also, ", ".join(changes), "Click to put it on the sliders."]
