"""Figures that combine pairings, and the test of whether two of them differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import erfc, sqrt
from typing import Self, TypeVar

import numpy as np

from workbench.features.compare.pairings import LOTS, Pairing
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
