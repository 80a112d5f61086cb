"""The results of each pairing, with its totals also kept apart by lot, and the statistics that pool them.

Every pairing plays from the same seed, so match k of one shares its luck with match k of the next, and
identical presets even repeat each other. Pairings are therefore not independent, but lots are: a lot holds
the same match numbers in every pairing. All that combines pairings takes its spread from between the lots.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.rows import NOBODY, Rows, points_of
from workbench.model.game import MAX_SEATS, Game
from workbench.model.jobs import Job
from workbench.model.metrics import WIN_RATE, Metric
from workbench.stats.intervals import (
    CAUTION,
    RARE,
    Estimate,
    Floats,
    Moments,
    estimate,
    matches_to_see_rare,
    moment_sums,
)
from workbench.stats.results import Result
from workbench.stats.significance import ROUNDING, LotMean
from workbench.stats.summaries import Summariser, Summary

LOTS = 100

# A match that nobody won is shared evenly among the seats, so that the shares of A and of all of B's seats
# add up to 1, as their win rates need not. Ratings and tests of who has the edge go by these. No game's
# metric can have such names.
STRENGTH = replace(WIN_RATE, name="(rating)", count="share")
SEAT_WINS = [replace(WIN_RATE, name=f"seat {n}", count=f"seat {n} points") for n in range(MAX_SEATS)]
SEAT_SHARES = [
    replace(WIN_RATE, name=f"share of seat {n}", count=f"seat {n} share") for n in range(MAX_SEATS)
]


@dataclass(frozen=True)
class Block:
    """What a worker hands back for one block of a pairing's matches."""

    summary: Summary
    row: Mapping[tuple[int, str], int]  # the row of `lots` that holds each total of each side
    lots: Floats


@dataclass(frozen=True, eq=False)
class Pairing:
    result: Result  # It is the very one that a run of its job gives.
    row: Mapping[tuple[int, str], int]
    lots: Floats

    @classmethod
    def of(cls, job: Job, block: Block) -> Self:
        return cls(Result(job, block.summary), block.row, block.lots)

    def followed_by(self, block: Block) -> "Pairing":
        return Pairing(self.result.followed_by(block.summary), self.row, self.lots + block.lots)

    @property
    def lots_used(self) -> int:
        return min(LOTS, -(-self.result.played // self.result.job.matchup.game.rotation))

    def lead_of(self, side: int) -> float:
        """Runs from -1, if the other side won every match, through 0 at a fair share, to 1."""
        result = self.result
        ours, theirs = (result.count(WIN_RATE.name, each) for each in (side, 1 - side))
        most = 1 if ours > theirs else 1 / (result.job.matchup.game.seats - 1)
        return (ours - theirs) / most / max(1, result.matches)

    def means(self, side: int, totals: list[str]) -> tuple[Floats, Floats]:
        """Returns each total's mean for a match, and how far each lot pulls that mean up or down."""
        lots = self.lots[[self.row[side, name] for name in totals]] / self.result.matches
        means = lots.sum(axis=1)
        sizes = self.lots[self.row[side, "matches"]] / self.result.matches
        return means, lots - np.outer(means, sizes)

    def filled(self, side: int, total: str, fill: float) -> tuple[float, Floats]:
        """Does as `means` for one total, as if it had been `fill` in every match that failed."""
        failed = self.lots[self.row[0, "failed"]]
        lots = (self.lots[self.row[side, total]] + fill * failed) / self.result.played
        sizes = (self.lots[self.row[side, "matches"]] + failed) / self.result.played
        return lots.sum(), lots - lots.sum() * sizes


def tested_seats(game: Game) -> range:
    """Of two seats, the first tells all."""
    return range(0 if not game.symmetric else 1 if game.seats == 2 else game.seats)


def digest(rows: Rows) -> Block:
    """Matches are dealt out a rotation at a time, so that each lot has every seating."""
    totals = _totals(rows)
    rotation = rows.job.matchup.game.rotation
    one_round = rotation * LOTS
    start = rows.job.matches.start % one_round
    count = len(rows.job.matches)
    row = {name: number for number, name in enumerate([*totals, (0, "failed")])}
    dealt = np.zeros((len(row), -(-(start + count) // one_round) * one_round))
    shift = start - rows.job.matches.start
    dealt[:-1, rows.numbers + shift] = list(totals.values())
    dealt[-1, [each.match + shift for each in rows.failures]] = 1
    places = dealt.reshape(len(row), -1, one_round).sum(axis=1)
    return Block(Summariser(rows.job.matchup)(rows), row, places.reshape(len(row), LOTS, -1).sum(axis=2))


def _totals(rows: Rows) -> dict[tuple[int, str], NDArray[Any]]:
    game = rows.job.matchup.game
    totals = {(side, name): total for side in game.sides for name, total in rows.totals(side).items()}
    unclaimed = (rows.outcomes["winner"] == NOBODY) / game.seats
    own = totals[0, "points"]
    totals[0, STRENGTH.count] = own + unclaimed
    totals[1, STRENGTH.count] = 1 - totals[0, STRENGTH.count]
    if seats := tested_seats(game):
        # Ranking the seats of a duel would slow a compiled game.
        is_duel = game.seats == 2
        points = (
            [np.where(rows.seats, totals[1, "points"], own)] if is_duel else points_of(rows.standings()).T
        )
        for seat in seats:
            totals[0, SEAT_WINS[seat].count] = points[seat]
            totals[0, SEAT_SHARES[seat].count] = points[seat] + unclaimed
    return totals


Seats = Sequence[tuple[Pairing, int]]  # Each is a pairing and one of its sides.


@dataclass(frozen=True, eq=False)
class Statistic:
    mean: LotMean  # It leaves out the matches that failed.
    estimate: Estimate
    # These are the least and the most that failed and rare matches allow, or None if there is no limit.
    extremes: tuple[LotMean, LotMean] | None
    caution: float = 0

    @classmethod
    def exactly(cls, value: float) -> Self:
        mean = LotMean(value, np.zeros(LOTS), LOTS, 0)
        return cls(mean, Estimate(value, value, value), (mean, mean))

    def p_value(self, other: "Statistic") -> float:
        """Tests the difference between the two, with all that is unknown counted against it."""
        if not (self.extremes and other.extremes):
            return 1.0
        orders = (self.extremes, other.extremes), (other.extremes, self.extremes)
        return min(least.p_above(most, self.caution) for (least, _), (_, most) in orders)


def pooled(seats: Seats, metrics: Iterable[Metric]) -> dict[str, Statistic]:
    """Returns those metrics that have cases. The pairings count alike, however far each has got."""
    metrics = list(metrics)
    totals = [metric.count for metric in metrics] + [metric.per for metric in metrics]
    means, influence = zip(*(pairing.means(side, totals) for pairing, side in seats), strict=True)
    counts, cases = np.split(sum(means), 2)
    count_influence, case_influence = np.split(sum(influence), 2)
    by_lot = sum(
        each.lots[[each.row[side, metric.per] for metric in metrics]] / each.result.matches
        for each, side in seats
    )
    lots = np.minimum(np.count_nonzero(by_lot, axis=1), min(pairing.lots_used for pairing, _ in seats))
    matches = min(pairing.result.matches for pairing, _ in seats)
    statistics = {}
    for row, metric in enumerate(metrics):
        if cases[row]:
            value = float(counts[row] / cases[row])
            # The influence on a ratio comes from the delta method.
            of_ratio = (count_influence[row] - value * case_influence[row]) / cases[row]
            mean = LotMean(value, of_ratio, int(lots[row]), matches)
            statistics[metric.name] = _statistic(seats, metric, mean, np.asarray(by_lot)[row] / cases[row])
    return statistics


def _statistic(seats: Seats, metric: Metric, mean: LotMean, weights: Floats) -> Statistic:
    """`weights` are the lots' shares of the cases."""
    light_tails = seats[0][0].result.job.matchup.game.light_tails
    failed = any(pairing.result.failures for pairing, _ in seats)
    unseen = 0 if light_tails or mean.matches >= matches_to_see_rare() else RARE
    if (failed or unseen) and not metric.bounded:
        return Statistic(mean, Estimate(mean.value), None)
    least, most = (_filled(seats, metric, each) for each in (0, 1)) if failed else (mean, mean)
    moments = _moments(mean, weights)
    if failed:
        played = least.matches
        unknown = (most.value - least.value) * played
        moments = moments._replace(x=least.value * played, played=played, failed=unknown)
    elif not metric.share and mean.influence.any():  # One match reaches further than the mean of a lot does.
        seen = [pairing.result.moments(metric.name, side) for pairing, side in seats]
        lowest, highest = min(each.least for each in seen), max(each.most for each in seen)
        moments = moments._replace(least=lowest, most=highest)
    extremes = least, most
    if unseen:
        extremes = (
            replace(least, value=least.value * (1 - unseen)),
            replace(most, value=most.value + unseen * (1 - most.value)),
        )
    found = replace(estimate(moments, metric, light_tails), value=mean.value)
    return Statistic(mean, found, extremes, 0 if light_tails else CAUTION)


def _filled(seats: Seats, metric: Metric, fill: float) -> LotMean:
    """Returns a bounded metric as if every match that failed had given `fill`."""
    means, influence = zip(*(each.filled(side, metric.count, fill) for each, side in seats), strict=True)
    lots = min(pairing.lots_used for pairing, _ in seats)
    played = min(pairing.result.played for pairing, _ in seats)
    return LotMean(float(np.mean(means)), np.mean(influence, axis=0), lots, played)


def _moments(mean: LotMean, weights: Floats) -> Moments:
    """The lot is the unit. Lots that all agree show no spread, and then each match is a unit."""
    if mean.lots > 1 and np.abs(mean.influence).max() > ROUNDING * abs(mean.value):
        sums = moment_sums(mean.matches * (mean.influence + mean.value * weights), mean.matches * weights)
        return Moments(*sums.tolist())._replace(matches=mean.lots, played=mean.matches)
    *sums_of_one, least, most = moment_sums(np.array([mean.value]), np.ones(1)).tolist()
    return Moments._make([*(mean.matches * each for each in sums_of_one), least, most])
