"""The acquisition functions: the probability that a point meets every goal, and its expected loss.

Each goal is one or more constraints, and each constraint keeps one surrogate within a band. The surrogates
count as independent. An objective adds a surrogate for each condition, whose band is open.
A miss is measured in loss units, which are about half the width of its band.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from workbench.model.designs import Band, Goal, Objective
from workbench.optimize.observations import Observations, Quantity
from workbench.optimize.search_space import TINY
from workbench.stats.intervals import Estimate, Floats

ROUGH_Z = 1.96  # A 95% interval reaches so many standard deviations either way.

# A result must keep clear of a target's ends, or no sample could confirm it. So a margin is added to the
# posterior's standard deviation. It is a share of one match's noise, and wider if few matches confirm it.
_MARGINS = 0.03, 0.1
_MOST_MARGIN = 0.4  # It never exceeds this share of the way to the middle of the target.
_INSET_MARGINS = 3  # A descent aims so many margins inside a target.
# A frugal search has a clearance in place of that margin, which narrows the target itself. It is a share of
# one match's noise that about 150 matches can confirm, and at most a share of the way to the middle.
_CLEARANCE, _MOST_CLEARANCE = 0.25, 0.6
_CONFIRMATION_Z = 3.1  # The bounds of a confirmation reach about so many standard errors.
_UNITS_PER_AMPLITUDE = 500, 10  # These bound the loss unit of a very narrow band, and of an open one.
_ENOUGH_CASES = Band(0.02)  # A metric must have cases in this share of matches.
_FEW_FAILURES = Band(high=0.02)  # This share of matches may fail, where failures cannot be allowed for.
# A percentile is held by the shares of cases beyond the ends of its band, which is exact. Far from the band
# those are all 0 or 1, so its own value, which small batches get a little wrong, must keep to a looser band.
_PERCENTILE_SLACK = 0.3
_LEAST_Z = -8  # Below this, the expected square of a miss would be lost in rounding.


class Evaluation(NamedTuple):
    """The posterior and the acquisition values at some points. Each field has a row for each point."""

    points: Floats
    mean: Floats  # It and `std` have a latent value for each constraint.
    std: Floats
    log_chance: Floats  # This is the chance of meeting every goal with a margin.
    loss: Floats  # This is the expected sum of squared misses.
    cost: Floats  # It has the mean and the standard deviation of the objective, which is to be made small.


class _Constraint(NamedTuple):
    goal: Goal
    band: Band
    quantity: Quantity = Quantity.VALUE
    level: float = 0


class Acquisition:
    def __init__(
        self,
        observations: Observations,
        goals: Sequence[Goal],
        weights: Sequence[float],
        confirming: int,
        objective: Objective | None = None,
        is_frugal: bool = False,
    ) -> None:
        """`weights` say how much a miss of each goal counts. A confirmation may play `confirming` matches."""
        self._space = observations.space
        self._goals = goals
        aims = (
            [Goal(each, objective.gauge, Band()) for each in observations.design.played] if objective else []
        )
        weight_of = dict(zip(goals, weights, strict=False))
        self.constraints = [each for goal in (*goals, *aims) for each in _constraints(observations, goal)]
        self._surrogates = [
            observations.surrogate(goal.condition, goal.gauge, quantity, level)
            for goal, _, quantity, level in self.constraints
        ]
        # It finds the constraint on a goal's value, if that has cases.
        self._columns = {
            each.goal: at for at, each in enumerate(self.constraints) if each.quantity is Quantity.VALUE
        }
        self.aims = [self._columns[aim] for aim in aims if aim in self._columns]  # These are columns.
        self._cost_unit = 1.0
        if objective and self.aims:  # A cost of 1 is then the whole range that has been seen.
            seen = np.ptp(self._cost(*self._predict(observations.points))[:, 0]) or 1
            self._cost_unit = -seen if objective.maximize else seen
        importance = [weight_of.get(each.goal, 1) for each in self.constraints]
        pairs = list(zip(self._surrogates, self.constraints, strict=True))
        self._low, self._high = np.transpose([each.latent_ends(goal.band) for each, goal in pairs])
        self._half = (self._high - self._low) / 2
        for column, each in enumerate(self.constraints):
            if each.quantity is Quantity.BELOW and each.goal.band.high < np.inf:
                self._half[column : column + 2] = self._room_of_percentile(column, observations.points) / 2
        amplitudes = np.array([each.amplitude for each in self._surrogates])
        least, most = (amplitudes / count for count in _UNITS_PER_AMPLITUDE)
        self._units = np.clip(self._half, least, most) / np.sqrt(importance)
        self.match_noise = np.array([each.noise_at(goal.band) for each, goal in pairs])
        margin = np.clip(2 * _CONFIRMATION_Z / np.sqrt(max(confirming, 1)), *_MARGINS)
        self._margins = np.minimum(margin * self.match_noise, _MOST_MARGIN * self._half)
        self._clearances = np.zeros_like(self._margins)
        if is_frugal:
            self._clearances = np.minimum(_CLEARANCE * self.match_noise, _MOST_CLEARANCE * self._half)
            self._margins = np.zeros_like(self._margins)

    def evaluate(self, points: Floats) -> Evaluation:
        mean, std = self._predict(points)
        padded = np.hypot(std, self._margins)
        low, high = self._low + self._clearances, self._high - self._clearances
        log_chance = _log_between(mean, padded, low, high).sum(axis=1)
        misses = _mean_square_above(low - mean, padded) + _mean_square_above(mean - high, padded)
        loss = (misses / self._units**2).sum(axis=1)
        return Evaluation(points, mean, std, log_chance, loss, self._cost(mean, std))

    def miss_chances(self, mean: Floats, std: Floats) -> Floats:
        """Returns the chance of breaking each constraint, margins aside."""
        chances: Floats = -np.expm1(_log_between(mean, std, self._low, self._high))
        return chances

    def log_chance_within(self, mean: Floats, std: Floats, slack: float) -> Floats:
        """Returns the log-chance of breaking no constraint by more than `slack` loss units."""
        wider = slack * self._units - self._clearances
        padded = np.hypot(std, self._margins)
        chances: Floats = _log_between(mean, padded, self._low - wider, self._high + wider).sum(axis=1)
        return chances

    def misses(self, mean: Floats) -> Floats:
        """Returns by how many loss units each constraint is broken, which is negative for one that holds."""
        misses: Floats = np.maximum(self._low - mean, mean - self._high) / self._units
        return misses

    def goal_misses(self, mean: Floats) -> dict[Goal, float]:
        """Returns the same for each goal at one point. One that has had no cases misses infinitely."""
        found = {goal: -np.inf if goal in self._columns else np.inf for goal in self._goals}
        for each, miss in zip(self.constraints, self.misses(mean).tolist(), strict=True):
            if each.goal in found and each.quantity in (Quantity.VALUE, Quantity.BELOW, Quantity.UP_TO):
                found[each.goal] = max(found[each.goal], miss)
        return found

    def downhill(self, points: Floats) -> Floats:
        """Returns, for each point, the step of length 1 along which the objective improves fastest."""
        gradients = np.sum(
            [self._surrogates[each].mean_and_gradient(points)[1] for each in self.aims], axis=0
        )
        lengths = np.linalg.norm(gradients, axis=1, keepdims=True) + TINY
        steps: Floats = -np.sign(self._cost_unit) * gradients / lengths
        return steps

    def matches_to_confirm(self, mean: Floats) -> float:
        clearance = np.maximum(-self.misses(mean) * self._units, TINY)
        return float(np.max(_CONFIRMATION_Z * self.match_noise / clearance) ** 2)

    def descend(self, points: Floats, damping: Floats, free: Floats) -> Floats:
        """Moves each point along its `free` columns, towards where the posterior means meet the goals."""
        means, gradients = zip(*(each.mean_and_gradient(points) for each in self._surrogates), strict=True)
        mean = np.transpose(means)
        inset = np.minimum(self._half, _INSET_MARGINS * self._margins + 2 * self._clearances)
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
        by_goal = {goal: found[column] for goal, column in self._columns.items()}
        return tuple(by_goal.get(goal, Estimate()) for goal in self._goals)

    def _room_of_percentile(self, column: int, points: Floats) -> float:
        """Returns the latent gap between the shares at a band's two ends, where it is nearest to met."""
        below, up_to = (each.predict(points)[0] for each in self._surrogates[column : column + 2])
        nearest = abs((below + up_to) / 2 - self._high[column]).argmin()
        return max(float(up_to[nearest] - below[nearest]), TINY)

    def _predict(self, points: Floats) -> Floats:
        return np.transpose([each.predict(points) for each in self._surrogates], (1, 2, 0))

    def _cost(self, mean: Floats, std: Floats) -> Floats:
        """The objective counts in its own units, since on the latent scale a rate could shrink for ever."""
        values, variances = np.zeros((2, len(mean)))
        for column in self.aims:
            family = self._surrogates[column].family
            value = family.inverse(mean[:, column])
            values += value
            variances += (std[:, column] * family.inverse_derivative(value)) ** 2
        return np.column_stack([values / self._cost_unit, np.sqrt(variances) / abs(self._cost_unit)])


def _constraints(observations: Observations, goal: Goal) -> Iterator[_Constraint]:
    """Yields all that must hold for a check to find the goal met, with cases and despite any failures."""
    band = goal.band
    with_cases = observations.share_with_cases(goal.condition, goal.gauge)
    if with_cases > 0:
        yield from _percentile_constraints(goal) if goal.gauge.percentile else [_Constraint(goal, band)]
    if with_cases < 1:
        yield _Constraint(goal, _ENOUGH_CASES, Quantity.CASES)
    if not observations.has_failures(goal.condition):
        return
    if not goal.gauge.bounded or band == Band():
        yield _Constraint(goal, _FEW_FAILURES, Quantity.FAILURES)
    elif not goal.gauge.percentile:
        if band.low > 0:
            yield _Constraint(goal, Band(low=band.low), Quantity.LEAST)
        if band.high < 1:
            yield _Constraint(goal, Band(high=band.high), Quantity.MOST)


def _percentile_constraints(goal: Goal) -> Iterator[_Constraint]:
    assert goal.gauge.percentile
    share = goal.gauge.percentile / 100
    low, high = goal.band.low, goal.band.high
    below, above = (_PERCENTILE_SLACK * abs(end) or np.inf for end in (low, high))
    yield _Constraint(goal, Band(low - below, high + above))
    if low > -np.inf:
        yield _Constraint(goal, Band(high=share), Quantity.BELOW, low)
    if high < np.inf:
        yield _Constraint(goal, Band(low=share), Quantity.UP_TO, high)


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
