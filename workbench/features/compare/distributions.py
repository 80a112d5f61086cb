"""Pools each histogram that a game plots over all of each entrant's matches."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.features.compare.standings import Standings
from workbench.model.plots import FinalScores, Spread, StockLengths
from workbench.stats.bins import length_bins, summed
from workbench.stats.intervals import Floats
from workbench.stats.results import Result

_SCORE_AXIS = "Own score minus the opponent's"
_SURVIVAL_POINTS = 120


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    axis: str
    counted: str
    values: Floats  # the middle of each bin
    shares: Floats  # Each entrant that is compared has a row.


def distributions(standings: Standings) -> list[Bars]:
    is_timed = any(pairing.result.is_meaningful("match_seconds") for pairing in standings.pairings)
    found = [*_survival(standings), *_placings(standings)]
    for plot in standings.contest.game.plots:
        if isinstance(plot, StockLengths) and is_timed:
            found.append(_lengths(standings, plot))
        elif isinstance(plot, FinalScores | Spread):
            found.append(_margins(standings, plot))
    return found


def _survival(standings: Standings) -> Iterator[Bars]:
    """Only a game that has a player keeps lifetimes, and they say something only once it has lost."""
    lifetimes = [
        [pairing.result.summary.lifetimes for pairing, _ in seats]
        for seats in standings.seats[: len(standings.contest.compared)]
    ]
    every = [*chain(*lifetimes)]
    ends = np.concatenate([each.values[each.values < np.inf] for each in every])
    if not all(each.cases for each in every) or not ends.any():
        return
    seconds = (np.arange(_SURVIVAL_POINTS) + 0.5) * ends.max() / _SURVIVAL_POINTS
    shares = [
        np.mean([np.r_[1, each.survival][np.searchsorted(each.values, seconds, "right")] for each in own], 0)
        for own in lifetimes
    ]
    if np.min(shares) < 1:
        yield Bars("The player's survival", "Seconds", "Not yet lost", seconds, np.array(shares))


def _placings(standings: Standings) -> Iterator[Bars]:
    """A match that ran out of time has no places, so a row may add up to less than 1."""
    if standings.contest.has_fields:
        shares = [
            np.mean([each.summary.seating.places / each.matches for each in own if each.summary.seating], 0)
            for own in ([pairing.result for pairing, _ in seats] for seats in standings.seats)
            if own
        ]
        yield Bars(
            "Placings", "Place", "Matches", np.arange(1, len(shares[0]) + 1).astype(float), np.array(shares)
        )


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
