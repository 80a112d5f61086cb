"""The raw results of some matches."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow, Records, match_dtype
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.metrics import Metric
from workbench.model.records import columns_of, dtype_of
from workbench.model.stepped import SteppedGame, stepped

NOBODY = -2  # This is the winner of a match that ran out of time, or that had only one player's score.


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

    @property
    def seats(self) -> NDArray[Any]:
        """Returns A's seat in each match."""
        return self.outcomes["swapped"].astype(int)

    @property
    def stated_outcomes(self) -> int:
        """Counts the matches that the game itself called won, lost or a timeout."""
        return 0

    def standings(self) -> NDArray[np.float64]:
        """Returns a number for each seat in each match. Higher is better, and all are NaN if nobody won."""
        winner = self.outcomes["winner"]
        won: NDArray[np.bool_] = ((winner ^ self.seats)[:, None] == range(2)) & (winner != DRAW)[:, None]
        return won.astype(float)

    def result_text(self, index: int) -> str:
        """Words how a match ended, unless "A wins", "B wins" or "Draw" says it all."""
        return ""

    def amounts(self, side: int, metric: Metric) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Returns a metric's value in each match that has cases, and whether the time limit cut it off."""
        matchup = self.job.matchup
        if (metric.count, metric.per) == ("seconds", "stocks"):  # Each stock is a case by itself.
            ended = np.bincount(self.deaths["stock"], minlength=len(self.stock_ticks)) > 0
            return self.stock_ticks / matchup.game.tick_rate, ~ended & (
                self.stock_ticks >= matchup.tick_limit
            )
        totals = self.totals_of_one(side)
        counts, cases = totals[metric.count], totals[metric.per]
        cut_off = (totals["timeouts"] > 0) & (self.outcomes["winner"] < 0) & (metric.count == "seconds")
        return counts[cases > 0] / cases[cases > 0], cut_off[cases > 0]

    def final_scores(self) -> Counter[tuple[int, int]]:
        scores = self.outcomes["scores"]
        base = int(scores.max()) + 1
        codes, counts = np.unique(scores[:, 0] * base + scores[:, 1], return_counts=True)
        return Counter({divmod(int(code), base): int(n) for code, n in zip(codes, counts, strict=True)})

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        """Returns, for each match, every total that a metric of this side may name."""
        return self._common_totals(side) | self.tallies(side)

    def totals_of_one(self, side: int) -> dict[str, NDArray[Any]]:
        """Returns those of a single player of that side, which differ only where it has several seats."""
        return self.totals(side)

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


def places_of(standings: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns, for each seat, how many did better, and how many stand level with it, itself included."""
    own, others = standings[:, :, None], standings[:, None, :]
    return (others > own).sum(axis=2), (others == own).sum(axis=2)


def points_of(standings: NDArray[np.float64]) -> NDArray[np.float64]:
    """Returns each seat's share of the win."""
    better, level = places_of(standings)
    points: NDArray[np.float64] = ((better == 0) & (level > 0)) / np.maximum(level, 1)
    return points
