"""When no player meets all the goals: which of them clash, and what can be had instead."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from workbench.analysis.designing.outcomes import Compromise
from workbench.analysis.designing.seeking import Lead, Seeker
from workbench.model.designs import Band, Goal

_ROUNDS = 8
_WITHIN_REACH = 0.2  # the best chance that is left after twice those rounds
_GIVING_WAY = 0.01  # the weight of such a goal, beside 1 for one that is to be kept
_STEPS, _MEASURING = 6, 1000  # along a trade-off, and the matches at each


def conflicting(seeker: Seeker, lead: Lead) -> tuple[Goal, ...]:
    """Drops each goal in turn, unless the rest could then be met. The worst missed come first."""
    goals = sorted(seeker.goals, key=lambda goal: -lead.misses[goal])
    # Most designs have many goals with room to spare, which can go all at once.
    tight = [goal for goal in goals if lead.misses[goal] > -0.5]
    if tight != goals and not _within_reach(seeker, tight):
        goals = tight
    for goal in goals[::-1]:
        if not _within_reach(seeker, rest := [each for each in goals if each != goal]):
            goals = rest
    return tuple(goals)


def nearest(seeker: Seeker, clash: Sequence[Goal]) -> Lead:
    """It keeps the other goals if it can, and shares the miss among those that clash."""
    return _best(seeker, seeker.goals, clash, 2 * _ROUNDS)


def compromises(seeker: Seeker, clash: Sequence[Goal]) -> Iterator[Compromise]:
    """The first goal is relaxed step by step, and the second does as well as it then can.

    Goals outside the clash are let go, or one of them could hide the trade-off.
    """
    if len(clash) < 2:
        return
    (first, second), evidence = clash[:2], seeker.evidence
    others, opponents = (
        clash[1:],
        sorted({first.opponent, second.opponent}),
    )
    last = _best(seeker, [first, *others], [first], _ROUNDS)
    if (worst := last.forecast[0].value) is None:
        return
    for level in np.linspace(np.clip(worst, first.band.low, first.band.high), worst, _STEPS + 1).tolist():
        relaxed = replace(first, band=Band(min(first.band.low, level), max(first.band.high, level)))
        point = (last if level == worst else _best(seeker, [relaxed, *others], [second], _ROUNDS // 2)).point
        played = dict(
            zip(opponents, evidence.play([(point, dict.fromkeys(opponents, _MEASURING))]), strict=True)
        )
        values = played[first.opponent].estimate(first.gauge), played[second.opponent].estimate(second.gauge)
        yield Compromise(evidence.space.player(point), values)


def _within_reach(seeker: Seeker, goals: Sequence[Goal]) -> bool:
    if not goals:
        return True
    for lead in islice(seeker.branch(goals).leads(), 2 * _ROUNDS):
        if lead.plain_chance > 0.8 or lead.hope < 1e-4:
            break
    return lead.best_chance > _WITHIN_REACH


def _best(seeker: Seeker, goals: Sequence[Goal], giving_way: Sequence[Goal], rounds: int) -> Lead:
    weights = [_GIVING_WAY if goal in giving_way else 1 for goal in goals]
    return deque(islice(seeker.branch(goals, weights).leads(), rounds), 1)[0]
