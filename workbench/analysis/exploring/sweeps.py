"""What the points of a grid say, so far or in the end."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from math import prod
from typing import Any

import numpy as np

from workbench.analysis.designing.scorecards import Scorecard
from workbench.analysis.exploring.grids import Grid, Place, coarse_to_fine
from workbench.analysis.exploring.knobs import Knob, knobs_of
from workbench.analysis.intervals import Estimate
from workbench.analysis.readings import Reading
from workbench.analysis.results import as_dicts
from workbench.engine.batches import Halt, blocks, play_each
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job, Matchup
from workbench.model.parameters import Value
from workbench.model.settings import stored


@dataclass(frozen=True, eq=False, repr=False)
class Point:
    grid: Grid
    place: Place
    problem: str = ""  # why these values do not go together. Then nothing is played
    matchups: tuple[Matchup, ...] = ()  # the sweep's own, and then one for each opponent of the design
    readings: tuple[Reading, ...] = ()  # of each of those, as A sees them

    @classmethod
    def of(cls, grid: Grid, place: Place) -> "Point":
        try:
            matchup = grid.matchup(place)
            matchups = matchup, *grid.design_matchups(matchup)
        except InputError as error:
            return cls(grid, place, str(error))
        return cls(grid, place, "", matchups, (Reading.empty(matchup.game),) * len(matchups))

    def __repr__(self) -> str:
        return f"<Point {self.values}: {self.problem or f'{self.matches} matches'}>"

    @property
    def values(self) -> dict[str, Value]:
        return {knob.key: value for knob, value in self.grid.values(self.place).items()}

    @property
    def matches(self) -> int:
        return self.readings[0].matches if self.readings else 0

    @property
    def metrics(self) -> dict[str, Estimate]:
        return self.readings[0].estimates() if self.readings else {}

    @property
    def opponent_metrics(self) -> dict[str, Estimate]:
        return self.readings[0].estimates(of_opponent=True) if self.readings else {}

    def estimate(self, gauge: Gauge) -> Estimate:
        return self.readings[0].estimate(gauge) if self.readings else Estimate()

    def value(self, gauge: Gauge) -> float | None:
        """Without the cost of an interval."""
        return _value(self.readings[0], gauge) if self.readings else None

    @cached_property
    def pushed(self) -> dict[Knob, Value]:
        """The other parameters that had to move, in a grid that pushes."""
        start, varied = self.grid.job.matchup, {replace(knob, share=None) for knob in self.grid.knobs}
        others = (knob for each in varied for knob in knobs_of(start, each.owner) if knob not in varied)
        values = ((knob, knob.value_in(self.matchups[0])) for knob in others if self.matchups)
        return {knob: value for knob, value in values if value != knob.value_in(start)}

    @cached_property
    def scorecard(self) -> Scorecard | None:
        """What `check` would say of these matches."""
        design, job = self.grid.design, self.grid.job
        if design is None or not self.readings:
            return None
        readings = tuple(_turned_round(each) if design.side else each for each in self.readings[1:])
        return Scorecard(design, job.seed, len(job.matches), readings)

    @cached_property
    def on_target(self) -> bool:
        """Whether every estimate lies within its target, proven or not."""
        if not (card := self.scorecard):
            return False
        values = ((_value(card.readings[goal.opponent], goal.gauge), goal) for goal in card.design.goals)
        return all(value is not None and value in goal.band for value, goal in values)

    @cached_property
    def met(self) -> bool:
        return self.on_target and self.scorecard is not None and self.scorecard.met

    @cached_property
    def first_alike(self) -> list[int]:
        """For each matchup, the first that equals it. Only those are played."""
        return [self.matchups.index(each) for each in self.matchups]

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"values": stored(self.values), "valid": not self.problem}
        found |= {"problem": self.problem} if self.problem else {}
        found |= {
            "matches": self.matches,
            "metrics": as_dicts(self.metrics),
            "opponent_metrics": as_dicts(self.opponent_metrics),
        }
        if card := self.scorecard:
            targets = card.to_dict()["targets"]
            found["design"] = {"on_target": self.on_target, "verdict": card.verdict.value, "targets": targets}
        return found


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    grid: Grid
    gauge: Gauge  # the one to show. Every point has them all
    reached: Mapping[Place, Point] = field(default_factory=dict)
    matches: int = 0  # all that were played
    matches_wanted: int = 0  # a guess, until every point is reached
    finished: bool = False

    def __repr__(self) -> str:
        return f"<Sweep of {', '.join(knob.key for knob in self.grid.knobs)}: {self.matches} matches>"

    @property
    def points(self) -> list[Point]:
        """Those reached so far. The last axis changes fastest."""
        return [self.reached[place] for place in sorted(self.reached)]

    @property
    def ranked(self) -> list[Point]:
        """The highest first. Those without a figure come last."""
        values = {point: point.value(self.gauge) for point in self.points}
        return sorted(values, key=lambda point: (values[point] is None, -(values[point] or 0)))

    @property
    def covered(self) -> bool:
        """Whether every point has been reached."""
        return len(self.reached) == prod(self.grid.shape)

    def stretches(self, gauge: Gauge) -> list[list[Point]]:
        """Along one number: the runs of neighbours that have figures, which a line may join."""
        runs = groupby(self.points, lambda point: point.value(gauge) is not None)
        return [list(points) for known, points in runs if known]

    def answers(self, other: "Sweep") -> bool:
        """Whether it has the same points as `other`, wherever each had the varied knobs to begin with."""

        def question(grid: Grid) -> object:
            aims = grid.design and (grid.design.opponents, grid.design.goals, grid.design.rules)
            return grid.axes, grid.job.seed, grid.job.matches, aims

        return question(self.grid) == question(other.grid) and self.grid.holds(other.grid.job.matchup)

    def to_dict(self) -> dict[str, Any]:
        """What `workbench sweep --json` prints."""
        grid, job = self.grid, self.grid.job
        return {
            "game": job.matchup.game.name,
            "seed": job.seed,
            "matches": self.matches,
            "matches_per_point": len(job.matches),
            "metric": self.gauge.name,
            "design": grid.design.name if grid.design else None,
            "vary": {axis.knob.key: list(axis.values) for axis in grid.axes},
            "points": [point.to_dict() for point in self.points],
            **{side: each.to_dict() for side, each in zip(SIDES, job.matchup.players, strict=True)},
            "rules": stored(job.matchup.rules),
        }


def sweeps(sweep: Sweep, workers: int, halt: Halt) -> Iterator[Sweep]:
    """Ever fuller ones after `sweep`. The points take turns, a block each.

    The blocks are those of `run`, so that each point's sums are the same as there to the last digit.
    """
    grid, reached, matches = sweep.grid, dict(sweep.reached), sweep.matches
    order, begun = coarse_to_fine(grid), dict(reached)
    matchups = sum(len(set(point.first_alike)) for point in reached.values())

    def turns() -> Iterator[tuple[tuple[Place, int], Job]]:
        nonlocal matchups
        for block in blocks(grid.job.matches):
            for place in order:
                if place not in begun:
                    begun[place] = Point.of(grid, place)
                    matchups += len(set(begun[place].first_alike))
                    if begun[place].problem:
                        reached[place] = begun[place]
                if (point := begun[place]).matches <= block.start:
                    for number in dict.fromkeys(point.first_alike):
                        yield (place, number), Job(point.matchups[number], grid.job.seed, block)
            if not matchups:
                return

    def so_far(finished: bool) -> Sweep:
        wanted = matchups * len(grid.job.matches) * len(order) // max(1, len(begun))
        return Sweep(grid, sweep.gauge, dict(reached), matches, wanted, finished)

    waiting: dict[int, Reading] = {}  # a point's matchups advance together
    with closing(play_each(turns(), Reading.of, workers, halt, 8 * workers)) as played:
        for (place, number), reading in played:
            waiting[number], point = reading, begun[place]
            if number == max(point.first_alike):
                pairs = zip(point.readings, point.first_alike, strict=True)
                readings = tuple(old + waiting[first] for old, first in pairs)
                begun[place] = reached[place] = replace(point, readings=readings)
                matches += sum(each.matches for each in waiting.values())
                waiting.clear()
                yield so_far(False)
    if not halt:
        yield so_far(True)


def _value(reading: Reading, gauge: Gauge) -> float | None:
    moments = reading.moments(gauge)
    return moments.x / moments.y if moments.y else None


def _turned_round(reading: Reading) -> Reading:
    """A's reading, as B sees it."""
    own = len(reading.game.role(0).metrics)
    return replace(reading, side=1, sums=np.roll(reading.sums, -own, axis=0))
