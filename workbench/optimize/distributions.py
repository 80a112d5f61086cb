"""Each kind of parameter as coordinates from 0 to 1, in which near points play alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.model.designs import Band
from workbench.model.parameters import Choice, Mix, Order, Parameter, Ranged, Switch, Value, Whole
from workbench.stats.intervals import Floats

_FINER_THAN_A_STEP = 10  # one step of a slider can jump over a narrow target
_SHARE_STEP = 0.005


class Axis(ABC):
    """It has a few columns in a table with a point in each row."""

    weight = 0.35  # of its columns in a distance. Another option is then as far as half a slider

    def __init__(self, parameter: Parameter[Any]) -> None:
        self.parameter: Any = parameter

    @abstractmethod
    def place(self, value: Value) -> Floats: ...

    @abstractmethod
    def value(self, place: Floats) -> Value: ...

    @abstractmethod
    def snap(self, places: Floats) -> Floats:
        """The nearest that stand for values."""

    def along(self, gradients: Floats, free: Floats) -> Floats:
        """The part of each gradient along which a value can slide, using only the `free` columns."""
        return np.zeros_like(gradients)

    def spread(self, uniform: Floats) -> Floats:
        """Turns uniform numbers into places at which all values are equally likely."""
        return self.snap(uniform)


class RangeAxis(Axis):
    weight = 1.0

    def __init__(self, parameter: Ranged[Any], start: float, limits: Band) -> None:
        """It covers the slider and the start, except where `limits` give an end."""
        super().__init__(parameter)
        low, high = min(parameter.track[0], start), max(parameter.track[1], start)
        self.low = limits.low if limits.low > -np.inf else min(low, limits.high)
        self.high = limits.high if limits.high < np.inf else max(high, self.low)
        self.span = (self.high - self.low) or 1
        fine = min(parameter.step / _FINER_THAN_A_STEP, 10 ** np.floor(np.log10(self.span / 100)))
        self._step = 1 if isinstance(parameter, Whole) else fine

    def place(self, value: Value) -> Floats:
        return np.array([(np.clip(value, self.low, self.high) - self.low) / self.span])

    def numbers(self, places: Floats) -> Floats:
        return np.clip((self.low + places * self.span).round(10), self.low, self.high)

    def value(self, place: Floats) -> Value:
        return self.parameter.read(self.numbers(place).item())

    def snap(self, places: Floats) -> Floats:
        numbers = ((self.low + places * self.span) / self._step).round() * self._step
        return (np.clip(numbers, self.low, self.high) - self.low) / self.span

    def along(self, gradients: Floats, free: Floats) -> Floats:
        return gradients * free

    def spread(self, uniform: Floats) -> Floats:
        overhang = self._step / self.span  # or the ends of a whole number would be half as likely
        return self.snap(uniform * (1 + overhang) - overhang / 2)


class ChoiceAxis(Axis):
    """A column for each option, with 1 for the chosen one."""

    def place(self, value: Value) -> Floats:
        return np.array([option == value for option in self.parameter.options], float)

    def value(self, place: Floats) -> Value:
        return self.parameter.options[place.argmax()]

    def snap(self, places: Floats) -> Floats:
        chosen: Floats = np.eye(places.shape[1])[places.argmax(axis=1)]
        return chosen


class OrderAxis(Axis):
    """A column for each item, with how late it comes."""

    def place(self, value: Value) -> Floats:
        return self.snap(np.array([[value.index(item) for item in self.parameter.default]], float))[0, :]

    def value(self, place: Floats) -> Value:
        return tuple(self.parameter.default[item] for item in place.argsort())

    def snap(self, places: Floats) -> Floats:
        ranks: Floats = places.argsort(axis=1).argsort(axis=1) / max(1, places.shape[1] - 1)
        return ranks


class MixAxis(Axis):
    weight = 0.7  # moving all from one share to another is then as far as a whole slider

    def place(self, value: Value) -> Floats:
        return np.array(value, float)

    def value(self, place: Floats) -> Value:
        return self.parameter.read(place.round(10).tolist())

    def snap(self, places: Floats) -> Floats:
        sums = np.maximum(places, 1e-9).cumsum(axis=1)
        shares: Floats = np.diff((sums / sums[:, -1:] / _SHARE_STEP).round() * _SHARE_STEP, axis=1, prepend=0)
        return shares

    def along(self, gradients: Floats, free: Floats) -> Floats:
        mean = (gradients * free).sum(axis=-1, keepdims=True) / np.maximum(
            free.sum(axis=-1, keepdims=True), 1
        )
        sliding: Floats = (gradients - mean) * free  # the shares keep their sum
        return sliding

    def spread(self, uniform: Floats) -> Floats:
        return self.snap(-np.log1p(-uniform))


def axis_of(parameter: Parameter[Any], start: Value, limits: Band) -> Axis:
    if isinstance(parameter, Ranged):
        return RangeAxis(parameter, start, limits)
    kinds: dict[type, Callable[[Any], Axis]] = {
        Choice: ChoiceAxis,
        Switch: ChoiceAxis,
        Order: OrderAxis,
        Mix: MixAxis,
    }
    return kinds[type(parameter)](parameter)
