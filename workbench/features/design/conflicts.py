"""When no player meets all the goals, these find which of them clash, and what can be had instead."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from workbench.features.design.outcomes import Compromise
from workbench.model.designs import Band, Goal
from workbench.optimize.optimizer import Incumbent, Optimizer
from workbench.stats.intervals import Floats

_ROUNDS = 8  # A side search takes so many rounds, or half or twice as many.
_WITHIN_REACH = 0.2  # Some goals count as within reach if this chance is left after their search.
_SURELY_WITHIN = 0.8  # That search ends early above this chance.
_SURELY_BEYOND = 1e-4  # It also ends below this optimistic chance.
_ROOM_TO_SPARE = -0.5  # A goal has room if it is met by so many loss units.
_GIVING_WAY = 0.01  # A goal that may give way has this weight, beside 1 for one that is to be kept.
_YIELDING = 0.001  # Within a trade-off it has this weight, since the ends should reach their targets.
_STEPS = 6  # A trade-off has so many steps.
_MEASURING, _FRUGAL_MEASURING = 1000, 100  # Each gets at most so many matches under a condition.
_SLACK = 0.05  # This share of a miss may be given up besides, for the sake of the goals outside the clash.


def conflicting(optimizer: Optimizer, incumbent: Incumbent) -> tuple[Goal, ...]:
    """Drops each goal in turn, unless the rest could then be met. The worst missed come first."""
    goals = sorted(optimizer.goals, key=lambda goal: -incumbent.misses[goal])
    # Most designs have many goals with room to spare, which can go all at once.
    tight = [goal for goal in goals if incumbent.misses[goal] > _ROOM_TO_SPARE]
    each_try = optimizer.matches_left // (3 * (len(goals) + 1))
    if tight != goals and not _within_reach(optimizer, tight, each_try):
        goals = tight
    for goal in goals[::-1]:
        rest = [each for each in goals if each != goal]
        if not _within_reach(optimizer, rest, each_try):
            goals = rest
    return tuple(goals)


def nearest(optimizer: Optimizer, clash: Sequence[Goal]) -> Incumbent:
    """It keeps the other goals if it can, and shares the miss among those that clash."""
    others = optimizer.design.other_goals(clash)
    weights = {goal: 1 if goal in others else _GIVING_WAY for goal in optimizer.goals}
    rounds = _ROUNDS // 2 if optimizer.is_frugal else 2 * _ROUNDS
    return _best(optimizer, weights, rounds, optimizer.matches_left // 4)


def compromises(optimizer: Optimizer, clash: Sequence[Goal]) -> Iterator[Compromise | None]:
    """The first goal is relaxed step by step, and the second does as well as it then can.

    Only then do the goals outside the clash get their turn, or one of them could hide the trade-off.
    None stands for progress.
    """
    if len(clash) < 2:
        return
    first, second, *rest = clash
    observations = optimizer.observations
    design = optimizer.design
    each_try = optimizer.matches_left // (4 * (_STEPS + 2))
    kept = dict.fromkeys(rest, 1.0)
    others = dict.fromkeys(design.other_goals(clash), _GIVING_WAY)
    worst = _best(optimizer, {first: _YIELDING, second: 1} | kept, _ROUNDS, each_try).forecast[0].value
    if worst is None:
        return
    points: list[Floats] = []
    for level in np.linspace(np.clip(worst, first.band.low, first.band.high), worst, _STEPS + 1).tolist():
        held = kept | {_relaxed(first, level): 1}
        incumbent = _best(optimizer, {second: _YIELDING} | held, _ROUNDS // 2, each_try)
        if others and (reached := incumbent.forecast[0].value) is not None:
            weights = {_relaxed(second, reached): 1} | held | others
            incumbent = _best(optimizer, weights, _ROUNDS // 2, each_try)
        points.append(incumbent.point)
        yield None
    most = _FRUGAL_MEASURING if optimizer.is_frugal else _MEASURING
    if (size := min(most, optimizer.matches_left // (len(points) * len(design.played)))) > 1:
        trials = [observations.against_all(point, design.game.in_rotations(size)) for point in points]
        played = iter(observations.play(trials))
        for point in points:
            readings = {condition: next(played) for condition in design.played}
            yield Compromise.of(design, clash, observations.preset(point), readings)


def pareto_front(clash: Sequence[Goal], found: Iterable[Compromise]) -> tuple[Compromise, ...]:
    """The best for the first goal leads. Each other does clearly better for the second, or is the nearest."""

    def misses(each: Compromise) -> list[float]:
        return [goal.band.miss(at.value) for goal, at in zip(clash, each.values, strict=False)]

    kept = []
    least = np.inf
    for each in sorted(found, key=lambda each: (misses(each), len(each.missed))):
        if np.isinf(misses(each)).any():
            continue
        at = each.values[1]
        clearly = max(map(clash[1].band.miss, (at.value,) if at.low is None else (at.low, at.high))) < least
        if each.nearest or clearly or misses(each)[1] == 0 < least:
            kept.append(each)
            least = min(least, misses(each)[1])
    return tuple(kept)


def _relaxed(goal: Goal, level: float) -> Goal:
    slack = _SLACK * goal.band.miss(level)
    low, high = goal.band.low, goal.band.high
    return replace(goal, band=Band(min(low, level - slack), max(high, level + slack)))


def _within_reach(optimizer: Optimizer, goals: Sequence[Goal], matches: int) -> bool:
    if not goals:
        return True
    for incumbent in islice(optimizer.branch(goals, matches).incumbents(), 2 * _ROUNDS):
        if incumbent.chance > _SURELY_WITHIN or incumbent.optimistic_chance < _SURELY_BEYOND:
            break
    return incumbent.best_chance > _WITHIN_REACH


def _best(optimizer: Optimizer, weights: Mapping[Goal, float], rounds: int, matches: int) -> Incumbent:
    branch = optimizer.branch(list(weights), matches, list(weights.values()))
    return deque(islice(branch.incumbents(), rounds), 1)[0]
