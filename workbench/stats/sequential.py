"""A sequential test of whether a metric lies within a band. It stays valid however often it is looked at."""

from enum import StrEnum
from math import log, sqrt
from typing import NamedTuple

from workbench.model.costs import Cost
from workbench.model.designs import Band, Design
from workbench.model.game import Game
from workbench.model.gauges import Gauge
from workbench.stats.intervals import Estimate, estimate, matches_to_see_rare
from workbench.stats.readings import Reading

_FIRST_LOOK = 64  # So many matches are played before the first look, and at least between any two.
_MOST_BETWEEN_LOOKS = 16_384
_HINT_Z = 3
_RARE_SHARE = 0.05


class Verdict(StrEnum):
    MET = "met"
    MISSED = "missed"
    UNDECIDED = "undecided"

    @classmethod
    def of(cls, bounds: Estimate, band: Band) -> "Verdict":
        if bounds.low is None or bounds.high is None:
            return cls.UNDECIDED
        if bounds.low in band and bounds.high in band:
            return cls.MET
        return cls.MISSED if bounds.high < band.low or bounds.low > band.high else cls.UNDECIDED


class SequentialTest(NamedTuple):
    risk: float  # This is the chance that its bounds ever miss the truth.
    light_tails: bool  # This tells whether no rare match can outweigh all the others.
    sharpest_at: int = 4_000  # Bounds are narrowest, for their sample, at about so many matches.

    @classmethod
    def of(cls, design: Design, risk: float) -> "SequentialTest":
        """Costly matches get bounds that narrow early, but few matches misjudge a share near 0 or 1."""
        shares = (goal.band for goal in design.goals if goal.gauge.metric.share)
        is_rare = any(0 < min(end, 1 - end) < _RARE_SHARE for band in shares for end in (band.low, band.high))
        test = cls(risk, design.game.light_tails)
        return test if design.game.assumed_cost is Cost.LOW or is_rare else test._replace(sharpest_at=250)

    @property
    def matches_needed(self) -> int:
        """A metric that has no limit gets no verdict from fewer. A smaller risk needs more."""
        return 0 if self.light_tails else matches_to_see_rare(self.risk)

    def bounds(self, reading: Reading, gauge: Gauge) -> Estimate:
        """Returns a confidence sequence's present bounds, or only the value while they cannot be trusted."""
        bounds = self._estimate(reading, gauge, self.light_tails)
        moments = reading.moments(gauge)
        too_early = moments.played < self.matches_needed
        # A handful of cases can agree by chance, and then their spread says nothing.
        too_few = not gauge.metric.share and moments.matches < _FIRST_LOOK
        return Estimate(bounds.value) if not gauge.bounded and (too_early or too_few) else bounds

    def rough_bounds(self, reading: Reading, gauge: Gauge) -> Estimate:
        """These assume that no match outweighs the others. They prove nothing, but tell early how it goes."""
        return self._estimate(reading, gauge, light_tails=True)

    def _estimate(self, reading: Reading, gauge: Gauge, light_tails: bool) -> Estimate:
        moments = reading.moments(gauge)
        z = lasting_z(moments.matches + moments.failed, self.risk, self.sharpest_at)
        return _bounds(reading, gauge, light_tails, z)


def hint_bounds(reading: Reading, gauge: Gauge) -> Estimate:
    """These allow neither for rare matches nor for being looked at often, so they prove nothing."""
    return _bounds(reading, gauge, True, _HINT_Z)


def _bounds(reading: Reading, gauge: Gauge, light_tails: bool, z: float) -> Estimate:
    if gauge.percentile:
        return reading.estimate(gauge, z)
    return estimate(reading.moments(gauge), gauge.metric, light_tails, z)


def next_look(game: Game, done: int, budget: int) -> range:
    """Returns the matches to play next: a quarter more, such that every seat counts alike."""
    more = game.in_rotations(min(max(_FIRST_LOOK, done // 4), _MOST_BETWEEN_LOOKS))
    return range(done, min(done + more, budget))


def lasting_z(matches: float, risk: float, sharpest_at: int) -> float:
    """Returns the `z` of intervals that hold the truth at every look, however many, except with `risk`.

    This is Robbins' normal mixture boundary.
    """
    odds = -2 * log(risk)
    information = 1 + max(matches, 1) * (odds + log(odds + 1)) / sharpest_at
    return sqrt(information / (information - 1) * (log(information) + odds))
