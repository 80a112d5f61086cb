"""A grid holds all that decides a sweep. Its axes are read from the values that users give."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from workbench.features.explore.figures import seen_by_a
from workbench.model.designs import Band, Design, Goal
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job, Matchup
from workbench.model.knobs import RULES, Knob, differ_only_in, require_distinct, with_values
from workbench.model.parameters import Mix, Order, Value, Whole
from workbench.model.settings import Values
from workbench.optimize.distributions import (
    ChoiceDistribution,
    Distribution,
    RangeDistribution,
    distribution_of,
)

MAX_POINTS = 4_096  # A sweep has at most so many.
STEPS = 11  # A range is tried at so many values, unless a count is given.

Place = tuple[int, ...]  # It has a position along each axis.
PRESENT: Place = ()  # In a `Cross`, this is the place of the settings as they stand.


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


@dataclass(frozen=True)
class Grid:
    job: Job  # It has the settings that stay, and the matches of each point.
    axes: tuple[SweepAxis, ...]
    design: Design | None = None  # Each point is judged by it.
    pushing: bool = False  # With this, a value pushes along one that it may not pass, as its slider does.
    percentiles: frozenset[Gauge] = frozenset()  # Each point has these of A's gauges, besides every mean.

    def __post_init__(self) -> None:
        if not self.axes:
            raise InputError("nothing is varied; name a parameter, as in --vary a.NAME=LOW:HIGH:COUNT")
        require_distinct(self.knobs)
        if prod(self.shape) > MAX_POINTS:
            raise InputError(
                f"a sweep can have {MAX_POINTS:,} points, not {' × '.join(map(str, self.shape))} = "
                f"{prod(self.shape):,}; try fewer values"
            )
        game = self.job.matchup.game
        if self.design and self.design.game is not game:
            raise InputError(f"the design is for {self.design.game.name}, not {game.name}; name another")

    @property
    def knobs(self) -> list[Knob]:
        return [axis.knob for axis in self.axes]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.values) for axis in self.axes)

    @cached_property
    def places(self) -> list[Place]:
        """The last axis changes fastest."""
        return list(product(*map(range, self.shape)))

    def playing_order(self) -> list[Place]:
        """The corners come first, and then ever more points between them."""
        depths = [_depths(count) for count in self.shape]
        return sorted(self.places, key=lambda place: max(depths[axis][at] for axis, at in enumerate(place)))

    def values(self, place: Place) -> dict[Knob, Value]:
        return {axis.knob: axis.values[at] for axis, at in zip(self.axes, place, strict=True)}

    def matchup(self, place: Place) -> Matchup:
        """Raises `InputError` where the values do not go together."""
        return with_values(self.job.matchup, self.values(place), self.pushing)

    @cached_property
    def varied_rules(self) -> set[str]:
        return {knob.name for knob in self.knobs if knob.owner == RULES}

    def design_at(self, matchup: Matchup) -> Design | None:
        """Returns the design that starts from one point. A varied rule is as if it had been tuned there."""
        if not (design := self.design):
            return None
        rules = {**design.start.rules, **{name: matchup.rules[name] for name in self.varied_rules}}
        start = replace(design.start, behaviour=matchup.players[design.side], rules=rules)
        with located("under the design's rules"):
            return replace(design, start=start)

    def holds(self, matchup: Matchup) -> bool:
        """Tells whether it is still true of `matchup`, which may have the varied knobs anywhere."""
        return differ_only_in(self.knobs, self.job.matchup, matchup)

    def band(self, gauge: Gauge, design: Design | None) -> Band | None:
        """Returns the target for a gauge of A, if each point plays the design's opponent by its rules."""
        if design is None or SIDES[1 - design.side] in (knob.owner for knob in self.knobs):
            return None
        return band_at(self.job.matchup, gauge, design, self.varied_rules)


@dataclass(frozen=True)
class Cross(Grid):
    """Each axis is varied alone, with the others as they stand. A place is an axis and a position on it."""

    def __post_init__(self) -> None:
        """Its points add up where those of a grid multiply, so they need no limit."""

    @cached_property
    def places(self) -> list[Place]:
        return [PRESENT, *((axis, at) for axis, count in enumerate(self.shape) for at in range(count))]

    def playing_order(self) -> list[Place]:
        return self.places

    def values(self, place: Place) -> dict[Knob, Value]:
        if place == PRESENT:
            return {}
        axis, at = place
        return {self.axes[axis].knob: self.axes[axis].values[at]}


def band_at(
    matchup: Matchup, gauge: Gauge, design: Design, varied_rules: Collection[str] = ()
) -> Band | None:
    """Returns the target of the condition whose opponent and fixed rules the matchup has, if there is one."""
    if any(name in each.rules for each in design.scenarios for name in varied_rules):
        return None  # The points are in different scenarios, so that no one target is true of them all.
    # A scenario's target comes before the one that holds under any rules.
    for goal in sorted(goals_on(gauge, design), key=lambda goal: -len(fixed_rules(design, goal.condition))):
        opponent = design.conditions[goal.condition].opponent
        fixed = fixed_rules(design, goal.condition)
        if all(matchup.rules[name] == fixed[name] for name in fixed if name not in varied_rules) and (
            opponent is None or opponent.preset.behaviour == matchup.players[1 - design.side]
        ):
            return goal.band
    return None


def fixed_rules(design: Design, condition: int) -> Values:
    """Returns the rules that make the condition what it is. Those that are tuned may stand anywhere."""
    opponent, scenario = design.conditions[condition]
    named = *(opponent.preset.rules if opponent else ()), *design.rules
    untuned = (name for name in named if f"{RULES}.{name}" not in design.varied)
    rules = design.matchup(condition).rules
    return {name: rules[name] for name in (*untuned, *(scenario.rules if scenario else ()))}


def goals_on(gauge: Gauge, design: Design) -> list[Goal]:
    """`gauge` is one of A's, whichever side the design is for."""
    return [goal for goal in design.goals if seen_by_a(goal.gauge, design.side) == gauge]


@lru_cache
def _depths(count: int) -> list[int]:
    """Tells how often the axis must be halved to reach each position."""
    if count <= 2:
        return [0] * count
    left, right = _depths(count // 2 + 1), _depths(count - count // 2)
    return [0, *(depth + 1 for depth in (*left[1:], *right[1:-1])), 0]
