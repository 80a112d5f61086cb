"""What a generation's matches are worth to its members."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.intervals import Floats
from workbench.engine.layout import DRAW
from workbench.engine.rows import Rows


def match_worths(seconds: Floats, results: NDArray[Any], stocks: NDArray[Any], haste: float) -> Floats:
    """For each match, the mean of e^(−S·t)·w over its stocks. `stocks` says how many each match has."""
    worths: Floats = np.add.reduceat(np.exp(-haste * seconds) * results, stocks.cumsum() - stocks) / stocks
    return worths


@dataclass(frozen=True)
class Standing:
    """Totals over some matches. Arrays are by member."""

    worth: Floats
    wins: Floats  # less losses
    matches: NDArray[Any]
    seconds: float
    stocks: int

    @classmethod
    def of(cls, rows: Rows, haste: float) -> "Standing":
        tournament, outcomes = rows.job.tournament, rows.outcomes
        assert tournament
        a, b = tournament.pairs_of(rows.numbers).T
        won = np.where(outcomes["winner"] == DRAW, 0, 1 - 2 * outcomes["winner"])
        if rows.job.matchup.game.slow:  # it tells only of whole matches
            ticks, results = outcomes["ticks"], won
        else:
            ticks, deaths = rows.stock_ticks, rows.deaths
            results = np.bincount(deaths["stock"], 2 * deaths["side"] - 1, len(ticks))
        seconds = ticks / rows.job.matchup.game.tick_rate
        worths = match_worths(seconds, results, outcomes["stocks"], haste)

        def by_member(to_a: NDArray[Any], to_b: NDArray[Any]) -> Floats:
            sums = (np.bincount(who, what, len(tournament.weights)) for who, what in ((a, to_a), (b, to_b)))
            return np.add(*sums)

        played = np.ones(len(a))
        return cls(
            by_member(worths, -worths),
            by_member(won, -won),
            by_member(played, played),
            float(seconds.sum()),
            len(seconds),
        )

    def __add__(self, other: "Standing") -> "Standing":
        return Standing(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def mean(self, totals: Floats) -> Floats:
        """For a match. A member whose matches all failed gets the least that there is."""
        return np.where(self.matches > 0, totals / np.maximum(self.matches, 1), -1.0)
