"""The commands of all features. Only the one that is run gets imported, which halves the time to start."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from workbench.features import FEATURES

# For each, the package whose `commands.py` has the function `NAME_command`, and its line in the help.
COMMANDS = {
    name: (package.__name__, summary)
    for package in (import_module(f"workbench.features.{feature}") for feature in FEATURES)
    for name, summary in getattr(package, "COMMANDS", {}).items()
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
    for name, (package, summary) in COMMANDS.items():
        command = _imported(package, name) if name == wanted else lambda: None
        app.command(name, short_help=summary)(command)
    return app


def _imported(package: str, name: str) -> Callable[..., None]:
    from workbench.cli.options import with_shared_options

    return with_shared_options(
        getattr(import_module(f"{package}.commands"), f"{name.replace('-', '_')}_command")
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
