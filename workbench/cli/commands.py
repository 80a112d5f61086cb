"""The table of commands. Only the one that is run gets imported, which halves the time to start."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

# The module that has the function `NAME_command`, and its line in `workbench --help`.
COMMANDS = {
    "list": ("cli.listing", "List the games, or what one game has."),
    "run": ("cli.running", "Play A against B, and print every metric."),
    "compare": ("cli.comparing", "Rate presets against each other."),
    "sweep": ("cli.exploring", "Play every combination of some values."),
    "sensitivity": ("cli.exploring", "Rank parameters by how much they matter."),
    "check": ("cli.designing", "Check a preset against a design."),
    "tune": ("cli.designing", "Find parameters that meet a design."),
    "ladder": ("cli.designing", "Make several difficulties from one design."),
    "calibrate": ("cli.designing", "Fit a player model to a person."),
    "evolve": ("cli.evolving", "Train a neural network."),
    "export": ("cli.exporting", "Write presets as files for an engine."),
    "find": ("cli.replaying", "Find play that is worth watching."),
    "record": ("cli.replaying", "Save a match as a replay."),
    "replay": ("cli.replaying", "List the stocks of a replay."),
    "measure": ("cli.replaying", "Print the metrics of replays."),
    "gif": ("gifs.command", "Save a stock as an animation."),
    "show": ("cli.own_games", "Watch a match in your own program."),
    "new-game": ("cli.new_game", "Start a game of your own."),
    "check-game": ("cli.checking", "Find mistakes in a game."),
    "add-game": ("cli.own_games", "Know your own game by name."),
    "remove-game": ("cli.own_games", "Forget a game that was added."),
    "compile": ("cli.running", "Compile a game ahead of time."),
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
