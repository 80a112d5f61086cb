"""The raw results of some matches."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow, Records, match_dtype
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.records import columns_of, dtype_of
from workbench.model.stepped import SteppedGame, stepped


@dataclass(frozen=True)
class Rows:
    job: Job
    outcomes: Records  # Each match has a `MatchOutcome`.
    stock_ticks: NDArray[np.int32]  # It holds the length of each stock.
    deaths: Records  # Each death has a `DeathRow`.
    failures: tuple[Failure, ...] = ()  # These matches have no outcome.

    @property
    def numbers(self) -> NDArray[np.int64]:
        """Returns the number of each outcome's match."""
        matches = self.job.matches
        numbers = np.arange(matches.start, matches.stop)
        return np.setdiff1d(numbers, [each.match for each in self.failures]) if self.failures else numbers

    @property
    def first_stocks(self) -> NDArray[Any]:
        """Returns the index of each match's first stock."""
        first: NDArray[Any] = self.outcomes["stocks"].cumsum() - self.outcomes["stocks"]
        return first

    def final_scores(self) -> Counter[tuple[int, int]]:
        scores = self.outcomes["scores"]
        base = int(scores.max()) + 1
        codes, counts = np.unique(scores[:, 0] * base + scores[:, 1], return_counts=True)
        return Counter({divmod(int(code), base): int(n) for code, n in zip(codes, counts, strict=True)})

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        """Returns, for each match, every total that a metric of this side may name."""
        return self._common_totals(side) | self.tallies(side)

    def totals_of_first(self, side: int) -> dict[str, float]:
        return {name: float(total[0]) for name, total in self.totals(side).items()}

    def _common_totals(self, side: int) -> dict[str, NDArray[Any]]:
        outcomes = self.outcomes
        won, drawn = outcomes["winner"] == side, outcomes["winner"] == DRAW
        return {
            "matches": np.ones(len(outcomes)),
            "stocks": outcomes["stocks"],
            "seconds": outcomes["ticks"] / self.job.matchup.game.tick_rate,
            "points": won + drawn / 2,
            "draws": drawn,
            "timeouts": outcomes["timeouts"],
            "shutouts": won & (outcomes["scores"][:, 1 - side] == 0),
        }

    def tallies(self, side: int) -> dict[str, NDArray[Any]]:
        tallies = self.outcomes["tallies"][:, side]
        columns = columns_of(stepped(self.job.matchup.game).tally)
        return {total: tallies[field][index] for total, (field, index) in columns.items()}


def empty_rows(game: SteppedGame, matches: int, max_stocks: int) -> tuple[Records, Records, Records]:
    """Makes room for the outcomes, stocks and deaths of the longest matches possible."""
    return (
        np.empty(matches, match_dtype(game)["outcome"]),
        np.empty(matches * max_stocks, np.int32),
        np.empty(matches * max_stocks * 2, dtype_of(DeathRow)),
    )
