"""The optimisation loop, which seeks the nearest or best point that meets some goals, a round at a time."""

import time
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from workbench.model.costs import Cost
from workbench.model.designs import Design, Goal, Objective
from workbench.optimize.acquisition import Acquisition
from workbench.optimize.candidates import FEASIBLE_CHANCE, PROMISING_CHANCE, CandidatePool, Distance, evolve
from workbench.optimize.observations import SMALLEST_BATCH, Observations, Trial, affordable
from workbench.optimize.search_space import TINY
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.readings import Reading

# Candidates are ranked by log-chance - penalty * distance, in which a whole slider has a distance of 1.
_DISTANCE_PENALTY = 2.0
_COMPROMISE_PENALTY = 0.1  # This is the penalty in the search for a compromise.
# As near points disappoint, the penalty is divided by (1 + matches / _FADING_MATCHES) ** _FADING_POWER.
_FADING_MATCHES = 1000
_FADING_POWER = 0.75
_STD_INFLATION = 2  # An optimistic chance takes the posterior to be so many times wider than it claims.
_LEAST_DISTANCE = 0.2  # An improvement counts as a share of the incumbent's distance, or at least of this.

# Local penalisation keeps the points of a round apart, so that together they show slopes.
_CROWDING_RADIUS = 0.2
_CROWDING_PENALTY = 3

_EXPLORING_CHANCE = 0.05  # A round also explores if no candidate has an optimistic chance above this.
_STUCK_MATCHES = 5000  # It also explores if no point is feasible after so many matches.
_RANDOM_DRAWS = 8  # It explores the first allowed point among so many, after a cautious step of descent.
_RANDOM_DAMPING = 300.0
_FAR_POINTS = 2  # It also explores so many promising points, which a wider and stronger penalty keeps apart.
_FAR_RADIUS = 0.5
_FAR_PENALTY = 10

_BATCH_SHARE = 0.4  # A batch has this share of the effective sample size, (one match's noise / std)².
_LEAST_BATCH = {Cost.LOW: SMALLEST_BATCH, Cost.HIGH: 24}  # Each round may start a program anew.
_BATCH_LIMITS = 1 / 120, 1 / 25  # These are shares of the search so far. Batches grow, so points stay few.
_OBJECTIVE_WEIGHT = 0.25  # In sizing a batch, the objective counts as a goal with this chance of a miss.
_SEARCHING_SHARE = 0.7  # A search takes at most this share of its time, and leaves the rest to confirm.
_RELEVANT_SHARE = 0.1  # A condition is skipped if its chances of a miss sum to less than this * the largest.


@dataclass(frozen=True, eq=False)
class Incumbent:
    """The best point so far. Each chance is that of meeting every goal."""

    point: Floats
    forecast: tuple[Estimate, ...]  # It has an estimate for each goal.
    misses: dict[Goal, float]  # They are in loss units, and infinite for a goal that has had no cases.
    margin_chance: float  # Only this chance asks for a margin.
    chance: float
    best_chance: float  # This is the highest of any candidate.
    optimistic_chance: float  # So is this, but with an inflated posterior.
    anchor_chance: float  # This is the optimistic chance of the anchor.
    improvement: (
        float  # One more round is expected to gain this share of its distance, or of an objective's range.
    )
    matches_to_confirm: float
    ablated: bool  # This tells whether it has been played without each of its changes.


class Optimizer:
    def __init__(
        self,
        observations: Observations,
        design: Design,
        budget: int,
        anchor: Floats | None = None,
        distance: Distance | None = None,
        time_share: float = 1,
    ) -> None:
        """`design` may have other targets than that of the observations, as each rung of a ladder does.

        Under a time limit, this search and its confirmation may take `time_share` of what is left.
        """
        self.observations = observations
        self.design = design
        self.goals: Sequence[Goal] = design.goals
        self._space = observations.space
        self._objective = design.objective
        self._guards_clock = True
        now = time.monotonic()
        self._deadline = now + _SEARCHING_SHARE * time_share * (observations.token.deadline - now)
        self.anchor = self._space.origin if anchor is None else anchor
        self.confirmation_budget = min(budget, Cost.LOW.budgets.check)  # This is for each condition.
        self.is_frugal = False  # If so, it seeks an answer that is quick to confirm, not the very nearest.
        self._distance = distance or partial(self._space.distance, anchor=self.anchor)
        self._weights: Sequence[float] = ()
        self._budget = budget
        self._matches_before = observations.matches
        self._played = 0  # This counts only the matches of its own rounds.

    @property
    def matches(self) -> int:
        """This counts all the matches since it began, whoever played them."""
        return self.observations.matches - self._matches_before

    @property
    def matches_left(self) -> int:
        return 0 if self.is_out_of_time else max(0, self._budget - self.matches)

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def branch(
        self,
        goals: Sequence[Goal],
        matches: int,
        weights: Sequence[float] = (),
        objective: Objective | None = None,
    ) -> "Optimizer":
        """Returns a search for other goals, from the same anchor, with some of the matches that are left.

        With `weights` for their misses it seeks a compromise, in which nearness hardly counts.
        """
        branch = copy(self)
        branch.goals = goals
        branch._weights = weights
        branch._objective = objective
        branch._guards_clock = False
        branch.is_frugal = False
        branch._played = 0
        branch._budget = self.matches + min(matches, self.matches_left)
        return branch

    def play_initial(self) -> Iterator[Reading]:
        """Yields the reading of each of the first batches, unless they have been played."""
        if not self.observations.matches:
            yield from self.observations.play_initial(self.anchor, self.matches_left // 2, self.is_frugal)

    def incumbents(self) -> Iterator[Incumbent]:
        """Yields one at least, and more until the budget is spent. Asking for the next plays a round."""
        observations = self.observations
        elite = self.anchor[None]
        ablated: set[bytes] = set()
        list(self.play_initial())
        while True:
            # A game in which no match has run out of time is spared the limits on time-outs.
            if self._guards_clock and observations.has_timeouts:
                self.design = self.design.guarded
                self.goals = self.design.goals
                self._guards_clock = False
            acquisition = Acquisition(
                observations,
                self.goals,
                self._weights,
                self.confirmation_budget,
                self._objective,
                self.is_frugal,
            )
            known = acquisition.evaluate(np.vstack([self.anchor, elite, observations.points]))
            penalty = _COMPROMISE_PENALTY if self._weights else _DISTANCE_PENALTY
            penalty /= (1 + self._played / _FADING_MATCHES) ** _FADING_POWER
            pool = CandidatePool(
                self._space, known, self.anchor, self._distance, penalty, bool(acquisition.aims)
            )
            pool = evolve(pool, acquisition, observations.random)
            elite = pool.elite
            changes = self._space.changed(pool.evaluation.points[[pool.best]], self.anchor).tobytes()
            incumbent = self._incumbent(acquisition, pool, changes in ablated)
            yield incumbent
            trials = [self._sized_trial(acquisition, pool, each) for each in self._select(acquisition, pool)]
            is_stuck = self._played > _STUCK_MATCHES and incumbent.margin_chance < FEASIBLE_CHANCE
            if incumbent.optimistic_chance < _EXPLORING_CHANCE or is_stuck:
                trials += map(self._small_trial, self._explore(acquisition, pool))
            elif incumbent.margin_chance > FEASIBLE_CHANCE and not (incumbent.ablated or pool.has_objective):
                ablated.add(changes)
                ablations = self._space.ablations(incumbent.point, self.anchor)
                trials += map(self._small_trial, filter(self._space.allows, ablations))
            if not (trials := affordable(trials, self.matches_left)):
                return
            self._played += sum(each.matches for each in observations.play(trials))

    def _incumbent(self, acquisition: Acquisition, pool: CandidatePool, ablated: bool) -> Incumbent:
        points, mean, std, log_chance, *_ = pool.evaluation
        best = pool.best
        chances = np.prod(1 - acquisition.miss_chances(mean, std), axis=1)
        optimistic = np.prod(1 - acquisition.miss_chances(mean, _STD_INFLATION * std), axis=1)
        distance = 1 if pool.has_objective else max(pool.distances[best], _LEAST_DISTANCE)
        return Incumbent(
            point=points[best],
            forecast=acquisition.estimates(mean[best], std[best]),
            misses=acquisition.goal_misses(mean[best]),
            margin_chance=float(np.exp(log_chance[best])),
            chance=float(chances[best]),
            best_chance=float(chances.max()),
            optimistic_chance=float(optimistic.max()),
            anchor_chance=float(optimistic[0]),
            improvement=float(np.exp(pool.log_improvements.max()) / distance),
            matches_to_confirm=acquisition.matches_to_confirm(mean[best]),
            ablated=ablated,
        )

    def _select(self, acquisition: Acquisition, pool: CandidatePool) -> list[int]:
        """Picks the best candidate, and three that may prove likelier or, once it is likely, nearer."""
        points, mean, std, log_chance, *_ = pool.evaluation
        penalties = pool.distance_penalty * pool.distances
        # While the goals seem out of reach, a point need only be likely to get halfway to them.
        worst_miss = max(0.0, acquisition.misses(mean[pool.best]).max())
        halfway = acquisition.log_chance_within(mean, std, worst_miss / 2)
        optimistic = acquisition.log_chance_within(mean, _STD_INFLATION * std, 0)
        criteria = [log_chance - penalties, halfway - penalties, optimistic - penalties]
        if log_chance[pool.best] > np.log(FEASIBLE_CHANCE):
            criteria = [pool.log_improvements] * len(criteria)
        elif log_chance[pool.best] > np.log(PROMISING_CHANCE):
            criteria = [pool.log_improvements, *criteria[:-1]]
        picks = [pool.best]
        crowding = np.zeros(len(points))
        for scores in criteria:
            gaps = self._space.distance(points, points[picks[-1]])
            crowding += _CROWDING_PENALTY * np.exp(-((gaps / _CROWDING_RADIUS) ** 2))
            picks.append(pool.argmax(scores - crowding))
        return picks

    def _explore(self, acquisition: Acquisition, pool: CandidatePool) -> list[Floats]:
        """Picks a random point, and the most promising ones far from the best."""
        points, mean, std, *_ = pool.evaluation
        drawn = self._space.sample(_RANDOM_DRAWS, self.observations.random)
        drawn = acquisition.descend(drawn, np.full(len(drawn), _RANDOM_DAMPING), np.ones_like(drawn))
        chosen = [*islice(filter(self._space.allows, drawn), 1)]
        last = points[pool.best]
        scores = acquisition.log_chance_within(mean, _STD_INFLATION * std, slack=1)
        for _ in range(_FAR_POINTS):
            gaps = self._space.distance(points, last)
            scores = scores - _FAR_PENALTY * np.exp(-((gaps / _FAR_RADIUS) ** 2))
            last = points[pool.argmax(scores)]
            chosen.append(last)
        return chosen

    def _sized_trial(self, acquisition: Acquisition, pool: CandidatePool, pick: int) -> Trial:
        """Batches are small where little is known, and none is played under a condition that is safe."""
        point, mean, std, *_ = (each[pick] for each in pool.evaluation)
        chances = acquisition.miss_chances(mean, std) + TINY
        chances[acquisition.aims] = _OBJECTIVE_WEIGHT
        conditions = np.array([each.goal.condition for each in acquisition.constraints])
        log_effective_size = 2 * np.log(acquisition.match_noise / std)
        return point, {
            condition: self._batch_size(
                _BATCH_SHARE * np.exp(np.average(log_effective_size, weights=weights))
            )
            for condition in sorted(set(conditions.tolist()))
            if (weights := chances * (conditions == condition)).sum() >= _RELEVANT_SHARE * chances.max()
        }

    def _small_trial(self, point: Floats) -> Trial:
        conditions = self.design.played if self._objective else [goal.condition for goal in self.goals]
        return point, dict.fromkeys(conditions, self._batch_size(0))

    def _batch_size(self, wanted: float) -> int:
        game = self.design.game
        smallest = max(_LEAST_BATCH[game.assumed_cost], self.observations.smallest_batch)
        least, most = (max(smallest, self._played * share) for share in _BATCH_LIMITS)
        return game.in_rotations(np.clip(wanted, least, most))
