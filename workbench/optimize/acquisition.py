"""The acquisition functions: the probability that a point meets every goal, and its expected loss.

Each goal is one or more constraints, and each constraint keeps one surrogate within a band. The surrogates
count as independent. A miss is measured in loss units, which are about half the width of its band.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from workbench.model.designs import Band, Goal
from workbench.optimize.observations import Observations, Quantity
from workbench.optimize.search_space import TINY
from workbench.stats.intervals import Estimate, Floats

ROUGH_Z = 1.96  # A 95% interval reaches so many standard deviations either way.

# A result must keep clear of a target's ends, or no sample could confirm it. So a margin is added to the
# posterior's standard deviation. It is a share of one match's noise, and wider if few matches confirm it.
_MARGINS = 0.03, 0.1
_MOST_MARGIN = 0.4  # It never exceeds this share of the way to the middle of the target.
_INSET_MARGINS = 3  # A descent aims so many margins inside a target.
_CONFIRMATION_Z = 3.1  # The bounds of a confirmation reach about so many standard errors.
_UNITS_PER_AMPLITUDE = 500, 10  # These bound the loss unit of a very narrow band, and of an open one.
_ENOUGH_CASES = Band(0.02)  # A metric must have cases in this share of matches.
_FEW_FAILURES = Band(high=0.02)  # This share of matches may fail, where failures cannot be allowed for.
_LEAST_Z = -8  # Below this, the expected square of a miss would be lost in rounding.


class Evaluation(NamedTuple):
    """The posterior and the acquisition values at some points. Each field has a row for each point."""

    points: Floats
    mean: Floats  # It and `std` have a latent value for each constraint.
    std: Floats
    log_chance: Floats  # This is the chance of meeting every goal with a margin.
    loss: Floats  # This is the expected sum of squared misses.


class Acquisition:
    def __init__(
        self, observations: Observations, goals: Sequence[Goal], weights: Sequence[float], confirming: int
    ) -> None:
        """`weights` say how much a miss of each goal counts. A confirmation may play `confirming` matches."""
        self._space = observations.space
        self._goals = goals
        self.constraints: list[Goal] = []
        self.columns: dict[Goal, int] = {}  # It finds the constraint on a goal's value, if that has cases.
        self._surrogates = []
        importance = []
        for goal, weight in zip(goals, weights or [1] * len(goals), strict=True):
            for quantity, band in _constraints(observations, goal):
                if quantity is Quantity.VALUE:
                    self.columns[goal] = len(self.constraints)
                self.constraints.append(Goal(goal.opponent, goal.gauge, band))
                self._surrogates.append(observations.surrogate(goal.opponent, goal.gauge, quantity))
                importance.append(weight)
        pairs = list(zip(self._surrogates, self.constraints, strict=True))
        self._low, self._high = np.transpose([each.latent_ends(goal.band) for each, goal in pairs])
        self._half = (self._high - self._low) / 2
        amplitudes = np.array([each.amplitude for each in self._surrogates])
        least, most = (amplitudes / count for count in _UNITS_PER_AMPLITUDE)
        self._units = np.clip(self._half, least, most) / np.sqrt(importance)
        self.match_noise = np.array([each.noise_at(goal.band) for each, goal in pairs])
        margin = np.clip(2 * _CONFIRMATION_Z / np.sqrt(max(confirming, 1)), *_MARGINS)
        self._margins = np.minimum(margin * self.match_noise, _MOST_MARGIN * self._half)

    def evaluate(self, points: Floats) -> Evaluation:
        mean, std = np.transpose([each.predict(points) for each in self._surrogates], (1, 2, 0))
        padded = np.hypot(std, self._margins)
        log_chance = _log_between(mean, padded, self._low, self._high).sum(axis=1)
        misses = _mean_square_above(self._low - mean, padded) + _mean_square_above(mean - self._high, padded)
        return Evaluation(points, mean, std, log_chance, (misses / self._units**2).sum(axis=1))

    def miss_chances(self, mean: Floats, std: Floats) -> Floats:
        """Returns the chance of breaking each constraint, margins aside."""
        chances: Floats = -np.expm1(_log_between(mean, std, self._low, self._high))
        return chances

    def log_chance_within(self, mean: Floats, std: Floats, slack: float) -> Floats:
        """Returns the log-chance of breaking no constraint by more than `slack` loss units."""
        wider = slack * self._units
        padded = np.hypot(std, self._margins)
        chances: Floats = _log_between(mean, padded, self._low - wider, self._high + wider).sum(axis=1)
        return chances

    def misses(self, mean: Floats) -> Floats:
        """Returns by how many loss units each constraint is broken, which is negative for one that holds."""
        misses: Floats = np.maximum(self._low - mean, mean - self._high) / self._units
        return misses

    def matches_to_confirm(self, mean: Floats) -> float:
        clearance = np.maximum(-self.misses(mean) * self._units, TINY)
        return float(np.max(_CONFIRMATION_Z * self.match_noise / clearance) ** 2)

    def descend(self, points: Floats, damping: Floats, free: Floats) -> Floats:
        """Moves each point along its `free` columns, towards where the posterior means meet the goals."""
        means, gradients = zip(*(each.mean_and_gradient(points) for each in self._surrogates), strict=True)
        mean = np.transpose(means)
        inset = np.minimum(self._half, _INSET_MARGINS * self._margins)
        gaps = np.clip(mean, self._low + inset, self._high - inset) - mean
        binding = (gaps != 0) | (self._half < 2 * inset)  # A goal with room holds nothing back.
        weights = binding / self._units
        jacobian = np.stack(gradients, axis=1) * weights[..., None]
        return self._space.descend(points, jacobian, gaps * weights, damping, free)

    def estimates(self, mean: Floats, std: Floats) -> tuple[Estimate, ...]:
        """Returns what is expected of each goal at one point, in its metric's own units."""
        found = [
            Estimate(*each.family.inverse(middle + ROUGH_Z * spread * np.array([0, -1, 1])).tolist())
            for each, middle, spread in zip(self._surrogates, mean, std, strict=True)
        ]
        by_goal = {goal: found[column] for goal, column in self.columns.items()}
        return tuple(by_goal.get(goal, Estimate()) for goal in self._goals)


def _constraints(observations: Observations, goal: Goal) -> Iterator[tuple[Quantity, Band]]:
    """Yields all that must hold for a check to find the goal met, with cases and despite any failures."""
    with_cases = observations.share_with_cases(goal.opponent, goal.gauge)
    if with_cases > 0:
        yield Quantity.VALUE, goal.band
    if with_cases < 1:
        yield Quantity.CASES, _ENOUGH_CASES
    if not observations.has_failures(goal.opponent):
        return
    if not goal.gauge.metric.bounded:
        yield Quantity.FAILURES, _FEW_FAILURES
        return
    if goal.band.low > 0:
        yield Quantity.LEAST, Band(low=goal.band.low)
    if goal.band.high < 1:
        yield Quantity.MOST, Band(high=goal.band.high)


def _log_between(mean: Floats, std: Floats, low: Floats, high: Floats) -> Floats:
    """Returns the log-chance that a normal variable lies between two ends, exact far out in the tails."""
    nearer, farther = np.sort([mean - low, high - mean], axis=0) / std
    inside, beyond = map(scipy.special.log_ndtr, (nearer, -farther))
    chances: Floats = inside + np.log(-np.expm1(np.minimum(beyond - inside, -TINY)))
    return chances


def _mean_square_above(mean: Floats, std: Floats) -> Floats:
    """Returns the expected square of a normal variable, counting only what lies above 0."""
    z = np.maximum(mean / std, _LEAST_Z)
    squares: Floats = (z * z + 1) * scipy.special.ndtr(z) + z * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    return std**2 * squares
