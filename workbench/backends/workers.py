"""The workers that play matches, with the results that they have cached and the costs that they measured."""

import copy
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from workbench.backends.cluster import Cluster
from workbench.backends.cost_meter import CostMeter
from workbench.backends.external.result_cache import ResultCache, ResultCaches
from workbench.backends.external.snapshots import GameSnapshot
from workbench.backends.processes import scratch_folder
from workbench.model.external import ExternalGame
from workbench.model.failures import Failures
from workbench.model.game import Game
from workbench.model.parameters import Whole

WORKERS = Whole(1, 1, 256).named("workers")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Workers play the matches, on this machine or on a cluster.

    They reuse their results of an external game, and those of interrupted work, once a sample has repeated.

    Args:
        count: How many play at once on this machine. By default there is one for each core.
        scheduler: The address of a Dask scheduler, whose workers then play the matches.
        resume: Whether to reuse the results of work that was finished, too.
    """

    def __init__(
        self, count: int | str | None = None, scheduler: str | None = None, resume: bool = False
    ) -> None:
        self.count: int = usable_cores() if count is None else WORKERS.read(count)
        self.cluster = Cluster(scheduler) if scheduler else None
        self.resume = resume
        self._caches = ResultCaches(resume)
        self.costs = CostMeter()
        self.snapshot: GameSnapshot | None = None

    @classmethod
    def of(cls, given: "WorkerChoice") -> "Workers":
        return given if isinstance(given, Workers) else cls(given)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *ending: object) -> None:
        self.close()

    @property
    def failures(self) -> Failures:
        """Returns the failures among all the matches that they were given."""
        return self._caches.failures

    @property
    def reused(self) -> int:
        """Returns how many cached results have stood in for matches."""
        return sum(cache.reused for cache in list(self._caches.by_game.values()))

    @property
    def concurrency(self) -> int:
        """Returns how many blocks to play at once. A cluster gets spare ones, to cover their transit."""
        return 2 * self.cluster.threads() if self.cluster else self.count

    def at_most(self, count: int) -> Self:
        """Returns some of the same workers, which share their caches and costs with the rest."""
        fewer = copy.copy(self)
        fewer.count = max(1, min(count, self.count))
        return fewer

    @contextmanager
    def keeping(self, game: Game) -> Iterator[Self]:
        """Yields the same workers, which go on playing this game as it is now, even if it is edited."""
        if not isinstance(game, ExternalGame):
            yield self
            return
        cache = self.cache_of(game)
        cache.source_hash.require_current()
        with scratch_folder() as scratch:
            keeping = copy.copy(self)
            keeping.snapshot = GameSnapshot(cache, scratch)
            yield keeping

    def cache_of(self, game: ExternalGame) -> ResultCache:
        return (self.snapshot and self.snapshot.cache) or self._caches.of(game)

    def has_cache(self, game: Game | None = None) -> bool:
        """Tells whether they have played this external game, or without one, any."""
        return game in self._caches.by_game if game else bool(self._caches.by_game)

    def can_reuse(self, game: Game) -> bool:
        """Tells whether the game's results may be reused, as far as they know."""
        cache = self._caches.by_game.get(game)
        return cache is None or cache.can_reuse

    def has_noticed_change(self, game: Game) -> bool:
        """Tells whether the game has changed since they first played it, although its sources have not."""
        cache = self._caches.by_game.get(game)
        return cache is not None and bool(cache.changes or cache.read_files.changed())

    def close(self) -> None:
        if self.cluster:
            self.cluster.close()


WorkerChoice = Workers | int | str | None
