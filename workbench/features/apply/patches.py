"""A patch is a change to a project's files, which can be shown before it is made."""

import difflib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from workbench.backends.external.godot.values import Literal
from workbench.model.names import printable

_WIDEST = 160  # A tile map may be one line of millions of letters.


class PatchedValue(NamedTuple):
    key: str  # It is the parameter's name, or the rule's after "rules.".
    at: str
    before: Literal
    after: Literal
    formula: str = ""  # The project had this in the place of a number.


class PatchedFile(NamedTuple):
    path: Path
    before: str
    after: str


@dataclass(frozen=True)
class Patch:
    game: Path  # This is its game.toml.
    project: Path
    preset: str
    values: tuple[PatchedValue, ...]
    read: tuple[PatchedFile, ...]  # It holds only while all of these are as they were.
    notes: tuple[str, ...] = ()
    edits: tuple[PatchedValue, ...] = ()  # The project changed these after the preset was made.
    undoes: Path | None = None  # This is the backup that it goes back to.

    @property
    def files(self) -> list[PatchedFile]:
        return [file for file in self.read if file.after != file.before]

    def name_of(self, path: Path) -> str:
        return (path.relative_to(self.project) if path.is_relative_to(self.project) else path).as_posix()

    @cached_property
    def diff(self) -> str:
        """It is for reading, so line ends and control characters are left out, and long lines are cut."""
        lines: list[str] = []
        for path, *texts in self.files:
            before, after = (text.removeprefix("\ufeff").removesuffix("\n").split("\n") for text in texts)
            lines += difflib.unified_diff(before, after, self.name_of(path), self.name_of(path), lineterm="")
        return "".join(f"{_shown(line)}\n" for line in lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "project": str(self.project),
            "preset": self.preset,
            "values": [
                {"name": each.key, "at": each.at, "before": each.before, "after": each.after}
                for each in self.values
            ],
            "files": [str(file.path) for file in self.files],
            "edited_since": [each.key for each in self.edits],
            "notes": list(self.notes),
            "diff": self.diff,
        }


def _shown(line: str) -> str:
    line = line.removesuffix("\r")
    if line.startswith(" ") and len(line) > _WIDEST:
        line = f"{line[:_WIDEST]}…"
    return "\t".join(map(printable, line.split("\t")))
