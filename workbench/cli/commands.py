"""The table of commands. Only the one that is run gets imported, which halves the time to start."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

# The module that has the function `NAME_command`, and its line in `workbench --help`.
COMMANDS = {
    "list": ("features.run.commands", "List the games, or what one game has."),
    "run": ("features.run.commands", "Play A against B, and print every metric."),
    "compare": ("features.compare.commands", "Rate presets against each other."),
    "sweep": ("features.explore.commands", "Play every combination of some values."),
    "sensitivity": ("features.explore.commands", "Rank parameters by how much they matter."),
    "check": ("features.design.commands", "Check a preset against a design."),
    "tune": ("features.design.commands", "Find parameters that meet a design."),
    "ladder": ("features.design.commands", "Make several difficulties from one design."),
    "calibrate": ("features.design.commands", "Fit a player model to a person."),
    "evolve": ("features.evolve.commands", "Train a neural network."),
    "export": ("features.export.commands", "Write presets as files for an engine."),
    "find": ("features.replay.commands", "Find play that is worth watching."),
    "record": ("features.replay.commands", "Save a match as a replay."),
    "replay": ("features.replay.commands", "List the stocks of a replay."),
    "measure": ("features.replay.commands", "Print the metrics of replays."),
    "gif": ("features.replay.commands", "Save a stock as an animation."),
    "show": ("features.own_games.commands", "Watch a match in your own program."),
    "new-game": ("features.own_games.commands", "Start a game of your own."),
    "check-game": ("features.own_games.commands", "Find mistakes in a game."),
    "add-game": ("features.own_games.commands", "Know your own game by name."),
    "remove-game": ("features.own_games.commands", "Forget a game that was added."),
    "compile": ("features.run.commands", "Compile a game ahead of time."),
}


def command_line(wanted: str) -> typer.Typer:
    """It lists every command, but can run only the one that is wanted."""
    app = typer.Typer(
        callback=_workbench,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, (module, summary) in COMMANDS.items():
        command = _imported(module, name) if name == wanted else lambda: None
        app.command(name, short_help=summary)(command)
    return app


def _imported(module: str, name: str) -> Callable[..., None]:
    from workbench.cli.shared import with_shared_options

    return with_shared_options(
        getattr(import_module(f"workbench.{module}"), f"{name.replace('-', '_')}_command")
    )


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("behaviour-workbench"))
        raise typer.Exit


def _workbench(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Tune game AI by measuring it.

    `workbench` alone opens the window, and `workbench PATH` opens it on a game, a project, a preset,
    a design or a replay.
    """
