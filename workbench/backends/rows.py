"""The raw results of some matches."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow, Records, match_dtype
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.memos import remembered
from workbench.model.records import Record, dtype_of, item_names
from workbench.model.stepped import SteppedGame, stepped


@dataclass(frozen=True)
class Rows:
    job: Job
    outcomes: Records  # an `Outcome` for each match
    stock_ticks: NDArray[np.int32]  # the length of each stock
    deaths: Records  # a `DeathRow` for each death
    failures: tuple[Failure, ...] = ()  # the job's matches that have no outcome

    @property
    def numbers(self) -> NDArray[np.int64]:
        """For each outcome, its match."""
        matches = self.job.matches
        numbers = np.arange(matches.start, matches.stop)
        return np.setdiff1d(numbers, [each.match for each in self.failures]) if self.failures else numbers

    @property
    def first_stocks(self) -> NDArray[Any]:
        """For each match, the position of its first stock."""
        first: NDArray[Any] = self.outcomes["stocks"].cumsum() - self.outcomes["stocks"]
        return first

    def final_scores(self) -> Counter[tuple[int, int]]:
        scores = self.outcomes["scores"]
        base = int(scores.max()) + 1
        codes, counts = np.unique(scores[:, 0] * base + scores[:, 1], return_counts=True)
        return Counter(
            {divmod(code, base): n for code, n in zip(codes.tolist(), counts.tolist(), strict=True)}
        )

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        """For each match, every total that a metric of this side may name."""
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
        """An array such as `damage` gives a total for each item, such as `damage_ladybug`."""
        tallies, places = self.outcomes["tallies"][:, side], _places(stepped(self.job.matchup.game).tally)
        return {total: tallies[field][index] for total, (field, index) in places.items()}


@remembered
def _places(tally: type[Record]) -> dict[str, tuple[str, Any]]:
    """For each total, its field and the index of its column there."""
    places: dict[str, tuple[str, Any]] = {}
    for name, field in tally.fields().items():
        if items := item_names(field):
            places |= {f"{name}_{item}": (name, np.s_[:, n]) for n, item in enumerate(items)}
        else:
            places[name] = name, np.s_[:]
    return places


def empty_rows(game: SteppedGame, matches: int, max_stocks: int) -> tuple[Records, Records, Records]:
    """Room for the outcomes, stocks and deaths of the longest matches possible."""
    return (
        np.empty(matches, match_dtype(game)["outcome"]),
        np.empty(matches * max_stocks, np.int32),
        np.empty(matches * max_stocks * 2, dtype_of(DeathRow)),
    )
