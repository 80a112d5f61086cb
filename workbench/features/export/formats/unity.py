"""JSON for Unity's JsonUtility, and the C# 6 class that it fills."""

import html

from workbench.features.export.formats.json import json_object
from workbench.features.export.formats.naming import Language, camel, reserved_words
from workbench.features.export.formats.sheets import Format, Row, Sheet, SheetField, with_enum
from workbench.model.checksums import NOTICE

_TYPES = {"real": "float", "whole": "int", "long": "long", "bool": "bool"}


def _files(sheet: Sheet) -> dict[str, str]:
    presets = {f"{row.stem}.json": _preset(sheet, row) for row in sheet.rows}
    return presets | {f"{sheet.class_name}.cs": _class(sheet)}


def _preset(sheet: Sheet, row: Row) -> str:
    """JsonUtility zeroes a field that is left out, so every one is written."""
    about = {camel(key): value for key, value in row.about.items() if key != "rules"}
    values = {field.name: field.numbered(row.value(field)) for field in sheet.fields}
    return json_object(about | values | {"rules": row.rules_text})


def _class(sheet: Sheet) -> str:
    return f"""\
// {NOTICE}

[System.Serializable]
public class {sheet.class_name}
{{
{"".join(map(_declaration, sheet.fields))}\
    // The preset, and what it was tuned under.
    public string name;
    public string notes;
    public string game;
    public int gameVersion;
    public string brain;
    public string rules;
    public string checksum;
}}
"""


def _declaration(field: SheetField) -> str:
    kind = _TYPES.get(field.element, field.enum) + ("[]" if field.is_list else "")
    enum = f"    public enum {field.enum} {{ {', '.join(map(field.member, field.options))} }}\n"
    return f"""\
    /// <summary>{html.escape(field.comment, quote=False)}</summary>
    public {kind} {field.name};
{enum if field.options else ""}
"""


def _loading(sheet: Sheet) -> str:
    return f"""\
public UnityEngine.TextAsset preset;  // in a MonoBehaviour; drag {sheet.rows[0].stem}.json here

void Start()
{{
    var ai = UnityEngine.JsonUtility.FromJson<{sheet.class_name}>(preset.text);
    UnityEngine.Debug.Log(ai.{sheet.sample_name});
}}
"""


FORMAT = Format(
    title="Unity",
    help="A JSON file for each preset, and a C# class for JsonUtility. Put them under Assets.",
    language=Language("Unity", camel, reserved_words("unity")),
    has_class=True,
    own_names=("checksum",),
    members=with_enum,
    files=_files,
    field_pattern=r"^    public \S+ (\w+);",
    is_project=lambda folder: folder.name == "Assets",
    loading=_loading,
    lexer="c#",
)
