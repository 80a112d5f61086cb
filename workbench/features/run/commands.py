"""`workbench list`, `run` and `compile`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.backends.external.source_hash import source_hash_of
from workbench.backends.workers import Workers
from workbench.cli.options import (
    Changes,
    Force,
    Game,
    GameName,
    Json,
    Matches,
    PresetName,
    Seed,
    parse_changes,
)
from workbench.cli.terminal import print_json, print_lines, print_table, progress_bar
from workbench.features.run.api import compile_game, open_project, pin_baseline, run, set_up, with_figures
from workbench.folders import BASELINE_FILE
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.names import printable
from workbench.stats.baselines import between_text
from workbench.stats.results import Result, any_failed, as_dicts
from workbench.stats.wording import (
    change_text,
    changed_rules,
    interval_text,
    matches_text,
    no_interval_text,
    player_text,
    value_text,
)
from workbench.storage.games import load_game
from workbench.storage.listings import describe_game, list_games
from workbench.storage.presets import idle_notes, tuning_note
from workbench.storage.projects import Project, enclosing_project

_COMMONEST_SCORES = 6


def run_command(
    game: GameName = None,
    a: PresetName = None,
    b: PresetName = None,
    matches: Matches = None,
    precision: Annotated[
        str | None, typer.Option(metavar="P", help="Stop once the win rate is known to ±P, such as 0.02.")
    ] = None,
    seed: Seed = None,
    changes: Changes = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one row for each match.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
    distributions: Annotated[
        bool, typer.Option("--distributions", help="Print JSON, with stock lengths and the death map.")
    ] = False,
    pin: Annotated[bool, typer.Option("--pin", help="Keep this run as the project's baseline.")] = False,
    *,
    workers: Workers,
) -> None:
    """Play A against B, and print every metric with its 95% interval.

    With no arguments, play the project's matchup and compare it with the project's baseline.
    """
    changed = parse_changes(changes or [])
    project = open_project() if pin else None  # A mistake in it is told before the long wait.
    if game is None:
        if enclosing_project(Path()) is None:
            raise InputError("outside a project, name a game and two presets: `workbench run GAME A B`")
        project = open_project()
        chosen: str | Setup = project.setup
    elif a is None or b is None:
        raise InputError(f"name two presets, as in `workbench run {load_game(game).name} default default`")
    else:
        chosen = game
    setup = set_up(chosen, a, b, set=changed, matches=matches, seed=seed, precision=precision)
    notes = (note for side in range(2) for note in (tuning_note(setup, side), *idle_notes(setup, side)))
    for note in dict.fromkeys(filter(None, notes)):
        print(f"Note: {printable(note)}", file=sys.stderr)

    with progress_bar(setup.game) as progress:
        result = run(setup, workers=workers, csv=csv, force=force, progress=progress)
        if project and not pin:
            project = with_figures(project, workers=workers, progress=progress)
    if pin:
        pin_baseline(setup, result)
        print(f"Pinned as the baseline, with its figures in {BASELINE_FILE}.", file=sys.stderr)
        project = None
    if as_json or distributions:
        print_json(result.to_dict(distributions) | _baseline_dict(setup, result, project))
    else:
        _print_result(setup, result, project.pinned.result if project and project.pinned else None)
        if project and project.baseline and project.pinned:
            print_lines(between_text(setup, project.baseline, project.pinned, source_hash_of(setup.game)))


def compile_command(game: Game) -> None:
    """Compile a game now, rather than the first time it is played."""
    compile_game(load_game(game))


def _baseline_dict(setup: Setup, result: Result, project: Project | None) -> dict[str, Any]:
    if not (project and (pinned := project.pinned)):
        return {}
    about = {
        "pinned": pinned.time.isoformat(),
        "also_changed": pinned.also_changed(setup, source_hash_of(setup.game)),
    }
    return {
        "difference_from_baseline": as_dicts(result.minus(pinned.result)),
        "baseline": about | pinned.result.to_dict(),
    }


def _print_result(setup: Setup, result: Result, baseline: Result | None) -> None:
    game = setup.game
    print_lines(player_text(setup, 0), player_text(setup, 1))
    rules = ", ".join(changed_rules(setup.matchup))
    print_lines(f"{game.title} with {rules or 'the default rules'}, seed {setup.job.seed}")
    record = f"A won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}"
    record += f"; {len(result.failures):,} failed" if result.failures else ""
    print_lines(f"{matches_text(result.played)}: {record}", "")

    columns = {"A": (0, value_text), "95% interval": (0, interval_text), "B": (1, value_text)}
    columns |= {} if baseline else {"95% interval ": (1, interval_text)}
    changes = result.minus(baseline) if baseline else {}
    failures = any_failed(result, baseline)
    rows = []
    for name, metric in game.metrics.items():
        found = [(result.metrics_of(side).get(name), show) for side, show in columns.values()]
        rows.append([name, *(show(metric, estimate) if estimate else "" for estimate, show in found)])
        rows[-1] += [change_text(metric, changes[name], failures)] if name in changes else []
    print_table("", ("Metric", *columns, *(["A against baseline"] if baseline else [])), rows, figures=True)

    if any(each.value is not None and each.low is None for each in result.metrics.values()):
        print_lines(f"Some have no interval: {no_interval_text(game, result.matches, len(result.failures))}.")

    if setup.matchup.packed_rules.max_stocks != 1 and result.final_scores:
        commonest = result.summary.final_scores.most_common(_COMMONEST_SCORES)
        scores = ", ".join(f"{a}-{b} ({n / result.matches:.0%})" for (a, b), n in commonest)
        print_lines(f"Commonest scores: {scores}")


def list_command(game: GameName = None, as_json: Json = False) -> None:
    """List the games, or a game's brains, rules, metrics, presets and designs."""
    if as_json:
        print_json(describe_game(game) if game else list_games())
    elif game:
        _print_game(describe_game(game))
    else:
        rows = [(each["name"], each["title"], each.get("path") or each["help"]) for each in list_games()]
        print_table("Games", ("Name", "Title", ""), rows)
        print_lines("`workbench list GAME` shows a game's brains, rules, metrics, presets and designs.")


def _print_game(game: dict[str, Any]) -> None:
    print_lines(f"{game['title']} ({game['name']}, version {game['version']}). {game['help']}", "")

    def role(item: dict[str, Any]) -> str:
        return f" ({item['role']})" if len(game["roles"]) > 1 else ""

    for brain in game["brains"]:
        _print_parameters(f"Brain {brain['name']}{role(brain)}: {brain['help']}", brain["params"])
    _print_parameters("Rules", game["rules"])
    print_table("Metrics", ("Name", "Unit", ""), [
        (metric["name"] + role(metric), "share" if metric["share"] else metric["unit"], metric["help"])
        for metric in game["metrics"]
    ])  # fmt: skip
    print_table("Presets", ("Name", "From", "Brain", ""), [
        (preset["name"], preset["source"], preset.get("brain", ""), preset.get("problem") or preset["notes"])
        for preset in game["presets"]
    ])  # fmt: skip
    print_table("Designs", ("Name", "Against", ""), [
        (design["name"], ", ".join(design.get("against", ())), design.get("problem") or design["title"])
        for design in game["designs"]
    ])  # fmt: skip


def _print_parameters(title: str, parameters: list[dict[str, Any]]) -> None:
    rows = [
        (item["name"], item["default_text"], item["allowed"].removeprefix("a number from "), item["help"])
        for item in parameters
    ]
    print_table(title, ("Parameter", "Default", "Allowed", ""), rows)
