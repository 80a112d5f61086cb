"""Intervals for ratios of totals. docs/statistics.md explains the methods.

The match is the unit, because its stocks are not independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, erfc, hypot, inf, isclose, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.model.metrics import Metric

Floats = NDArray[np.float64]

RARE = 0.01  # Intervals allow for anything that happens in at least this share of matches.
CAUTION = 3  # The few rare events that have been seen may be this many times smaller than their kind.

Z_95 = 1.959963984540054
_ROUNDING = 1e-6  # A spread below this share of a value is lost in the sums of squares.
_SHOWS_RANGE = 20  # So many matches fall on both sides of their mean, unless they are badly skewed.


@dataclass(frozen=True)
class Estimate:
    """`value` is None when a metric has no cases. The bounds are None too when the matches give none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def minus(self, other: "Estimate") -> "Estimate":
        """Returns the difference, with an interval built from the two (Newcombe's method)."""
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
        """Tells whether a difference is more than noise."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    def to_dict(self) -> dict[str, Any]:
        """Only a percentile can have an open end, and JSON has no infinity for it."""
        return {key: None if each in (-inf, inf) else each for key, each in vars(self).items()}


class AtLeast(Estimate):
    """A percentile that lies among matches which were cut off. Its `value` is how long those had lasted."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"at_least": True}


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Averages the bounds too, which holds however the estimates depend on each other."""
    if len(estimates) == 1:
        return estimates[0]
    columns = zip(*(vars(each).values() for each in estimates), strict=True)
    return Estimate(*(None if None in column else sum(column) / len(column) for column in columns))


class Moments(NamedTuple):
    """Holds what some matches say of a metric's count x and its cases y, mostly as sums over them."""

    matches: float  # Only those with any cases count here.
    x: float
    y: float
    xx: float
    xy: float
    yy: float
    xxx: float
    xxy: float
    xyy: float
    yyy: float
    played: float  # This includes those that failed.
    failed: float
    least: float  # These two are the extremes of x / y in one match.
    most: float

    def extremes(self, metric: Metric) -> tuple[float, float] | None:
        """Returns the least and the most that x / y could be with the failed matches, if that is known."""
        if metric.bounded and self.played and self.y + self.failed:
            return self.x / self.played, (self.x + self.failed) / self.played
        return None if self.failed or not self.y else (self.x / self.y,) * 2

    @property
    def variance(self) -> float:
        """Returns the variance of x / y, by the delta method. There must be cases."""
        value = self.x / self.y
        return max(0.0, self.xx - 2 * value * self.xy + value * value * self.yy) / (self.y * self.y)

    @property
    def variance_slope(self) -> float:
        """Says how much that variance would grow if the true ratio were higher by 1. There must be spread.

        A rare event that is commoner than it seemed raises both, so this has the sign of the long tail.
        """
        value = self.x / self.y
        cubes = self.xxx - 3 * value * self.xxy + 3 * value**2 * self.xyy - value**3 * self.yyy
        return (cubes / (self.variance * self.y) - 2 * (self.xy - value * self.yy)) / (self.y * self.y)


def moment_sums(x: NDArray[Any], y: NDArray[Any], failed: int = 0, light_tails: bool = False) -> Floats:
    """Returns `Moments` along the last axis, for many metrics at once. Light tails need no cubes."""
    sums = np.zeros((*x.shape[:-1], len(Moments._fields)))
    sums[..., 0] = np.count_nonzero(y, axis=-1)
    sums[..., 1] = x.sum(axis=-1)
    sums[..., 2] = y.sum(axis=-1)
    # One array serves for all the products, since getting fresh memory costs more than multiplying.
    work = np.empty(x.shape)
    cubes = [] if light_tails else [(x, x, x), (x, x, y), (x, y, y), (y, y, y)]
    products = [(x, x), (x, y), (y, y), *cubes]
    for place, (first, second, *third) in enumerate(products, start=3):
        np.multiply(first, second, out=work)
        for factor in third:
            work *= factor
        sums[..., place] = work.sum(axis=-1)
    sums[..., -4:-2] = x.shape[-1] + failed, failed
    with np.errstate(divide="ignore", invalid="ignore"):
        np.divide(x, y, out=work)  # A match with neither count nor cases gives NaN, which fmin passes over.
    sums[..., -2] = np.fmin.reduce(work, axis=-1, initial=inf)
    sums[..., -1] = np.fmax.reduce(work, axis=-1, initial=-inf)
    return sums


def merged(one: Floats, other: Floats) -> Floats:
    """Returns the `moment_sums` of two sets of matches together."""
    least, most = np.minimum(one[..., -2:-1], other[..., -2:-1]), np.maximum(one[..., -1:], other[..., -1:])
    return np.concatenate([one[..., :-2] + other[..., :-2], least, most], axis=-1)


def matches_to_see_rare(risk: float = 0.05) -> int:
    """After so many, a RARE event has been seen, except with half of `risk`."""
    return ceil(log(risk / 2) / log(1 - RARE))


def rarest_seen(matches: float, risk: float) -> float:
    """An event that is rarer than this may not have happened in so many matches."""
    return float(1 - (risk / 2) ** (1 / matches))


def estimate(moments: Moments, metric: Metric, light_tails: bool = False, z: float = Z_95) -> Estimate:
    """The value is that of the matches that gave a result. The interval holds whatever the rest would give.

    It reaches about `z` standard errors either way. Unless the game has `light_tails`, one match in a hundred
    may outweigh all the others, so only a bounded metric has an interval until such a match has been seen.
    """
    if moments.y == 0:
        return Estimate()
    value = moments.x / moments.y
    spread_is_known = not moments.failed and (light_tails or moments.played >= matches_to_see_rare())
    if metric.bounded and (not spread_is_known or _is_yes_or_no(moments)):
        return Estimate(value, *_yes_or_no(moments.x, moments.played, z, moments.failed))
    if not spread_is_known:
        return Estimate(value)
    # A few matches with most of the cases count as few (Kish's effective sample size).
    units = moments.matches if light_tails else moments.y**2 / moments.yy
    if metric.share:
        return Estimate(value, *_share_bounds(moments, units, light_tails, metric.bounded, z))
    if units < 2:
        return Estimate(value)
    return Estimate(value, *_amount_bounds(moments, units, 0 if light_tails else CAUTION, z))


def amount_estimate(value: float, variance: float, units: float) -> Estimate:
    """Gives Student's interval. `variance` is that of `value`, seen between so many independent `units`."""
    if units < 2:
        return Estimate(value)
    margin = _small_sample_quantile(units, Z_95) * sqrt(variance)
    return Estimate(value, value - margin, value + margin)


def wilson(share: float, trials: float, z: float = Z_95) -> tuple[float, float]:
    pull = z * z / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    return min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin))


def _is_yes_or_no(moments: Moments) -> bool:
    return moments.xx == moments.x and moments.yy == moments.y


def _has_spread(moments: Moments) -> bool:
    """Tells whether any spread is left after rounding."""
    return moments.variance > _ROUNDING**2 * moments.xx / moments.y**2


def _yes_or_no(hits: float, trials: float, z: float, unknown: float = 0) -> tuple[float, float]:
    """It holds for any share of a match, which varies no more than a yes or no. Some trials are `unknown`."""

    def low(events: float) -> float:
        bound = wilson(events / trials, trials, z)[0]
        if not 0 < events <= 2:
            return bound
        from scipy.special import gammaincinv

        # Wilson's is too sure that one or two events were no fluke (Brown, Cai and DasGupta, 2001).
        return min(bound, float(gammaincinv(events, erfc(z / sqrt(2)))) / trials)

    return low(hits), 1 - low(trials - hits - unknown)


def _share_bounds(
    moments: Moments, units: float, light_tails: bool, bounded: bool, z: float
) -> tuple[float, float]:
    value = moments.x / moments.y
    if _is_yes_or_no(moments) or not _has_spread(moments) or units < 2:
        return _yes_or_no(value * units, units, z)
    if light_tails:
        # So many independent yes-or-no trials would be as precise as these matches are.
        trials = value * (1 - value) / moments.variance * (z / _small_sample_quantile(units, z)) ** 2
        return wilson(value, trials, z)
    low, high = _skewed_bounds(moments, units, CAUTION, z)
    floor, ceiling = _yes_or_no(moments.x, moments.played, z) if bounded else (0.0, 1.0)
    return max(low, floor), min(high, ceiling)


def _amount_bounds(moments: Moments, units: float, caution: float, z: float) -> tuple[float, float]:
    """No game declares the range of an amount, so the bounds keep to what has been seen of it."""
    value = moments.x / moments.y
    least, most = min(moments.least, value), max(moments.most, value)
    if isclose(least, most):  # It may yet be 0 in some match, or 1 if it has always been 0.
        other = value + ((0 if value else 1) - value) * wilson(0, units, z)[1]
        return min(value, other), max(value, other)
    if not _has_spread(moments):  # Rounding has swallowed it, so it is no more than this.
        return max(least, value - _ROUNDING * abs(value)), min(most, value + _ROUNDING * abs(value))
    if moments.matches < _SHOWS_RANGE:
        least, most = 0.0 if least >= 0 else -inf, inf
    low, high = _skewed_bounds(moments, units, caution, z)
    return max(low, least), min(high, most)


def _skewed_bounds(moments: Moments, units: float, caution: float, z: float) -> tuple[float, float]:
    """Stretches Student's interval along the long tail as Wilson's is: by the variance at the bound."""
    value = moments.x / moments.y
    margin = _small_sample_quantile(units, z) * sqrt(moments.variance)
    lean = caution * z * z * moments.variance_slope / 2
    below, above = (side + hypot(side, margin) for side in (max(0.0, -lean), max(0.0, lean)))
    return value - below, value + above


def _small_sample_quantile(matches: float, z: float) -> float:
    """Returns Student's t, corrected for a variance that was divided by n rather than n - 1."""
    from scipy.special import stdtrit  # It is slow to import, and most commands never need it.

    return -float(stdtrit(matches - 1, erfc(z / sqrt(2)) / 2)) * sqrt(matches / (matches - 1))
