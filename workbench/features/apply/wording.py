"""What the command and the window both say about a patch."""

import json

from workbench.features.apply.patches import Patch
from workbench.model.errors import quoted

NOTHING_TO_DO = "The project already has these values."
RELOAD = (
    "If Godot's editor is open, it will offer to reload these files. Accept, or its next save undoes this."
)


def shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def edits_text(patch: Patch) -> str:
    changes = ", ".join(f"{each.key} to {shown(each.before)}" for each in patch.edits)
    return f"The project has changed {changes} since this preset was made, and the preset would undo that"


def extent(patch: Patch) -> str:
    counts = {"value": len(patch.values), "file": len(patch.files)}
    return " in ".join(f"{count} {word}{'s' * (count != 1)}" for word, count in counts.items())


def done_text(patch: Patch) -> str:
    if patch.undoes:
        return f"Put back {extent(patch)}, as before {quoted(patch.preset)} was applied."
    return f"Wrote {extent(patch)}."


def value_rows(patch: Patch) -> list[tuple[str, str, str, str]]:
    """Gives each value's name, what it was, what it becomes and where it lives."""
    return [
        (each.key, each.formula or shown(each.before), shown(each.after), each.at) for each in patch.values
    ]
