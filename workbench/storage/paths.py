"""Paths as people write them, and files as other systems name them."""

import os
from contextlib import suppress
from pathlib import Path

from workbench.model.errors import InputError, quoted


def typed_path(typed: str | Path) -> Path:
    """Checks a path and expands its `~`. The rest stays as typed, so that messages call it that."""
    real_path(typed)
    return Path(typed).expanduser()


def real_path(typed: str | Path, base: Path | None = None) -> Path:
    """Follows `~` and links, so that the path shows where files would really go."""
    try:
        return ((base or Path()) / Path(typed).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):
        raise InputError(f"{quoted(str(typed))} is not a possible path; type another") from None


def stored_path(text: str, folder: Path | None) -> Path:
    """Resolves a path that a file in `folder` gives. It may have been written on Windows."""
    return real_path(text.replace("\\", "/"), folder)


def in_any_case(folder: Path, name: str) -> Path:
    """Returns the file that Windows and macOS would take `name` for, or else `name` as it is given."""
    if not os.path.lexists(folder / name):
        with suppress(OSError, ValueError):
            name = min((each for each in os.listdir(folder) if each.lower() == name), default=name)  # noqa: PTH208
    return folder / name


def files_under(folder: Path, suffix: str) -> list[Path]:
    """Lists the files at any depth, apart from hidden ones."""
    paths = folder.rglob("*")
    return sorted(path for path in paths if path.suffix.lower() == suffix and not path.name.startswith("."))
