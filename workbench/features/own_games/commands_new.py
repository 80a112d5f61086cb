"""`workbench new-game`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from workbench.features.own_games.api_scaffolds import KINDS, new_game
from workbench.model.names import printable


def new_game_command(
    name: Annotated[str, typer.Argument(help="What presets and commands will call it, such as space_duel.")],
    kind: Annotated[str, typer.Option("--kind", metavar="KIND", help=f"{', '.join(KINDS)}.")],
    folder: Annotated[
        str | None, typer.Option("--output", "-o", metavar="DIR", help="The folder.  [default: NAME]")
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="PROJECT", help="Add to this Godot or Unity project instead.")
    ] = None,
    script: Annotated[
        str | None, typer.Option(metavar="FILE", help="The Godot script whose @export lines are tuned.")
    ] = None,
) -> None:
    """Start a game of your own from a working template, or connect an engine's project."""
    made = new_game(name, kind, folder, into, script)
    sections = {
        "Created": [str(path) for path in made.files],
        "Worth a look": made.notes,
        "Left for you": made.chores,
        "Then check it, tune it, and open its sliders": made.commands,
    }
    print("\n\n".join(_section(title, lines) for title, lines in sections.items() if lines))


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n  ".join([f"{title}:", *map(printable, lines)])
