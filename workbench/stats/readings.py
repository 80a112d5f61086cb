"""A reading has only the metrics of some matches, so it is cheap enough for thousands of small jobs."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from workbench.backends.batches import play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.model.game import Game
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job
from workbench.stats.intervals import Z_95, Estimate, Moments, estimate, merged, moment_sums
from workbench.stats.summaries import metric_moments

_BLOCK = 512  # A job of more matches is shared among the workers.


@dataclass(frozen=True, eq=False)
class Reading:
    """Holds every gauge, as the player on `side` sees them."""

    game: Game
    side: int
    matches: int  # This includes any that failed.
    sums: NDArray[np.float64]  # Each gauge has a row of `Moments`.
    failed: int = 0

    @classmethod
    def of(cls, rows: Rows, side: int = 0) -> "Reading":
        sums = np.concatenate([metric_moments(rows, side), metric_moments(rows, 1 - side)])
        return cls(rows.job.matchup.game, side, len(rows.job.matches), sums, len(rows.failures))

    @classmethod
    def empty(cls, game: Game, side: int = 0) -> "Reading":
        nothing = np.zeros((len(_row_numbers(game, side)), 0))
        return cls(game, side, 0, moment_sums(nothing, nothing))

    def __add__(self, other: "Reading") -> "Reading":
        sums = merged(self.sums, other.sums)
        return Reading(self.game, self.side, self.matches + other.matches, sums, self.failed + other.failed)

    @property
    def all_failed(self) -> bool:
        return 0 < self.failed == self.matches

    def moments(self, gauge: Gauge) -> Moments:
        return Moments(*self.sums[_row_numbers(self.game, self.side)[gauge.name]].tolist())

    def estimate(self, gauge: Gauge, z: float = Z_95) -> Estimate:
        return estimate(self.moments(gauge), gauge.metric, self.game.light_tails, z)

    def estimates(self, of_opponent: bool = False) -> dict[str, Estimate]:
        """Returns an estimate for each metric, by its name."""
        metrics = self.game.role(self.side ^ of_opponent).metrics
        return {name: self.estimate(Gauge(metric, of_opponent)) for name, metric in metrics.items()}


def readings(jobs: Iterable[Job], workers: Workers, token: CancelToken, side: int = 0) -> Iterator[Reading]:
    """Yields one for each job, in order, until done or cancelled. They do not depend on the workers."""
    blocks = (
        (start + _BLOCK >= len(job.matches), replace(job, matches=job.matches[start : start + _BLOCK]))
        for job in jobs
        for start in range(0, len(job.matches), _BLOCK)
    )
    total: Reading | None = None
    with closing(play_each(blocks, partial(Reading.of, side=side), workers, token)) as played:
        for is_last, block in played:
            total = total + block if total else block
            if is_last:
                yield total
                total = None


@lru_cache(4)
def _row_numbers(game: Game, side: int) -> dict[str, int]:
    return {name: row for row, name in enumerate(gauges(game, side))}
