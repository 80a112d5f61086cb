"""Puts checks and searches into words, which are the same in the window and on the command line."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

from workbench.features.design.outcomes import (
    Calibration,
    Compromise,
    Forecast,
    Ladder,
    Phase,
    Pin,
    Reach,
    Standing,
    Tuned,
)
from workbench.features.design.scorecards import GoalScore, Scorecard
from workbench.model.designs import Design, Goal
from workbench.model.parameters import Mix, Parameter, Ranged
from workbench.model.presets import Preset
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text, failed_text, interval_text, listed, matches_text, value_text

LIKELY_MISSED = "likely missed"

_MOST_OPTIONS = _MOST_TARGETS = 3  # So many are spelled out, and the rest are counted.
_HEADLINES = {Verdict.MET: "Met", Verdict.MISSED: "Not met", Verdict.UNDECIDED: "Undecided"}


def where_text(design: Design, condition: int, shared: bool = False) -> str:
    """Returns a text such as "against Beginner in wave_5", with only what tells the conditions apart."""
    opponent, scenario = design.conditions[condition]
    against = (
        f"against {opponent.preset.name}" if opponent and len(design.opponents) > 1 and not shared else ""
    )
    return " ".join(filter(None, (against, f"in {scenario.name}" if scenario else "")))


def goal_text(design: Design, goal: Goal) -> str:
    """Returns a text such as "Win rate 60 to 80% against Beginner"."""
    target = f"{goal.gauge.label} {band_text(goal.gauge.metric, goal.band)}"
    return f"{target} {where_text(design, goal.condition)}".strip()


def targets_text(design: Design, goals: Sequence[Goal], ranges: bool = True) -> str:
    """A shared target is named once, and without an opponent. Past a few, they are only counted."""

    def name(goal: Goal) -> str:
        band = band_text(goal.gauge.metric, goal.band) if ranges else ""
        return " ".join(
            filter(None, (goal.gauge.label, band, where_text(design, goal.condition, design.is_shared(goal))))
        )

    return listed(dict.fromkeys(map(name, goals)), _MOST_TARGETS)


def changes_text(design: Design, result: Preset) -> str:
    """Lists what a result has changed, as in "maxT 0.4, Drag 0.5". It is empty if nothing has."""
    before, after = design.settings(), design.settings(result)
    changed = ((design.knob(name).parameter, value) for name, value in after.items() if value != before[name])
    return ", ".join(f"{item.title} {item.show(value)}" for item, value in changed)


def objective_text(card: Scorecard) -> str:
    """It is empty unless the design minimises or maximises something that has been measured."""
    objective = card.design.objective
    if not objective or card.objective.value is None:
        return ""
    metric = objective.gauge.metric
    interval = "" if card.objective.low is None else f" ({interval_text(metric, card.objective)})"
    averaged = " on average" if len(card.design.played) > 1 else ""
    wish = f"as {'high' if objective.maximize else 'low'} as possible"
    return (
        f"{objective.gauge.label}, to be {wish}, is {value_text(metric, card.objective)}{interval}{averaged}."
    )


def reach_text(reach: Reach) -> str:
    if not (reach.least and reach.most):
        return f"How far the sliders reach is not known yet, after {matches_text(reach.matches)}."
    if reach.least.value.value is None or reach.most.value.value is None:
        return "It had no cases at any setting that was tried."
    ends = sorted((reach.least.value, reach.most.value), key=lambda each: each.value or 0)
    least, most = (value_text(reach.gauge.metric, each) for each in ends)
    return f"The sliders reach from about {least} to {most}."


def limits_text(design: Design) -> str:
    """The text is empty if the design's player keeps to its limits."""
    said = []
    for name in design.outside_limits:
        item = design.knob(name).parameter
        value = design.settings()[name]
        band = design.limits[name]
        side, end = ("below", band.low) if value < band.low else ("above", band.high)
        said.append(f"{item.title} is {item.show(value)}, {side} the design's limit of {item.show(end)}.")
    return " ".join(said)


def scorecard_text(card: Scorecard) -> str:
    counts = Counter(line.verdict for line in card.lines)
    said = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    played = f"{said or 'no targets'}, after {matches_text(card.matches)}.{_caveats(card)}"
    if limits := limits_text(card.design):
        played = f"{limits} Targets: {played}"
    return f"{_HEADLINES[card.verdict]}: {played}"


def rarity_text(card: Scorecard, lines: Iterable[GoalScore]) -> str:
    """Says what those verdicts could have missed. It is empty if their bounds allow for anything."""
    rarity = max(filter(None, map(card.could_miss, lines)), default=0)
    if not rarity:
        return ""
    return f"What happens in fewer than 1 of {float(f'{1 / rarity:.2g}'):,.0f} matches may have gone unseen."


def expectation(forecast: Estimate, goal: Goal) -> tuple[Verdict, str]:
    """Returns what the search expects of a goal. It proves nothing."""
    verdict = Verdict.of(forecast, goal.band)
    return verdict, "unsure" if verdict is Verdict.UNDECIDED else f"likely {verdict}"


def verdict_text(card: Scorecard, line: GoalScore) -> str:
    return LIKELY_MISSED if card.is_likely_missed(line) else line.verdict


def values_text(found: Scorecard | Tuned) -> str:
    """Says in one line how the first few goals stand, for work that is under way."""
    design = found.design
    if card := found if isinstance(found, Scorecard) else found.scorecard:
        lines = [(line.goal, line.bounds, verdict_text(card, line)) for line in card.lines]
    else:
        assert isinstance(found, Tuned)
        lines = [(goal, at, "expected") for goal, at in zip(design.goals, found.forecast, strict=False)]
    said = [
        " ".join(
            filter(
                None,
                (
                    goal.gauge.label,
                    where_text(design, goal.condition),
                    value_text(goal.gauge.metric, at),
                    f"({word})",
                ),
            )
        )
        for goal, at, word in lines
        if at.value is not None
    ]
    return listed(said, _MOST_TARGETS) if said else ""


def edit_text(found: Tuned | Ladder) -> str:
    """The text is empty unless the game has changed since the search began."""
    if found.stopped_by:
        why = f"The game has changed, and the search could not go on: {found.stopped_by}"
        return f"{why}. This is the best so far, for the game as it was."
    if found.game_changed:
        return "The game has changed since this search began, so the result is for the game as it was."
    return ""


def tuned_text(tuned: Tuned) -> str:
    spent = f"{matches_text(tuned.search_matches)} of search"
    card = tuned.scorecard
    if card and card.met:
        what = "The start already meets the design" if not changes_text(tuned.design, tuned.result) else "Met"
        text = f"{what}: confirmed on {card.matches:,} fresh matches, after {spent}."
    elif tuned.stage is not Phase.DONE or not card:
        why = ", as the time ran out" if tuned.out_of_time else ""
        return f"Not confirmed{why}: this is the best so far, after {spent}."
    elif tuned.conflict:
        text = f"Not met: this is the nearest result, after {spent}."
    else:
        goals = [line.goal for line in card.lines if line.verdict is card.verdict]
        what = "Not met" if card.verdict is Verdict.MISSED else "Undecided"
        remedy = (
            "Cure the failures" if card.failed else f"Allow more {'time' if tuned.out_of_time else 'matches'}"
        )
        text = f"{what} after {spent}. {remedy}, or widen {targets_text(tuned.design, goals)}."
    return text + _caveats(card)


def conflict_text(tuned: Tuned) -> str:
    """The text is empty if no conflict was found."""
    if not tuned.conflict or not tuned.scorecard:
        return ""
    design = tuned.design
    goals = tuned.conflict.goals
    named = targets_text(design, goals)
    if len(goals) == 1:
        nearest = tuned.scorecard.score(goals[0]).bounds
        value = value_text(goals[0].gauge.metric, nearest)
        reached = "it had no cases" if nearest.value is None else f"it got to {value}"
        remedy = "Relax it, or let more parameters vary, or further, or in finer steps."
        text = f"The search found no way to reach {named}: {reached}. {remedy}"
    elif len(design.other_goals(goals)) == len(design.other_goals(goals[:1])):
        opponents = listed(
            design.opponents[goal.condition % len(design.opponents)].preset.name for goal in goals
        )
        text = f"{named} conflicts with itself, against {opponents}. Give each a target of its own."
    else:
        text = f"These targets conflict: {named}. At least one must be relaxed."
    missed = {line.goal for line in tuned.scorecard.lines if line.verdict is Verdict.MISSED}
    if others := [goal for goal in design.other_goals(goals) if goal in missed]:
        text += f" That may not be enough, as it also misses {targets_text(design, others, ranges=False)}."
    if any(goal.implied for goal in goals):
        text += (
            " A search limits time-outs so that it cannot win on the clock. "
            "To allow more, give timeout_rate a target of its own."
        )
    return text


def missed_text(design: Design, compromise: Compromise) -> str:
    """Names the targets that it misses, besides the two that it trades off."""
    return targets_text(design, compromise.missed, ranges=False) if compromise.missed else "nothing else"


def ladder_text(ladder: Ladder) -> str:
    spent = matches_text(ladder.matches)
    if ladder.met:
        text = f"Every rung is confirmed on fresh seeds, after {spent}."
    else:
        names = listed(rung.name for rung in ladder.rungs if not (rung.tuned and rung.tuned.met))
        text = f"{'Not met' if ladder.finished else 'Not confirmed yet'}, after {spent}: {names}."
    if ladder.set_aside:
        text += f" Set aside for the rungs' values: {targets_text(ladder.design, ladder.set_aside)}."
    return text + _caveats(*(card for rung in ladder.rungs if rung.tuned and (card := rung.tuned.scorecard)))


def calibration_text(found: Calibration) -> str:
    said = [fitted_text(found)]
    if found.standing:
        said.append(standing_text(found.standing))
    if found.forecast:
        said.append(f"At the settings of the last match, a player like you {forecast_text(found.forecast)}.")
    return "\n".join(filter(None, said))


def fitted_text(found: Calibration) -> str:
    if not found.standing:
        return "It was stopped before anything was fitted."
    text = f"A simulated player, fitted to {found.replays:,} recorded matches"
    left_out = f" ({found.left_out:,} more were broken off, changed midway or too old)"
    text += f"{left_out}." if found.left_out else "."
    if not found.finished:
        return f"{text} This is the best so far."
    differing = [fit.gauge.label for fit in found.fits if not fit.agrees]
    text += f" It agrees with {len(found.fits) - len(differing)} of the {len(found.fits)} figures"
    return text + (f", but not with {listed(differing)}." if differing else ".")


def standing_text(standing: Standing) -> str:
    """It is empty if the game has no player models to compare with."""
    above, below, beyond, _ = standing
    if beyond:
        nearest, feel = ("best", "easier") if beyond == "better" else ("worst", "harder")
        return (
            f"You play {beyond} than the bot can. The fit is the bot at about its {nearest}, "
            f"so you will find the game {feel} than it does."
        )
    if above and below:
        return f"You play between {above} and {below}."
    return f"You play better than {above}." if above else f"You play worse than {below}." if below else ""


def forecast_text(forecast: Forecast) -> str:
    """Returns words such as "wins 31% (likely 20 to 45%)". Without wins, it gives length and score."""
    found = forecast.estimates
    metrics = forecast.jobs[0].matchup.game.role(forecast.side).metrics

    def figure(name: str) -> str:
        metric = metrics[name]
        value, low, high = (
            f"{100 * each:.0f}" if metric.share else f"{each:,.{int(abs(each) < 10)}f}"
            for each in astuple(found[name])
        )
        unit = "%" if metric.share else f" {metric.unit}".rstrip()
        return f"{value}{unit} (likely {low} to {high}{unit})"

    verbs = {"match_seconds": "lasts", "score": "scores"}
    amounts = [
        f"{verb} {figure(name)}" for name, verb in verbs.items() if name in found and found[name].value
    ]
    if found["win_rate"].value is None:
        return "has no result, since every match failed"
    if forecast.can_win or not amounts:
        return f"wins {figure('win_rate')}"
    return f"{listed(amounts)} on average"


def pin_text(parameter: Parameter[Any], pin: Pin) -> str:
    """Names the values that fit, such as "0.21 to 0.27 s"."""
    shown = [parameter.show(value) for value in pin.plausible]
    if isinstance(parameter, Ranged | Mix):
        return f"{' to '.join(dict.fromkeys(shown))} {parameter.unit}".rstrip()
    if pin.share == 1:
        return "any"
    return " or ".join(shown) if len(shown) <= _MOST_OPTIONS else f"{len(shown)} of the {parameter.kind}s"


def _caveats(*cards: Scorecard) -> str:
    """Says what failed, why a target is undecided, and what the verdicts could have missed."""
    failed = sum(card.failed for card in cards)
    said = [f"In the check, {failed_text(failed, sum(card.matches for card in cards))}."] if failed else []
    if len(cards) == 1:
        (card,) = cards
        goals_by_reason: dict[str, list[Goal]] = {}
        for line in filter(card.why_undecided, card.lines):
            goals_by_reason.setdefault(card.why_undecided(line), []).append(line.goal)
        said.insert(0, objective_text(card))
        said += [
            f"{targets_text(card.design, goals, ranges=False)}: undecided, as {reason}."
            for reason, goals in goals_by_reason.items()
        ]
    if shortest := min(cards, key=lambda card: card.matches, default=None):
        said.append(rarity_text(shortest, shortest.lines))
    return "".join(f" {each}" for each in said if each)
