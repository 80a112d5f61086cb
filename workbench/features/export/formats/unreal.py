"""A CSV file with a row for each preset, for an Unreal DataTable, and the struct of its rows."""

import csv
import io
import re
from itertools import starmap
from typing import Any

import numpy as np
from anyascii import anyascii

from workbench.features.export.formats.naming import Language, identifiers, pascal, reserved_words
from workbench.features.export.formats.sheets import Format, Row, Sheet, SheetField
from workbench.model.checksums import CHECKSUM, NOTICE
from workbench.model.names import printable
from workbench.model.parameters import Mix

_TYPES = {"real": "float", "whole": "int32", "long": "int64", "bool": "bool"}
_ABOUT = {
    "DisplayName": "FText", "Notes": "FText", "Game": "FName", "GameVersion": "int32", "Brain": "FName",
    "Rules": "FText", "Checksum": "FString",
}  # fmt: skip
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def _bare(sheet: Sheet) -> str:
    return sheet.class_name.removeprefix("F")


def _identifier(name: str) -> str:
    """Unreal's header tool reads only ASCII names."""
    return pascal(anyascii(name))


def _enumerator(option: str) -> str:
    """The header tool refuses true and false in any case, and a macro would replace its name."""
    name = _identifier(option)
    is_taken = name.lower() in ("true", "false") or (name.isupper() and name in FORMAT.language.reserved)
    return f"{name}Value" if is_taken else name


def _enumerators(field: SheetField) -> dict[str, str]:
    return dict(zip(field.options, identifiers(field.options, _enumerator), strict=True))


def _display_name(text: str) -> str:
    return f'DisplayName = "{printable(text).translate(_ESCAPES)}"'


def _columns(field: SheetField) -> list[str]:
    """Each item of a list has a column, so that the table can be read as a spreadsheet."""
    item = field.parameter
    if isinstance(item, Mix):
        return [field.name + option for option in identifiers(item.options, _identifier)]
    is_spread = field.is_list and not field.is_vector
    return [f"{field.name}{n}" for n in range(len(item.default))] if is_spread else [field.name]


def _cells(field: SheetField, value: Any) -> list[str]:
    def cell(item: Any) -> str:
        if isinstance(item, float):
            return np.format_float_positional(item, trim="0")  # Not every version reads exponents.
        return _enumerators(field)[str(item)] if field.options else str(item).lower()

    cells = [cell(item) for item in (value if field.is_list else [value])]
    return [f"({','.join(cells)})"] if field.is_vector else cells


def _text(text: str) -> str:
    """Anything that a spreadsheet could run, or Unreal misread, goes into one of Unreal's text literals."""
    is_plain = not text or (text[0].isalnum() and text.isprintable() and not re.match(r"[A-Z_]+\s*\(", text))
    return text if is_plain else f'INVTEXT("{text.translate(_ESCAPES)}")'


def _table(sheet: Sheet) -> str:
    def cells(row: Row) -> list[object]:
        about = row.about
        return [
            row.stem,
            *(cell for field in sheet.fields for cell in _cells(field, row.value(field))),
            *(_text(about["name"]), _text(about["notes"]), about["game"], about["game_version"]),
            *(about["brain"], _text(row.rules_text), CHECKSUM if row is sheet.rows[-1] else ""),
        ]

    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["Name", *(column for field in sheet.fields for column in _columns(field)), *_ABOUT])
    writer.writerows(map(cells, sheet.rows))
    return table.getvalue()


def _header(sheet: Sheet) -> str:
    enums = [_enum(sheet, field) for field in sheet.fields if field.options]
    members = [_members(sheet, field) for field in sheet.fields]
    for name, kind in _ABOUT.items():
        members.append(_property("Preset", kind, name, " = 0" if kind == "int32" else ""))
    return f"""\
// {NOTICE}

#pragma once

#include "CoreMinimal.h"
#include "Engine/DataTable.h"
#include "{_bare(sheet)}.generated.h"

{"".join(enums)}\
USTRUCT(BlueprintType)
struct {sheet.class_name} : public FTableRowBase
{{
\tGENERATED_BODY()

{"".join(members).rstrip()}
}};
"""


def _enum_name(sheet: Sheet, field: SheetField) -> str:
    return f"E{_bare(sheet)}{pascal(field.name)}"


def _enum(sheet: Sheet, field: SheetField) -> str:
    def member(option: str, name: str) -> str:
        is_respelled = _enumerator(option) != pascal(option)
        return f"\t{name} UMETA({_display_name(option)}),\n" if is_respelled else f"\t{name},\n"

    members = "".join(starmap(member, _enumerators(field).items()))
    return f"UENUM(BlueprintType)\nenum class {_enum_name(sheet, field)} : uint8\n{{\n{members}}};\n\n"


def _members(sheet: Sheet, field: SheetField) -> str:
    kind = _TYPES.get(field.element) or _enum_name(sheet, field)
    category = "Rules" if field.is_rule else "Parameters"
    if field.is_vector:
        array = _property(category, f"TArray<{kind}>", field.name, "", field.parameter.name)
        return f"\t// {field.comment}\n{array}"
    value = f" = {kind}::{{}}" if field.options else " = {}f" if kind == "float" else " = {}"
    item = field.parameter
    columns = _columns(field)
    parts = item.options if isinstance(item, Mix) else range(len(columns)) if field.is_list else [""]
    originals = [f"{item.name} {part}".strip() for part in parts]
    return "".join(
        f"\t// {field.comment}\n{_property(category, kind, column, value.format(default), original)}"
        for column, default, original in zip(columns, _cells(field, item.default), originals, strict=True)
    )


def _property(category: str, kind: str, name: str, value: str, original: str = "") -> str:
    """The editor shows the `original` of a name that was transliterated."""
    meta = "" if original.isascii() else f", meta = ({_display_name(original)})"
    specifiers = f'EditAnywhere, BlueprintReadOnly, Category = "{category}"{meta}'
    return f"\tUPROPERTY({specifiers})\n\t{kind} {name}{value};\n\n"


def _loading(sheet: Sheet) -> str:
    member = _columns(sheet.sample)[0] if sheet.sample else "GameVersion"
    return f"""\
// Compile the header, then import the CSV as a DataTable of {_bare(sheet)}.
#include "{_bare(sheet)}.h"

const auto* AI = Table->FindRow<{sheet.class_name}>(TEXT("{sheet.rows[0].stem}"), TEXT("AI"));
const auto Value = AI->{member};
"""


FORMAT = Format(
    title="Unreal",
    help="One CSV file to import as a DataTable, with a row for each preset, and the C++ struct of its rows.",
    language=Language(
        "Unreal", _identifier, reserved_words("unreal"), fold=str.lower, class_prefix="F", is_ascii=True
    ),
    has_class=True,
    own_names=tuple(_ABOUT),
    members=lambda field: dict.fromkeys([field.name, *_columns(field)]),
    files=lambda sheet: {f"{_bare(sheet)}.csv": _table(sheet), f"{_bare(sheet)}.h": _header(sheet)},
    field_pattern=r"^\t[\w<>]+ (\w+)(?: = .*)?;",
    row_pattern=r"^(\w+),",
    is_project=lambda folder: folder.name == "Source",
    loading=_loading,
    lexer="c++",
)
