"""Stored files as tables: their keys, types and format number, and how TOML and JSON hold them."""

import hashlib
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import tomlkit
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator, model_validator
from tomlkit.exceptions import TOMLKitError

from workbench.model.errors import InputError, located, quoted
from workbench.model.names import plain, respelled
from workbench.storage.disk import MAX_BYTES, read_text, write_text

_EXPECTED = {
    "string": "text in quotes", "int": "a whole number", "bool": "true or false", "dict": "a table",
    "float": "a number", "finite": "a finite number", "model": "a table",
    "list": "a list in square brackets",
}  # fmt: skip

# The brackets of such a list may be left out around one item.
TextList = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Table(BaseModel):
    """The keys of a stored table, and their types. A key may be typed in any case, with or without `_`."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        return respelled(given, cls.model_fields, "key") if isinstance(given, Mapping) else given

    @field_validator("*", mode="wrap")
    @classmethod
    def _require_no_switch(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        """Refuses true for a number, which pydantic would take for 1."""
        value = validate(given)
        if isinstance(given, bool) and not isinstance(value, bool):
            raise ValueError(f"a number is needed, not {str(given).lower()}")
        return value


class FileTable(Table):
    """The table at the top of a file, which has a format number."""

    FORMAT: ClassVar[int] = 1

    format: int

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        # The format comes first: a newer file may well have keys that are unknown here.
        number = next((value for key, value in given.items() if plain(key) == "format"), None)
        if number is None:
            raise InputError(f"format is missing; add the line format = {cls.FORMAT} at the top")
        if isinstance(number, int) and number > cls.FORMAT:
            raise InputError(f"format {number} is newer than this version reads; update the workbench")
        if str(number).removesuffix(".0") != str(cls.FORMAT):
            raise InputError(f"format must be {cls.FORMAT}, not {quoted(number)}")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_message(error.errors()[0])) from None


def _message(problem: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"{key} is missing; add it"
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    if expected := _EXPECTED.get(problem["type"].partition("_")[0]):
        return f"{key} must be {expected}, not {quoted(problem['input'])}"
    return f"{key}: {problem['msg']}"


def read_json(path: Path, limit: int = MAX_BYTES) -> dict[str, Any]:
    """Reads a file that a person may have edited."""
    text = read_text(path, limit)
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
        json.dumps(content, ensure_ascii=False).encode()
    except InputError:
        raise
    except UnicodeEncodeError:
        raise InputError("a \\u escape stands for only half of a letter; remove it") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"damaged, or not valid JSON: {error}; use straight double quotes and decimal points, and no "
            "comments or comma before a closing bracket"
        ) from None
    if not isinstance(content, dict):
        raise InputError("the file must hold one JSON object, from { to }")
    return content


def _number(text: str) -> float:
    """JSON has one kind of number, and some engines write 3 back as 3.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{quoted(key)} is given twice; remove one")
        table[key] = value
    return table


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = ": " + quoted(text.split("\n")[int(place[1]) - 1].strip()) if place else ""
        raise InputError(
            f"not valid TOML: {error}{line}; write each line as key = value, with numbers such as 0.5 "
            "and straight quotes around text"
        ) from None


def toml_stamp(path: Path, ignored: str = "") -> str:
    """Returns a hash that changes whenever a value in the file does, except under the key `ignored`."""
    with located(path):
        content = {key: value for key, value in read_toml(path).items() if plain(key) != ignored}
    return hashlib.sha256(repr(content).encode()).hexdigest()


def write_toml(
    path: Path,
    content: Mapping[str, Any],
    *,
    fresh: bool = False,
    labels: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
    prepare: Callable[[str], str] = str,
) -> None:
    """Changes only the values that differ, and keeps the file's comments, unless it is to start `fresh`.

    Keys that `content` lacks are removed, except those to `keep`. `labels` gives other spellings of keys.
    `prepare` may change the file's text first.
    """
    earlier = ""
    if path.exists() and not fresh:
        with located(path):
            read_toml(path)  # This refuses to save over what someone is still typing.
            earlier = read_text(path)
    text = _updated_text(prepare(earlier.replace("\r\n", "\n")), content, labels or {}, keep)
    write_text(path, text.replace("\n", "\r\n") if "\r\n" in earlier else text)


def inline(content: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a table that is written on one line."""
    table = tomlkit.inline_table()
    table.update(content)
    return table


def _updated_text(
    text: str, content: Mapping[str, Any], labels: Mapping[str, str], keep: Iterable[str]
) -> str:
    """Among dotted keys, a new heading can capture other lines. Then inline tables are tried instead."""

    def updated(table: MutableMapping[str, Any], given: Mapping[str, Any]) -> str:
        _update(lambda: table, given, labels, keep)
        return tomlkit.dumps(table)

    def inlined(table: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: inline(inlined(each)) if isinstance(each, Mapping) else each for key, each in table.items()
        }

    if not text:
        return updated(tomlkit.document(), content)
    without_comments = updated(tomllib.loads(text), content)
    for given in content, inlined(content):
        with suppress(ValueError, TOMLKitError):
            if tomllib.loads(found := updated(tomlkit.parse(text), given)) == tomllib.loads(without_comments):
                return found
    return without_comments


def _update(
    table: Callable[[], MutableMapping[str, Any]],
    content: Mapping[str, Any],
    labels: Mapping[str, str],
    keep: Iterable[str] = (),
) -> None:
    """`table` fetches it for each change, since a deletion spoils tomlkit's view of dotted keys."""
    spelled = {plain(key): key for key in table()}
    for name, value in content.items():
        key = spelled.pop(plain(name), None) or spelled.pop(plain(labels.get(name, name)), name)
        if isinstance(value, Mapping) and isinstance(table().get(key), MutableMapping):
            _update(partial(lambda inner: table()[inner], key), value, labels)
        elif table().get(key) != value:
            table()[key] = value if isinstance(value, dict) or not isinstance(value, Mapping) else dict(value)
    for name in spelled.keys() - map(plain, keep):
        del table()[spelled[name]]
