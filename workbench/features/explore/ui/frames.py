"""What the pictures of a sweep share: their scales and axes, and the marks of the design."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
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
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text, linear, text_width, tick_text
from workbench.stats.scales import round_ticks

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
