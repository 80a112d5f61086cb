"""One point of a sweep: its matchups, their figures, and how it does by the design."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from workbench.features.design.api import Scorecard
from workbench.features.explore.grids import Grid, Place
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge
from workbench.model.jobs import Matchup
from workbench.model.knobs import Knob, knobs_of
from workbench.model.parameters import Value
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate
from workbench.stats.readings import Reading
from workbench.stats.results import as_dicts


@dataclass(frozen=True, eq=False, repr=False)
class Point:
    grid: Grid
    place: Place
    problem: str = ""  # This says why these values do not go together. Then nothing is played.
    matchups: tuple[
        Matchup, ...
    ] = ()  # The sweep's own comes first, then one for each opponent of the design.
    readings: tuple[Reading, ...] = ()  # Each matchup has one, as A sees it.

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
    def failed(self) -> int:
        return self.readings[0].failed if self.readings else 0

    @property
    def metrics(self) -> dict[str, Estimate]:
        return self.readings[0].estimates() if self.readings else {}

    @property
    def opponent_metrics(self) -> dict[str, Estimate]:
        return self.readings[0].estimates(of_opponent=True) if self.readings else {}

    def estimate(self, gauge: Gauge) -> Estimate:
        return self.readings[0].estimate(gauge) if self.readings else Estimate()

    def value(self, gauge: Gauge) -> float | None:
        """This spares the cost of an interval."""
        moments = self.readings[0].moments(gauge) if self.readings else None
        return moments.x / moments.y if moments and moments.y else None

    def possible(self, gauge: Gauge) -> tuple[float, float] | None:
        """Returns the least and the most that the value would be, had every match given a result."""
        return _possible(self.readings[0], gauge) if self.readings else None

    @cached_property
    def pushed(self) -> dict[Knob, Value]:
        """These other parameters had to move, in a grid that pushes."""
        start = self.grid.job.matchup
        varied = {replace(knob, share=None) for knob in self.grid.knobs}
        others = (knob for each in varied for knob in knobs_of(start, each.owner) if knob not in varied)
        values = ((knob, knob.value_in(self.matchups[0])) for knob in others if self.matchups)
        return {knob: value for knob, value in values if value != knob.value_in(start)}

    @cached_property
    def scorecard(self) -> Scorecard | None:
        """This is what `check` would say of these matches."""
        design = self.grid.design
        if design is None or not self.readings:
            return None
        readings = tuple(_seen_by_b(each) if design.side else each for each in self.readings[1:])
        player = self.matchups[0].players[design.side]
        return Scorecard(design.with_player(player), self.grid.job.seed, len(self.grid.job.matches), readings)

    @cached_property
    def on_target(self) -> bool:
        """Tells whether every estimate is on target, proven or not, whatever failed matches would give."""
        if not (card := self.scorecard) or card.design.outside_limits:
            return False
        ranges = ((_possible(card.readings[goal.opponent], goal.gauge), goal) for goal in card.design.goals)
        return all(ends and all(end in goal.band for end in ends) for ends, goal in ranges)

    @cached_property
    def met(self) -> bool:
        return self.on_target and self.scorecard is not None and self.scorecard.met

    @cached_property
    def first_alike(self) -> list[int]:
        """For each matchup, this has the first that equals it. Only those are played."""
        return [self.matchups.index(each) for each in self.matchups]

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"values": stored(self.values), "valid": not self.problem}
        found |= {"problem": self.problem} if self.problem else {}
        found |= {
            "matches": self.matches,
            "failed": self.failed,
            "metrics": as_dicts(self.metrics),
            "opponent_metrics": as_dicts(self.opponent_metrics),
        }
        if card := self.scorecard:
            targets = card.to_dict()["targets"]
            judged = {"on_target": self.on_target, "verdict": card.verdict.value, "failed": card.failed}
            found["design"] = judged | {"targets": targets}
        return found


def _possible(reading: Reading, gauge: Gauge) -> tuple[float, float] | None:
    """Returns None if there are no cases."""
    if (ends := reading.moments(gauge).extremes(gauge.metric)) or not reading.failed:
        return ends
    return (0.0, 1.0) if gauge.metric.share else (-inf, inf)


def _seen_by_b(reading: Reading) -> Reading:
    """Returns A's reading as B sees it."""
    own = len(reading.game.role(0).metrics)
    return replace(reading, side=1, sums=np.roll(reading.sums, -own, axis=0))
