"""The command `workbench export`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import Force, GameName, Json, parse_changes
from workbench.cli.terminal import print_json
from workbench.features.export.api import export, export_again
from workbench.features.export.formats import FORMATS
from workbench.features.export.plans import Export
from workbench.folders import PROJECT_FILE
from workbench.model.errors import InputError, quoted
from workbench.model.names import CONTROL_CHARACTER, printable
from workbench.storage.games import load_game
from workbench.storage.projects import enclosing_project

_DONE = {"new": "created", "changed": "updated", "foreign": "replaced", "unchanged": "unchanged"}


def export_command(
    game: GameName = None,
    presets: Annotated[
        list[str] | None, typer.Argument(metavar="[PRESET]...", help="Presets' names or paths.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="F",
            help=f"{', '.join(FORMATS)}.  [default: json, or godot for a game with `at`]",
        ),
    ] = None,
    folder: Annotated[str | None, typer.Option("--output", "-o", metavar="DIR", help="The folder.")] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Such as max_t=0.4, for each preset that has it."),
    ] = None,
    class_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="The class's name in your code.")
    ] = None,
    fields: Annotated[
        list[str] | None,
        typer.Option("--field", metavar="PARAMETER=NAME", help="A field's name in your code."),
    ] = None,
    on_save: Annotated[
        bool | None, typer.Option(help="Export again whenever the window saves.", show_default=False)
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Do not remember this export.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Print the files, and write nothing.")] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write presets as files for an engine, and print the lines that load them.

    With no arguments, bring the project's remembered exports up to date: all, or those in the folder -o.
    """
    if game is None:
        if format or changes or fields or once or class_name is not None or on_save is not None:
            raise InputError(
                "these options need a game and presets: `workbench export GAME PRESET... -o DIR`"
            )
        exports = export_again(folder, force=force, preview=preview)
    elif not presets:
        raise InputError(f"name the presets, as in `workbench export {load_game(game).name} default -o DIR`")
    else:
        exports = [
            export(
                game, presets, format or None, folder, set=parse_changes(changes or []),
                class_name=class_name, fields=_parse_fields(fields or []), on_save=on_save, force=force,
                remember=not once, preview=preview,
            )
        ]  # fmt: skip
    if as_json:
        reports = [each.to_dict(texts=preview) for each in exports]
        print_json(reports[0] if game else {"exports": reports})
        return
    for each in exports:
        _print_files(each, preview)
    if game:
        if not (once or preview) and enclosing_project(Path()):
            print(f"\nIt is remembered in {PROJECT_FILE}, and `workbench export` alone repeats it.")
        print(f"\nTo load it:\n\n{_printable_lines(exports[0].loading)}", end="")


def _parse_fields(texts: list[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise InputError(f"--field {quoted(text)} gives no name; write it like --field max_t=maxWait")
    return {parameter: name.strip() for parameter, name in parse_changes(texts).items()}


def _print_files(exported: Export, preview: bool) -> None:
    for file in exported.files:
        path = file.path.relative_to(Path.cwd()) if file.path.is_relative_to(Path.cwd()) else file.path
        if preview:
            print(f"==> {printable(str(path))} ({file.status}) <==")
            print(_printable_lines(file.text))
        else:
            print(f"{_DONE[file.status]:<10}{printable(str(path))}")


def _printable_lines(text: str) -> str:
    """A control character is shown by its code, since a space would misstate what the file holds."""
    return CONTROL_CHARACTER.sub(
        lambda found: found[0] if found[0] in "\n\t" else f"\\u{ord(found[0]):04x}", text
    )
