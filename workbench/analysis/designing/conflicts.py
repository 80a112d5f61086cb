"""When no player meets all the goals: which of them clash, and what can be had instead."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from workbench.analysis.designing.outcomes import Compromise
from workbench.analysis.designing.seeking import Lead, Seeker
from workbench.model.designs import Goal

_ROUNDS = 8
_FIRM = 1000.0  # the weight of a goal that is to be kept, beside 1 for one that may give way
_LEANINGS = 0.999, 0.85, 0.68, 0.5, 0.32, 0.15, 0.001  # towards the first goal of a trade-off
_MEASURING = 1000  # matches for a point of a trade-off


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


def nearest(seeker: Seeker, conflict: Sequence[Goal]) -> Lead:
    """It keeps the other goals if it can, and shares the miss among those in conflict."""
    return _best_with(seeker, dict.fromkeys(conflict, 1.0), 2 * _ROUNDS)


def compromises(seeker: Seeker, conflict: Sequence[Goal]) -> Iterator[Compromise]:
    """Between the first two goals of a conflict, with all others kept."""
    if len(conflict) < 2:
        return
    first, second = conflict[:2]
    evidence, opponents = seeker.evidence, sorted({first.opponent, second.opponent})
    for leaning in _LEANINGS:
        point = _best_with(seeker, {first: leaning, second: 1 - leaning}, _ROUNDS // 2).point
        played = dict(
            zip(opponents, evidence.play([(point, dict.fromkeys(opponents, _MEASURING))]), strict=True)
        )
        values = played[first.opponent].estimate(first.gauge), played[second.opponent].estimate(second.gauge)
        yield Compromise(evidence.space.player(point), values)


def _within_reach(seeker: Seeker, goals: Sequence[Goal]) -> bool:
    """In doubt they are, since a conflict should be claimed only where it was seen."""
    if not goals:
        return True
    hopes = []
    for lead in islice(seeker.branch(goals).leads(), _ROUNDS):
        if lead.plain_chance > 0.8:
            return True
        hopes.append(lead.hope)
    return max(hopes[_ROUNDS // 2 :]) > 0.02


def _best_with(seeker: Seeker, yielding: Mapping[Goal, float], rounds: int) -> Lead:
    weights = [yielding.get(goal, _FIRM) / _FIRM for goal in seeker.goals]
    return deque(islice(seeker.branch(seeker.goals, weights).leads(), rounds), 1)[0]
