"""Draws a sweep of one parameter: a curve for a number, and ranked bars for a choice, an order or a mix."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from workbench.features.explore.axes import SweepAxis
from workbench.features.explore.grids import Place
from workbench.features.explore.sweeps import Point, Sweep
from workbench.features.explore.wording import place_lines
from workbench.model.designs import Band
from workbench.model.gauges import Gauge
from workbench.model.jobs import Matchup
from workbench.plotting.axes import AXIS_DEPTH, Axes, Scale, extent
from workbench.plotting.marks import Box, Drawing, Mark, Polyline, Text, dot, fitted, small_text, text_width
from workbench.stats.wording import interval_text, value_text

Cell = tuple[int, int]  # a row and a column on the screen

_TOP = 18
_LOWEST_ROW, _TALLEST_ROW = 15, 56
# The columns beside the bars begin so far from the right edge.
_FIGURES = 184
_INTERVALS = 108


class SweepSubject(NamedTuple):
    sweep: Sweep
    gauge: Gauge
    band: Band | None  # the design's target for the gauge


@dataclass
class SweepDrawing(Drawing):
    places: dict[Cell, Place] = field(default_factory=dict)
    # It marks where the sliders are. That is kept apart, so that moving them draws nothing else again.
    sliders: Callable[[Matchup], list[Mark]] = lambda matchup: []

    def add_place(self, subject: SweepSubject, place: Place, cell: Cell, box: Box) -> None:
        """Adds the box that answers the pointer for one place of the sweep."""
        self.places[cell] = place
        self.add(replace(box, tip=partial(place_lines, subject.sweep, place, subject.gauge), cell=cell))


class SweptScale:
    """Lays the values of a swept parameter along a scale. Each has a stretch, from one edge to the next."""

    def __init__(self, axis: SweepAxis) -> None:
        self._knob = knob = axis.knob
        self._values = values = axis.values
        self._numeric = knob.is_number and len(values) > 1
        self.middles = middles = list(values if self._numeric else range(len(values)))
        first, last = (middles[1] - middles[0], middles[-1] - middles[-2]) if self._numeric else (1, 1)
        low, high = middles[0] - first / 2, middles[-1] + last / 2
        self.edges = [low, *((a + b) / 2 for a, b in pairwise(middles)), high]
        if self._numeric and len(values) > 6:
            factor = 1 if knob.share is None else 100
            whole = not isinstance(values[0], float)
            self.scale = Scale.within(low, high, axis.label, most=12, factor=factor, whole=whole)
        else:
            names = (knob.show(value).removesuffix("%") for value in values)
            self.scale = Scale(low, high, list(zip(middles, names, strict=True)), axis.label, named=True)

    def span(self, step: int) -> tuple[float, float]:
        return self.edges[step], self.edges[step + 1]

    def position_in(self, matchup: Matchup) -> float | None:
        """Returns where the parameter's slider stands, or None if that is off the scale."""
        value = self._knob.value_in(matchup)
        if self._numeric:
            return value if self.edges[0] <= value <= self.edges[-1] else None
        return self._values.index(value) if value in self._values else None


def draw_curve(subject: SweepSubject, width: float, height: float) -> SweepDrawing:
    sweep, gauge, band = subject
    (axis,) = sweep.grid.axes
    swept = SweptScale(axis)
    estimates = {point: point.estimate(gauge) for point in sweep.points}
    figures = extent(estimates.values())
    axes = Axes.filling(swept.scale, Scale.of_gauge(gauge, figures, band), width, height, _TOP)
    drawing = SweepDrawing(width, height, [*axes.marks(), *_invalid_stretches(sweep, swept, axes)])
    if band and figures:
        target = axes.target(band, vertical=True)
        y = target.y + 9 if target.height > 18 else target.y - 8
        drawing.add(target, Text(axes.right - 4, y, "Target", "good", anchor="end"))
    for points in sweep.stretches(gauge):
        xs = [swept.middles[point.place[0]] for point in points]
        ys = [estimates[point].value or 0 for point in points]
        drawing.add(
            *axes.confidence_band(xs, map(estimates.__getitem__, points), "a"), *axes.curve(xs, ys, "a")
        )
        for point, x, y in zip(points, xs, ys, strict=True):
            drawing.add(*_point_marks(point, *axes.pixel(x, y), "a"))
    for point in sweep.points:
        drawing.add(*failure_marks(point, axes.x(swept.middles[point.place[0]]), axes.bottom - 8))
    for step in range(len(axis.values)):
        drawing.add_place(subject, (step,), (0, step), Box(*axes.rect(swept.span(step))))

    def sliders(matchup: Matchup) -> list[Mark]:
        if (position := swept.position_in(matchup)) is None:
            return []
        x = axes.x(position)
        return [
            Polyline([(x, _TOP - 3), (x, axes.bottom)], "text", dashes=(4, 3)),
            Text(
                min(x, axes.right - 30),
                7,
                f"Now {axis.knob.show(axis.knob.value_in(matchup))}",
                anchor="middle",
            ),
        ]

    drawing.sliders = sliders
    return drawing


def draw_bars(subject: SweepSubject, width: float, height: float) -> SweepDrawing:
    sweep, gauge, band = subject
    (axis,) = sweep.grid.axes
    ranks = {point.place: rank for rank, point in enumerate(sweep.ranked)}
    places = sorted(sweep.grid.places, key=lambda place: ranks.get(place, len(ranks)))
    values = [axis.values[step] for (step,) in places]
    names = list(map(axis.knob.show, values))
    figures = extent(point.estimate(gauge) for point in sweep.points)
    axes = Axes.of_rows(
        Scale.of_gauge(gauge, [0, *figures] if figures else [], band),
        len(places),
        row_height=max(_LOWEST_ROW, min(_TALLEST_ROW, (height - _TOP - AXIS_DEPTH) // len(places))),
        left=min(0.36 * width, max(map(text_width, [axis.label, *names]))) + 44,
        top=_TOP,
        right=width - _FIGURES - 12,
    )
    drawing = SweepDrawing(width, axes.bottom + AXIS_DEPTH, [*axes.marks()])
    drawing.add(Text(axes.left - 8, 7, fitted(axis.label, axes.left - 8), "muted", anchor="end"))
    if band and figures:
        target = axes.target(band)
        drawing.add(target, Text(target.x + target.width / 2, 7, "Target", "good", anchor="middle"))
    for row, place in enumerate(places):
        drawing.add(axes.name_beside(row, names[row], indent=36))
        if point := sweep.reached.get(place):
            y = axes.y(row)
            estimate = point.estimate(gauge)
            figure = "Not valid" if point.problem else value_text(gauge.metric, estimate)
            drawing.add(
                Box(*axes.rect((0, estimate.value or 0), (row - 0.31, row + 0.31)), "a", opacity=0.8),
                *axes.error_bars(estimate, row),
                *_point_marks(point, width - _FIGURES + 6, y, ""),
                *failure_marks(point, width - _FIGURES - 6, y),
                Text(width - _INTERVALS - 8, y, figure, anchor="end"),
                small_text(width - 6, y, interval_text(gauge.metric, estimate)),
            )
        drawing.add_place(subject, place, (row, 0), axes.row(row, width))

    def sliders(matchup: Matchup) -> list[Mark]:
        if (value := axis.knob.value_in(matchup)) not in values:
            return []
        row = values.index(value)
        return [
            replace(axes.row(row, width), ink="text", opacity=0.09),
            Text(4, axes.y(row), "Now", bold=True),
        ]

    drawing.sliders = sliders
    return drawing


def failure_marks(point: Point, x: float, y: float) -> list[Mark]:
    """Returns a "!" if matches failed. It has a ground of its own, so that it shows on any colour."""
    if not point.failed:
        return []
    return [dot(x, y, 5, "warning"), Text(x, y, "!", "card", anchor="middle", size=9, bold=True)]


def _point_marks(point: Point, x: float, y: float, ink: str) -> list[Box]:
    """A point on target gets a ring, which is filled once that is proven. Others get a dot of any `ink`."""
    if not point.on_target:
        return [dot(x, y, 2.5, ink)] if ink else []
    disc = dot(x, y, 5.5, "good")
    return [disc] if point.met else [disc, dot(x, y, 3.5, "card")]


def _invalid_stretches(sweep: Sweep, swept: SweptScale, axes: Axes) -> Iterator[Mark]:
    for invalid, run in groupby(sweep.points, lambda point: bool(point.problem)):
        if invalid:
            steps = [point.place[0] for point in run]
            x, y, width, height = axes.rect((swept.edges[steps[0]], swept.edges[steps[-1] + 1]))
            yield Box(x, y, width, height, "muted", opacity=0.14)
            angle = -90 if width < 64 else 0
            yield Text(x + width / 2, y + height / 2, "Not valid", "muted", anchor="middle", angle=angle)
