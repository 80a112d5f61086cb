"""Fitness from a generation's matches, and the next generation from fitness.

Weights are arrays by family, member and weight.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.rows import Rows
from workbench.model.weights import LARGEST_WEIGHT
from workbench.stats.intervals import Floats

_FIRST_SPREAD = 1.5
_DECIMALS = 4  # A champion is then short to write down, and survives a float of 32 bits.


def match_worths(seconds: Floats, results: NDArray[Any], stocks: NDArray[Any], haste: float) -> Floats:
    """Returns the mean of e^(−S·t)·w over each match's stocks. `stocks` says how many each match has."""
    worths: Floats = np.add.reduceat(np.exp(-haste * seconds) * results, stocks.cumsum() - stocks) / stocks
    return worths


@dataclass(frozen=True)
class MatchTotals:
    """Totals over some matches. Arrays are by member."""

    worth: Floats
    wins: Floats  # Losses count against them.
    matches: NDArray[Any]  # These are the matches that gave a result.
    seconds: float
    stocks: int
    failed: list[list[int]]  # These are the members of each match that failed: two, or with one seat one.
    # Where scores stand for outcomes, these are the lowest and highest of each block.
    extremes: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, rows: Rows, haste: float) -> "MatchTotals":
        tournament = rows.job.tournament
        outcomes = rows.outcomes
        assert tournament
        game = rows.job.matchup.game
        members = tournament.pairs_of(rows.numbers).T
        won = (outcomes["winner"] == 0) * 1.0 - (outcomes["winner"] == 1)
        if game.seats > 2:  # A is held against one seat of its field, so that among equals this averages 0.
            won = rows.totals(0)["points"] - rows.totals(1)["points"]
        if not game.can.be_stepped:  # It reports only whole matches.
            ticks = outcomes["ticks"]
            results = won
        else:
            ticks = rows.stock_ticks
            deaths = rows.deaths
            results = np.bincount(deaths["stock"], 2 * deaths["side"] - 1, len(ticks))
        seconds = ticks / game.tick_rate
        worths = match_worths(seconds, results, outcomes["stocks"], haste)
        extremes = []
        if game.seats == 1 and rows.stated_outcomes < len(outcomes):
            totals = rows.totals(0)
            worths = np.where(totals["outcomes"], worths, totals["score"])
            extremes = [float(worths.min()), float(worths.max())]

        def by_member(*by_side: NDArray[Any]) -> Floats:
            sums = [np.bincount(members[side], by_side[side], len(tournament.weights)) for side in game.sides]
            return np.asarray(np.sum(sums, axis=0), float)

        played = np.ones(len(outcomes))
        failed = tournament.pairs_of(np.array([each.match for each in rows.failures], np.int64))
        return cls(
            by_member(worths, -worths),
            by_member(won, -won),
            by_member(played, played),
            float(seconds.sum()),
            len(seconds),
            failed[:, : len(game.sides)].tolist(),
            extremes,
        )

    def __add__(self, other: "MatchTotals") -> "MatchTotals":
        return MatchTotals(*map(add, vars(self).values(), vars(other).values()))

    @property
    def suspects(self) -> list[int]:
        """Lists the members that played another in a match that failed."""
        return sorted({member for pair in self.failed if len(pair) > 1 for member in pair})

    def mean(self, scores: Floats, own_failures: Mapping[int, float]) -> Floats:
        """Returns the mean score in a match. `own_failures` is how often each suspect fails against itself.

        A failed match is forfeited by the member that fails more by itself, and by both if neither does.
        Were it left out, or always lost by both, a member would gain by crashing whenever it is behind.
        One that played alone has only itself to blame, and gets less than any match could give it.
        """
        scores = scores.astype(float)
        low, high = self._reach
        for a, *others in self.failed:
            if not others:
                scores[a] += low - (high - low or 1)
            for b in others:
                scores[a] += 1 if own_failures[a] < own_failures[b] else -1
                scores[b] += 1 if own_failures[b] < own_failures[a] else -1
        means: Floats = scores / (self.matches + self._failures)
        # Against a worse offender a crash turns a loss into a win, which gains 2. So each costs that much.
        for member, share in own_failures.items():
            means[member] -= 2 * share
        return means

    def could_be_passed(self, member: int, scores: Floats) -> bool:
        """Tells whether another member might have been fitter, had the failed matches been played out."""
        worst, best = (
            (scores + end * self._failures) / (self.matches + self._failures) for end in self._reach
        )
        return bool(np.delete(best, member).max() > worst[member])

    @property
    def _reach(self) -> tuple[float, float]:
        """Returns the least and the most that a match is known to be worth."""
        return min(self.extremes, default=-1), max(self.extremes, default=1)

    @property
    def _failures(self) -> NDArray[Any]:
        return np.bincount(np.array(self.failed, np.int64).ravel(), minlength=len(self.matches))


def random_population(shape: tuple[int, int, int], random: np.random.Generator) -> Floats:
    return random.normal(0, _FIRST_SPREAD, shape).round(_DECIMALS) + 0.0


def mutation_sizes(fitness: Floats, size: float, dependence: float) -> Floats:
    """The fittest of all gets `size`. That rises evenly to 1 + `dependence` times it for the least fit."""
    sizes: Floats = size * (1 + dependence * (fitness.max() - fitness) / (np.ptp(fitness) or 1))
    return sizes


def next_population(weights: Floats, fitness: Floats, sizes: Floats, random: np.random.Generator) -> Floats:
    """Keeps each family's better half, best first, and adds a mutation of each. In a tie the elder stays."""
    best = np.argsort(-fitness, axis=1, kind="stable")[:, : fitness.shape[1] // 2, None]
    parents, spreads = (np.take_along_axis(each, best, axis=1) for each in (weights, sizes[..., None]))
    children = parents + spreads * random.standard_normal(parents.shape)
    children = children.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    return np.concatenate([parents, children.round(_DECIMALS) + 0.0], axis=1)


def diversity(weights: Floats) -> tuple[float, float]:
    """Returns the standard deviation of a typical weight between the families' means, and within a family."""
    between = weights.mean(axis=1).var(axis=0, ddof=1).mean() if len(weights) > 1 else 0
    return float(np.sqrt(between)), float(np.sqrt(weights.var(axis=1, ddof=1).mean()))
