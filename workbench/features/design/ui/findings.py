"""Reads a search's result for the window: what it found for each goal, and whether that still applies."""

from typing import NamedTuple

from workbench.features.design.outcomes import Tuned
from workbench.model.designs import Design, Goal
from workbench.model.knobs import RULES
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict


class Finding(NamedTuple):
    goal: Goal
    value: Estimate
    verdict: Verdict | None = None  # Without one, the value is only what the search expects.


def findings(tuned: Tuned) -> list[Finding]:
    """There is one for each goal, with any limits on time-outs that the search has added."""
    if (card := tuned.scorecard) and card.matches:
        return [Finding(line.goal, line.bounds, line.verdict) for line in card.lines]
    expected = dict(zip(tuned.design.goals, tuned.forecast, strict=False))
    return [Finding(goal, expected.get(goal, Estimate())) for goal in tuned.design.goals]


def other_question(then: Design, now: Design | None) -> str:
    """Says what a search would now be asked differently, apart from where it starts."""
    if now is None:
        return "design"
    if then.game is not now.game:
        return ""  # An edit of the game is told apart, and leaves the result of use.
    old, new = _question(then), _question(now)
    return next((what for what in old if old[what] != new[what]), "")


def _question(design: Design) -> dict[str, object]:
    """The names and the order of scenarios do not count, nor a rule that each of them sets."""
    locked = {name: value for name, value in design.settings().items() if name not in design.varied}
    usual = {name.partition(".")[2]: value for name, value in locked.items() if name.startswith(f"{RULES}.")}
    own = [scenario.rules if scenario else {} for _, scenario in design.conditions]
    opponents = len(design.opponents) or 1
    return {
        "brain": design.player.brain,
        "list of opponents": [each.preset.behaviour for each in design.opponents],
        "set of scenarios": {frozenset(each.rules.items()) for each in design.scenarios},
        "set of targets": {
            (goal.condition % opponents, frozenset(own[goal.condition].items()), goal.gauge, goal.band)
            for goal in design.goals
            if not goal.implied
        },
        "objective": design.objective,
        "set of locks and limits": (design.varied, design.limits, design.steps),
        "set of rules": {frozenset({**usual, **own[each]}.items()) for each in design.played},
        "value of a locked parameter": {
            name: locked[name] for name in design.player.params if name in locked
        },
    }
