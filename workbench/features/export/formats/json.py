"""One flat JSON object for each preset. `storage.presets` opens such a file as a preset again."""

import json
from collections.abc import Mapping

from workbench.features.export.formats.naming import Language
from workbench.features.export.formats.sheets import Format, Row, Sheet
from workbench.model.checksums import CHECKSUM
from workbench.model.names import plain
from workbench.storage.tables import FileTable

_dump = json.JSONEncoder(ensure_ascii=False).encode


def json_object(content: Mapping[str, object]) -> str:
    """Puts one key on each line, so that it diffs well. The checksum comes last."""
    pairs = {**content, "checksum": CHECKSUM}.items()
    return "{\n" + ",\n".join(f"  {_dump(key)}: {_dump(value)}" for key, value in pairs) + "\n}\n"


def _file(sheet: Sheet, row: Row) -> str:
    """A rule's key is never its field's name, so the note of that name tells it from a parameter."""
    about = dict(row.about)
    values = [(field, value) for field, value in sheet.values(row) if field.key in row.own]
    rules = {f"rules.{name}": value for name, value in about.pop("rules").items()}
    renamed = {f"fields.{field.key}": field.name for field, _ in values if field.name != field.key}
    params = {field.name: value for field, value in values}
    return json_object({"format": FileTable.FORMAT, **about, **params, **renamed, **rules})


def _loading(sheet: Sheet) -> str:
    return f"""\
// Any JSON parser will do. In JavaScript:
const ai = await (await fetch("{sheet.rows[0].stem}.json")).json();
console.log(ai.{sheet.sample_name});
"""


FORMAT = Format(
    title="JSON",
    help="A flat file for each preset, for any engine. It opens here again as a preset.",
    language=Language("JSON", lambda name: name.replace("-", "_"), fold=plain),
    own_names=("format", "fields", "checksum"),
    files=lambda sheet: {f"{row.stem}.json": _file(sheet, row) for row in sheet.rows},
    loading=_loading,
    lexer="javascript",
)
