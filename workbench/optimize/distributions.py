"""The values that a knob may take, with one class for each kind of parameter.

Tuning encodes a value as coordinates from 0 to 1, in which near points play alike. A sweep lists values for a
grid. A sensitivity analysis lists a few around the present one, or draws them from uniform numbers.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, islice, permutations
from math import ceil, factorial, floor, log1p
from typing import Any, ClassVar, Self

import numpy as np

from workbench.model.designs import Band
from workbench.model.knobs import Knob, with_shares
from workbench.model.parameters import Choice, Order, Ranged, Value, Whole
from workbench.stats.intervals import Floats

_MIX_PARTS = 4  # A grid tries a whole mix in quarters.
_FEW = 24  # Up to so many orders or mixes are all tried. Four items have so many orders.
_LEAST_SHARE = 1e-9  # Shares are raised to this before they are divided by their sum, which must not be 0.
_LEAST_DRAW = 1e-12  # This is added to drawn shares for the same reason.
_STOP_DECIMALS = 9  # A slider's stop is rounded to so many.
_DECIMALS = 10  # A decoded number is rounded to so many, which removes the noise of its encoding.


@dataclass(frozen=True)
class Distribution(ABC):
    """Where a method takes `coordinates`, they are this knob's columns of a table of points."""

    # This scales its columns in a distance, so that another option is as far as half a slider.
    weight: ClassVar[float] = 0.35

    knob: Knob
    _: KW_ONLY
    given_step: float | None = None  # It replaces the step that a number or a mix declares.

    @property
    def parameter(self) -> Any:
        return self.knob.parameter

    @property
    def step(self) -> float:
        """Tuning keeps a number, and each share of a mix, to steps of this size."""
        return self.given_step or self.parameter.step

    @property
    def span(self) -> tuple[Value, Value] | None:
        """Only a range has ends."""
        return None

    @property
    def listed(self) -> tuple[Value, ...]:
        """Only a choice has a list of values."""
        return ()

    @property
    def draws(self) -> int:
        """This is how many uniform numbers `sample` takes."""
        return 1 if self.span or self.listed else len(self.parameter.default)

    def including(self, present: Value, limits: Band | None = None) -> Self:
        """Returns it widened to a value that was typed beyond the slider. `limits` replace its ends."""
        return self

    @abstractmethod
    def grid(self, steps: int) -> Iterable[Value]:
        """Lists all its values, lazily, or `steps` of a range."""

    @abstractmethod
    def around(self, present: Value, steps: int) -> list[Value]:
        """Lists a few values. Unless they were listed, the present one is among them, as it may be a peak."""

    @abstractmethod
    def sample(self, uniform: Sequence[float]) -> Value:
        """Turns uniform numbers into a value, such that all values are equally likely."""

    @abstractmethod
    def encode(self, value: Value) -> Floats: ...

    @abstractmethod
    def decode(self, row: Floats) -> Value: ...

    @abstractmethod
    def snap(self, coordinates: Floats) -> Floats:
        """Returns the nearest coordinates that stand for values."""

    def sample_encoded(self, uniform: Floats) -> Floats:
        """Does what `sample` does for many rows at once, and returns snapped coordinates."""
        return self.snap(uniform)

    def project(self, gradients: Floats, free: Floats) -> Floats:
        """Returns the part of each gradient along which a value can move, using only the `free` columns."""
        return np.zeros_like(gradients)

    def coverage(self, coordinates: Floats) -> tuple[Floats, float]:
        """Returns the rows that bound some points, and the share of all values that they cover."""
        widest = np.ptp(coordinates, axis=0).argmax()
        ends = coordinates[coordinates[:, widest].argsort()[[0, -1]]]
        return ends, float(np.ptp(ends[:, widest]))


@dataclass(frozen=True)
class RangeDistribution(Distribution):
    """A number has one column."""

    weight = 1.0

    low: Value
    high: Value

    @property
    def span(self) -> tuple[Value, Value]:
        return self.low, self.high

    def including(self, present: Value, limits: Band | None = None) -> Self:
        limits = limits or Band()
        low = limits.low if limits.low > -np.inf else min(self.low, present, limits.high)
        high = limits.high if limits.high < np.inf else max(self.high, present, low)
        return replace(self, low=low, high=high)

    def grid(self, steps: int) -> list[Value]:
        """They lie on stops of the slider."""
        step = self.parameter.step
        stops = np.linspace(0, round((self.high - self.low) / step), steps).round().tolist()
        values = (round(self.low + stop * step, _STOP_DECIMALS) for stop in stops)
        return [self.parameter.read(min(self.high, value)) for value in values]

    def spaced(self, count: int) -> list[Value]:
        """They are evenly spaced, without the last digits' noise, so each is what a person would type."""
        exact = np.linspace(self.low, self.high, count).tolist()[1:-1]
        inner = (float(f"{round(value, 13):.12g}") for value in exact)
        values = [self.low, *(map(round, inner) if self._is_whole else inner), self.high]
        return [self.knob.read(value) for value in values]

    def around(self, present: Value, steps: int) -> list[Value]:
        inside = [present] if self.low <= present <= self.high else []
        return sorted({*self.spaced(steps), *inside})

    def sample(self, uniform: Sequence[float]) -> Value:
        if self._is_whole:
            return self.low + int(uniform[0] * (self.high - self.low + 1))
        return min(self.high, self.low + uniform[0] * (self.high - self.low))

    def encode(self, value: Value) -> Floats:
        """A value between two stops stays as it is. One beyond the ends goes to the nearest stop."""
        coordinates = np.array([(value - self.low) / self._length])
        return coordinates if self.low <= value <= self.high else self.snap(coordinates)

    def decode(self, row: Floats) -> Value:
        return self.parameter.read(self.numbers(row).item())

    def numbers(self, coordinates: Floats) -> Floats:
        numbers: Floats = (self.low + coordinates * self._length).round(_DECIMALS)
        return numbers.clip(self.low, self.high)

    def snap(self, coordinates: Floats) -> Floats:
        first, last = self._end_stops
        numbers = first + ((self.low + coordinates * self._length - first) / self.step).round() * self.step
        snapped: Floats = (np.clip(numbers, first, last) - self.low) / self._length
        return snapped

    def sample_encoded(self, uniform: Floats) -> Floats:
        overhang = self.step / self._length  # Without it, the ends of a whole number are half as likely.
        return self.snap(uniform * (1 + overhang) - overhang / 2)

    def project(self, gradients: Floats, free: Floats) -> Floats:
        return gradients * free

    @property
    def _is_whole(self) -> bool:
        return isinstance(self.parameter, Whole)

    @property
    def _length(self) -> float:
        return (self.high - self.low) or 1

    @cached_property
    def _end_stops(self) -> tuple[float, float]:
        """Limits that have no stop between them stand for stops themselves."""
        origin = self.parameter.first_stop(self.step)
        low, high = (round((end - origin) / self.step, _STOP_DECIMALS) for end in (self.low, self.high))
        first, last = (origin + stop * self.step for stop in (ceil(low), floor(high)))
        return (first, last) if first <= last else (self.low, self.high)


@dataclass(frozen=True)
class ChoiceDistribution(Distribution):
    """The options of a choice, or values of any kind that were listed, are encoded one-hot."""

    options: tuple[Value, ...]

    @property
    def listed(self) -> tuple[Value, ...]:
        return self.options

    def grid(self, steps: int) -> Iterable[Value]:
        return self.options

    def around(self, present: Value, steps: int) -> list[Value]:
        return list(self.options)

    def sample(self, uniform: Sequence[float]) -> Value:
        return self.options[int(uniform[0] * len(self.options))]

    def encode(self, value: Value) -> Floats:
        return np.array([option == value for option in self.options], float)

    def decode(self, row: Floats) -> Value:
        return self.options[row.argmax()]

    def snap(self, coordinates: Floats) -> Floats:
        chosen: Floats = np.eye(len(self.options))[coordinates.argmax(axis=1)]
        return chosen

    def coverage(self, coordinates: Floats) -> tuple[Floats, float]:
        return _distinct(coordinates, len(self.options))


class OrderDistribution(Distribution):
    """Each item has a column, which says how late it comes."""

    def grid(self, steps: int) -> Iterable[Value]:
        return permutations(self.parameter.default)

    def around(self, present: Value, steps: int) -> list[Value]:
        rests = {item: tuple(each for each in present if each != item) for item in present}
        first_or_last = (order for item, rest in rests.items() for order in ((item, *rest), (*rest, item)))
        return _few(present, self.grid(steps), first_or_last)

    def sample(self, uniform: Sequence[float]) -> Value:
        return self.decode(np.array(uniform))

    def encode(self, value: Value) -> Floats:
        return self.snap(np.array([[value.index(item) for item in self.parameter.default]], float))[0, :]

    def decode(self, row: Floats) -> Value:
        return tuple(self.parameter.default[item] for item in row.argsort())

    def snap(self, coordinates: Floats) -> Floats:
        ranks: Floats = coordinates.argsort(axis=1).argsort(axis=1) / max(1, coordinates.shape[1] - 1)
        return ranks

    def coverage(self, coordinates: Floats) -> tuple[Floats, float]:
        return _distinct(coordinates, factorial(coordinates.shape[1]))


class MixDistribution(Distribution):
    """Each share has a column. Exponential draws, divided by their sum, are even over all mixes."""

    weight = 0.7  # Moving everything from one share to another is then as far as a whole slider.

    def grid(self, steps: int) -> Iterable[Value]:
        shares = range(len(self.parameter.options))
        counts = map(Counter, combinations_with_replacement(shares, _MIX_PARTS))
        return (tuple(count[share] / _MIX_PARTS for share in shares) for count in counts)

    def around(self, present: Value, steps: int) -> list[Value]:
        extremes = ({share: size} for share in range(len(present)) for size in (0.0, 1.0))
        none_or_all = (with_shares(self.knob.name, present, each) for each in extremes)
        return _few(present, self.grid(steps), none_or_all)

    def sample(self, uniform: Sequence[float]) -> Value:
        return self.parameter.read([_LEAST_DRAW - log1p(-draw) for draw in uniform])

    def encode(self, value: Value) -> Floats:
        return np.array(value, float)

    def decode(self, row: Floats) -> Value:
        return self.parameter.read(row.round(_DECIMALS).tolist())

    def snap(self, coordinates: Floats) -> Floats:
        sums = np.maximum(coordinates, _LEAST_SHARE).cumsum(axis=1)
        shares: Floats = np.diff((sums / sums[:, -1:] / self.step).round() * self.step, axis=1, prepend=0)
        return shares

    def sample_encoded(self, uniform: Floats) -> Floats:
        return self.snap(-np.log1p(-uniform))

    def project(self, gradients: Floats, free: Floats) -> Floats:
        count = np.maximum(free.sum(axis=-1, keepdims=True), 1)
        mean = (gradients * free).sum(axis=-1, keepdims=True) / count
        projected: Floats = (gradients - mean) * free  # The shares keep their sum.
        return projected


def distribution_of(knob: Knob, step: float | None = None) -> Distribution:
    """Returns the distribution over all of a knob's values, or over the slider of a number."""
    match parameter := knob.parameter:
        case Ranged():
            return RangeDistribution(knob, *parameter.track, given_step=step)
        case Choice():
            return ChoiceDistribution(knob, parameter.options)
    return OrderDistribution(knob) if isinstance(parameter, Order) else MixDistribution(knob, given_step=step)


def _few(present: Value, every: Iterable[Value], extremes: Iterable[Value]) -> list[Value]:
    first = list(islice(every, _FEW + 1))
    return list(dict.fromkeys([present, *(first if len(first) <= _FEW else extremes)]))


def _distinct(coordinates: Floats, possible: int) -> tuple[Floats, float]:
    rows = np.unique(coordinates, axis=0)
    return rows, (len(rows) - 1) / max(1, possible - 1)
