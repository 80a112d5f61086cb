"""Pools each histogram that a game plots over all of each entrant's matches."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.features.compare.standings import Standings
from workbench.model.plots import FinalScores, Spread, StockLengths
from workbench.stats.bins import length_bins, summed
from workbench.stats.intervals import Floats
from workbench.stats.results import Result

_SCORE_AXIS = "Own score minus the opponent's"


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    axis: str
    counted: str
    values: Floats  # the middle of each bin
    shares: Floats  # Each entrant that is compared has a row, which adds up to 1.


def distributions(standings: Standings) -> list[Bars]:
    return [
        _lengths(standings, plot) if isinstance(plot, StockLengths) else _margins(standings, plot)
        for plot in standings.contest.game.plots
        if isinstance(plot, StockLengths | FinalScores | Spread)
    ]


def _lengths(standings: Standings, plot: StockLengths) -> Bars:
    rate = standings.contest.game.tick_rate
    counts = [
        summed([pairing.result.summary.stock_ticks / pairing.result.matches for pairing, _ in seats])
        for seats in standings.seats[: len(standings.contest.compared)]
    ]
    _, span, binned = length_bins(counts, rate)
    middles = (np.arange(len(binned[0])) + 0.5) * span / rate
    return Bars(plot.title, "Seconds", plot.counted, middles, _shares(binned))


def _leads_of_a(plot: FinalScores | Spread, result: Result) -> Counter[int]:
    if isinstance(plot, Spread):
        return result.summary.spreads[plot.total]
    margins = Counter[int]()
    for (a, b), matches in result.summary.final_scores.items():
        margins[a - b] += matches
    return margins


def _margins(standings: Standings, plot: FinalScores | Spread) -> Bars:
    """Counts matches by how far each entrant came out ahead."""
    leads = [
        [
            (-lead if side else lead, matches / pairing.result.matches)
            for pairing, side in seats
            for lead, matches in _leads_of_a(plot, pairing.result).items()
        ]
        for seats in standings.seats[: len(standings.contest.compared)]
    ]
    widest = max(1, *(abs(lead) for each in leads for lead, _ in each))
    tables = [np.array(each) for each in leads]
    counts = [np.bincount(each[:, 0].astype(int) + widest, each[:, 1], 2 * widest + 1) for each in tables]
    axis = f"{plot.axis}, with each preset as A" if isinstance(plot, Spread) else _SCORE_AXIS
    return Bars(plot.title, axis, "Matches", np.arange(-widest, widest + 1.0), _shares(counts))


def _shares(counts: list[NDArray[Any]]) -> Floats:
    return np.array([each / each.sum() for each in counts])
