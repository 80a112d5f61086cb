"""Draws a sweep: a curve for one number, ranked bars for any other parameter, and a heat map for two."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, pairwise
from math import cos, isfinite, sin, tau

import numpy as np

from workbench.features.explore.grids import Place, SweepAxis
from workbench.features.explore.sweeps import Point, Sweep
from workbench.features.explore.wording import place_lines
from workbench.gui.theme import mixed
from workbench.model.designs import Band
from workbench.model.jobs import Matchup
from workbench.plotting.axes import AXIS_DEPTH, Axes, Scale, extent
from workbench.plotting.marks import Box, Drawing, Mark, Polyline, Text, dot, fitted, small_text, text_width
from workbench.stats.intervals import Estimate
from workbench.stats.wording import interval_text, value_text

Cell = tuple[int, int]  # a row and a column on the screen
_Line = list[tuple[float, float]]

_TOP = 18
_LOWEST_ROW, _TALLEST_ROW = 15, 56
# The columns beside the bars begin so far from the right edge.
_FIGURES = 184
_INTERVALS = 108

# One or the other of these shows on every colour of a heat map.
OUTLINE = "#ffffff"
_CASING = "#14171c"

_LEGEND_WIDTH = 76
_SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)
# Viridis grows lighter all the way, so it can be read without telling colours apart.
_VIRIDIS = "#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"
_SHADES = [mixed(start, end, step / 8).name() for start, end in pairwise(_VIRIDIS) for step in range(8)]


@dataclass
class SweepDrawing(Drawing):
    places: dict[Cell, Place] = field(default_factory=dict)
    # It marks where the sliders are. That is kept apart, so that moving them draws nothing else again.
    sliders: Callable[[Matchup], list[Mark]] = lambda matchup: []

    def add_place(self, sweep: Sweep, place: Place, cell: Cell, box: Box) -> None:
        """Adds the box that answers the pointer for one place of the sweep."""
        self.places[cell] = place
        self.add(replace(box, tip=partial(place_lines, sweep, place, sweep.gauge), cell=cell))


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

    def position_in(self, matchup: Matchup) -> float | None:
        """Returns where the parameter's slider stands, or None if that is off the scale."""
        value = self._knob.value_in(matchup)
        if self._numeric:
            return value if self.edges[0] <= value <= self.edges[-1] else None
        return self._values.index(value) if value in self._values else None


def draw_sweep(sweep: Sweep, band: Band | None, width: float, height: float) -> SweepDrawing:
    """`band` is the design's target for the gauge of the sweep."""
    first, *others = sweep.grid.knobs
    return (_heat_map if others else _curve if first.is_number else _bars)(sweep, band, width, height)


def _curve(sweep: Sweep, band: Band | None, width: float, height: float) -> SweepDrawing:
    gauge = sweep.gauge
    (axis,) = sweep.grid.axes
    swept = SweptScale(axis)
    estimates = {point: point.estimate(gauge) for point in sweep.points}
    figures = _finite(estimates.values())
    axes = Axes.filling(swept.scale, Scale.of_gauge(gauge, figures, band), width, height, _TOP)
    drawing = SweepDrawing(width, height, [*axes.marks(), *_invalid_stretches(sweep, swept, axes)])
    if band and figures:
        target = axes.target(band, vertical=True)
        y = target.y + 9 if target.height > 18 else target.y - 8
        drawing.add(target, Text(axes.right - 4, y, "Target", "good", anchor="end"))
    if figures and (share := sweep.fair_share) and axes.up.low < share < axes.up.high:
        y = axes.y(share)
        drawing.add(Polyline([(axes.left, y), (axes.right, y)], "muted", dashes=(2, 3)))
        drawing.add(small_text(axes.left + 4, y - 8, "Fair share", anchor="start"))
    for points in sweep.stretches(gauge):
        xs = [swept.middles[point.place[0]] for point in points]
        ys = [estimates[point].value or 0 for point in points]
        drawing.add(*axes.confidence_band(xs, (_closed(estimates[each], axes.up) for each in points), "a"))
        drawing.add(*axes.curve(xs, ys, "a"))
        for point, x, y in zip(points, xs, ys, strict=True):
            drawing.add(*_point_marks(point, *axes.pixel(x, y), "a"))
    for point in sweep.points:
        drawing.add(*_failure_marks(point, axes.x(swept.middles[point.place[0]]), axes.bottom - 8))
    for step, span in enumerate(pairwise(swept.edges)):
        drawing.add_place(sweep, (step,), (0, step), Box(*axes.rect(span)))

    def sliders(matchup: Matchup) -> list[Mark]:
        if (position := swept.position_in(matchup)) is None:
            return []
        x = axes.x(position)
        now = f"Now {axis.knob.show(axis.knob.value_in(matchup))}"
        line = Polyline([(x, _TOP - 3), (x, axes.bottom)], "text", dashes=(4, 3))
        return [line, Text(min(x, axes.right - 30), 7, now, anchor="middle")]

    drawing.sliders = sliders
    return drawing


def _bars(sweep: Sweep, band: Band | None, width: float, height: float) -> SweepDrawing:
    gauge = sweep.gauge
    (axis,) = sweep.grid.axes
    ranks = {point.place: rank for rank, point in enumerate(sweep.ranked)}
    places = sorted(sweep.grid.places, key=lambda place: ranks.get(place, len(ranks)))
    values = [axis.values[step] for (step,) in places]
    names = list(map(axis.knob.show, values))
    figures = _finite(point.estimate(gauge) for point in sweep.points)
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
                *axes.error_bars(_closed(estimate, axes.across), row),
                *_point_marks(point, width - _FIGURES + 6, y, ""),
                *_failure_marks(point, width - _FIGURES - 6, y),
                Text(width - _INTERVALS - 8, y, figure, anchor="end"),
                small_text(width - 6, y, interval_text(gauge.metric, estimate)),
            )
        drawing.add_place(sweep, place, (row, 0), axes.row(row, width))

    def sliders(matchup: Matchup) -> list[Mark]:
        if (value := axis.knob.value_in(matchup)) not in values:
            return []
        row = values.index(value)
        stripe = replace(axes.row(row, width), ink="text", opacity=0.09)
        return [stripe, Text(4, axes.y(row), "Now", bold=True)]

    drawing.sliders = sliders
    return drawing


def _finite(estimates: Iterable[Estimate]) -> list[float]:
    return list(filter(isfinite, extent(estimates)))


def _closed(estimate: Estimate, scale: Scale) -> Estimate:
    """The interval of a percentile may be open, and then runs to the end of the scale."""
    low, high = (None if end is None else scale.clamp(end) for end in (estimate.low, estimate.high))
    return replace(estimate, low=low, high=high)


def _failure_marks(point: Point, x: float, y: float) -> list[Mark]:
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


def _heat_map(sweep: Sweep, band: Band | None, width: float, height: float) -> SweepDrawing:
    """The region that meets the design is outlined."""
    gauge = sweep.gauge
    across, up = map(SweptScale, sweep.grid.axes)
    axes = Axes.filling(across.scale, up.scale, width - _LEGEND_WIDTH, height, top=8)
    values = {point: point.value(gauge) for point in sweep.reached.values()}
    scale = Scale.of_gauge(gauge, values.values(), band)
    drawing = SweepDrawing(width, height, [*axes.marks()])
    if sweep.matches:
        measured = any(each is not None for each in values.values())
        drawing.add(*_legend(axes, scale, band if measured else None))
    else:
        drawing.add(Box(*axes.rect(), "field"))
    columns = [axes.rect(across=span)[::2] for span in pairwise(across.edges)]
    rows = [axes.rect(up=span)[1::2] for span in pairwise(up.edges)]
    symbols: list[Mark] = []
    for place, point in _nearest(sweep).items():
        column, row = place
        x, cell_width = columns[column]
        y, cell_height = rows[row]
        value = values[point]
        box = Box(x, y, cell_width, cell_height, "field" if value is None else _shade(scale, value))
        drawing.add_place(sweep, place, (-row, column), box)
        if point.place == place:
            symbols += _symbols(point, value, box)
    drawing.add(*symbols, *_cased(list(_borders(sweep, across, up, axes))))

    def sliders(matchup: Matchup) -> list[Mark]:
        first, second = across.position_in(matchup), up.position_in(matchup)
        if first is None or second is None:
            return []
        x, y = axes.pixel(first, second)
        ring = [(x + 7 * cos(step * tau / 24), y + 7 * sin(step * tau / 24)) for step in range(26)]
        arms = [[(x + 7 * dx, y + 7 * dy), (x + 13 * dx, y + 13 * dy)] for dx, dy in _SIDES]
        return _cased([ring, *arms])

    drawing.sliders = sliders
    return drawing


def _nearest(sweep: Sweep) -> dict[Place, Point]:
    """Returns for each place its own point or, until that is reached, the nearest one that is."""
    found = dict(sweep.reached)
    reached = list(found.values())
    if reached and (missing := [place for place in sweep.grid.places if place not in found]):
        theirs, ours = np.array(list(found)) @ (1, 1j), np.array(missing) @ (1, 1j)
        nearest = np.abs(ours[:, None] - theirs).argmin(axis=1).tolist()
        found |= {place: reached[number] for place, number in zip(missing, nearest, strict=True)}
    return found


def _symbols(point: Point, value: float | None, box: Box) -> Iterator[Mark]:
    middle = box.x + box.width / 2, box.y + box.height / 2
    if value is None:
        yield small_text(*middle, "×" if point.problem else "–", anchor="middle")
    elif point.met:
        yield from (dot(*middle, 3.5, _CASING), dot(*middle, 2.3, OUTLINE))
    yield from _failure_marks(point, box.x + box.width - 6, box.y + 6)


def _borders(sweep: Sweep, across: SweptScale, up: SweptScale, axes: Axes) -> Iterator[_Line]:
    """Yields the sides of cells that part those on target from the others."""
    xs = [round(axes.x(edge)) for edge in across.edges]
    ys = [round(axes.y(edge)) for edge in up.edges]
    inside = {place for place, point in sweep.reached.items() if point.on_target}
    for column, row in inside:
        for dx, dy in _SIDES:
            if (column + dx, row + dy) not in inside:
                yield [
                    (xs[column + (dx > 0)], ys[row + (dy > 0)]),
                    (xs[column + (dx >= 0)], ys[row + (dy >= 0)]),
                ]


def _cased(lines: list[_Line]) -> list[Mark]:
    return [Polyline(line, ink, width=width) for ink, width in ((_CASING, 4), (OUTLINE, 2)) for line in lines]


def _legend(beside: Axes, scale: Scale, band: Band | None) -> Iterator[Mark]:
    title = f"{scale.title} (the bracket is the target)" if band else scale.title
    x = beside.right + 16
    axes = replace(beside, up=replace(scale, title=title), left=x, right=x + 12)
    edges = np.linspace(scale.low, scale.high, len(_SHADES) + 1).tolist()
    for span, ink in zip(pairwise(edges), _SHADES, strict=True):
        yield Box(*axes.rect(up=span), ink)
    yield from axes.labels_beside(on_the_right=True)
    if band:
        _, top, _, height = axes.rect(up=(band.low, band.high))
        bracket = [(x - 2, top), (x - 7, top), (x - 7, top + height), (x - 2, top + height)]
        yield Polyline(bracket, "good", width=2)


def _shade(scale: Scale, value: float) -> str:
    share = (value - scale.low) / (scale.high - scale.low)
    return _SHADES[min(len(_SHADES) - 1, int(share * len(_SHADES)))]
