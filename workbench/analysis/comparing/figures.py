"""Figures that combine pairings, and the test of whether two of them differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import erfc, sqrt
from typing import Self, TypeVar

import numpy as np

from workbench.analysis.comparing.pairings import LOTS, Pairing
from workbench.analysis.intervals import Estimate, Floats, amount_estimate, matching_trials, wilson
from workbench.model.metrics import Metric

K = TypeVar("K")

FALSE_ALARMS = 0.05  # the chance that anything at all in a comparison is wrongly called real
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Figure:
    value: float
    pulls: Floats  # how far each lot pulls the value up or down
    lots: int  # those with any cases
    matches: int  # the fewest in any one pairing

    @classmethod
    def exactly(cls, value: float) -> Self:
        return cls(value, np.zeros(LOTS), LOTS, 0)

    def estimate(self, share: bool) -> Estimate:
        variance = float(self.pulls @ self.pulls)
        if not share:
            return amount_estimate(self.value, variance, self.lots)
        spread = self.lots > 1 and variance > _ROUNDING**2 and 0 < self.value < 1
        trials = matching_trials(self.value, variance, self.lots) if spread else self.matches
        return Estimate(self.value, *wilson(self.value, trials))

    def p_value(self, other: "Figure") -> float:
        """The chance of so large a difference from `other`, if in truth there were none.

        The spread is taken about zero rather than about the difference, so a few lots that happen to agree
        prove nothing.
        """
        change, pulls = self.value - other.value, self.pulls - other.pulls
        if abs(change) <= _ROUNDING * abs(self.value):
            return 1.0
        variance = float(pulls @ pulls) + change**2 / min(self.lots, other.lots)
        return erfc(abs(change) / sqrt(2 * variance))


def pooled(places: Sequence[tuple[Pairing, int]], metrics: Iterable[Metric]) -> dict[str, Figure]:
    """Those metrics that have cases, over one side of each of some pairings.

    The pairings count alike, however far each has got.
    """
    metrics = list(metrics)
    totals = [metric.count for metric in metrics] + [metric.per for metric in metrics]
    means, pulls = zip(*(pairing.means(side, totals) for pairing, side in places), strict=True)
    (counts, cases), (count_pulls, case_pulls) = np.split(sum(means), 2), np.split(sum(pulls), 2)
    by_lot = sum(each.lots[[each.row[side, metric.per] for metric in metrics]] for each, side in places)
    lots = np.minimum(np.count_nonzero(by_lot, axis=1), min(pairing.lots_used for pairing, _ in places))
    matches = min(pairing.result.matches for pairing, _ in places)
    figures = {}
    for row, metric in enumerate(metrics):
        if cases[row]:
            value = float(counts[row] / cases[row])
            ratio_pulls = (count_pulls[row] - value * case_pulls[row]) / cases[row]  # the delta method
            figures[metric.name] = Figure(value, ratio_pulls, int(lots[row]), matches)
    return figures


def real_ones(p_values: dict[K, float]) -> set[K]:
    """Those that are more than noise, allowing for how many there are (Holm's method)."""
    real = set[K]()
    for key in sorted(p_values, key=p_values.__getitem__):
        if p_values[key] * (len(p_values) - len(real)) > FALSE_ALARMS:
            break
        real.add(key)
    return real
