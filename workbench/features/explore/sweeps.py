"""Plays the points of a grid, and holds what they say, so far or in the end."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from workbench.backends.batches import blocks, play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.grids import Grid, Place
from workbench.features.explore.points import Point
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job
from workbench.model.settings import stored
from workbench.stats.readings import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    grid: Grid
    gauge: Gauge  # This one is shown, but every point has them all.
    reached: Mapping[Place, Point] = field(default_factory=dict)
    matches: int = 0
    matches_wanted: int = 0  # This is a guess, until every point is reached.
    finished: bool = False
    failed: int = 0

    def __repr__(self) -> str:
        return f"<Sweep of {', '.join(knob.key for knob in self.grid.knobs)}: {self.matches} matches>"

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
        return any(lower[1] > higher[0] for higher, lower in pairwise(ranges))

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
            aims = (design := grid.design) and (design.opponents, design.goals, design.rules, design.limits)
            return grid.axes, grid.job.seed, grid.job.matches, aims

        return question(self.grid) == question(other.grid) and self.grid.holds(other.grid.job.matchup)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench sweep --json` prints."""
        grid = self.grid
        job = grid.job
        return {
            "game": job.matchup.game.name,
            "seed": job.seed,
            "matches": self.matches,
            "failed": self.failed,
            "matches_per_point": len(job.matches),
            "metric": self.gauge.name,
            "design": grid.design.name if grid.design else None,
            "vary": {axis.knob.key: list(axis.values) for axis in grid.axes},
            "points": [point.to_dict() for point in self.points],
            **{side: each.to_dict() for side, each in zip(SIDES, job.matchup.players, strict=True)},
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
        return Sweep(grid, sweep.gauge, dict(reached), matches, wanted, finished, failed)

    waiting: dict[int, Reading] = {}  # A point's matchups advance together.
    with closing(play_each(turns(), Reading.of, workers, token)) as played:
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
