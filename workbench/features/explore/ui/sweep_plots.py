"""What the pictures of a sweep share: their scales and axes, and the marks of the design."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

from workbench.features.explore.axes import Axis
from workbench.features.explore.conclusions import place_lines
from workbench.features.explore.grids import Place
from workbench.features.explore.points import Point
from workbench.features.explore.sweeps import Sweep
from workbench.model.designs import Band
from workbench.model.gauges import Gauge
from workbench.model.jobs import Matchup
from workbench.model.parameters import Value
from workbench.stats.intervals import Estimate
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text, fitted, linear, text_width, tick_text
from workbench.stats.scales import round_ticks
from workbench.stats.wording import interval_text, value_text

Cell = tuple[int, int]  # a row and a column on the screen

TARGET_OPACITY = 0.16
BELOW = 36  # the height of an axis under a plot
SLANT = -40  # degrees


class Subject(NamedTuple):
    sweep: Sweep
    gauge: Gauge
    band: Band | None  # the design's target for it


@dataclass
class SweepPicture(Drawing):
    places: dict[Cell, Place] = field(default_factory=dict)
    # Where the sliders are. It is apart, so that moving them draws nothing else again.
    sliders: Callable[[Matchup], list[Mark]] = lambda matchup: []

    def add_place(self, subject: Subject, place: Place, cell: Cell, *area: float, ink: str = "") -> None:
        """What is pointed at, and clicked."""
        x, y, width, height = area
        self.places[cell] = place
        tip = partial(place_lines, subject.sweep, place, subject.gauge)
        self.add(Box(x, y, width, height, ink, tip=tip, cell=cell))


class Ruler:
    """A metric's scale between two pixels. It reaches the target, and ends at round numbers."""

    def __init__(
        self, gauge: Gauge, band: Band | None, figures: Iterable[float | None], start: float, end: float
    ) -> None:
        metric = gauge.metric
        known = [figure for figure in figures if figure is not None]
        known = [*known, *band.to_dict().values()] if band and known else known
        low, high = min(known, default=0), max(known, default=1)
        if high - low < 1e-6:  # or it would magnify a difference of nothing
            low, high = (0, 1) if metric.share else (min(0, low), max(0, high) or 1)
        self._factor = 100 if metric.share else 1
        self._ticks = round_ticks(self._factor * low, self._factor * high, most=6)
        self.low, self.high = self._ticks[0] / self._factor, self._ticks[-1] / self._factor
        self.at = linear(self.low, self.high, start, end)
        unit = "%" if metric.share else metric.unit
        self.label = f"{gauge.label}, {unit}" if unit else gauge.label
        ends = (band.low, band.high) if band else (inf, inf)
        first, last = (min(self.high, max(self.low, each)) for each in ends)
        self.target = sorted((self.at(first), self.at(last))) if band and known else []

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(tick / self._factor), tick_text(tick)) for tick in self._ticks]


class Track:
    """An axis between two pixels. Each of its values has a stretch of them, from one edge to the next."""

    def __init__(self, axis: Axis, start: float, end: float) -> None:
        self.axis = axis
        self._numbers = axis.knob.is_number and len(axis.values) > 1
        spots = axis.values if self._numbers else range(len(axis.values))
        first, last = (spots[1] - spots[0], spots[-1] - spots[-2]) if self._numbers else (1, 1)
        self._ends = spots[0] - first / 2, spots[-1] + last / 2
        self._at = linear(*self._ends, start, end)
        self.middles = list(map(self._at, spots))
        self.edges = [round(each) for each in (start, *((a + b) / 2 for a, b in pairwise(self.middles)), end)]

    def of(self, value: Value) -> float | None:
        """None if it is not on the axis."""
        if self._numbers:
            return self._at(value) if self._ends[0] <= value <= self._ends[1] else None
        return self.middles[self.axis.values.index(value)] if value in self.axis.values else None

    @property
    def ticks(self) -> list[tuple[float, str]]:
        knob, values = self.axis
        if not self._numbers or len(values) <= 6:
            names = (knob.show(value).removesuffix("%") for value in values)
            return list(zip(self.middles, names, strict=True))
        factor = 1 if knob.share is None else 100
        ticks = round_ticks(factor * values[0], factor * values[-1], most=10)
        spots = (
            (self.of(tick / factor), tick) for tick in ticks if isinstance(values[0], float) or tick % 1 == 0
        )
        return [(spot, tick_text(tick)) for spot, tick in spots if spot is not None]


def widest(ticks: Iterable[tuple[float, str]]) -> float:
    return max((text_width(text, 10) for _, text in ticks), default=0)


def axis_below(ticks: list[tuple[float, str]], label: str, x: float, y: float) -> Iterator[Mark]:
    """`x` is its middle. Names that would collide are set aslant."""
    slanted = is_crowded(ticks)
    for spot, text in ticks:
        yield Polyline([(spot, y), (spot, y + 3)], "border")
        yield Text(
            spot, y + 11, text, "muted", anchor="end" if slanted else "middle", size=10, angle=SLANT * slanted
        )
    yield Text(x, y + BELOW - 8 + slant_depth(ticks), label, "muted", anchor="middle")


def is_crowded(ticks: list[tuple[float, str]]) -> bool:
    return any(widest(ticks) > right - left for (left, _), (right, _) in pairwise(ticks))


def slant_depth(ticks: list[tuple[float, str]]) -> float:
    """The height that setting them aslant adds."""
    return round(0.55 * widest(ticks)) * is_crowded(ticks)


def axis_beside(ticks: list[tuple[float, str]], label: str, x: float, y: float) -> Iterator[Mark]:
    """`y` is its middle."""
    for spot, text in ticks:
        yield Text(x - 6, spot, text, "muted", anchor="end", size=10)
    yield Text(8, y, label, "muted", anchor="middle", angle=-90)


def dot(x: float, y: float, radius: float, ink: str) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, ink, radius=radius)


def failure_marks(point: Point, x: float, y: float) -> list[Mark]:
    """A ! where matches failed. It has a ground of its own, so that it shows on any colour."""
    if not point.failed:
        return []
    return [dot(x, y, 5, "warning"), Text(x, y, "!", "card", anchor="middle", size=9, bold=True)]


def point_marks(point: Point, x: float, y: float, ink: str) -> list[Box]:
    """A ring where it is on target, which is filled once that is proven. Elsewhere a dot of `ink`, if any."""
    if not point.on_target:
        return [dot(x, y, 2.5, ink)] if ink else []
    return [dot(x, y, 5.5, "good")] + [dot(x, y, 3.5, "card")] * (not point.met)


_TOP = 18


def draw_curve(subject: Subject, width: float, height: float) -> SweepPicture:
    sweep, gauge, band = subject
    (axis,), picture = sweep.grid.axes, SweepPicture(width, height)
    estimates = {point: point.estimate(gauge) for point in sweep.points}
    right, bottom = width - 8, height - BELOW
    ruler = Ruler(
        gauge, band, (end for each in estimates.values() for end in vars(each).values()), bottom, _TOP
    )
    track = Track(axis, left := 28 + widest(ruler.ticks), right)
    picture.add(
        *(Polyline([(left, y), (right, y)], "border") for y, _ in ruler.ticks),
        *axis_beside(ruler.ticks if sweep.matches else [], ruler.label, left, (_TOP + bottom) / 2),
        *axis_below(track.ticks, axis.label, (left + right) / 2, bottom),
        *_refusals(subject, track, bottom),
    )
    if ruler.target:
        upper, lower = ruler.target
        picture.add(
            Box(left, upper, right - left, max(1, lower - upper), "good", opacity=TARGET_OPACITY),
            Text(right - 4, upper + 9 if lower - upper > 18 else upper - 8, "Target", "good", anchor="end"),
        )
    for points in sweep.stretches(gauge):
        spots = [(track.middles[point.place[0]], estimates[point]) for point in points]
        line = [(x, ruler.at(each.value or 0)) for x, each in spots]
        picture.add(*_band(spots, ruler), Polyline(line, "a", width=2))
        for point, (x, y) in zip(points, line, strict=True):
            picture.add(*point_marks(point, x, y, "a"))
    for point in sweep.points:
        picture.add(*failure_marks(point, track.middles[point.place[0]], bottom - 8))
    for at, (start, end) in enumerate(pairwise(track.edges)):
        picture.add_place(subject, (at,), (0, at), start, _TOP, end - start, bottom - _TOP)

    def sliders(matchup: Matchup) -> list[Mark]:
        if (x := track.of(value := axis.knob.value_in(matchup))) is None:
            return []
        name = Text(min(x, right - 30), 7, f"Now {axis.knob.show(value)}", anchor="middle")
        return [Polyline([(x, _TOP - 3), (x, bottom)], "text", dashes=(4, 3)), name]

    picture.sliders = sliders
    return picture


def _band(spots: list[tuple[float, Estimate]], ruler: Ruler) -> Iterator[Mark]:
    """It breaks off at a point without an interval. A point whose neighbours have none gets a line."""
    for bounded, run in groupby(spots, lambda spot: spot[1].low is not None):
        if bounded:
            ends = [((x, ruler.at(each.low or 0)), (x, ruler.at(each.high or 0))) for x, each in run]
            lows, highs = zip(*ends, strict=True)
            yield Polyline([*lows, *highs[::-1]], "a", fill=0.25 if len(ends) > 1 else 0)


def _refusals(subject: Subject, track: Track, bottom: float) -> Iterator[Mark]:
    for refused, run in groupby(subject.sweep.points, lambda point: bool(point.problem)):
        if refused:
            places = [point.place[0] for point in run]
            start, end = track.edges[places[0]], track.edges[places[-1] + 1]
            yield Box(start, _TOP, end - start, bottom - _TOP, "muted", opacity=0.14)
            middle = (start + end) / 2, (_TOP + bottom) / 2
            yield Text(*middle, "Not valid", "muted", anchor="middle", angle=-90 * (end - start < 64))


_LOWEST_ROW, _TALLEST_ROW = 15, 56
_FIGURES, _INTERVALS = 184, 108  # widths, from the right edge


def draw_bars(subject: Subject, width: float, height: float) -> SweepPicture:
    sweep, gauge, band = subject
    knob, values = sweep.grid.axes[0]
    ranks = {point.place: rank for rank, point in enumerate(sweep.ranked)}
    places = sorted(sweep.grid.places, key=lambda place: ranks.get(place, len(ranks)))
    down = max(_LOWEST_ROW, min(_TALLEST_ROW, (height - _TOP - BELOW) // len(places)))
    bottom = _TOP + down * len(places)
    picture = SweepPicture(width, bottom + BELOW)
    title = sweep.grid.axes[0].label
    names = min(0.36 * width, max(text_width(text) for text in (title, *map(knob.show, values))))
    left, right = names + 44, width - _FIGURES - 12
    estimates = {point.place: point.estimate(gauge) for point in sweep.points}
    figures = [end for each in estimates.values() for end in vars(each).values()]
    ruler = Ruler(gauge, band, [0, *figures] if figures else [], left, right)
    picture.add(
        Text(left - 8, 7, fitted(title, left - 8), "muted", anchor="end"),
        *(Polyline([(x, _TOP), (x, bottom)], "border") for x, _ in ruler.ticks),
        *axis_below(ruler.ticks if figures else [], ruler.label, (left + right) / 2, bottom),
    )
    if ruler.target:
        start, end = ruler.target
        picture.add(
            Box(start, _TOP, max(1, end - start), bottom - _TOP, "good", opacity=TARGET_OPACITY),
            Text((start + end) / 2, 7, "Target", "good", anchor="middle"),
        )
    for row, place in enumerate(places):
        y, thickness = _TOP + (row + 0.5) * down, round(0.62 * down)
        picture.add(Text(left - 8, y, fitted(knob.show(values[place[0]]), names), anchor="end"))
        if point := sweep.reached.get(place):
            estimate = estimates[place]
            start, end = sorted((ruler.at(0), ruler.at(estimate.value or 0)))
            figure = "Not valid" if point.problem else value_text(gauge.metric, estimate)
            picture.add(
                Box(start, y - thickness / 2, end - start, thickness, "a", opacity=0.8),
                *point_marks(point, width - _FIGURES + 6, y, ""),
                *failure_marks(point, width - _FIGURES - 6, y),
                Text(width - _INTERVALS - 8, y, figure, anchor="end"),
                Text(width - 6, y, interval_text(gauge.metric, estimate), "muted", anchor="end", size=10),
            )
            if estimate.low is not None and estimate.high is not None:
                picture.add(
                    Polyline([(ruler.at(estimate.low), y), (ruler.at(estimate.high), y)], "text", width=1.5)
                )
        picture.add_place(subject, place, (row, 0), 1, y - down / 2, width - 2, down)

    def sliders(matchup: Matchup) -> list[Mark]:
        rows = (row for row, (at,) in enumerate(places) if values[at] == knob.value_in(matchup))
        if (row := next(rows, None)) is None:
            return []
        top = _TOP + row * down
        return [Box(0, top, width, down, "text", opacity=0.09), Text(4, top + down / 2, "Now", bold=True)]

    picture.sliders = sliders
    return picture
