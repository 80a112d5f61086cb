"""Plays a user's own game in its own window, with values that change as it runs."""

import time
from pathlib import Path

from workbench.backends.opened_files import stamp_of
from workbench.features.play.live_games import SPEED, LiveGame
from workbench.features.run.api import Changes, PresetChoice, set_up
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.storage.games import GameChoice, load_game

_SAVING_SECONDS = 0.5  # A file that cannot be read may only be half written, until it has lain so long.


def live(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    bot: PresetChoice | bool = None,
    *,
    set: Changes | None = None,
    seed: int | str | None = None,
    speed: float | str = 1,
    editor: bool = False,
) -> LiveGame:
    """Starts your own game in its own window, and returns at once. docs/live.md says what the result can do.

    Args:
        game: The game, its name, its path or a setup.
        a: A's preset, its name or its path. Saving that file changes the running game.
        bot: The preset for B that plays in your place, or True for the setup's. By default you play.
        set: Changes to parameters and rules, such as `{"a.speed": 80}`.
        seed: The seed of the run whose matches the bot plays.
        speed: How many times as fast as real time it runs.
        editor: Whether to start nothing, and give the values to games that the Godot editor starts.
    """
    known = game.game if isinstance(game, Setup) else load_game(game)
    _require_playable(known, editor)
    if editor and (bot or SPEED.read(speed) != 1):
        raise InputError("a game from the editor takes only values, so leave out the bot and the speed")
    b = None if isinstance(bot, bool) or known.seats == 1 else bot
    setup = set_up(game if isinstance(game, Setup) else known, a, b, set=set, seed=seed)
    path = None if a is None else setup.presets[0].path
    return LiveGame(setup, by_bot=bool(bot), speed=speed, editor=editor, poll=_PresetWatcher(path, set))


def _require_playable(game: Game, editor: bool) -> None:
    if game.can.be_played:
        raise InputError(f"{game.title} has no window of its own; play it in the workbench's Play tab")
    if not game.can.play_live:
        raise InputError(
            f"{game.title} has no window of its own. A game.toml names one as `show`, "
            "and a Python game's `play` takes `live`"
        )
    if editor and not game.can.take_values:
        raise InputError(
            f"{game.title} cannot join from the editor. That needs a Godot game whose parameters have an `at`"
        )


class _PresetWatcher:
    def __init__(self, path: Path | None, changes: Changes | None) -> None:
        self._path = path
        self._changes = changes
        self._stamp = path and stamp_of(path)
        self._problem = ""
        self._report_at: float | None = None

    def __call__(self, game: LiveGame) -> None:
        if self._path and (stamp := stamp_of(self._path)) != self._stamp:
            self._stamp = stamp
            try:
                game.change(self._path, set=self._changes)
            except InputError as error:
                self._problem = f"{error}. The game keeps the last values"
                self._report_at = time.monotonic() + _SAVING_SECONDS
            else:
                self._report_at = None
                if game.status.problem == self._problem:
                    game.report("")
        if self._report_at and time.monotonic() > self._report_at:
            self._report_at = None
            game.report(self._problem)
