"""Starts a game of the user's own, and checks that a game can be measured and tuned."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workbench.backends.cancellation import CancelToken
from workbench.backends.diagnostics import recheck
from workbench.backends.loading import installed
from workbench.backends.tasks import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.own_games.checking.checkups import Checkup
from workbench.features.own_games.checking.steps import checkups
from workbench.features.own_games.scaffolds import godot, unity
from workbench.features.own_games.scaffolds.templates import Lineup, Scaffold, template, write_new
from workbench.model.errors import InputError, quoted
from workbench.model.game import MAX_SEATS, Game
from workbench.model.names import find_name, plain
from workbench.model.parameters import Whole
from workbench.storage.games import GameChoice, load_game, require_game
from workbench.storage.lookup import Scope
from workbench.storage.presets import PresetLibrary

KINDS = "stepped", "python", "godot", "unity"

_SEATS = Whole(Game.seats, 1, MAX_SEATS).named("seats")
_WINDOWS_DEVICES = r"(con|prn|aux|nul|com\d|lpt\d)$"  # No folder can have their names.
_NAME = re.compile(rf"(?!{_WINDOWS_DEVICES})[a-z][a-z0-9_-]{{0,39}}", re.I | re.A)


def check_game(
    game: GameChoice, *, workers: WorkerChoice = None, progress: Callable[[Checkup], object] | None = None
) -> Checkup:
    """Checks that a game ends, repeats, responds to each parameter and is fair.

    Args:
        game: The game, or its name or path.
        workers: How many matches to play at once. The check always runs on this machine.
        progress: A function that is given the checkup so far as each step begins, and at the end.
    """
    return last_of(game_checkups(game, Workers.of(workers), CancelToken()), progress)


def game_checkups(game: GameChoice, workers: Workers, token: CancelToken) -> Iterator[Checkup]:
    """A game that is not there is bad input, whereas one that does not load fails a step."""
    require_game(game)
    wanted = game.name if isinstance(game, Game) else str(game)
    return checkups(wanted, partial(_load, game), workers.count, token)


def recheck_game(game: Game, workers: Workers, token: CancelToken) -> None:
    """Makes sure that a game which the workers have played is still the same. See `has_noticed_change`."""
    if workers.has_cache(game):
        recheck(game, workers, token)


def _load(wanted: GameChoice) -> Game:
    game = load_game(wanted)
    library = PresetLibrary(game)
    for entry in library.entries():
        if entry.scope is Scope.SHIPPED and entry.problem:
            raise InputError(entry.problem)
    for side, name in enumerate(game.opening):
        library.find(name, side)
    return game


@dataclass(frozen=True)
class NewGame:
    path: Path  # This is its game.py or game.toml, which other functions take as the game.
    files: tuple[Path, ...]
    notes: tuple[str, ...]  # They say what was guessed or left out.
    manual_steps: tuple[str, ...]  # The user has yet to do these by hand.
    commands: tuple[str, ...]  # The user types these after that.


def new_game(
    name: str,
    kind: str,
    folder: str | Path | None = None,
    into: str | Path | None = None,
    script: str | Path | None = None,
    seats: int | str | None = None,
) -> NewGame:
    """Writes a working game from a template, or adds one to an engine's project. It never replaces a file.

    Args:
        name: What presets and commands will call the game.
        kind: One of "stepped", "python", "godot" and "unity".
        folder: Where to write it. By default this is a new folder called `name`.
        into: A Godot or Unity project to add it to, in place of `folder`.
        script: The script of that Godot project whose exported variables become the parameters.
        seats: 1 for one player against a level, or up to 8 players of one kind. By default a new game has
            two, and a project that it is added to has two roles: an enemy and the player's bot.
    """
    _require_free_name(name)
    kind = find_name(kind, KINDS, "kind")
    if script is not None and (into is None or kind != "godot"):
        raise InputError("--script names a script of a Godot project, so it needs --kind godot and --into")
    if into is not None and folder is not None:
        raise InputError("--into puts the files in that project; leave out the other folder")
    lineup = Lineup(two_roles=into is not None) if seats is None else Lineup(_SEATS.read(seats))
    if kind == "stepped" and lineup.seats != 2:
        raise InputError("a stepped game is a duel; leave out --seats, or use --kind python")
    place = Path(into if into is not None else folder if folder is not None else name).expanduser()
    if into is None:
        scaffold = _new_project(name, kind, place, lineup)
    else:
        scaffold = _into_project(name, kind, place, script, lineup)
    files = write_new(place, scaffold.files)
    game = place / ("game.toml" if "game.toml" in scaffold.files else "game.py")
    tuning = str(place / "design.toml"), "--game", str(game), "-o", str(place / "tuned.toml")
    commands = (
        *scaffold.build,
        ("workbench", "check-game", str(game)),
        ("workbench", "tune", *tuning),
        ("workbench", str(game)),
    )
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return NewGame(game, files, scaffold.notes, scaffold.manual_steps, tuple(map(join, commands)))


def _require_free_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a game and its folder; use up to 40 of a to z, digits, _ and -, "
            "with a letter first, as in space_duel"
        )
    if plain(name) in map(plain, installed()):
        raise InputError(f"there is already a game called {name}; choose another name")


def _new_project(name: str, kind: str, folder: Path, lineup: Lineup) -> Scaffold:
    if folder.is_dir() and any(folder.glob("[!.]*")):
        raise InputError(
            f"{folder} is already there, and not empty; use another name or folder, "
            "or add to a Godot or Unity project with --into"
        )
    if kind == "godot":
        return godot.new_project(name, lineup)
    if kind == "unity":
        return unity.new_project(name, folder, lineup)
    return Scaffold(template(kind, name, lineup))


def _into_project(name: str, kind: str, project: Path, script: str | Path | None, lineup: Lineup) -> Scaffold:
    if kind == "godot":
        return godot.into_project(name, project, script, lineup)
    if kind == "unity":
        return unity.into_project(name, project, lineup)
    raise InputError(f"--into is for Godot and Unity projects; for a {kind} game, name a folder with -o")
