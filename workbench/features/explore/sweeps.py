"""Plays the points of a grid, and holds what they say, so far or in the end."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby, pairwise
from math import inf
from typing import Any

from workbench.backends.batches import blocks, play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import Scorecard
from workbench.features.explore.figures import usual_gauge
from workbench.features.explore.grids import Grid, Place
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job, Matchup
from workbench.model.knobs import Knob, knobs_of
from workbench.model.parameters import Value
from workbench.model.settings import stored
from workbench.stats.intervals import AtLeast, Estimate
from workbench.stats.readings import Reading
from workbench.stats.results import as_dicts


@dataclass(frozen=True, eq=False, repr=False)
class Point:
    grid: Grid
    place: Place
    problem: str = ""  # This says why these values do not go together. Then nothing is played.
    matchups: tuple[Matchup, ...] = ()  # The sweep's own comes first, then those that the design plays.
    readings: tuple[Reading, ...] = ()  # Each matchup has one, as A sees it.
    design: Design | None = None  # It is the grid's, starting from this point.

    @classmethod
    def of(cls, grid: Grid, place: Place) -> "Point":
        try:
            matchup = grid.matchup(place)
            design = grid.design_at(matchup)
        except InputError as error:
            return cls(grid, place, str(error))
        matchups = matchup, *(map(design.matchup, design.played) if design else ())
        return cls(grid, place, "", matchups, (Reading.empty(matchup.game),) * len(matchups), design)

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
        if gauge in self.grid.percentiles:
            return self._percentiles[gauge]
        return self.readings[0].estimate(gauge) if self.readings else Estimate()

    @cached_property
    def _percentiles(self) -> dict[Gauge, Estimate]:
        gauges = self.grid.percentiles
        return {each: self.readings[0].estimate(each) if self.readings else Estimate() for each in gauges}

    def value(self, gauge: Gauge) -> float | None:
        """This spares the cost of an interval."""
        if gauge.percentile:
            return self.estimate(gauge).value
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
        if not (design := self.design):
            return None
        played = dict(zip(design.played, self.readings[1:], strict=True))
        readings = (played.get(each) or Reading.empty(design.game) for each in range(len(design.conditions)))
        job = self.grid.job
        return Scorecard(
            design, job.seed, len(job.matches), tuple(r.seen_from(design.side) for r in readings)
        )

    @cached_property
    def on_target(self) -> bool:
        """Tells whether every estimate is on target, proven or not, whatever failed matches would give."""
        if not (card := self.scorecard) or card.design.outside_limits:
            return False
        ranges = ((_possible(card.readings[goal.condition], goal.gauge), goal) for goal in card.design.goals)
        return all(ends and all(end in goal.band for end in ends) for ends, goal in ranges)

    @cached_property
    def met(self) -> bool:
        return self.on_target and self.scorecard is not None and self.scorecard.met

    @cached_property
    def first_alike(self) -> list[int]:
        """For each matchup, this has the first that equals it. Only those are played."""
        return [self.matchups.index(each) for each in self.matchups]

    def to_dict(self, shown: Gauge) -> dict[str, Any]:
        found: dict[str, Any] = {"values": stored(self.values), "valid": not self.problem}
        found |= {"problem": self.problem} if self.problem else {}
        found |= {
            "matches": self.matches,
            "failed": self.failed,
            "metrics": as_dicts(self.metrics),
        }
        if self.grid.job.matchup.game.seats > 1:
            found["opponent_metrics"] = as_dicts(self.opponent_metrics)
        if shown.percentile:
            found["percentiles"] = {shown.name: self.estimate(shown).to_dict()}
        if card := self.scorecard:
            judged = {"on_target": self.on_target, "verdict": card.verdict.value, "failed": card.failed}
            found["design"] = judged | {"targets": card.to_dict()["targets"]}
        return found


def _possible(reading: Reading, gauge: Gauge) -> tuple[float, float] | None:
    """Returns None if there are no cases."""
    if gauge.percentile:
        return _possible_percentile(reading, gauge)
    if (ends := reading.moments(gauge).extremes(gauge.metric)) or not reading.failed:
        return ends
    return (0.0, 1.0) if gauge.metric.share else (-inf, inf)


def _possible_percentile(reading: Reading, gauge: Gauge) -> tuple[float, float] | None:
    found = reading.estimate(gauge, z=0)  # Without a margin for chance, its bounds allow only for failures.
    if reading.failed:
        return (-inf, inf) if found.low is None or found.high is None else (found.low, found.high)
    return None if found.value is None else (found.value, inf if isinstance(found, AtLeast) else found.value)


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    grid: Grid
    asked: Gauge | None = None
    reached: Mapping[Place, Point] = field(default_factory=dict)
    matches: int = 0
    matches_wanted: int = 0  # This is a guess, until every point is reached.
    finished: bool = False
    failed: int = 0

    def __repr__(self) -> str:
        return f"<Sweep of {', '.join(knob.key for knob in self.grid.knobs)}: {self.matches} matches>"

    @cached_property
    def gauge(self) -> Gauge:
        """This one is shown, but every point has them all."""
        game = self.grid.job.matchup.game
        return self.asked or usual_gauge(game, () if game.player_side is None else self.occurred)

    @cached_property
    def occurred(self) -> set[Gauge]:
        """These have been anything but 0 in some match."""
        readings = [point.readings[0] for point in self.reached.values() if point.readings]
        every = gauges(self.grid.job.matchup.game).values()
        return {gauge for gauge in every if any(each.moments(gauge).xx for each in readings)}

    @property
    def fair_share(self) -> float | None:
        """Equals would each have this win rate. It is given only where it is not the familiar half."""
        seats = self.grid.job.matchup.game.seats
        return 1 / seats if seats > 2 and self.gauge.metric.name == "win_rate" else None

    @property
    def has_figures(self) -> bool:
        return self.matches > 0

    @property
    def points(self) -> list[Point]:
        """These have been reached so far. The last axis changes fastest."""
        return [self.reached[place] for place in sorted(self.reached)]

    @property
    def ranked(self) -> list[Point]:
        """The highest leads, as if failed matches had gone badly. Those without a figure come last."""

        def height(point: Point) -> tuple[float, ...]:
            value = point.value(self.gauge)
            ends = point.possible(self.gauge)
            return (ends[0], value) if ends and value is not None else ()

        return sorted(self.points, key=height, reverse=True)

    @property
    def order_undecided(self) -> bool:
        """Tells whether the matches that failed could have put `ranked` in another order."""
        ranges = filter(None, (point.possible(self.gauge) for point in self.ranked))
        return self.failed > 0 and any(lower[1] > higher[0] for higher, lower in pairwise(ranges))

    @property
    def covered(self) -> bool:
        """Tells whether every point has been reached."""
        return len(self.reached) == len(self.grid.places)

    def stretches(self, gauge: Gauge) -> list[list[Point]]:
        """Returns the runs of neighbours along one number that have figures, which a line may join."""
        runs = groupby(self.points, lambda point: point.value(gauge) is not None)
        return [list(points) for known, points in runs if known]

    def answers(self, other: "Sweep") -> bool:
        """Tells whether it has the same points as `other`, wherever each began with the varied knobs."""

        def question(grid: Grid) -> object:
            aims = (design := grid.design) and (
                design.conditions, design.goals, design.limits,
                {name: value for name, value in design.all_rules.items() if name not in grid.varied_rules},
            )  # fmt: skip
            return grid.axes, grid.job.seed, grid.job.matches, aims

        ours, theirs = self.grid, other.grid
        is_enough = ours.percentiles >= theirs.percentiles
        return is_enough and question(ours) == question(theirs) and ours.holds(theirs.job.matchup)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench sweep --json` prints."""
        grid = self.grid
        job = grid.job
        return {
            "game": job.matchup.game.name,
            "seed": job.seed,
            "matches": self.matches,
            "failed": self.failed,
            "finished": self.finished,
            "matches_per_point": len(job.matches),
            "metric": self.gauge.name,
            "design": grid.design.name if grid.design else None,
            "vary": {axis.knob.key: list(axis.values) for axis in grid.axes},
            "points": [point.to_dict(self.gauge) for point in self.points],
            **{side: each.to_dict() for side, each in zip(SIDES, job.matchup.players, strict=False)},
            "rules": stored(job.matchup.rules),
        }


def sweeps(sweep: Sweep, workers: Workers, token: CancelToken) -> Iterator[Sweep]:
    """Yields ever fuller ones after `sweep`. The points take turns, a block each.

    The blocks are those of `run`, so that each point's sums are the same as there to the last digit.
    """
    grid = sweep.grid
    order = grid.playing_order()
    reached = dict(sweep.reached)
    begun = dict(reached)
    matches = sweep.matches
    failed = sweep.failed
    matchups = sum(len(set(point.first_alike)) for point in reached.values())

    def turns() -> Iterator[tuple[tuple[Place, int], Job]]:
        nonlocal matchups
        for block in blocks(grid.job):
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
        return Sweep(grid, sweep.asked, dict(reached), matches, wanted, finished, failed)

    waiting: dict[int, Reading] = {}  # A point's matchups advance together.
    read = partial(Reading.of, percentiles=grid.percentiles)
    with closing(play_each(turns(), read, workers, token)) as played:
        for (place, number), reading in played:
            waiting[number] = reading
            point = begun[place]
            if number == max(point.first_alike):
                pairs = zip(point.readings, point.first_alike, strict=True)
                readings = tuple(old + waiting[first] for old, first in pairs)
                begun[place] = reached[place] = replace(point, readings=readings)
                matches += sum(each.matches for each in waiting.values())
                failed += sum(each.failed for each in waiting.values())
                waiting.clear()
                yield so_far(False)
    if not token.cancelled:
        yield so_far(True)
