"""The folders in which replays are kept: the project's, and the user's own."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from secrets import token_hex

from workbench.features.replay.file_format import SUFFIX, read_synopsis
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.replays import Progress, Synopsis, ignore_progress
from workbench.storage.lookup import Lookup


@dataclass(frozen=True)
class ReplayEntry:
    path: Path
    saved: datetime
    synopsis: Synopsis | None
    problem: str = ""  # It says why there is no synopsis.


def replay_lookup(game: Game, project: Path | None) -> Lookup:
    return Lookup.of("replays", SUFFIX, project, own=game.name)


def played_folder(game: Game) -> Path:
    """Returns the folder of the user's matches. It is outside any project, so play adds no files to one."""
    return replay_lookup(game, None).nearest / "played"


def path_for_played(game: Game) -> Path:
    return played_folder(game) / f"{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(2)}{SUFFIX}"


def list_replays(game: Game, project: Path | None, progress: Progress = ignore_progress) -> list[ReplayEntry]:
    """Returns the game's replays and any that are damaged, newest first."""
    paths = replay_lookup(game, project).files()
    found = []
    for number, path in enumerate(paths):
        progress(number / len(paths))
        found.append(_entry(path))
    ours = (each for each in found if each and (not each.synopsis or each.synopsis.game == game.name))
    return sorted(ours, key=lambda each: each.saved, reverse=True)


def _entry(path: Path) -> ReplayEntry | None:
    try:
        status = path.stat()
    except OSError:  # It has just been removed.
        return None
    return _read(path, status.st_mtime, status.st_size) if path.is_file() else None


@lru_cache(4096)
def _read(path: Path, modified: float, size: int) -> ReplayEntry:
    """`size` is here only to tell one state of a file from another."""
    try:
        return ReplayEntry(path, datetime.fromtimestamp(modified), read_synopsis(path))
    except InputError as error:
        return ReplayEntry(path, datetime.fromtimestamp(modified), None, str(error))
