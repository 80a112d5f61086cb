"""`workbench list`, `run` and `compile`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.backends.compiled.compilation import is_compiling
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
from workbench.features.run.report import closing_lines, record_lines, tables
from workbench.folders import BASELINE_FILE
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.names import printable
from workbench.stats.baselines import between_text
from workbench.stats.results import Result, as_dicts
from workbench.stats.wording import (
    changed_rules,
    count_text,
    player_text,
)
from workbench.storage.games import GameChoice, load_game
from workbench.storage.listings import describe_game, list_games
from workbench.storage.presets import idle_notes, tuning_note
from workbench.storage.projects import Project, enclosing_project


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

    A game with one seat has no B. With more than two, B fills all the seats but A's.

    With no arguments, play the project's matchup and compare it with the project's baseline.
    """
    changed = parse_changes(changes or [])
    project = open_project() if pin else None  # A mistake in it is told before the long wait.
    if game is None:
        if enclosing_project(Path()) is None:
            raise InputError("outside a project, name a game and its presets: `workbench run GAME A B`")
        project = open_project()
        chosen: GameChoice | Setup = project.setup
    else:
        chosen = load_game(game)
        if None in (a, b)[: chosen.seats]:
            wanted, example = (
                ("a preset", "default") if chosen.seats == 1 else ("two presets", "default default")
            )
            raise InputError(f"name {wanted}, as in `workbench run {game} {example}`")
    setup = set_up(chosen, a, b, set=changed, matches=matches, seed=seed, precision=precision)
    sides = setup.game.sides
    notes = (note for side in sides for note in (tuning_note(setup, side), *idle_notes(setup, side)))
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
    """Compile a game now, rather than the first time it is played.

    With --uncompiled, only try it for two matches.
    """
    compile_game(loaded := load_game(game))
    if loaded.can.be_stepped and not is_compiling():
        run(loaded, matches=2)


def _baseline_dict(setup: Setup, result: Result, project: Project | None) -> dict[str, Any]:
    if not (project and (pinned := project.pinned)):
        return {}
    about = {
        "pinned": pinned.time.isoformat(),
        "also_changed": pinned.also_changed(setup, source_hash_of(setup.game)),
    }
    of_player = as_dicts(result.minus(pinned.result, 1)) if setup.game.player_side else None
    return {
        "difference_from_baseline": as_dicts(result.minus(pinned.result)),
        **({"opponent_difference_from_baseline": of_player} if of_player else {}),
        "baseline": about | pinned.result.to_dict(),
    }


def _print_result(setup: Setup, result: Result, baseline: Result | None) -> None:
    game = setup.game
    print_lines(*(player_text(setup, side) for side in game.sides))
    rules = ", ".join(changed_rules(setup.matchup))
    print_lines(f"{game.title} with {rules or 'the default rules'}, seed {setup.job.seed}")
    print_lines(*record_lines(result), "")
    for headers, rows in tables(result, baseline):
        print_table("", headers, rows, figures=True)
    for line in closing_lines(result):
        print_lines(line)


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
    seats = f"{count_text(game['seats'])} seat{'s' * (game['seats'] > 1)}"
    print_lines(f"{game['title']} ({game['name']}, version {game['version']}, {seats}). {game['help']}", "")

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
    print_table("Designs", ("Name", "Against" if game["seats"] > 1 else "", ""), [
        (design["name"], ", ".join(design.get("against", ())), design.get("problem") or design["title"])
        for design in game["designs"]
    ])  # fmt: skip


def _print_parameters(title: str, parameters: list[dict[str, Any]]) -> None:
    rows = [
        (item["name"], item["default_text"], item["allowed"].removeprefix("a number from "), item["help"])
        for item in parameters
    ]
    print_table(title, ("Parameter", "Default", "Allowed", ""), rows)
