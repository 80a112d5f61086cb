"""The files of a Godot project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def files_of(project: Path) -> Iterator[str]:
    """The paths in the project of those that Godot sees."""
    for folder, inner, names in os.walk(project):
        if ".gdignore" in names:
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        inside = Path(folder).relative_to(project)
        yield from ((inside / name).as_posix() for name in sorted(names))


def text_of(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8-sig", "replace")
    return ""  # such as a broken link, which Godot could not load either
