"""When no player meets all the goals: which of them clash, and what can be had instead."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from workbench.features.design.outcomes import Compromise
from workbench.model.designs import Band, Goal
from workbench.optimize.optimizer import Lead, Seeker
from workbench.stats.intervals import Floats

_ROUNDS = 8
_WITHIN_REACH = 0.2  # the best chance that is left after twice those rounds
_GIVING_WAY = 0.01  # the weight of such a goal, beside 1 for one that is to be kept
_YIELDING = 0.001  # likewise between the two goals of a trade-off, whose ends should reach their targets
_STEPS, _MEASURING = 6, 1000  # along a trade-off, and the most matches at each against an opponent
_SLACK = 0.05  # of a miss. So much more may be given up for the sake of the goals outside the clash


def conflicting(seeker: Seeker, lead: Lead) -> tuple[Goal, ...]:
    """Drops each goal in turn, unless the rest could then be met. The worst missed come first."""
    goals = sorted(seeker.goals, key=lambda goal: -lead.misses[goal])
    # Most designs have many goals with room to spare, which can go all at once.
    tight = [goal for goal in goals if lead.misses[goal] > -0.5]
    each_try = seeker.left // (3 * (len(goals) + 1))
    if tight != goals and not _within_reach(seeker, tight, each_try):
        goals = tight
    for goal in goals[::-1]:
        if not _within_reach(seeker, rest := [each for each in goals if each != goal], each_try):
            goals = rest
    return tuple(goals)


def nearest(seeker: Seeker, clash: Sequence[Goal]) -> Lead:
    """It keeps the other goals if it can, and shares the miss among those that clash."""
    others = seeker.design.other_goals(clash)
    weights = {goal: 1 if goal in others else _GIVING_WAY for goal in seeker.goals}
    return _best(seeker, weights, 2 * _ROUNDS, seeker.left // 4)


def compromises(seeker: Seeker, clash: Sequence[Goal]) -> Iterator[Compromise | None]:
    """The first goal is relaxed step by step, and the second does as well as it then can.

    Only then do the goals outside the clash get their turn, or one of them could hide the trade-off.
    None stands for progress.
    """
    if len(clash) < 2:
        return
    first, second, *rest = clash
    evidence, design = seeker.evidence, seeker.design
    each_try = seeker.left // (4 * (_STEPS + 2))
    kept, others = dict.fromkeys(rest, 1.0), dict.fromkeys(design.other_goals(clash), _GIVING_WAY)
    worst = _best(seeker, {first: _YIELDING, second: 1} | kept, _ROUNDS, each_try).forecast[0].value
    if worst is None:
        return
    points: list[Floats] = []
    for level in np.linspace(np.clip(worst, first.band.low, first.band.high), worst, _STEPS + 1).tolist():
        held = kept | {_relaxed(first, level): 1}
        lead = _best(seeker, {second: _YIELDING} | held, _ROUNDS // 2, each_try)
        if others and (reached := lead.forecast[0].value) is not None:
            lead = _best(seeker, {_relaxed(second, reached): 1} | held | others, _ROUNDS // 2, each_try)
        points.append(lead.point)
        yield None
    opponents = range(len(design.opponents))
    if size := min(_MEASURING, seeker.left // (len(points) * len(opponents))) // 2 * 2:
        played = iter(evidence.play([(point, dict.fromkeys(opponents, size)) for point in points]))
        for point in points:
            readings = [*islice(played, len(opponents))]
            yield Compromise.of(design, clash, evidence.space.player(point), readings)


def front(clash: Sequence[Goal], found: Iterable[Compromise]) -> tuple[Compromise, ...]:
    """From the best for the first goal. Each must do clearly better for the second, or be the nearest."""

    def misses(each: Compromise) -> list[float]:
        return [goal.band.miss(at.value) for goal, at in zip(clash, each.values, strict=False)]

    kept, least = [], np.inf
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


def _within_reach(seeker: Seeker, goals: Sequence[Goal], matches: int) -> bool:
    if not goals:
        return True
    for lead in islice(seeker.branch(goals, matches).leads(), 2 * _ROUNDS):
        if lead.plain_chance > 0.8 or lead.hope < 1e-4:
            break
    return lead.best_chance > _WITHIN_REACH


def _best(seeker: Seeker, weights: Mapping[Goal, float], rounds: int, matches: int) -> Lead:
    branch = seeker.branch(list(weights), matches, list(weights.values()))
    return deque(islice(branch.leads(), rounds), 1)[0]
