"""Puts exported files on disk, and tells beforehand what of the user's work that would replace or break."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workbench.features.export.formats.sheets import Format
from workbench.model.checksums import is_intact, is_stamped, stamped
from workbench.model.errors import InputError
from workbench.storage.disk import write_together

# A foreign file is one that this export did not write, or that has been edited since.
Status = Literal["new", "changed", "unchanged", "foreign"]

_MOST_LETTERS = 50_000_000  # No exported file is longer.
_MOST_NAMED = 3


@dataclass(frozen=True)
class ExportedFile:
    path: Path
    text: str
    status: Status


def compare_with_folder(folder: Path | None, name: str, text: str, origin: str) -> ExportedFile:
    """Stamps the text with a checksum for its `origin`, and finds how it stands to the file that is there."""
    text = stamped(text, origin)
    if folder is None:
        return ExportedFile(Path(name), text, "new")
    try:
        return ExportedFile(folder / name, text, _status(folder / name, text, origin))
    except OSError as error:
        raise InputError(f"{folder / name}: cannot write it: {error.strerror}; pick another folder") from None


def _status(path: Path, text: str, origin: str) -> Status:
    if path.is_symlink() or (path.exists() and not path.is_file()):  # A link could lead anywhere.
        raise InputError(f"{path} is a link or a folder, not a plain file; remove it, or pick another folder")
    try:
        there = _read(path)
    except FileNotFoundError:
        return "new"
    if there == text:
        return "unchanged"
    return "changed" if is_intact(there, origin) else "foreign"


def foreign_paths(files: Iterable[ExportedFile]) -> list[Path]:
    return [file.path for file in files if file.status == "foreign"]


def _read(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:  # Git may have changed line ends.
        return file.read(_MOST_LETTERS)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def foreign_text(paths: Sequence[Path]) -> str:
    names = listed([path.name for path in paths])
    was = "was" if len(paths) == 1 else "were"
    return f"{names} in {paths[0].parent} {was} edited, or not made by this export, so nothing was written"


def write_files(files: Sequence[ExportedFile], force: bool) -> None:
    """Checks all files before it writes any. A current one is left alone, or engines would reload it."""
    if not force and (paths := foreign_paths(files)):
        raise InputError(
            f"{foreign_text(paths)}; pick another folder, or use --force to replace what is there"
        )
    texts: dict[Path, str] = {}
    for file in files:
        if texts.setdefault(file.path, file.text) != file.text:
            raise InputError(f"two exports would both write {file.path}; give one of them another folder")
        if file.status in ("changed", "foreign") and not os.access(file.path, os.W_OK):
            raise InputError(f"{file.path} is read-only, so nothing was written; check it out for editing")
    write_together({file.path: file.text for file in files if file.status != "unchanged"})


def lost_names(pattern: str, file: ExportedFile) -> list[str]:
    """Lists the names that the file on disk has, and that the new text lacks."""
    if not pattern or file.status != "changed":
        return []
    kept = re.findall(pattern, file.text, re.MULTILINE)
    return [name for name in re.findall(pattern, _read(file.path), re.MULTILINE) if name not in kept]


def harm_to_other_presets(format: Format, files: Sequence[ExportedFile], fields: list[str]) -> str:
    """Says what would become of presets that an earlier export put in the folder, and this one leaves out.

    `fields` are those that the class would lose.
    """
    first = files[0]
    if format.row_pattern:
        rows = lost_names(format.row_pattern, first)
        return f"{listed(rows)} would be removed from {first.path.name}" if rows else ""
    if not fields:
        return ""
    others = sorted(set(first.path.parent.glob(f"*{first.path.suffix}")) - {file.path for file in files})
    uses = re.compile(rf"^\W*({'|'.join(fields)})\b", re.MULTILINE)
    texts = {path.name: _read(path) for path in others if path.is_file()}
    harmed = [name for name, text in texts.items() if is_stamped(text) and uses.search(text)]
    if not harmed:
        return ""
    return f"{listed(harmed)} would lose {listed(fields)}, which the class would no longer have"


def require_sole_class(format: Format, class_file: ExportedFile) -> None:
    """An engine refuses two classes of one name, wherever in its project they are."""
    if class_file.status == "new" and (root := format.project_around(class_file.path.parent)):
        for twin in root.rglob(class_file.path.name):
            raise InputError(
                f"this {format.title} project already has the class, in {twin}; export to that folder, "
                "or give this class another name"
            )
