"""The values that a knob is tried at, as users give them."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations_with_replacement, islice, permutations
from typing import Any, NamedTuple

import numpy as np

from workbench.model.errors import InputError, quoted
from workbench.model.knobs import Knob, mixed
from workbench.model.parameters import Choice, Mix, Order, Ranged, Value, Whole

MAX_POINTS = 4_096  # of a sweep
STEPS = 11  # along a slider, unless a number is given

_PARTS_OF_A_MIX = 4  # a whole mix is tried in quarters
_FEW = 24  # orders or mixes, which are those of four items


class Axis(NamedTuple):
    knob: Knob
    values: tuple[Value, ...]  # numbers are in rising order

    @property
    def label(self) -> str:
        unit = self.knob.unit if self.knob.share is None else "%"
        return f"{self.knob.title}, {unit}" if unit else self.knob.title


def read_axis(knob: Knob, given: object = None, steps: int = STEPS) -> Axis:
    """From None for all of it, from "LOW:HIGH" or "LOW:HIGH:COUNT", or from a list of values."""
    if given is None:
        values = _all_values(knob, steps)
    elif span := read_span(knob, given):
        values = spaced(knob, span.low, span.high, span.count_given or steps)
    else:
        values = map(knob.read, _listed(knob, given))
    distinct = list(dict.fromkeys(require_few(values)))
    if not distinct:
        raise InputError("there are no values; list some, or leave them out to try them all")
    return Axis(knob, tuple(sorted(distinct) if knob.is_number else distinct))


class ValueRange(NamedTuple):
    low: Value
    high: Value
    count_given: int | None = None


def read_span(knob: Knob, given: object) -> ValueRange | None:
    """None if `given` is not meant as a range."""
    if not (isinstance(given, str) and ":" in given) or isinstance(knob.parameter, Mix):
        return None
    if not knob.is_number:
        raise InputError(f"{knob.name} is no number, so it has no range; list values, or give none for all")
    parts = given.split(":")
    if len(parts) > 3:
        raise InputError(f"a range is LOW:HIGH or LOW:HIGH:COUNT, not {quoted(given)}")
    low, high = sorted(map(knob.read, parts[:2]))
    count = Whole(1, 1, MAX_POINTS).named("the count after the range")
    if (wanted := count.read(parts[2]) if parts[2:] else None) == 1 and low != high:
        raise InputError("one value cannot be both ends of a range; ask for 2 or more")
    return ValueRange(low, high, wanted)


def require_few(values: Iterable[Value]) -> list[Value]:
    """It reads no further than the limit, since ten items have millions of orders."""
    if len(found := list(islice(values, MAX_POINTS + 1))) > MAX_POINTS:
        raise InputError(f"that is more than the {MAX_POINTS:,} values that can be tried; list fewer")
    return found


def few_values(knob: Knob, present: Value) -> list[Value]:
    """All orders or mixes of a knob, unless there are too many. Then each item goes to either extreme."""
    if len(values := list(islice(_all_values(knob, STEPS), _FEW + 1))) <= _FEW:
        return values
    if isinstance(knob.parameter, Order):
        rests = {item: tuple(each for each in present if each != item) for item in present}
        return [order for item, rest in rests.items() for order in ((item, *rest), (*rest, item))]
    return [
        mixed(knob.name, present, {place: share}) for place in range(len(present)) for share in (0.0, 1.0)
    ]


def _all_values(knob: Knob, steps: int) -> Iterable[Value]:
    match parameter := knob.parameter:
        case Ranged():  # at stops of its slider
            low, high = parameter.track
            stops = np.linspace(0, round((high - low) / parameter.step), steps).round().tolist()
            return [parameter.read(min(high, round(low + stop * parameter.step, 9))) for stop in stops]
        case Choice():
            return parameter.options
        case Order():
            return permutations(parameter.default)
        case Mix():
            places = range(len(parameter.options))
            counts = map(Counter, combinations_with_replacement(places, _PARTS_OF_A_MIX))
            return (tuple(count[place] / _PARTS_OF_A_MIX for place in places) for count in counts)
    raise TypeError(f"no values for a {parameter.kind}")


def spaced(knob: Knob, low: float, high: float, count: int) -> Iterable[Value]:
    # Without the last digits' noise, so that each is the number that a person would type.
    inner = (float(f"{round(value, 13):.12g}") for value in np.linspace(low, high, count).tolist()[1:-1])
    return map(knob.read, [low, *(map(round, inner) if isinstance(knob.parameter, Whole) else inner), high])


def _listed(knob: Knob, given: Any) -> Iterable[object]:
    """Orders and mixes have commas of their own, so in a text only semicolons part them."""
    if isinstance(given, str):
        has_commas = ";" in given or isinstance(knob.parameter, Order | Mix)
        return filter(str.strip, given.split(";" if has_commas else ","))
    return given if isinstance(given, Iterable) else [given]
