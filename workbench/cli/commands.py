"""The commands of all features. Only the one that is run gets imported, which halves the time to start."""

from collections.abc import Callable
from importlib import import_module
from itertools import product
from typing import Annotated

import typer

from workbench import features


def all_commands() -> dict[str, tuple[str, str]]:
    """Returns the package and the summary of each, with those first that a newcomer needs first.

    The command NAME is the function `NAME_command` in that package's `commands.py`.
    """
    packages = [import_module(f"workbench.features.{name}") for name in features.FEATURES]
    commands: dict[str, tuple[str, str]] = {}
    for table, package in product(("COMMANDS", "LESS_USED_COMMANDS"), packages):
        for name, summary in getattr(package, table, {}).items():
            if name in commands:
                raise ValueError(f"{commands[name][0]} and {package.__name__} both have a command {name}")
            commands[name] = package.__name__, summary
    return commands


def command_line(wanted: str) -> typer.Typer:
    """Returns an application that lists every command, but can run only the `wanted` one."""
    app = typer.Typer(
        callback=_workbench,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, (package, summary) in all_commands().items():
        command = _imported(package, name) if name == wanted else lambda: None
        app.command(name, short_help=summary)(command)
    return app


def _imported(package: str, name: str) -> Callable[..., None]:
    from workbench.cli.options import with_shared_options

    module = import_module(f"{package}.commands")
    return with_shared_options(getattr(module, f"{name.replace('-', '_')}_command"))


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
