"""Lets a game that the Godot editor starts join the workbench.

Godot adds override.cfg to a project's settings when it runs the game, but not when it edits or exports it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.model.errors import InputError
from workbench.storage.disk import write_text

OVERRIDES = "override.cfg"

_GUEST = "addons/workbench/live/guest.gd"
_BLOCK = """
; The workbench takes out the next lines again. They let a game from the editor join it.
[autoload]
WorkbenchGuest="res://{guest}"
[workbench]
live={folder}
"""
_ANY_BLOCK = re.compile(r"\r?\n; The workbench takes out[\s\S]*?\nlive=.*\n?")


@contextmanager
def invitation(project: Path, folder: Path) -> Iterator[None]:
    """Tells the game where the link's `folder` is, and leaves the rest of the file as it was."""
    if not (project / _GUEST).is_file():
        raise InputError(
            "the project's add-on is too old for this. "
            f"Update it with `workbench new-game NAME --kind godot --into {project}`"
        )
    path = project / OVERRIDES
    block = _BLOCK.format(guest=_GUEST, folder=json.dumps(folder.as_posix(), ensure_ascii=False))
    write_text(path, _ANY_BLOCK.sub("", _text(path)) + block)  # A crash may have left one.
    try:
        yield
    finally:
        if folder.name in (text := _text(path)):  # Another workbench may have taken our place.
            if rest := _ANY_BLOCK.sub("", text):
                write_text(path, rest)
            else:
                path.unlink()


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode() if path.exists() else ""
    except (OSError, UnicodeDecodeError):
        raise InputError(f"{path} cannot be read as UTF-8 text; save it again, or remove it") from None
