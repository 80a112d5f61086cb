"""A reading has only the metrics of some matches, so it is cheap enough for thousands of small jobs."""

from collections.abc import Collection, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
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
from workbench.model.metrics import MATCH_TIMEOUTS
from workbench.stats.histograms import EMPTY, Histogram
from workbench.stats.intervals import Z_95, Estimate, Moments, estimate, merged, moment_sums
from workbench.stats.summaries import histograms_of, metric_moments

_BLOCK = 512  # A job of more matches is shared among the workers.


@dataclass(frozen=True, eq=False)
class Reading:
    """Holds every gauge, as the player on `side` sees them."""

    game: Game
    side: int
    matches: int  # This includes any that failed.
    sums: NDArray[np.float64]  # Each gauge has a row of `Moments`.
    failed: int = 0
    histograms: Mapping[Gauge, Histogram] = field(default_factory=dict)  # Percentiles need these.

    @classmethod
    def of(cls, rows: Rows, side: int = 0, percentiles: Collection[Gauge] = ()) -> "Reading":
        """It can give every mean, but only these `percentiles` and others of the same amounts."""
        game = rows.job.matchup.game
        sums = np.concatenate([metric_moments(rows, side ^ other) for other in game.sides])
        histograms = histograms_of(rows, percentiles, side)
        return cls(game, side, len(rows.job.matches), sums, len(rows.failures), histograms)

    @classmethod
    def empty(cls, game: Game, side: int = 0) -> "Reading":
        nothing = np.zeros((len(_row_numbers(game, side)), 0))
        return cls(game, side, 0, moment_sums(nothing, nothing))

    def __add__(self, other: "Reading") -> "Reading":
        sums = merged(self.sums, other.sums)
        histograms = {gauge: self.histogram(gauge) + each for gauge, each in other.histograms.items()}
        matches, failed = self.matches + other.matches, self.failed + other.failed
        return Reading(self.game, self.side, matches, sums, failed, histograms or self.histograms)

    def seen_from(self, side: int) -> "Reading":
        """Returns the same matches as the player on that side sees them."""
        if side == self.side:
            return self
        sums = np.roll(self.sums, len(self.game.role(side).metrics), axis=0)
        turned = {
            replace(gauge, of_opponent=not gauge.of_opponent): each for gauge, each in self.histograms.items()
        }
        return replace(self, side=side, sums=sums, histograms=turned)

    @property
    def has_timeouts(self) -> bool:
        """Tells whether a whole match has run out of time."""
        return (
            MATCH_TIMEOUTS in self.game.role(self.side).metrics.values()
            and self.moments(Gauge(MATCH_TIMEOUTS)).x > 0
        )

    @property
    def all_failed(self) -> bool:
        return 0 < self.failed == self.matches

    def moments(self, gauge: Gauge) -> Moments:
        row = _row_numbers(self.game, self.side)[gauge.metric.name, gauge.of_opponent]
        return Moments(*self.sums[row].tolist())

    def histogram(self, gauge: Gauge) -> Histogram:
        return self.histograms[gauge.mean] if self.matches else EMPTY

    def estimate(self, gauge: Gauge, z: float = Z_95) -> Estimate:
        if gauge.percentile:
            return self.histogram(gauge).percentile(gauge.percentile, self.moments(gauge), z)
        return estimate(self.moments(gauge), gauge.metric, self.game.light_tails, z)

    def estimates(self, of_opponent: bool = False) -> dict[str, Estimate]:
        """Returns an estimate for each metric, by its name. With one seat, the opponent has none."""
        if of_opponent and self.game.seats == 1:
            return {}
        metrics = self.game.role(self.side ^ of_opponent).metrics
        return {name: self.estimate(Gauge(metric, of_opponent)) for name, metric in metrics.items()}


def readings(
    jobs: Iterable[Job],
    workers: Workers,
    token: CancelToken,
    side: int = 0,
    percentiles: Collection[Gauge] = (),
) -> Generator[Reading, None, None]:
    """Yields one for each job, in order, until done or cancelled. They do not depend on the workers."""
    blocks = (
        (start + _BLOCK >= len(job.matches), replace(job, matches=job.matches[start : start + _BLOCK]))
        for job in jobs
        for start in range(0, len(job.matches), _BLOCK)
    )
    total: Reading | None = None
    with closing(
        play_each(blocks, partial(Reading.of, side=side, percentiles=percentiles), workers, token)
    ) as played:
        for is_last, block in played:
            total = total + block if total else block
            if is_last:
                yield total
                total = None


@lru_cache(4)
def _row_numbers(game: Game, side: int) -> dict[tuple[str, bool], int]:
    return {(each.metric.name, each.of_opponent): row for row, each in enumerate(gauges(game, side).values())}
