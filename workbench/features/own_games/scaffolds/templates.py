"""The folders in workbench/templates. Each is a working game called `my_game`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.model.errors import InputError
from workbench.storage.disk import write_together

TEMPLATES = Path(__file__).parents[3] / "templates"


@dataclass(frozen=True)
class Scaffold:
    files: Mapping[str, str]  # These are texts, by their paths in the folder.
    notes: tuple[str, ...] = ()  # These say what was guessed or left out.
    manual_steps: tuple[str, ...] = ()  # These steps are left to the user.
    build: tuple[tuple[str, ...], ...] = ()  # These commands come before the first match.


def template(kind: str, name: str) -> dict[str, str]:
    """Returns a template's files, for a game of this name."""
    folder = TEMPLATES / kind
    spaced = re.sub(r"[_-]+", " ", name).strip()
    words = {"my_game": name, "My game": spaced[0].upper() + spaced[1:]}
    texts = {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(folder).parts
    }
    return {
        path: re.sub("|".join(words), lambda found: words[found[0]], text) for path, text in texts.items()
    }


def write_new(folder: Path, files: Mapping[str, str]) -> tuple[Path, ...]:
    """Writes nothing if any of them is in the way."""
    paths = {folder / path: text for path, text in files.items()}
    for path in paths:
        blocked = (parent for parent in path.parents if parent.is_file())
        taken = path if path.exists() or path.is_symlink() else next(blocked, None)
        if taken:
            raise InputError(
                f"{taken} is already there, so nothing was written; move it, or use another folder"
            )
    write_together(paths)
    return tuple(paths)
