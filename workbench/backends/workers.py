"""Who plays the matches, and what they have played."""

import copy
import os
from typing import Self

from workbench.backends.cluster import Cluster
from workbench.backends.cost_meter import CostMeter
from workbench.backends.external.result_cache import Ledgers
from workbench.model.failures import Failures
from workbench.model.parameters import Whole

WORKERS = Whole(1, 1, 256).named("workers")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """`count` of them on this machine, or those of a Dask `scheduler`.

    They reuse their results of an external game, and those of interrupted work, once a sample has repeated.
    With `resume` they also reuse those of work that was finished.
    """

    def __init__(
        self, count: int | str | None = None, scheduler: str | None = None, resume: bool = False
    ) -> None:
        self.count: int = usable_cores() if count is None else WORKERS.read(count)
        self.cluster = Cluster(scheduler) if scheduler else None
        self.resume = resume
        self.ledgers = Ledgers(resume)
        self.costs = CostMeter()

    @classmethod
    def of(cls, given: "WorkerChoice") -> "Workers":
        return given if isinstance(given, Workers) else cls(given)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *ending: object) -> None:
        self.close()

    @property
    def failures(self) -> Failures:
        """Of all the matches that they were given."""
        return self.ledgers.failures

    @property
    def reused(self) -> int:
        """How many kept results have stood in for matches."""
        return sum(ledger.reused for ledger in list(self.ledgers.by_game.values()))

    @property
    def lanes(self) -> int:
        """How many blocks to have in play. A cluster gets spare ones, which cover the time in transit."""
        return 2 * self.cluster.threads() if self.cluster else self.count

    def at_most(self, count: int) -> Self:
        """Some of the same workers."""
        fewer = copy.copy(self)
        fewer.count = max(1, min(count, self.count))
        return fewer

    def close(self) -> None:
        if self.cluster:
            self.cluster.close()


WorkerChoice = Workers | int | str | None
