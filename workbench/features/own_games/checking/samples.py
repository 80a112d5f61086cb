"""Plays a few matches and keeps every total of each. No result ever comes from the cache."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.vetting.trials import Aspect, FaultError
from workbench.backends.diagnostics import play_unaudited
from workbench.backends.external.audits import mixed_endings
from workbench.backends.rows import Rows
from workbench.model.game import Game
from workbench.model.jobs import Job


class Sample(NamedTuple):
    rows: Rows
    totals: NDArray[np.float64]  # It has a row for each match.

    @classmethod
    def of(cls, rows: Rows) -> "Sample":
        totals = [total for side in rows.job.matchup.game.sides for total in rows.totals(side).values()]
        return cls(rows, np.column_stack([rows.outcomes["scores"], *totals]).astype(float))

    @property
    def is_coarse(self) -> bool:
        """Tells whether many matches look alike, as with outcomes alone. Then a change may not show."""
        return 2 * len(np.unique(self.totals, axis=0)) <= len(self.totals)

    def ending(self, match: int) -> str:
        scores = " to ".join(f"{score:g}" for score in self.rows.outcomes["scores"][match])
        return self.rows.result_text(match) or scores


def differing(one: NDArray[np.float64], other: NDArray[np.float64]) -> int:
    """Counts the matches in which any total differs."""
    return int(((one != other) & ~(np.isnan(one) & np.isnan(other))).any(axis=1).sum())


@dataclass
class Sampler:
    game: Game
    workers: int
    token: CancelToken
    matches: int = 0
    pace: float = 0  # At its best so far, it has played so many matches a second.
    _ways_to_end: set[bool] = field(default_factory=set)  # They tell whether a result had an outcome.

    def play(self, jobs: Sequence[Job], blamed: Aspect = "ends", in_turn: bool = False) -> list[Sample]:
        """A match that fails is a fault of the `blamed` step. With `in_turn`, one process plays them all."""
        began = time.perf_counter()
        played = play_unaudited(self.game, jobs, 1 if in_turn else self.workers, blamed, self.token)
        self.token.raise_if_cancelled()
        count = sum(len(job.matches) for job in jobs)
        self.matches += count
        self.pace = max(self.pace, count / (time.perf_counter() - began))
        if self.game.seats == 1:
            self._ways_to_end.update(*(rows.outcomes["stated"].tolist() for rows in played))
            if len(self._ways_to_end) > 1:
                raise FaultError(mixed_endings(self.game), "ends")
        return list(map(Sample.of, played))
