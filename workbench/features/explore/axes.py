"""Reads the values that a knob is to be tried at, as users give them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from workbench.model.errors import InputError, quoted
from workbench.model.knobs import Knob
from workbench.model.parameters import Mix, Order, Value, Whole
from workbench.optimize.distributions import (
    ChoiceDistribution,
    Distribution,
    RangeDistribution,
    distribution_of,
)

MAX_POINTS = 4_096  # A sweep has at most so many.
STEPS = 11  # A range is tried at so many values, unless a count is given.


class SweepAxis(NamedTuple):
    knob: Knob
    values: tuple[Value, ...]  # Numbers stand in rising order.

    @property
    def label(self) -> str:
        unit = self.knob.unit if self.knob.share is None else "%"
        return f"{self.knob.title}, {unit}" if unit else self.knob.title


def read_axis(knob: Knob, given: object = None, steps: int = STEPS) -> SweepAxis:
    """Reads None for all of the knob, "LOW:HIGH", "LOW:HIGH:COUNT", or a list of values."""
    distribution = read_factor(knob, given)
    if given is not None and isinstance(distribution, RangeDistribution):
        return SweepAxis(knob, _distinct(knob, distribution.spaced(steps)))
    return SweepAxis(knob, _distinct(knob, distribution.grid(steps)))


def read_factor(knob: Knob, given: object = None) -> Distribution:
    """Reads the same as `read_axis`, but a range without a count stays a range."""
    if given is None:
        return distribution_of(knob)
    if not (isinstance(given, str) and ":" in given) or isinstance(knob.parameter, Mix):
        return ChoiceDistribution(knob, _distinct(knob, map(knob.read, _listed(knob, given))))
    if not knob.is_number:
        raise InputError(f"{knob.name} is no number, so it has no range; list values, or give none for all")
    parts = given.split(":")
    if len(parts) > 3:
        raise InputError(f"a range is LOW:HIGH or LOW:HIGH:COUNT, not {quoted(given)}")
    span = RangeDistribution(knob, *sorted(map(knob.read, parts[:2])))
    if len(parts) == 2:
        return span
    count = Whole(1, 1, MAX_POINTS).named("the count after the range").read(parts[2])
    if count == 1 and span.low != span.high:
        raise InputError("one value cannot be both ends of a range; ask for 2 or more")
    return ChoiceDistribution(knob, _distinct(knob, span.spaced(count)))


def _distinct(knob: Knob, values: Iterable[Value]) -> tuple[Value, ...]:
    """It reads no further than the limit, since ten items have millions of orders."""
    found = list(islice(values, MAX_POINTS + 1))
    if len(found) > MAX_POINTS:
        raise InputError(f"that is more than the {MAX_POINTS:,} values that can be tried; list fewer")
    if not found:
        raise InputError("there are no values; list some, or leave them out to try them all")
    return tuple(sorted(set(found)) if knob.is_number else dict.fromkeys(found))


def _listed(knob: Knob, given: Any) -> Iterable[object]:
    """Orders and mixes have commas of their own, so in a text only semicolons part them."""
    if isinstance(given, str):
        has_commas = ";" in given or isinstance(knob.parameter, Order | Mix)
        return filter(str.strip, given.split(";" if has_commas else ","))
    return given if isinstance(given, Iterable) else [given]
