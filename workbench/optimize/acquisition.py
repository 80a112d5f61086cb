"""How likely any point is to meet some goals, by the forecasts of their metrics."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from workbench.model.designs import Band, Goal
from workbench.optimize.observations import Evidence, Outcome
from workbench.stats.intervals import Estimate, Floats

# A result must keep clear of a target's ends, or no sample could confirm it. This is the doubt added for
# that, as a share of one match's noise, and at most as a share of the way to the middle of the target.
_MARGIN, _MOST_MARGIN = 0.03, 0.4
_WIDEST_MARGIN = 0.1  # in place of the first, when there are few matches to confirm with
_ENOUGH_CASES, _FEW_FAILURES = Band(0.02), Band(high=0.02)  # of matches
_LASTING_Z = 3.1  # about what a confirmation uses


class Prospects(NamedTuple):
    """A row for each point."""

    points: Floats
    means: Floats  # a column for each goal, on the scale of its forecast
    doubts: Floats
    log_chance: Floats  # of meeting every goal with a margin
    loss: Floats  # the expected sum of squared misses

    def joined(self, other: "Prospects") -> "Prospects":
        return Prospects(*map(np.concatenate, zip(self, other, strict=True)))


class Outlook:
    def __init__(
        self, evidence: Evidence, goals: Sequence[Goal], weights: Sequence[float], confirming: int
    ) -> None:
        """`weights` say how much a miss of each goal counts. A confirmation may play `confirming`."""
        self._space, self._given = evidence.space, goals
        self.goals: list[Goal] = []  # one for each column
        self.columns: dict[Goal, int] = {}  # of the goals given, unless they have had no cases
        self._forecasts, importance = [], []
        for goal, weight in zip(goals, weights or [1] * len(goals), strict=True):
            for outcome, band in _conditions(evidence, goal):
                if outcome is Outcome.VALUE:
                    self.columns[goal] = len(self.goals)
                self.goals.append(Goal(goal.opponent, goal.gauge, band))
                self._forecasts.append(evidence.forecast(goal.opponent, goal.gauge, outcome))
                importance.append(weight)
        pairs = list(zip(self._forecasts, self.goals, strict=True))
        self._low, self._high = np.transpose([each.ends(goal.band) for each, goal in pairs])
        self._half = (self._high - self._low) / 2
        heights = np.array([each.height for each in self._forecasts])
        self._units = np.clip(self._half, heights / 500, heights / 10) / np.sqrt(importance)
        self.noises = np.array([each.noise_at(goal.band) for each, goal in pairs])
        margin = np.clip(2 * _LASTING_Z / np.sqrt(max(confirming, 1)), _MARGIN, _WIDEST_MARGIN)
        self._margins = np.minimum(margin * self.noises, _MOST_MARGIN * self._half)

    def prospects(self, points: Floats) -> Prospects:
        means, doubts = np.transpose([each.predict(points) for each in self._forecasts], (1, 2, 0))
        padded = np.hypot(doubts, self._margins)
        log_chance = _log_between(means, padded, self._low, self._high).sum(axis=1)
        misses = _mean_square_above(self._low - means, padded) + _mean_square_above(
            means - self._high, padded
        )
        return Prospects(points, means, doubts, log_chance, (misses / self._units**2).sum(axis=1))

    def risks(self, means: Floats, doubts: Floats) -> Floats:
        """The chance of missing each goal, margins aside."""
        risks: Floats = -np.expm1(_log_between(means, doubts, self._low, self._high))
        return risks

    def log_chance_within(self, found: Prospects, slack: float) -> Floats:
        """Of missing no goal by more than so many of the loss's units."""
        wider, padded = slack * self._units, np.hypot(found.doubts, self._margins)
        chances: Floats = _log_between(found.means, padded, self._low - wider, self._high + wider).sum(axis=1)
        return chances

    def misses(self, means: Floats) -> Floats:
        """By how many of the loss's units each goal is missed. It is negative for one that is met."""
        misses: Floats = np.maximum(self._low - means, means - self._high) / self._units
        return misses

    def matches_to_confirm(self, means: Floats) -> float:
        clearance = np.maximum(-self.misses(means) * self._units, 1e-9)
        return float(np.max(_LASTING_Z * self.noises / clearance) ** 2)

    def improved(self, points: Floats, damping: Floats, free: Floats) -> Floats:
        """Each point, slid towards where the forecasts meet the goals."""
        means, gradients = zip(*(each.slopes(points) for each in self._forecasts), strict=True)
        levels, inset = np.transpose(means), np.minimum(self._half, 3 * self._margins)
        gaps = np.clip(levels, self._low + inset, self._high - inset) - levels
        weights = ((gaps != 0) | (self._half < 2 * inset)) / self._units  # a goal with room pins nothing
        return self._space.slid(
            points, np.stack(gradients, axis=1) * weights[..., None], gaps * weights, damping, free
        )

    def estimates(self, means: Floats, doubts: Floats) -> tuple[Estimate, ...]:
        """For each of the goals given, in its metric's own units."""
        found = [
            Estimate(*each.scale.back(mean + 1.96 * doubt * np.array([0, -1, 1])).tolist())
            for each, mean, doubt in zip(self._forecasts, means, doubts, strict=True)
        ]
        return tuple(
            found[self.columns[goal]] if goal in self.columns else Estimate() for goal in self._given
        )


def _conditions(evidence: Evidence, goal: Goal) -> Iterator[tuple[Outcome, Band]]:
    """All that must hold for a check to find the goal met: it has cases, and failures leave no doubt."""
    with_cases, band = evidence.share_with_cases(goal.opponent, goal.gauge), goal.band
    if with_cases > 0:
        yield Outcome.VALUE, band
    if with_cases < 1:
        yield Outcome.CASES, _ENOUGH_CASES
    if not evidence.has_failures(goal.opponent):
        return
    if not goal.gauge.metric.bounded:
        yield Outcome.FAILURES, _FEW_FAILURES
        return
    if band.low > 0:
        yield Outcome.LEAST, Band(low=band.low)
    if band.high < 1:
        yield Outcome.MOST, Band(high=band.high)


def _log_between(means: Floats, deviations: Floats, low: Floats, high: Floats) -> Floats:
    """Of the chance that a normal variable lies between two ends. It stays exact far out in the tails."""
    nearer, farther = np.sort([means - low, high - means], axis=0) / deviations
    inside, beyond = scipy.special.log_ndtr(nearer), scipy.special.log_ndtr(-farther)
    chances: Floats = inside + np.log(-np.expm1(np.minimum(beyond - inside, -1e-9)))
    return chances


def _mean_square_above(means: Floats, deviations: Floats) -> Floats:
    """Of a normal variable, counting only what lies above 0."""
    z = np.maximum(means / deviations, -8)
    squares: Floats = deviations**2 * (
        (z * z + 1) * scipy.special.ndtr(z) + z * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    )
    return squares
