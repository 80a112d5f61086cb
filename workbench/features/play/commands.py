"""The command `workbench live`."""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from workbench.cli.options import Changes, Game, Json, PresetName, Seed, parse_changes
from workbench.cli.terminal import print_json
from workbench.features.play.api import live
from workbench.features.play.live_games import LiveGame, LiveStage
from workbench.features.play.wording import AWAITING_EDITOR, held_back_text, match_text
from workbench.model.errors import GameError
from workbench.model.names import printable
from workbench.stats.wording import player_text

_POLL_SECONDS = 0.05


def live_command(
    game: Game,
    preset: PresetName = None,
    bot: Annotated[
        str | None, typer.Option(metavar="PRESET", help="Watch this preset of B play in your place.")
    ] = None,
    speed: Annotated[str, typer.Option(metavar="X", help="From 0.1 to 8 times real time.")] = "1",
    editor: Annotated[
        bool, typer.Option("--editor", help="Give the values to games that the Godot editor starts.")
    ] = False,
    changes: Changes = None,
    seed: Seed = None,
    # Scripts give this to every command, though this one plays a match at a time.
    _workers: Annotated[str | None, typer.Option("--workers", hidden=True)] = None,
    as_json: Json = False,
) -> None:
    """Play your own game in its own window. Saving PRESET changes the running game at once."""
    running = live(game, preset, bot, set=parse_changes(changes or []), seed=seed, speed=speed, editor=editor)
    said: dict[object, str] = {}

    def tell() -> None:
        for topic, text in _news(running):
            if text and said.get(topic) != text:
                print(printable(text), file=sys.stderr if as_json else sys.stdout, flush=True)
            said[topic] = text

    with running, suppress(KeyboardInterrupt):
        while running.task.running:
            tell()
            time.sleep(_POLL_SECONDS)
    tell()
    if as_json:
        matches = [each.to_dict() for each in running.status.matches]
        print_json({"game": running.setup.game.name, "matches": matches})
    if running.status.failure:
        raise GameError(running.status.failure)


def _news(game: LiveGame) -> Iterator[tuple[object, str]]:
    """Yields all that there is to say, by topic."""
    status = game.status
    path = game.setup.presets[0].path
    saving = f"Save {path} to change it as it runs." if path else "Name a preset to change it as it runs."
    yield "help", f"{game.setup.game.title}, live. {saving} Ctrl+C ends it."
    yield "settings", player_text(game.setup, 0)
    yield "held back", held_back_text(game)
    for number, match in enumerate(status.matches):
        yield (number, "result"), match_text(match)
        yield (number, "path"), f"  Kept as {match.path}" if match.path else ""
        yield (number, "felt"), match.felt and f"  It felt {match.felt}."
    yield "problem", status.problem and f"Note: {status.problem}"
    if game.editor:
        yield "stage", "The game has joined." if status.stage is LiveStage.PLAYING else AWAITING_EDITOR
    elif status.stage is LiveStage.CLOSED:
        yield "stage", "The game has closed."
