"""The results of one pairing, with its totals also kept apart by lot.

Every pairing plays from the same seed, so match k of one shares its luck with match k of the next, and
identical presets even repeat each other. Pairings are therefore not independent, but lots are: a lot holds
the same match numbers in every pairing. All that combines pairings takes its spread from between the lots.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.rows import Rows
from workbench.model.jobs import Job
from workbench.stats.intervals import Floats
from workbench.stats.results import Result
from workbench.stats.summaries import Summariser, Summary

LOTS = 100
_ROUND = 2 * LOTS  # matches are dealt out two at a time, so that each lot has both seatings


@dataclass(frozen=True)
class Block:
    summary: Summary
    row: Mapping[tuple[int, str], int]  # in `lots`, of a side's total
    lots: Floats


@dataclass(frozen=True, eq=False)
class Pairing:
    result: Result  # the very one that a run of its job gives
    row: Mapping[tuple[int, str], int]
    lots: Floats

    @classmethod
    def of(cls, job: Job, block: Block) -> Self:
        return cls(Result(job, block.summary), block.row, block.lots)

    def followed_by(self, block: Block) -> "Pairing":
        return Pairing(self.result.followed_by(block.summary), self.row, self.lots + block.lots)

    @property
    def lots_used(self) -> int:
        return min(LOTS, (self.result.played + 1) // 2)

    def means(self, side: int, totals: list[str]) -> tuple[Floats, Floats]:
        """Each total's mean for a match, and how far each lot pulls that mean up or down."""
        lots = self.lots[[self.row[side, name] for name in totals]] / self.result.matches
        means = lots.sum(axis=1)
        sizes = self.lots[self.row[side, "matches"]] / self.result.matches
        return means, lots - np.outer(means, sizes)

    def filled(self, side: int, total: str, fill: float) -> tuple[float, Floats]:
        """The same for one total, if it had been `fill` in every match that failed."""
        failed = self.lots[self.row[0, "failed"]]
        lots = (self.lots[self.row[side, total]] + fill * failed) / self.result.played
        sizes = (self.lots[self.row[side, "matches"]] + failed) / self.result.played
        return lots.sum(), lots - lots.sum() * sizes


def digest(summarise: Summariser, rows: Rows) -> Block:
    totals: dict[tuple[int, str], NDArray[Any]] = {
        (side, name): total for side in range(2) for name, total in rows.totals(side).items()
    }
    swapped = rows.outcomes["swapped"]
    totals[0, "first_seat_points"] = np.where(swapped, totals[1, "points"], totals[0, "points"])
    start, count = rows.job.matches.start % _ROUND, len(rows.job.matches)
    row = {name: number for number, name in enumerate([*totals, (0, "failed")])}
    dealt = np.zeros((len(row), -(-(start + count) // _ROUND) * _ROUND))
    shift = start - rows.job.matches.start
    dealt[:-1, rows.numbers + shift] = list(totals.values())
    dealt[-1, [each.match + shift for each in rows.failures]] = 1
    places = dealt.reshape(len(row), -1, _ROUND).sum(axis=1)
    return Block(summarise(rows), row, places[:, ::2] + places[:, 1::2])
