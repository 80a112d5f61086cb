"""`workbench add-game`, `remove-game` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import Changes, Game, Match, Preset, Seed, parse_changes
from workbench.cli.terminal import print_lines
from workbench.features.replay.api import show
from workbench.storage.catalogue import add_game, remove_game


def add_game_command(
    path: Annotated[Path, typer.Argument(help="A .py file, a game.toml, or their folder.")],
) -> None:
    """Know your own game by name from now on. Presets and designs that name it will run it."""
    game = add_game(path)
    print_lines(f"Added {game.title}. Try `workbench run {game.name} default default`.")


def remove_game_command(name: Annotated[str, typer.Argument(help="A name from `workbench list`.")]) -> None:
    """Forget a game that was added. Its files stay."""
    remove_game(name)
    print_lines(f"Removed {name} from the list.")


def show_command(
    game: Game, a: Preset, b: Preset, match: Match = "0", seed: Seed = None, changes: Changes = None
) -> None:
    """Have your own program play one match of a run in its own window."""
    show(game, a, b, match=match, set=parse_changes(changes or []), seed=seed)
