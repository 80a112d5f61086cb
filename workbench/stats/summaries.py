"""Rows are folded into a summary and then dropped, so memory does not grow with the matches."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW
from workbench.backends.rows import NOBODY, Rows
from workbench.model.failures import Failures
from workbench.model.game import Game
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Matchup
from workbench.model.plots import Spread
from workbench.stats.bins import map_cells, map_shape, summed
from workbench.stats.histograms import EMPTY, Histogram
from workbench.stats.intervals import merged, moment_sums
from workbench.stats.seats import Seating


@dataclass(frozen=True)
class Summary:
    wins: int  # Wins and losses are A's.
    losses: int
    matches: int  # Only those that gave a result count.
    moments: tuple[NDArray[np.float64], ...]  # Each side has a row of `Moments` for each metric.
    stock_ticks: NDArray[Any]  # It counts the stocks that lasted 0, 1, 2... ticks.
    final_scores: Counter[tuple[int, int]]
    spreads: dict[str, Counter[int]]  # Each total that the game plots has its matches by value.
    deaths: NDArray[Any]  # They are counted by side, cause, row from the bottom, and column.
    failures: Failures
    undecided: int = 0  # Nobody won, lost or drew these.
    stated_outcomes: int = 0  # The game itself called these won, lost or a timeout.
    seating: Seating | None = None  # Only a game whose seats matter has it.
    # Only a game that plays by itself has these, since they would slow a compiled one.
    histograms: Mapping[Gauge, Histogram] = field(default_factory=dict)  # Each amount has one, as A sees it.
    lifetimes: Histogram = EMPTY  # These are the seconds until the player lost. Others live for ever.

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            self.wins + other.wins,
            self.losses + other.losses,
            self.matches + other.matches,
            tuple(map(merged, self.moments, other.moments)),
            summed([self.stock_ticks, other.stock_ticks]),
            self.final_scores + other.final_scores,
            {name: spread + other.spreads[name] for name, spread in self.spreads.items()},
            self.deaths + other.deaths,
            self.failures + other.failures,
            self.undecided + other.undecided,
            self.stated_outcomes + other.stated_outcomes,
            self.seating and other.seating and self.seating + other.seating,
            {gauge: each + other.histograms[gauge] for gauge, each in self.histograms.items()},
            self.lifetimes + other.lifetimes if other.lifetimes.cases else self.lifetimes,
        )


def metric_moments(rows: Rows, side: int) -> NDArray[np.float64]:
    """Returns a row of `Moments` for each metric of the side."""
    totals = rows.totals(side)
    metrics = rows.job.matchup.game.role(side).metrics.values()
    counts = np.array([totals[metric.count] for metric in metrics], float)
    cases = np.array([totals[metric.per] for metric in metrics], float)
    return moment_sums(counts, cases, len(rows.failures), rows.job.matchup.game.light_tails)


def histograms_of(rows: Rows, amounts: Iterable[Gauge], side: int) -> dict[Gauge, Histogram]:
    """The gauges are as the player on `side` sees them. Each histogram is filed under its mean."""
    means = dict.fromkeys(gauge.mean for gauge in amounts)
    return {each: Histogram.of(*rows.amounts(side ^ each.of_opponent, each.metric)) for each in means}


def amounts_of(game: Game) -> list[Gauge]:
    """Lists the gauges that a summary keeps histograms of."""
    return [] if game.can.be_stepped else [each for each in gauges(game).values() if not each.metric.share]


class Summariser:
    """Turns the rows of one matchup into summaries."""

    def __init__(self, matchup: Matchup) -> None:
        self._game = matchup.game
        self._stage = matchup.stage
        self._spreads = [plot.total for plot in self._game.plots if isinstance(plot, Spread)]
        self._amounts = amounts_of(self._game)

    def __call__(self, rows: Rows) -> Summary:
        winner = rows.outcomes["winner"]
        return Summary(
            wins=int(np.count_nonzero(winner == 0)),
            losses=int(np.count_nonzero(winner == 1)),
            matches=len(winner),
            moments=tuple(metric_moments(rows, side) for side in self._game.sides),
            stock_ticks=np.bincount(rows.stock_ticks, minlength=1),
            final_scores=rows.final_scores(),
            spreads={name: Counter(rows.tallies(0)[name].tolist()) for name in self._spreads},
            deaths=self._death_map(rows),
            failures=Failures.of(rows.failures),
            undecided=int(np.count_nonzero(winner == NOBODY)),
            stated_outcomes=rows.stated_outcomes,
            seating=Seating.of(rows) if self._game.seats_matter else None,
            histograms=histograms_of(rows, self._amounts, 0),
            lifetimes=self._lifetimes(rows),
        )

    def _lifetimes(self, rows: Rows) -> Histogram:
        if (side := self._game.player_side) is None:
            return EMPTY
        totals = rows.totals(side)
        seconds = np.where(np.isin(rows.outcomes["winner"], (side, DRAW)), np.inf, totals["seconds"])
        return Histogram.of(seconds[totals["timed_matches"]], totals["timeouts"][totals["timed_matches"]])

    def _death_map(self, rows: Rows) -> NDArray[Any]:
        deaths = rows.deaths
        causes = len(self._game.causes)
        shape = (2, causes, *map_shape(self._stage))
        layer = deaths["side"] * np.int32(causes) + deaths["cause"]
        cell = layer * (shape[2] * shape[3]) + map_cells(self._stage, deaths["x"], deaths["y"])
        return np.bincount(cell, minlength=np.prod(shape)).reshape(shape)
