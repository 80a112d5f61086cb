"""The values that an amount took, and its percentiles. docs/statistics.md explains the methods."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, erfc, inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.stats.intervals import Z_95, AtLeast, Estimate, Floats, Moments

# Once it has so many different values, later ones count as the nearest of those. That keeps memory flat, and
# moves a percentile by about one part in so many of its ranks.
_MOST_VALUES = 20_000
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Floats  # They are distinct, and in order.
    counts: Floats
    cut_off: Floats  # So many of those ran out of time, and would have come to more.

    @classmethod
    def of(cls, values: NDArray[Any], cut_off: NDArray[Any], counts: Floats | None = None) -> "Histogram":
        distinct, places = np.unique(values, return_inverse=True)
        sums = (np.bincount(places, each, len(distinct)).astype(float) for each in (counts, cut_off))
        return cls(distinct.astype(float), *sums)

    def __add__(self, other: "Histogram") -> "Histogram":
        values = other.values
        if len(self.values) >= _MOST_VALUES:
            values = self.values[np.searchsorted((self.values[1:] + self.values[:-1]) / 2, values)]
        return self.of(
            np.r_[self.values, values], np.r_[self.cut_off, other.cut_off], np.r_[self.counts, other.counts]
        )

    def thinned(self, most: int) -> "Histogram":
        """Keeps about so many values, by counting others as the next that is kept. The last two stay."""
        if len(self.values) <= most:
            return self
        steps = self.counts.cumsum() * most // self.cases
        is_kept = np.diff(steps, prepend=0) > 0
        is_kept[-2:] = True
        kept = self.values[is_kept]
        return self.of(kept[np.searchsorted(kept, self.values)], self.cut_off, self.counts)

    @cached_property
    def cases(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def survival(self) -> Floats:
        """Returns the share that goes on beyond each value (Kaplan and Meier's estimate)."""
        at_risk = self.counts[::-1].cumsum()[::-1]
        return np.cumprod(1 - (self.counts - self.cut_off) / at_risk)

    def beyond(self, levels: Floats) -> Floats:
        """Returns the share that goes on beyond each level."""
        shares: Floats = np.r_[1, self.survival][np.searchsorted(self.values, levels, "right")]
        return shares

    def cases_below(self, level: float) -> float:
        """Counts those that are not known to have reached the level."""
        return float(self.counts[self.values < level].sum())

    def cases_up_to(self, level: float) -> float:
        """Counts those that are known not to have passed the level."""
        return float((self.counts - self.cut_off)[self.values <= level].sum())

    def interpolated(self, shares: Floats) -> Floats:
        """Returns percentiles that move smoothly, even those of a count (Parzen's mid-quantiles)."""
        middles = (self.counts.cumsum() - self.counts / 2) / self.cases
        found: Floats = np.interp(shares, middles, self.values)
        return found

    def percentile(self, percent: int, moments: Moments, z: float = Z_95) -> Estimate:
        """The bounds are order statistics, so they hold for any distribution. Either may be open.

        They also hold whatever the failed matches would have given, and however long those that were cut off
        would have gone on. `moments` are those of the same metric.
        """
        if not self.cases:
            return Estimate()
        share = percent / 100
        # The stocks of a match may all be alike, so together they count as one (Kish's effective size).
        units = self.cases if self.cases <= moments.matches else moments.y**2 / moments.yy
        trials = round(units + moments.failed)
        scale = (self.cases + moments.failed) / trials
        lowest = _sure_rank(trials, share, z) * scale - moments.failed
        highest = (trials + 1 - _sure_rank(trials, 1 - share, z)) * scale
        low = self._at_rank(self.counts, lowest) if lowest > 0 else -inf
        high = self._at_rank(self.counts - self.cut_off, highest)
        bounds = () if (low, high) == (-inf, inf) else (low, high)
        (reached,) = np.nonzero(self.survival <= 1 - share + _ROUNDING)
        return (
            Estimate(float(self.values[reached[0]]), *bounds)
            if len(reached)
            else AtLeast(float(self.values[-1]), *bounds)
        )

    def _at_rank(self, counts: Floats, rank: float) -> float:
        place = np.searchsorted(counts.cumsum(), rank - _ROUNDING)
        return float(self.values[place]) if place < len(self.values) else inf


EMPTY = Histogram(np.zeros(0), np.zeros(0), np.zeros(0))


def _sure_rank(trials: int, share: float, z: float) -> int:
    """Returns the highest rank whose value lies above that percentile no more often than `z` allows, or 0."""
    from scipy.special import bdtr, bdtrik  # It is slow to import, and most commands never need it.

    risk = erfc(z / sqrt(2)) / 2
    return 0 if bdtr(0, trials, share) >= risk else ceil(bdtrik(risk, trials, share))
