"""How long the player lasts. One who wins has not lost at any time, and a time limit only ends the watch."""

import math

import numpy as np

from workbench.model.gauges import MEDIAN
from workbench.stats.headlines import LENGTH
from workbench.stats.intervals import AtLeast, Estimate, Floats, wilson
from workbench.stats.results import Result


def survivors(result: Result, seconds: Floats) -> list[Estimate]:
    """Returns the share of players who have not lost by each time. The game must report seconds."""
    lifetimes = result.summary.lifetimes
    shares = lifetimes.beyond(seconds)
    # Matches that were cut off earlier say nothing of this time, so they do not narrow its interval (Peto).
    unseen = np.r_[0, lifetimes.cut_off.cumsum()][np.searchsorted(lifetimes.values, seconds)]
    return [
        Estimate(share, *wilson(share, max(1, lifetimes.cases - gone)))
        for share, gone in zip(shares.tolist(), unseen.tolist(), strict=True)
    ]


def median_lifetime(result: Result) -> Estimate:
    """Returns when half of the players have lost. It has no value if no more than half ever do."""
    median = result.summary.lifetimes.percentile(MEDIAN, result.moments(LENGTH))
    return Estimate() if isinstance(median, AtLeast) or median.value == math.inf else median


def cut_off_at(result: Result) -> float | None:
    """Returns the length of the longest match that ran out of time, if any did."""
    lifetimes = result.summary.lifetimes
    return max(lifetimes.values[lifetimes.cut_off > 0].tolist(), default=None)
