"""The axes of every plot, and the marks that are placed by them.

A `Scale` says what one direction of a plot shows, in the units of the data. `Axes` put two scales on a
rectangle of pixels. They draw the ticks, the grid and the titles, and turn data into marks.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.model.designs import Band
from workbench.model.gauges import Gauge
from workbench.model.metrics import Metric
from workbench.plotting.marks import (
    SMALL,
    Anchor,
    Box,
    Mark,
    Point,
    Polyline,
    Text,
    fitted,
    small_text,
    text_width,
)
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.round_numbers import round_ticks, short

Tick = tuple[float, str]  # a position and its label
Span = tuple[float, float]
N = TypeVar("N", float, Floats)

AXIS_DEPTH = 33  # the height of the labels and the title under a plot
SLANT = -40  # degrees, for names that would collide

_EVERYTHING = -math.inf, math.inf
_LABEL_DEPTH = 18
_LABEL_WIDTH = 27  # Narrower labels get this much room too, so that a plot holds still as they change.


@dataclass(frozen=True)
class Scale:
    low: float  # the value at the left, or at the bottom
    high: float
    ticks: Sequence[Tick] = ()
    title: str = ""
    grid: bool = False
    named: bool = False  # Crowded names are set aslant, whereas crowded numbers are thinned out.

    @classmethod
    def around(cls, low: float, high: float, title: str = "", *, most: int = 4, factor: float = 1) -> Self:
        """Returns a scale with a grid, widened to end at round numbers. Labels are values times `factor`."""
        ticks = numbered(round_ticks(factor * low, factor * high, most), factor)
        return cls(ticks[0][0], ticks[-1][0], ticks, title, grid=True)

    @classmethod
    def within(
        cls,
        low: float,
        high: float,
        title: str = "",
        *,
        most: int = 4,
        factor: float = 1,
        whole: bool = False,
    ) -> Self:
        """Returns a scale with just these ends, and ticks at the round (or `whole`) numbers between them."""
        shown = [
            tick
            for tick in round_ticks(factor * low, factor * high, most)
            if low - 1e-9 <= tick / factor <= high + 1e-9 and not (whole and tick % 1)
        ]
        return cls(low, high, numbered(shown, factor), title)

    @classmethod
    def of_counts(cls, low: float, high: float, title: str = "") -> Self:
        """Returns a logarithmic scale. Its ends, and all that is plotted on it, are logarithms to base 10."""
        powers = range(max(0, math.ceil(low)), math.floor(high) + 1)
        return cls(low, high, [(power, short(10**power)) for power in powers], title)

    @classmethod
    def of_gauge(cls, gauge: Gauge, values: Iterable[float | None], target: Band | None = None) -> Self:
        """Returns a scale that covers the values and the target. It has no labels until there is a value."""
        factor, unit = shown_unit(gauge.metric)
        known = [value for value in values if value is not None]
        if target and known:
            known += target.to_dict().values()
        low, high = min(known, default=0), max(known, default=1)
        if high - low < 1e-6:  # It would magnify a difference of nothing.
            low, high = (0, 1) if gauge.metric.share else (min(0, low), max(0, high) or 1)
        scale = cls.around(low, high, with_unit(gauge.label, unit), most=6, factor=factor)
        return scale if known else replace(scale, ticks=[(value, "") for value, _ in scale.ticks])

    def clamp(self, value: float) -> float:
        return sorted((self.low, value, self.high))[1]

    def closed(self, end: float) -> float:
        """Returns the end of an interval, or the scale's own in place of an infinite one."""
        return end if math.isfinite(end) else self.clamp(end)


@dataclass(frozen=True)
class Axes:
    across: Scale
    up: Scale
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def filling(cls, across: Scale, up: Scale, width: float, height: float, top: float = 6) -> Self:
        """Returns the largest axes that fit into a drawing together with their labels."""
        left = _labels_width(up) + 20 if up.ticks or up.title else 4
        axes = cls(across, up, left, top, width - 12, height)
        depth = AXIS_DEPTH if across.title else _LABEL_DEPTH
        if across.named:
            depth += slant_depth(axes._ticks_across())
        return replace(axes, bottom=height - depth)

    @classmethod
    def of_rows(
        cls, across: Scale, rows: int, row_height: float, left: float, top: float, right: float
    ) -> Self:
        """Returns axes on which the middle of the top row is at 0, that of the next at 1, and so on."""
        return cls(across, Scale(rows - 0.5, -0.5), left, top, right, top + rows * row_height)

    def x(self, value: N) -> N:
        share = (value - self.across.low) / (self.across.high - self.across.low)
        return self.left + share * (self.right - self.left)

    def y(self, value: N) -> N:
        share = (value - self.up.low) / (self.up.high - self.up.low)
        return self.bottom + share * (self.top - self.bottom)

    def pixel(self, across: float, up: float) -> Point:
        return self.x(across), self.y(up)

    def values_at(self, x: float, y: float) -> tuple[float, float]:
        """Does the reverse of `pixel`."""
        across = (x - self.left) / (self.right - self.left or 1)
        up = (y - self.bottom) / (self.top - self.bottom or 1)
        return (
            self.across.low + across * (self.across.high - self.across.low),
            self.up.low + up * (self.up.high - self.up.low),
        )

    def rect(self, across: Span = _EVERYTHING, up: Span = _EVERYTHING) -> tuple[float, float, float, float]:
        """Returns the x, y, width and height of a box, cut off at the axes and sharpened to whole pixels."""
        x, width = _whole_pixels(*(self.x(self.across.clamp(end)) for end in across))
        y, height = _whole_pixels(*(self.y(self.up.clamp(end)) for end in up))
        return x, y, width, height

    def marks(self) -> Iterator[Mark]:
        """Yields the grid, the ticks and the titles, which go under the data."""
        yield from self._lines()
        yield from self._labels_below()
        yield from self.labels_beside()

    def labels_beside(self, on_the_right: bool = False) -> Iterator[Text]:
        edge = self.right if on_the_right else self.left
        outwards = 1 if on_the_right else -1
        anchor: Anchor = "start" if on_the_right else "end"
        for value, label in self.up.ticks:
            yield small_text(edge + 6 * outwards, self.y(value), label, anchor=anchor)
        if self.up.title:
            x = edge + (_labels_width(self.up) + 14) * outwards
            yield Text(x, (self.top + self.bottom) / 2, self.up.title, "muted", anchor="middle", angle=-90)

    def name_beside(self, up: float, name: str, ink: str = "text", indent: float = 0) -> Text:
        """Returns the name of a row, shortened to fit between `indent` and the axes."""
        return Text(self.left - 8, self.y(up), fitted(name, self.left - 8 - indent), ink, anchor="end")

    def row(self, number: int, width: float) -> Box:
        """Returns an unseen box over one row, across a drawing of this width."""
        _, y, _, height = self.rect(up=(number - 0.5, number + 0.5))
        return Box(1, y, width - 2, height)

    def target(self, band: Band, *, vertical: bool = False) -> Box:
        """Returns the green band of a target on the horizontal scale, or else on the `vertical` one."""
        ends = band.low, band.high
        x, y, width, height = self.rect(up=ends) if vertical else self.rect(across=ends)
        return Box(x, y, max(1, width), max(1, height), "good", opacity=0.16)

    def error_bars(
        self, across: Estimate | float, up: Estimate | float, ink: str = "text", width: float = 1.5
    ) -> Iterator[Polyline]:
        """Yields a line over the interval of each coordinate of a point. An open one runs to the edge."""
        x, y = (each.value or 0 if isinstance(each, Estimate) else each for each in (across, up))
        if isinstance(across, Estimate) and across.low is not None and across.high is not None:
            yield Polyline(
                [self.pixel(self.across.closed(end), y) for end in (across.low, across.high)],
                ink,
                width=width,
            )
        if isinstance(up, Estimate) and up.low is not None and up.high is not None:
            yield Polyline(
                [self.pixel(x, self.up.closed(end)) for end in (up.low, up.high)], ink, width=width
            )

    def curve(self, across: ArrayLike, up: ArrayLike, ink: str, width: float = 2) -> Iterator[Polyline]:
        """Yields a line from left to right, which breaks off wherever a value is NaN."""
        for xs, ys in _unbroken(across, up):
            yield Polyline(self.points(xs, ys), ink, width=width)

    def confidence_band(
        self, across: ArrayLike, estimates: Iterable[Estimate], ink: str
    ) -> Iterator[Polyline]:
        """Yields the shading around a curve. It breaks off where there is no interval."""
        lows, highs = np.array([(each.low, each.high) for each in estimates], float).reshape(-1, 2).T
        for xs, low, high in _unbroken(across, lows, highs):
            outline = self.points(xs, low) + self.points(xs, high)[::-1]
            yield Polyline(outline, ink, fill=0.25 if len(xs) > 1 else 0)  # A lone interval is a line.

    def points(self, across: Floats, up: Floats) -> list[Point]:
        """Returns the pixels of a line. Where it is dense, only the extremes of each column are kept."""
        xs, ys = self.x(across), self.y(up)
        starts = np.flatnonzero(np.diff(xs // 1, prepend=-math.inf))
        if len(xs) > 2 * len(starts):
            xs = xs[starts].repeat(2)
            ys = np.column_stack([np.minimum.reduceat(ys, starts), np.maximum.reduceat(ys, starts)]).ravel()
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def _ticks_across(self) -> list[Tick]:
        return [(self.x(value), label) for value, label in self.across.ticks]

    def _lines(self) -> Iterator[Polyline]:
        for x, _ in self._ticks_across():
            top = self.top if self.across.grid else self.bottom
            yield Polyline([(x, top), (x, self.bottom + 3)], "border")
        for y in (self.y(value) for value, _ in self.up.ticks):
            yield Polyline([(self.left - 3, y), (self.right if self.up.grid else self.left, y)], "border")
        if (self.across.ticks or self.across.title) and not self.across.grid:
            yield Polyline([(self.left, self.bottom), (self.right, self.bottom)], "border")
        if (self.up.ticks or self.up.title) and not self.up.grid:
            yield Polyline([(self.left, self.top), (self.left, self.bottom)], "border")

    def _labels_below(self) -> Iterator[Text]:
        ticks = self._ticks_across() if self.across.named else _thinned(self._ticks_across())
        slant = slant_depth(ticks)
        for x, label in ticks:
            text = small_text(x, self.bottom + 11, label)
            yield replace(text, angle=SLANT) if slant else replace(text, anchor="middle")
        if self.across.title:
            y = self.bottom + AXIS_DEPTH - 7 + slant
            yield Text((self.left + self.right) / 2, y, self.across.title, "muted", anchor="middle")


def numbered(shown: Sequence[float], factor: float = 1) -> list[Tick]:
    """Returns ticks that are labelled with these numbers, which are `factor` times their positions."""
    large = max(map(abs, shown), default=0) >= 10_000
    labels = (short(abs(number)) if large else f"{abs(number):,g}" for number in shown)
    return [
        (number / factor, f"−{label}" if number < 0 else label)
        for number, label in zip(shown, labels, strict=True)
    ]


def shown_unit(metric: Metric) -> tuple[float, str]:
    """Returns what the values of a metric are multiplied by on an axis, and their unit there."""
    return (100, "%") if metric.share else (1, metric.unit)


def with_unit(title: str, unit: str) -> str:
    return f"{title}, {unit}" if unit else title


def extent(estimates: Iterable[Estimate]) -> list[float]:
    """Returns the values and the ends of the intervals, as far as they are known and finite."""
    known = (each for estimate in estimates for each in vars(estimate).values() if each is not None)
    return list(filter(math.isfinite, known))


def slant_depth(ticks: Sequence[Tick]) -> int:
    """Returns the height that labels at these pixels gain by being set aslant, or 0 if they need not be."""
    widest = _widest(ticks)
    crowded = any(widest > right - left for (left, _), (right, _) in pairwise(ticks))
    return round(0.55 * widest) if crowded else 0


def _thinned(ticks: list[Tick]) -> list[Tick]:
    """Returns as many as have room, evenly spaced. The last one always stays, since it may have the unit."""
    choices = (ticks[::-stride][::-1] for stride in range(1, len(ticks) + 1))
    return next((kept for kept in choices if not slant_depth(kept)), [])


def _widest(ticks: Sequence[Tick]) -> float:
    return max((text_width(label, SMALL) for _, label in ticks), default=0)


def _labels_width(scale: Scale) -> int:
    return max(_LABEL_WIDTH, math.ceil(_widest(scale.ticks)))


def _whole_pixels(one: float, other: float) -> tuple[int, int]:
    """Returns the start and the length of a stretch. Only an empty one rounds to nothing."""
    start, end = sorted((round(one), round(other)))
    return start, max(end - start, int(one != other))


def _unbroken(*columns: ArrayLike) -> Iterator[Floats]:
    """Yields each stretch of the columns in which none of them is NaN."""
    table = np.array(columns, float)
    edges = np.flatnonzero(np.diff(np.isfinite(table).all(axis=0), prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        yield table[:, start:end]
