"""The results of one pairing, with its totals also kept apart by lot.

Every pairing plays from the same seed, so match k of one shares its luck with match k of the next, and
identical presets even repeat each other. Pairings are therefore not independent, but lots are: a lot holds
the same match numbers in every pairing. All that combines pairings takes its spread from between the lots.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import erfc, sqrt
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.backends.rows import Rows
from workbench.model.jobs import Job
from workbench.model.metrics import Metric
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


K = TypeVar("K")

Places = Sequence[tuple[Pairing, int]]  # one side of each of some pairings

FALSE_ALARMS = 0.05  # the chance that anything at all in a comparison is wrongly called real
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Mean:
    value: float
    pulls: Floats  # how far each lot pulls the value up or down
    lots: int  # those with any cases
    matches: int  # the fewest in any one pairing

    def p_above(self, other: "Mean", caution: float) -> float:
        """The chance of so large a difference from `other`, if in truth there were none. It is 1 below it.

        The spread is taken about zero rather than about the difference, so a few lots that happen to agree
        prove nothing. It grows with `caution` if a long tail points back towards zero.
        """
        change, pulls = self.value - other.value, self.pulls - other.pulls
        if change <= _ROUNDING * abs(self.value):
            return 1.0
        seen = float(pulls @ pulls)
        tail = max(0.0, -float((pulls**3).sum()) / seen) if seen else 0
        variance = seen + change**2 / min(self.lots, other.lots) + caution * tail * change
        return erfc(change / sqrt(2 * variance))


@dataclass(frozen=True, eq=False)
class Statistic:
    mean: Mean  # of the matches that gave a result
    estimate: Estimate
    # The least and the most that it could be, given failed matches and rare ones. None if it has no limit.
    extremes: tuple[Mean, Mean] | None
    caution: float = 0

    @classmethod
    def exactly(cls, value: float) -> Self:
        mean = Mean(value, np.zeros(LOTS), LOTS, 0)
        return cls(mean, Estimate(value, value, value), (mean, mean))

    def p_value(self, other: "Statistic") -> float:
        """Of the difference between the two, with all that is unknown counted against it."""
        if not (self.extremes and other.extremes):
            return 1.0
        orders = (self.extremes, other.extremes), (other.extremes, self.extremes)
        return min(least.p_above(most, self.caution) for (least, _), (_, most) in orders)


def pooled(places: Places, metrics: Iterable[Metric]) -> dict[str, Statistic]:
    """Those metrics that have cases. The pairings count alike, however far each has got."""
    metrics = list(metrics)
    totals = [metric.count for metric in metrics] + [metric.per for metric in metrics]
    means, pulls = zip(*(pairing.means(side, totals) for pairing, side in places), strict=True)
    (counts, cases), (count_pulls, case_pulls) = np.split(sum(means), 2), np.split(sum(pulls), 2)
    by_lot = sum(
        each.lots[[each.row[side, metric.per] for metric in metrics]] / each.result.matches
        for each, side in places
    )
    lots = np.minimum(np.count_nonzero(by_lot, axis=1), min(pairing.lots_used for pairing, _ in places))
    matches = min(pairing.result.matches for pairing, _ in places)
    figures = {}
    for row, metric in enumerate(metrics):
        if cases[row]:
            value = float(counts[row] / cases[row])
            ratio_pulls = (count_pulls[row] - value * case_pulls[row]) / cases[row]  # the delta method
            mean = Mean(value, ratio_pulls, int(lots[row]), matches)
            figures[metric.name] = _figure(places, metric, mean, np.asarray(by_lot)[row] / cases[row])
    return figures


def real_ones(p_values: dict[K, float]) -> set[K]:
    """Those that are more than noise, allowing for how many there are (Holm's method)."""
    real = set[K]()
    for key in sorted(p_values, key=p_values.__getitem__):
        if p_values[key] * (len(p_values) - len(real)) > FALSE_ALARMS:
            break
        real.add(key)
    return real


def _figure(places: Places, metric: Metric, mean: Mean, weights: Floats) -> Statistic:
    """`weights` are the lots' shares of the cases."""
    light_tails = places[0][0].result.job.matchup.game.light_tails
    failed = any(pairing.result.failures for pairing, _ in places)
    unseen = 0 if light_tails or mean.matches >= matches_to_see_rare() else RARE
    if (failed or unseen) and not metric.bounded:
        return Statistic(mean, Estimate(mean.value), None)
    least, most = (_filled(places, metric, each) for each in (0, 1)) if failed else (mean, mean)
    moments = _moments(mean, weights)
    if failed:
        played = least.matches
        moments = moments._replace(
            x=least.value * played, played=played, failed=(most.value - least.value) * played
        )
    elif not metric.share and mean.pulls.any():  # One match reaches further than the mean of a lot does.
        seen = [pairing.result.moments(metric.name, side) for pairing, side in places]
        moments = moments._replace(
            least=min(each.least for each in seen), most=max(each.most for each in seen)
        )
    extremes = least, most
    if unseen:
        extremes = (
            replace(least, value=least.value * (1 - unseen)),
            replace(most, value=most.value + unseen * (1 - most.value)),
        )
    found = replace(estimate(moments, metric, light_tails), value=mean.value)
    return Statistic(mean, found, extremes, 0 if light_tails else CAUTION)


def _filled(places: Places, metric: Metric, fill: float) -> Mean:
    """A bounded metric, if every match that failed had given `fill`."""
    means, pulls = zip(*(each.filled(side, metric.count, fill) for each, side in places), strict=True)
    lots = min(pairing.lots_used for pairing, _ in places)
    played = min(pairing.result.played for pairing, _ in places)
    return Mean(float(np.mean(means)), np.mean(pulls, axis=0), lots, played)


def _moments(mean: Mean, weights: Floats) -> Moments:
    """With the lot as the unit. Lots that all agree show no spread, and then each match is a unit."""
    if mean.lots > 1 and np.abs(mean.pulls).max() > _ROUNDING * abs(mean.value):
        sums = moment_sums(mean.matches * (mean.pulls + mean.value * weights), mean.matches * weights)
        return Moments(*sums.tolist())._replace(matches=mean.lots, played=mean.matches)
    *sums_of_one, least, most = moment_sums(np.array([mean.value]), np.ones(1)).tolist()
    return Moments._make([*(mean.matches * each for each in sums_of_one), least, most])
