"""`workbench check`, `tune`, `ladder`, `reach` and `calibrate`."""

import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import Changes, Force, Json, Minutes, PresetName, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table, progress_bar
from workbench.features.design.api import calibrate, check, ladder, open_design, reach, rung_paths, tune
from workbench.features.design.outcomes import Calibration, Conflict, Ladder, Tuned
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.wording import (
    calibration_text,
    changes_text,
    conflict_text,
    edit_text,
    expectation,
    goal_text,
    ladder_text,
    missed_text,
    pin_text,
    reach_text,
    scorecard_text,
    targets_text,
    tuned_text,
    values_text,
    verdict_text,
    where_text,
)
from workbench.model.costs import Budgets, Cost
from workbench.model.designs import Design, Goal
from workbench.model.errors import InputError, quoted
from workbench.model.presets import Preset
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import DASH, band_text, changed_rules, interval_text, value_text
from workbench.storage.presets import is_unfinished

_BEFORE = {"against": "against", "scenario": "in"}
_Design = Annotated[str, typer.Argument(help="A design's path or name.")]
_Start = Annotated[str | None, typer.Option(metavar="PRESET", help="Where the search begins.")]
_Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="PRESET.toml", help="Save the result.")
]
_Folder = Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="Save the rungs.")]
_Against = Annotated[
    str | None, typer.Option(metavar="B", help="One of the design's opponents.  [default: its first]")
]
_Scenario = Annotated[str | None, typer.Option(metavar="NAME", help="One of the design's scenarios.")]
_Name = Annotated[str | None, typer.Option(metavar="TEXT", help="The preset's name.  [default: its file's]")]


def _matches(help: str, budget: str) -> object:
    """Its defaults are the field of `Budgets` that is named `budget`."""
    usual, of_program = (getattr(cost.budgets, budget) for cost in (Cost.LOW, Cost.HIGH))
    defaults = f"[default: {usual}; {of_program} of a program]"
    return typer.Option("--matches", "-n", metavar="N", help=f"{help}  {defaults}")


def check_command(
    design: _Design,
    preset: PresetName = None,
    matches: Annotated[str | None, _matches("At most, for each opponent and scenario.", "check")] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Play a preset, or the design's start, until each target is met or missed. Exit 1 unless all are met."""
    opened = open_design(design, preset, set=parse_changes(changes or []))
    with progress_bar(opened.game, open_ended=True, figures=values_text) as progress:
        card = check(opened, matches=matches, minutes=minutes, seed=seed, workers=workers, progress=progress)
    if as_json:
        print_json(card.to_dict(), workers.failures)
    else:
        _print_heading(f"{opened.start.name}{' with --set' if changes else ''}", opened, card.seed)
        _print_scorecard(card)
        print_lines(scorecard_text(card))
    if matches is None and card.out_of_matches:
        undecided = {line.goal.condition for line in card.lines if line.verdict is Verdict.UNDECIDED}
        _offer_budget(opened, workers, lambda budgets: budgets.check, times=len(undecided))
    _exit_unless(card.met)


def tune_command(
    design: _Design,
    preset: PresetName = None,
    output: _Output = None,
    start: _Start = None,
    name: _Name = None,
    matches: Annotated[str | None, _matches("At most, for the search.", "search")] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Find the parameters nearest to a preset, or to the design's start, that meet it. Exit 1 if none do.

    Ctrl+C stops, and keeps the best so far.
    """
    opened = open_design(design, _either(preset, start), set=parse_changes(changes or []))
    with progress_bar(opened.game, open_ended=True, figures=values_text) as progress:
        tuned = tune(
            opened, output=output, name=name, matches=matches, minutes=minutes, seed=seed, workers=workers,
            force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(tuned.to_dict(), workers.failures)
    else:
        _print_heading(f"Tuning {opened.start.name}", opened, tuned.seed)
        _print_players(opened, {"Start": opened.start, "Result": tuned.result})
        _print_tuned(tuned)
        if output and tuned.matches and (tuned.finished or is_unfinished(output)):
            print_lines(f"Saved as {output}.")
    if matches is None and tuned.out_of_matches:
        _offer_budget(opened, workers, lambda budgets: budgets.search * opened.rule_sets, times=1)
    _exit_unless(tuned.met)


def ladder_command(
    design: _Design,
    values: Annotated[str, typer.Option(metavar="V,V,...", help="One for each rung, such as 0.3,0.5,0.7.")],
    preset: PresetName = None,
    metric: Annotated[str, typer.Option(metavar="NAME", help="The one that the values are of.")] = "win_rate",
    names: Annotated[str | None, typer.Option(metavar="N,N,...", help="Such as Easy,Normal,Hard.")] = None,
    against: _Against = None,
    scenario: _Scenario = None,
    tolerance: Annotated[
        str | None,
        typer.Option(
            metavar="T", help="Either way.  [default: 0.02, or 3% of an amount; more for a program]"
        ),
    ] = None,
    output: _Folder = None,
    start: _Start = None,
    matches: Annotated[str | None, _matches("At most, for each rung's search.", "search")] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Make difficulties at several values of a metric that keep the design's other targets."""
    opened = open_design(design, _either(preset, start), set=parse_changes(changes or []))
    with progress_bar(opened.game, open_ended=True) as progress:
        found = ladder(
            opened, _items(values), metric=metric, names=_items(names) if names else None, against=against,
            scenario=scenario, tolerance=tolerance, output=output, matches=matches, minutes=minutes,
            seed=seed, workers=workers, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(found.to_dict(), workers.failures)
    else:
        _print_heading(f"A ladder from {opened.start.name}", opened, found.seed)
        _print_ladder(found, output)
    if matches is None and found.finished and any(each and each.out_of_matches for *_, each in found.rungs):
        _offer_budget(
            opened, workers, lambda budgets: budgets.search * opened.rule_sets, times=len(found.rungs)
        )
    _exit_unless(found.met)


def reach_command(
    design: _Design,
    metric: Annotated[str, typer.Argument(help="As in a target, such as win_rate or match_seconds.median.")],
    against: _Against = None,
    scenario: _Scenario = None,
    start: _Start = None,
    matches: Annotated[str | None, _matches("About how many to play.", "reach")] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Find the least and the most that a metric can be, with what the design lets vary."""
    opened = open_design(design, start, set=parse_changes(changes or []))
    with progress_bar(opened.game) as progress:
        found = reach(
            opened, metric, against=against, scenario=scenario, matches=matches, minutes=minutes,
            seed=seed, workers=workers, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(found.to_dict(), workers.failures)
    else:
        where = where_text(opened, opened.find_condition(against, scenario))
        _print_heading(f"{found.gauge.label} {where}".strip(), opened, found.seed)
        ends = {name: end.result for name, end in (("Least", found.least), ("Most", found.most)) if end}
        _print_players(opened, {"Start": opened.start, **ends})
        print_lines(reach_text(found))
    _exit_unless(found.finished)


def calibrate_command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="A person's replays, or their folder.")
    ],
    output: _Output = None,
    start: _Start = None,
    name: _Name = None,
    matches: Annotated[str | None, _matches("About how many to play.", "calibration")] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Fit a player model to a person's matches, and say how well they pin it down."""
    with progress_bar(None) as progress:
        found = calibrate(
            files, start, output=output, name=name, matches=matches, minutes=minutes, seed=seed,
            workers=workers, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(found.to_dict(), workers.failures)
    else:
        _print_calibration(found)
        if output and found.matches and (found.finished or is_unfinished(output)):
            print_lines(f"Saved as {output}. To design against it, add that path to `against`.")
    _exit_unless(found.finished)


def _either(preset: str | None, start: str | None) -> str | None:
    if preset and start:
        raise InputError(f"the start is given twice, as {quoted(preset)} and by --start; remove one")
    return preset or start


def _items(text: str) -> list[str]:
    """Semicolons leave the comma free to be a decimal one."""
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]


def _offer_budget(design: Design, workers: Workers, budget_of: Callable[[Budgets], int], times: int) -> None:
    """Names a larger budget, to be spent so many `times`, if matches were cheaper than was assumed.

    It is only offered, because the same seed must give the same answer on any machine.
    """
    matchups = map(design.matchup, design.played)
    seconds = max(filter(None, map(workers.costs.seconds, matchups)), default=None)
    if seconds is None:
        return
    budget = budget_of(Cost.of(seconds).budgets)
    if budget > budget_of(design.game.budgets):
        each = f"{1000 * seconds:.2g} ms"
        whole = max(1, seconds * budget * times / workers.count)
        wait = f"{whole:.0f} s" if whole < 90 else f"{whole / 60:.0f} min"
        print(f"A match took about {each}, so --matches {budget} would take about {wait}.", file=sys.stderr)


def _exit_unless(success: bool) -> None:
    if not success:
        raise typer.Exit(1)


def _print_heading(what: str, design: Design, seed: int) -> None:
    rules = ", ".join(changed_rules(design.matchup(0))) or "the default rules"
    print_lines(f"{what} · {design.name} · {design.game.title} with {rules}, seed {seed}", "")


def _print_scorecard(card: Scorecard) -> None:
    rows = [
        (
            *_goal_cells(card.design, line.goal, line.bounds),
            "no cases" if line.bounds.value is None else verdict_text(card, line),
        )
        for line in card.lines
    ]
    print_table("", (*_goal_headers(card.design), "Value", "Bounds", "Verdict"), rows, figures=True)


def _goal_headers(design: Design) -> tuple[str, ...]:
    places = {"Against": design.opponents, "Scenario": design.scenarios}
    return "Metric", *(header for header, any_there in places.items() if any_there), "Target"


def _goal_cells(design: Design, goal: Goal, estimate: Estimate) -> tuple[str, ...]:
    metric = goal.gauge.metric
    opponent, scenario = design.conditions[goal.condition]
    places = [opponent.name] if opponent else []
    places += [scenario.name if scenario else DASH] if design.scenarios else []
    figures = band_text(metric, goal.band), value_text(metric, estimate), interval_text(metric, estimate)
    return goal.gauge.name + (" (implied)" if goal.implied else ""), *places, *figures


def _print_players(design: Design, presets: Mapping[str, Preset]) -> None:
    columns = [design.settings(each) for each in presets.values()]
    rows = [
        (name, *(design.knob(name).parameter.show(each[name]) for each in columns)) for name in design.varied
    ]
    print_table("", ("Parameter", *presets), rows, figures=True)


def _print_tuned(tuned: Tuned) -> None:
    if tuned.scorecard:
        _print_scorecard(tuned.scorecard)
    elif tuned.forecast:
        pairs = zip(tuned.design.goals, tuned.forecast, strict=True)
        rows = [(*_goal_cells(tuned.design, goal, at), expectation(at, goal)[1]) for goal, at in pairs]
        headers = *_goal_headers(tuned.design), "Expected", "95% interval", ""
        print_table("The search's forecast, not measured", headers, rows, figures=True)
    if tuned.conflict and tuned.conflict.trade_off:
        _print_trade_off(tuned.design, tuned.conflict)
    for text in filter(None, (tuned_text(tuned), conflict_text(tuned), edit_text(tuned))):
        print_lines(text)


def _print_ladder(ladder: Ladder, folder: Path | None) -> None:
    reached = {rung.name: rung.tuned for rung in ladder.rungs if rung.tuned}
    _print_players(ladder.design, {name: tuned.result for name, tuned in reached.items()})
    metric = ladder.gauge.metric
    rows = []
    for name, tuned in reached.items():
        if card := tuned.scorecard:
            goal, bounds, *_ = next(
                line for line in card.lines if line.goal.gauge == ladder.gauge and not line.goal.implied
            )
            rows.append((name, band_text(metric, goal.band), value_text(metric, bounds), card.verdict))
    where = ladder.design.conditions[ladder.condition].to_dict()
    measured = " ".join([ladder.gauge.name, *(f"{_BEFORE[key]} {name}" for key, name in where.items())])
    print_table("", ("Rung", "Target", measured, "With the other targets"), rows, figures=True)
    for name, tuned in reached.items():
        if not tuned.met:
            print_lines(f"{name}: {conflict_text(tuned) or tuned_text(tuned)}")
    print_lines(*filter(None, (ladder_text(ladder), edit_text(ladder))))
    paths = rung_paths(ladder, folder) if folder else []
    if saved := [str(path) for path in paths if ladder.finished or is_unfinished(path)]:
        command = ["workbench", "export", ladder.design.game.name, *saved, "--format", "json", "-o", "export"]
        print_lines(f"Saved in {folder}. To export them: {shlex.join(command)}")


def _print_calibration(found: Calibration) -> None:
    player = found.preset.behaviour
    fits = []
    for gauge, person, model, agrees in found.fits:
        figures = value_text(gauge.metric, person), interval_text(gauge.metric, person)
        fits.append((gauge.label, *figures, value_text(gauge.metric, model), "yes" if agrees else "no"))
    print_table("", ("Metric", "Person", "95% interval", "Model", "Agrees"), fits, figures=True)
    pins = []
    for pin in found.pins:
        item = player.brain.params.parameters()[pin.name]
        pins.append((pin.name, item.show(player.params[pin.name]), pin_text(item, pin), pin.verdict))
    print_table("", ("Parameter", "Best fit", "Also fits", "Pinned down?"), pins, figures=True)
    print_lines(calibration_text(found))


def _print_trade_off(design: Design, conflict: Conflict) -> None:
    goals = conflict.goals[:2]
    rows = []
    for point in conflict.trade_off:
        values = map(value_text, [goal.gauge.metric for goal in goals], point.values)
        mark = "nearest" if point.nearest else ""
        rows.append((mark, *values, changes_text(design, point.result) or "none", missed_text(design, point)))
    headers = [targets_text(design, [goal]) for goal in goals]
    if headers[0] == headers[1]:
        headers = [goal_text(design, goal) for goal in goals]
    print_table("The trade-off", ("", *headers, "Changes", "Also misses"), rows)
