"""A text resource of Godot 4 for each preset, and the script that declares its properties."""

import json
from pathlib import Path

from workbench.backends.external.godot.starts import uses_addon
from workbench.features.export.formats.godot_places import METHOD, placing
from workbench.features.export.formats.naming import Language, reserved_words, snake, upper_snake
from workbench.features.export.formats.sheets import Format, Row, Sheet, SheetField, with_enum
from workbench.model.checksums import NOTICE
from workbench.model.parameters import Ranged

_TYPES = {"real": "float", "whole": "int", "long": "int", "bool": "bool"}
_RULES_GROUP = '@export_group("Tuned rules")\n'


def _files(sheet: Sheet) -> dict[str, str]:
    resources = {f"{row.stem}.tres": _resource(sheet, row) for row in sheet.rows}
    return resources | {_script_name(sheet): _script(sheet)}


def _script_name(sheet: Sheet) -> str:
    return f"{snake(sheet.class_name)}.gd"


def _resource(sheet: Sheet, row: Row) -> str:
    """The script's path is relative, so the folder can be anywhere. Values ahead of it would be lost."""
    lines = [f"{_key(field.name)} = {_stored(field, value)}\n" for field, value in sheet.values(row)]
    lines += [f"{key} = {_literal(value)}\n" for key, value in row.about.items()]
    return f"""\
[gd_resource type="Resource" script_class="{sheet.class_name}" load_steps=2 format=3]

[ext_resource type="Script" path="{_script_name(sheet)}" id="1"]

[resource]
script = ExtResource("1")
{"".join(lines)}
; {NOTICE}
"""


def _key(name: str) -> str:
    """Godot would ignore a key outside ASCII that had no quotes."""
    return name if name.isascii() else _literal(name)


def _stored(field: SheetField, value: object) -> str:
    text = _literal(field.numbered(value))
    return f"Array[{_TYPES.get(field.element, 'int')}]({text})" if field.is_list else text


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "\n}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else repr(value)


def _script(sheet: Sheet) -> str:
    """The rules are in a group, since the add-on sets all that comes before the first group on one node."""
    parameters = "".join(_declaration(field) for field in sheet.fields if not field.is_rule)
    rules = "".join(_declaration(field) for field in sheet.fields if field.is_rule)
    enums = [
        f"enum {field.enum} {{ {', '.join(_member(field, each) for each in field.options)} }}\n\n"
        for field in sheet.fields
        if field.options
    ]
    return f"""\
# {NOTICE}
class_name {sheet.class_name}
extends Resource

{"".join(enums)}\
{parameters}\
{rules and _RULES_GROUP}{rules}\
@export_group("Preset")
@export var name: String
@export_multiline var notes: String

@export_group("Tuned under")
@export var game: String
@export var game_version: int
@export var brain: String
@export var rules: Dictionary
{placing(sheet).code}"""


def _member(field: SheetField, option: object) -> str:
    name = upper_snake(field.member(option))
    return f"{name}_" if name in FORMAT.language.reserved else name


def _declaration(field: SheetField) -> str:
    item = field.parameter
    kind = _TYPES.get(field.element, field.enum)
    hint = "@export"
    if isinstance(item, Ranged):
        limits = [item.low, item.high, item.step, *([f"suffix:{item.unit}"] if item.unit else [])]
        hint = f"@export_range({', '.join(map(_literal, limits))})"
    defaults = [
        f"{field.enum}.{_member(field, each)}" if field.options else _literal(each)
        for each in (item.default if field.is_list else [item.default])
    ]
    typed = f"Array[{kind}] = [{', '.join(defaults)}]" if field.is_list else f"{kind} = {defaults[0]}"
    return f"## {field.comment}\n{hint} var {field.name}: {typed}\n\n"


def _loading(sheet: Sheet) -> str:
    """A folder that is in no Godot project counts as the root of one."""
    root = sheet.folder and FORMAT.project_around(sheet.folder)
    inside = sheet.folder.relative_to(root) if sheet.folder and root else Path()
    path = _literal(f"res://{(inside / sheet.rows[0].stem).as_posix()}.tres")
    code, warnings = placing(sheet)
    if code:
        notes = "".join(f"# {each}\n" for each in warnings)
        return f"""\
{notes}func _on_difficulty_chosen() -> void:  # before the level is loaded
\tpreload({path}).{METHOD}()
"""
    return f"""\
var ai := preload({path})

func _ready() -> void:
\tprint(ai.{sheet.sample_name})
"""


FORMAT = Format(
    title="Godot",
    help="A .tres resource for each preset, and its script, for Godot 4. Put them anywhere in the project.",
    language=Language("Godot", snake, reserved_words("godot")),
    has_class=True,
    own_names=(METHOD,),
    members=with_enum,
    files=_files,
    field_pattern=r"^@export.* var (\w+):",
    is_project=lambda folder: (folder / "project.godot").exists(),
    is_native=lambda game: uses_addon(getattr(game, "command", ())),
    loading=_loading,
    lexer="gdscript",
)
