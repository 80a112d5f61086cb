"""95% intervals for ratios of totals. The match is the unit, because its stocks are not independent."""

from dataclasses import dataclass
from math import erfc, hypot, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_Z = 1.959963984540054
_SHARPEST_AT = 4_000  # matches. A lasting interval is narrowest, for its sample, about here


@dataclass(frozen=True)
class Estimate:
    """`value` is None when a metric has no cases. The bounds are None too when one match cannot give any."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference, with an interval built from the two (Newcombe's method)."""
        if self.value is None or other.value is None:
            return Estimate()
        change = self.value - other.value
        if self.low is None or self.high is None or other.low is None or other.high is None:
            return Estimate(change)
        below = hypot(self.value - self.low, other.high - other.value)
        above = hypot(self.high - self.value, other.value - other.low)
        return Estimate(change, change - below, change + above)

    @property
    def excludes_zero(self) -> bool:
        """For a difference: whether it is more than noise."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


class Moments(NamedTuple):
    """Sums over matches of a metric's count x and its cases y. They merge by adding."""

    matches: float  # those with any cases
    x: float
    y: float
    xx: float
    xy: float
    yy: float

    @property
    def variance(self) -> float:
        """Of x / y, by the delta method. There must be cases."""
        value = self.x / self.y
        return max(0.0, self.xx - 2 * value * self.xy + value * value * self.yy) / (self.y * self.y)


def moment_sums(x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float64]:
    """The fields of `Moments` along the last axis, for any number of metrics at once."""
    return np.stack(
        [terms.sum(axis=-1, dtype=float) for terms in (y != 0, x, y, x * x, x * y, y * y)], axis=-1
    )


def estimate(moments: Moments, share: bool, z: float = _Z) -> Estimate:
    """The interval reaches about `z` standard errors either way."""
    if moments.y == 0:
        return Estimate()
    value, variance = moments.x / moments.y, moments.variance
    if share:
        return Estimate(value, *wilson(value, _effective_trials(value, variance, moments, z), z))
    return amount_estimate(value, variance, moments.matches, z)


def lasting_z(matches: float, risk: float) -> float:
    """The `z` of intervals that hold the truth at every look, however many there are, except with `risk`.

    This is Robbins' normal mixture boundary.
    """
    odds = -2 * log(risk)
    information = 1 + max(matches, 1) * (odds + log(odds + 1)) / _SHARPEST_AT
    return sqrt(information / (information - 1) * (log(information) + odds))


def amount_estimate(value: float, variance: float, units: float, z: float = _Z) -> Estimate:
    """`variance` is that of `value`, as seen between so many independent `units`."""
    if units < 2:
        return Estimate(value)
    margin = _small_sample_quantile(units, z) * sqrt(variance)
    return Estimate(value, value - margin, value + margin)


def matching_trials(share: float, variance: float, units: float, z: float = _Z) -> float:
    """How many independent yes-or-no trials would give a share this variance."""
    return share * (1 - share) / variance * (z / _small_sample_quantile(units, z)) ** 2


def wilson(share: float, trials: float, z: float = _Z) -> tuple[float, float]:
    pull = z * z / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    return min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin))


def _effective_trials(share: float, variance: float, moments: Moments, z: float) -> float:
    """How many independent yes-or-no trials would be as precise as these matches are."""
    one_trial_each = moments.xx == moments.x and moments.yy == moments.y
    no_spread = variance <= 1e-12 * moments.xx / moments.y**2  # but for rounding
    if one_trial_each or no_spread:
        return moments.matches
    return matching_trials(share, variance, moments.matches, z)


def _small_sample_quantile(matches: float, z: float) -> float:
    """Student's t, with the correction for a variance that was divided by n rather than n - 1."""
    from scipy.special import stdtrit  # slow to import, and most commands never need it

    return -float(stdtrit(matches - 1, erfc(z / sqrt(2)) / 2)) * sqrt(matches / (matches - 1))
