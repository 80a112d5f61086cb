"""What checks and searches found, as text, the same in the window and on the command line."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from workbench.analysis.designing.outcomes import Calibration, Ladder, Pin, Stage, Tuned
from workbench.analysis.designing.scorecards import Scorecard, Verdict
from workbench.analysis.wording import band_text, matches_text, value_text
from workbench.model.designs import Design, Goal
from workbench.model.parameters import Mix, Parameter, Ranged

_MOST_OPTIONS = 3
_HEADLINES = {Verdict.MET: "Met", Verdict.MISSED: "Not met", Verdict.UNDECIDED: "Undecided"}


def goal_text(design: Design, goal: Goal) -> str:
    """Such as "Win rate 60 to 80% against Beginner"."""
    against = f" against {design.opponents[goal.opponent].preset.name}" if len(design.opponents) > 1 else ""
    return f"{goal.gauge.label} {band_text(goal.gauge.metric, goal.band)}{against}"


def scorecard_text(card: Scorecard) -> str:
    counts = Counter(line.verdict for line in card.lines)
    said = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{_HEADLINES[card.verdict]}: {said}, after {matches_text(card.matches)}."


def tuned_text(tuned: Tuned) -> str:
    spent = f"{matches_text(tuned.search_matches)} of search"
    if tuned.met:
        what = "The start already meets the design" if tuned.player == tuned.design.player else "Met"
        return f"{what}: confirmed on {tuned.confirmation_matches:,} fresh matches, after {spent}."
    if tuned.stage is not Stage.DONE or not tuned.scorecard:
        return f"Not confirmed: this is the best so far, after {spent}."
    if tuned.conflict:
        return f"Not met: this is the nearest result, after {spent}."
    if tuned.scorecard.verdict is Verdict.UNDECIDED:
        return f"Undecided after {spent}: the result is too near the end of a target. Widen that target."
    return f"Not met within {spent}: this is the nearest result. Allow more matches, or widen a target."


def conflict_text(tuned: Tuned) -> str:
    """Empty if no conflict was found."""
    if not tuned.conflict or not tuned.scorecard:
        return ""
    design, goals = tuned.design, tuned.conflict.goals
    named = _listed(goal_text(design, goal) for goal in goals)
    if len(goals) == 1:
        nearest = next(line.bounds for line in tuned.scorecard.lines if line.goal == goals[0])
        reached = (
            "it had no cases"
            if nearest.value is None
            else f"it got to {value_text(goals[0].gauge.metric, nearest)}"
        )
        text = f"The search found no way to reach {named}: {reached}. Relax it, or let more parameters vary."
    else:
        text = f"These targets conflict: {named}. The search found no way to meet them together. Relax one."
    others = [
        line.goal
        for line in tuned.scorecard.lines
        if line.verdict is Verdict.MISSED and line.goal not in goals
    ]
    return text + (f" Also missed: {_listed(goal_text(design, goal) for goal in others)}." if others else "")


def ladder_text(ladder: Ladder) -> str:
    spent = matches_text(ladder.matches)
    if ladder.met:
        return f"Every rung is confirmed on fresh seeds, after {spent}."
    names = _listed(rung.name for rung in ladder.rungs if not (rung.tuned and rung.tuned.met))
    return f"{'Not met' if ladder.finished else 'Not confirmed yet'}, after {spent}: {names}."


def calibration_text(found: Calibration) -> str:
    left_out = (
        f" ({found.left_out:,} more had other settings, or were changed midway)" if found.left_out else ""
    )
    text = f"A simulated player, fitted to {found.replays:,} recorded matches{left_out}."
    if not found.finished:
        return f"{text} This is the best so far."
    differing = dict.fromkeys(fit.goal.gauge.label for fit in found.fits if not fit.agrees)
    text += f" It agrees with {sum(fit.agrees for fit in found.fits)} of the {len(found.fits)} figures"
    text += f", but not with {_listed(differing)}." if differing else "."
    pinned = sum(pin.verdict == "pinned down" for pin in found.pins)
    more = "; more matches, and other opponents, would pin down more" if pinned < len(found.pins) else ""
    return f"{text} The matches pin down {pinned} of its {len(found.pins)} parameters{more}."


def pin_text(parameter: Parameter[Any], pin: Pin) -> str:
    """The values that fit, such as "0.21 to 0.27 s"."""
    shown = [parameter.show(value) for value in pin.plausible]
    if isinstance(parameter, Ranged | Mix):
        return f"{' to '.join(dict.fromkeys(shown))} {parameter.unit}".rstrip()
    if pin.share == 1:
        return "any"
    return " or ".join(shown) if len(shown) <= _MOST_OPTIONS else f"{len(shown)} of the {parameter.kind}s"


def _listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last
