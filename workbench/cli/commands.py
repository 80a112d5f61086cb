"""The table of commands."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from workbench.cli.checking import check_game_command
from workbench.cli.comparing import compare_command
from workbench.cli.designing import calibrate_command, check_command, ladder_command, tune_command
from workbench.cli.evolving import evolve_command
from workbench.cli.exploring import sensitivity_command, sweep_command
from workbench.cli.exporting import export_command
from workbench.cli.listing import list_command
from workbench.cli.new_game import new_game_command
from workbench.cli.own_games import add_game_command, remove_game_command, show_command
from workbench.cli.replaying import find_command, measure_command, record_command, replay_command
from workbench.cli.running import compile_command, run_command
from workbench.cli.shared import with_shared_options

COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_command,
    "run": run_command,
    "compare": compare_command,
    "sweep": sweep_command,
    "sensitivity": sensitivity_command,
    "check": check_command,
    "tune": tune_command,
    "ladder": ladder_command,
    "calibrate": calibrate_command,
    "evolve": evolve_command,
    "export": export_command,
    "find": find_command,
    "record": record_command,
    "replay": replay_command,
    "measure": measure_command,
    "show": show_command,
    "new-game": new_game_command,
    "check-game": check_game_command,
    "add-game": add_game_command,
    "remove-game": remove_game_command,
    "compile": compile_command,
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for name, command in COMMANDS.items():
    app.command(name)(with_shared_options(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(version("behaviour-workbench"))
        raise typer.Exit


@app.callback()
def _workbench(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Tune game AI by measuring it.

    `workbench` alone opens the window, and `workbench PATH` opens it on a game, a project, a preset,
    a design or a replay.
    """
