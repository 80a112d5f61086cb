"""Optimises the acquisition with an evolution strategy. It uses the surrogates alone, and plays no match."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from workbench.optimize.acquisition import Acquisition, Evaluation
from workbench.optimize.search_space import TINY, SearchSpace
from workbench.stats.intervals import Floats

Distance = Callable[[Floats], Floats]

# These two are chances of meeting every goal with a margin.
PROMISING_CHANCE = 0.1  # From here, points are ranked by that chance and not by their loss.
FEASIBLE_CHANCE = 0.75  # From here, a point counts as feasible, and is worth confirming.

_GENERATIONS = 4
_OFFSPRING = 120  # Each generation has so many.
_PARENTS = 8  # So many are chosen by each measure of promise.
_LOG_MUTATION_SIZES = np.log(0.003), np.log(0.4)  # The standard deviation of a mutation is drawn from here.
_FROZEN_SHARES = -0.3, 0.6  # The share of knobs that a descent leaves alone is drawn from here.
_LOG_DAMPINGS = (2, 9), (2, 7)  # Each offspring takes a step of descent with a damping from each range.
_UNMOVED_EVERY = 3  # One offspring in so many is also kept as it was before its descent.
_ABLATION_DAMPINGS = 100.0, 30.0  # With these steps, the changes that remain make up for one that was undone.
_SPARSITY_PENALTY = 0.15  # Once there is an answer, each changed knob adds this to a distance.
# A point ties with the likeliest if its log-chance is at least _TIE_FACTOR * the highest - _TIE_SLACK.
_TIE_FACTOR = 1.2
_TIE_SLACK = 0.03
_NON_TIE_HANDICAP = 0.9  # A feasible point that does not tie must be nearer by this * _SPARSITY_PENALTY.
_RULED_OUT = 1e3  # This puts a point behind any that is feasible.
_ANCHOR_PULLS = -0.5, 0.5  # With u drawn from here, an offspring goes 2 max(u, 0)² of the way to the anchor.
_OBJECTIVE_CHANCE = 0.88  # An objective pushes the answer against its targets, so it needs more than 0.75.
_NEARNESS_WEIGHT = 0.01  # Beside an objective, whose range is 1, a distance counts so little.
_NO_IMPROVEMENT = 1e-30  # It stands for 0, which has no logarithm.


@dataclass(frozen=True, eq=False)
class CandidatePool:
    space: SearchSpace
    evaluation: Evaluation
    anchor: Floats  # The answer should lie near here.
    distance: Distance  # It measures from the anchor.
    distance_penalty: float  # A distance of 1 takes this from a log-chance.
    has_objective: bool = False  # If so, it takes the place of the distance, which then only breaks ties.

    @cached_property
    def distances(self) -> Floats:
        """Fewer changes count once there is an answer. Any sooner, that would hold the search back."""
        points = self.evaluation.points
        penalty = _SPARSITY_PENALTY if self.evaluation.log_chance.max() > np.log(FEASIBLE_CHANCE) else 0.0
        changes = self.space.changed(points, self.anchor).sum(axis=1)
        distances: Floats = self.distance(points) + penalty * changes
        if (
            self.has_objective
        ):  # The best of many uncertain points was lucky, so each counts as a little worse.
            distances = self.evaluation.cost.sum(axis=1) + _NEARNESS_WEIGHT * distances
        return distances

    @cached_property
    def best(self) -> int:
        """This is the nearest of the likeliest points or, while none is likely, the one that misses least."""
        log_chance = self.evaluation.log_chance
        if (likeliest := log_chance.max()) < np.log(PROMISING_CHANCE):
            return self.argmax(-np.log(self.evaluation.loss + TINY) - self.distance_penalty * self.distances)
        handicap = 0 if self.has_objective else _NON_TIE_HANDICAP * _SPARSITY_PENALTY
        is_feasible = log_chance >= np.log(_OBJECTIVE_CHANCE if self.has_objective else FEASIBLE_CHANCE)
        others = np.where(is_feasible, -self.distances - handicap, log_chance - _RULED_OUT)
        ties = log_chance >= _TIE_FACTOR * likeliest - _TIE_SLACK
        return self.argmax(np.where(ties, -self.distances, others))

    @cached_property
    def log_improvements(self) -> Floats:
        """This is constrained expected improvement: how much nearer each point is, times its chance."""
        nearer = self.distances[self.best] - self.distances
        if self.has_objective:
            std = self.evaluation.cost[:, 1] + TINY
            z = (nearer + std - std[self.best]) / std
            nearer = std * (z * scipy.special.ndtr(z) + np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
        improvements: Floats = self.evaluation.log_chance + np.log(np.maximum(nearer, _NO_IMPROVEMENT))
        return improvements

    @cached_property
    def elite(self) -> Floats:
        """These are the best point, several times, and the first few by each measure of promise."""
        penalised = self.evaluation.log_chance - self.distance_penalty * self.distances
        measures = penalised, -self.evaluation.loss, self.log_improvements
        chosen = [np.full(_PARENTS, self.best), *(np.argsort(-each)[:_PARENTS] for each in measures)]
        return self.evaluation.points.take(np.concatenate(chosen), axis=0)

    def argmax(self, scores: Floats) -> int:
        """Returns the allowed point with the highest score."""
        ranked = np.argsort(-scores, kind="stable").tolist()
        return int(next(each for each in ranked if self.space.allows(self.evaluation.points[each])))

    def plus(self, more: Evaluation) -> "CandidatePool":
        joined = Evaluation(*map(np.concatenate, zip(self.evaluation, more, strict=True)))
        return replace(self, evaluation=joined)


def evolve(pool: CandidatePool, acquisition: Acquisition, random: np.random.Generator) -> CandidatePool:
    """Narrow targets are met only on thin sheets, which chance would miss, so offspring descend to them."""
    space = pool.space
    known = random.choice(pool.evaluation.points, _OFFSPRING // 2)
    offspring = np.vstack([known, space.sample(_OFFSPRING, random)])
    for _ in range(_GENERATIONS):
        count = len(offspring)
        draws = random.random((count, len(space.distributions)))
        frozen = draws < random.uniform(*_FROZEN_SHARES, (count, 1))
        free = np.where(frozen[:, space.dims], 0.0, 1.0)
        moved = offspring
        for low, high in _LOG_DAMPINGS:
            moved = acquisition.descend(moved, np.exp(random.uniform(low, high, count)), free)
        pool = pool.plus(acquisition.evaluate(np.vstack([offspring[::_UNMOVED_EVERY], moved])))
        parents = random.choice(pool.elite, _OFFSPRING)
        sizes = np.exp(random.uniform(*_LOG_MUTATION_SIZES, (_OFFSPRING, 1)))
        pull = (pool.anchor - parents) * 2 * random.uniform(*_ANCHOR_PULLS, (_OFFSPRING, 1)).clip(0) ** 2
        if pool.has_objective:
            pull = 2 * sizes * acquisition.downhill(parents)
        steps = sizes * random.normal(size=parents.shape) + pull
        offspring = space.mutate(parents, steps, pool.anchor, random)
    return _sparsify(pool, acquisition)


def _sparsify(pool: CandidatePool, acquisition: Acquisition) -> CandidatePool:
    """Adds the likeliest way to do with one change fewer than the best, then with two fewer, and so on."""
    if pool.evaluation.log_chance[pool.best] < np.log(FEASIBLE_CHANCE):
        return pool
    space = pool.space
    point = pool.evaluation.points[pool.best]
    while len(ablations := space.ablations(point, pool.anchor)):
        free = space.changed(ablations, pool.anchor)[:, space.dims].astype(float)
        moved = ablations
        for damping in _ABLATION_DAMPINGS:
            moved = acquisition.descend(moved, np.full(len(moved), damping), free)
        found = acquisition.evaluate(np.vstack([ablations, moved]))
        pool = pool.plus(found)
        if found.log_chance.max() < np.log(PROMISING_CHANCE):
            break
        point = found.points[found.log_chance.argmax()]
    return pool
