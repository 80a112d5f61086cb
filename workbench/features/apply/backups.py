"""Keeps each patch that was written, among the user's own files, so that it can be undone."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from workbench.features.apply.patches import Patch, PatchedFile, PatchedValue
from workbench.folders import home_folder
from workbench.model.errors import InputError, located
from workbench.storage.disk import write_together
from workbench.storage.tables import FileTable, read_json

_MOST_KEPT = 20
_MOST_BYTES = 2_000_000_000  # A backup is as large as the scenes in it.


class Backup(FileTable):
    game: Path
    preset: str
    values: list[PatchedValue]
    files: list[PatchedFile]


def backups(game: Path) -> list[Path]:
    """Lists those of the game with this game.toml, with the latest last."""
    return sorted(_folder(game).glob("[0-9]" * 9 + ".json"))


def read_backup(path: Path) -> Backup:
    with located(path):
        return Backup.read(read_json(path, _MOST_BYTES))


def add_backup(patch: Patch) -> Path:
    earlier = backups(patch.game)
    path = _folder(patch.game) / f"{int(earlier[-1].stem) + 1 if earlier else 1:09}.json"
    backup = Backup(
        format=Backup.FORMAT, game=patch.game, preset=patch.preset, values=[*patch.values], files=patch.files
    )
    write_together({path: backup.model_dump_json()})
    for old in [*earlier, path][:-_MOST_KEPT]:
        old.unlink()
    return path


def last_written(game: Path) -> dict[str, object]:
    """Returns the value that each address was last given from here. Any other is someone's own edit."""
    written: dict[str, object] = {}
    for path in backups(game):
        with suppress(InputError):  # Undoing it will say what is wrong.
            written |= {each.at: each.after for each in read_backup(path).values}
    return written


def _folder(game: Path) -> Path:
    return home_folder() / "applied" / hashlib.sha256(os.fsencode(game)).hexdigest()[:32]
