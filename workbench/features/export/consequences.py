"""What an export would do to the rest of an engine's project, which shares its class."""

import re
from collections.abc import Sequence

from workbench.features.export.formats.sheets import Format
from workbench.features.export.writing import ExportedFile, listed, read_export
from workbench.model.checksums import is_stamped
from workbench.model.errors import InputError


def lost_names(pattern: str, file: ExportedFile) -> list[str]:
    """Those that the file has now, and would no longer have."""
    if not pattern or file.status != "changed":
        return []
    kept = re.findall(pattern, file.text, re.MULTILINE)
    return [name for name in re.findall(pattern, read_export(file.path), re.MULTILINE) if name not in kept]


def harm_to_other_presets(format: Format, files: Sequence[ExportedFile], fields: list[str]) -> str:
    """To those that an earlier export put in the folder, and that this one leaves out.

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
    texts = {path.name: read_export(path) for path in others if path.is_file()}
    harmed = [name for name, text in texts.items() if is_stamped(text) and uses.search(text)]
    return (
        f"{listed(harmed)} would lose {listed(fields)}, which the class would no longer have"
        if harmed
        else ""
    )


def require_sole_class(format: Format, class_file: ExportedFile) -> None:
    """An engine refuses two classes of one name, wherever in its project they are."""
    if class_file.status == "new" and (root := format.project_around(class_file.path.parent)):
        for twin in root.rglob(class_file.path.name):
            raise InputError(
                f"this {format.title} project already has the class, in {twin}; export to that folder, "
                "or give this class another name"
            )
