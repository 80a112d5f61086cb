"""The results of an external game as rows, so that no analysis needs to know how a game is played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow
from workbench.backends.external.protocol import Answer, MatchResult
from workbench.backends.rows import Rows
from workbench.model.external import REPORTED, ExternalGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.records import dtype_of

# It is like `MatchOutcome`, but its scores and ticks need not be whole. A match is one stock.
_OUTCOME = np.dtype([
    ("swapped", int), ("winner", int), ("scores", float, 2), ("stocks", int), ("timeouts", int),
    ("ticks", float), ("timed", bool),
])  # fmt: skip
_LONGEST_SECONDS = 4 * 3600  # In the histogram, longer matches count as this.


@dataclass(frozen=True, kw_only=True)
class ExternalRows(Rows):
    reported: tuple[dict[str, NDArray[Any]], ...]  # There is one for each side.

    @classmethod
    def of(cls, job: Job, answers: Sequence[Answer]) -> Self:
        game = job.matchup.game
        numbered = list(zip(job.matches, answers, strict=True))
        assert isinstance(game, ExternalGame)
        outcomes = []
        totals = (list[Sequence[float]](), list[Sequence[float]]())
        for match, result in numbered:
            if isinstance(result, MatchResult):
                swapped = match % 2 if game.symmetric else 0
                a, b = result.scores[swapped], result.scores[1 - swapped]
                winner = DRAW if a == b else int(b > a)
                ticks = (result.seconds or 0) * game.tick_rate
                outcomes.append((swapped, winner, (a, b), 1, 0, ticks, result.seconds is not None))
                for side in range(2):
                    totals[side].append(result.totals[side ^ swapped])
        table = np.array(outcomes, _OUTCOME)
        return cls(
            job,
            table,
            np.ceil(table["ticks"].clip(0, _LONGEST_SECONDS * game.tick_rate).round(6)).astype(np.int32),
            np.empty(0, dtype_of(DeathRow)),
            tuple(replace(each, match=match) for match, each in numbered if isinstance(each, Failure)),
            reported=tuple(_columns(game.role(side).totals, totals[side]) for side in range(2)),
        )

    def final_scores(self) -> Counter[tuple[int, int]]:
        """They may be any numbers, which would be too many to count."""
        return Counter()

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        own = {REPORTED + name: total for name, total in self.reported[side].items()}
        more = {"score": self.outcomes["scores"][:, side], "timed_matches": self.outcomes["timed"]}
        return self._common_totals(side) | more | own

    def tallies(self, side: int) -> dict[str, NDArray[Any]]:
        return self.reported[side]


def _columns(names: list[str], rows: list[Sequence[float]]) -> dict[str, NDArray[Any]]:
    return dict(zip(names, np.array(rows, float).reshape(len(rows), len(names)).T, strict=True))
