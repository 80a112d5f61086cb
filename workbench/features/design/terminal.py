"""What the design commands print."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from workbench.cli.terminal import print_lines, print_table
from workbench.features.design.api import rung_paths
from workbench.features.design.outcomes import Calibration, Conflict, Ladder, Tuned
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.wording import (
    calibration_text,
    conflict_text,
    expectation,
    goal_text,
    ladder_text,
    missed_text,
    pin_text,
    targets_text,
    tuned_text,
)
from workbench.model.designs import Design
from workbench.model.presets import Behaviour
from workbench.stats.wording import band_text, changed_rules, changed_values, interval_text, value_text
from workbench.storage.presets import is_unfinished


def print_heading(what: str, design: Design, seed: int) -> None:
    rules = ", ".join(changed_rules(design.matchup(design.player, 0))) or "the default rules"
    print_lines(f"{what} · {design.name} · {design.game.title} with {rules}, seed {seed}", "")


def print_scorecard(card: Scorecard) -> None:
    rows = [
        (
            goal.gauge.name,
            card.design.opponents[goal.opponent].name,
            band_text(goal.gauge.metric, goal.band),
            value_text(goal.gauge.metric, bounds),
            interval_text(goal.gauge.metric, bounds),
            verdict if bounds.value is not None else "no cases",
        )
        for goal, bounds, verdict, _ in card.lines
    ]
    print_table("", ("Metric", "Against", "Target", "Value", "Bounds", "Verdict"), rows, figures=True)


def print_players(design: Design, players: Mapping[str, Behaviour]) -> None:
    parameters = design.player.brain.params.parameters()
    rows = [
        (name, *(parameters[name].show(each.params[name]) for each in players.values()))
        for name in design.varied
    ]
    print_table("", ("Parameter", *players), rows, figures=True)


def print_tuned(tuned: Tuned) -> None:
    if tuned.scorecard:
        print_scorecard(tuned.scorecard)
    elif tuned.forecast:
        _print_forecast(tuned)
    if tuned.conflict and tuned.conflict.trade_off:
        _print_trade_off(tuned, tuned.conflict)
    for text in filter(None, (tuned_text(tuned), conflict_text(tuned))):
        print_lines(text)


def print_ladder(ladder: Ladder, folder: Path | None) -> None:
    reached = {rung.name: rung.tuned for rung in ladder.rungs if rung.tuned}
    print_players(ladder.design, {name: tuned.player for name, tuned in reached.items()})
    rows, metric = [], ladder.gauge.metric
    for name, tuned in reached.items():
        if tuned.scorecard:
            goal, bounds, *_ = next(line for line in tuned.scorecard.lines if line.goal.gauge == ladder.gauge)
            rows.append(
                (name, band_text(metric, goal.band), value_text(metric, bounds), tuned.scorecard.verdict)
            )
    against = f"{ladder.gauge.name} against {ladder.design.opponents[ladder.opponent].name}"
    print_table("", ("Rung", "Target", against, "With the other targets"), rows, figures=True)
    for name, tuned in reached.items():
        if not tuned.met:
            print_lines(f"{name}: {conflict_text(tuned) or tuned_text(tuned)}")
    print_lines(ladder_text(ladder))
    paths = [
        str(path)
        for path in (rung_paths(ladder, folder) if folder else [])
        if ladder.finished or is_unfinished(path)
    ]
    if paths:
        command = shlex.join(
            ["workbench", "export", ladder.design.game.name, *paths, "--format", "json", "-o", "export"]
        )
        print_lines(f"Saved in {folder}. To export them: {command}")


def print_calibration(found: Calibration) -> None:
    design, player = found.design, found.preset.behaviour
    fits = [
        (
            goal.gauge.name,
            design.opponents[goal.opponent].name,
            value_text(goal.gauge.metric, person),
            interval_text(goal.gauge.metric, person),
            value_text(goal.gauge.metric, model),
            "yes" if agrees else "no",
        )
        for goal, person, model, agrees in found.fits
    ]
    print_table("", ("Metric", "Against", "Person", "95% interval", "Model", "Agrees"), fits, figures=True)
    parameters = player.brain.params.parameters()
    pins = [
        (
            pin.name,
            parameters[pin.name].show(player.params[pin.name]),
            pin_text(parameters[pin.name], pin),
            pin.verdict,
        )
        for pin in found.pins
    ]
    print_table("", ("Parameter", "Best fit", "Also fits", "Pinned down?"), pins, figures=True)
    print_lines(calibration_text(found))


def _print_forecast(tuned: Tuned) -> None:
    rows = [
        (
            goal.gauge.name,
            tuned.design.opponents[goal.opponent].name,
            band_text(goal.gauge.metric, goal.band),
            value_text(goal.gauge.metric, at),
            interval_text(goal.gauge.metric, at),
            expectation(at, goal)[1],
        )
        for goal, at in zip(tuned.design.goals, tuned.forecast, strict=True)
    ]
    headers = "Metric", "Against", "Target", "Expected", "95% interval", ""
    print_table("The search's forecast, not measured", headers, rows, figures=True)


def _print_trade_off(tuned: Tuned, conflict: Conflict) -> None:
    design, goals = tuned.design, conflict.goals[:2]
    rows = [
        (
            "nearest" * point.nearest,
            *(value_text(goal.gauge.metric, value) for goal, value in zip(goals, point.values, strict=True)),
            ", ".join(changed_values(design.player.brain.params, point.player.params, design.player.params))
            or "none",
            missed_text(design, point),
        )
        for point in conflict.trade_off
    ]
    headers = [targets_text(design, [goal]) for goal in goals]
    if headers[0] == headers[1]:
        headers = [goal_text(design, goal) for goal in goals]
    print_table("The trade-off", ("", *headers, "Changes", "Also misses"), rows)
