"""A Lua file for each preset, which returns a table. It keeps to what Lua 5.1 and LuaJIT read."""

import re

from workbench.features.export.formats.naming import Language, reserved_words, snake
from workbench.features.export.formats.sheets import Format, Row, Sheet
from workbench.model.checksums import NOTICE

_ESCAPES = {code: f"\\{code:03}" for code in (*range(32), 127)}
_ESCAPES |= {ord("\\"): r"\\", ord('"'): r"\"", ord("\n"): r"\n"}


def _file(sheet: Sheet, row: Row) -> str:
    table = {field.name: value for field, value in sheet.values(row)} | row.about
    return f"return {_literal(table)}\n-- {NOTICE}\n"


def _literal(value: object, indent: str = "") -> str:
    if isinstance(value, dict):
        inner = indent + "  "
        lines = [f"{inner}{_key(key)} = {_literal(item, inner)},\n" for key, item in value.items()]
        return f"{{\n{''.join(lines)}{indent}}}"
    if isinstance(value, list | tuple):
        return f"{{ {', '.join(map(_literal, value))} }}"
    return f'"{value.translate(_ESCAPES)}"' if isinstance(value, str) else repr(value).lower()


def _key(key: str) -> str:
    is_name = re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) and key not in FORMAT.language.reserved
    return key if is_name else f"[{_literal(key)}]"


def _loading(sheet: Sheet) -> str:
    key = _key(sheet.sample_name)
    return f"""\
local ai = dofile("{sheet.rows[0].stem}.lua")  -- with its folder, from where your game runs
print(ai{key if key.startswith("[") else f".{key}"})
"""


FORMAT = Format(
    title="Lua",
    help="A file for each preset that returns a table, for dofile or require.",
    language=Language("Lua", snake, reserved_words("lua")),
    files=lambda sheet: {f"{row.stem}.lua": _file(sheet, row) for row in sheet.rows},
    loading=_loading,
    lexer="lua",
)
