"""TOML files. Saving over one changes only the values that differ, and keeps its comments."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from workbench.model.errors import InputError, located, quoted
from workbench.model.names import plain
from workbench.storage.disk import read_text, write_text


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
) -> None:
    """Changes only the values that differ, and keeps the file's comments, unless it is to start `fresh`.

    Keys that `content` lacks are removed, except those to `keep`. `labels` gives other spellings of keys.
    """
    earlier = ""
    if path.exists() and not fresh:
        with located(path):
            read_toml(path)  # This refuses to save over what someone is still typing.
            earlier = read_text(path)
    document = tomlkit.parse(earlier.replace("\r\n", "\n"))
    _update(document, content, labels or {}, keep)
    text = tomlkit.dumps(document)
    write_text(path, text.replace("\n", "\r\n") if "\r\n" in earlier else text)


def inline(content: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a table that is written on one line."""
    table = tomlkit.inline_table()
    table.update(content)
    return table


def _update(
    table: MutableMapping[str, Any],
    content: Mapping[str, Any],
    labels: Mapping[str, str],
    keep: Iterable[str] = (),
) -> None:
    spelled = {plain(key): key for key in table}
    for name, value in content.items():
        key = spelled.pop(plain(name), None) or spelled.pop(plain(labels.get(name, name)), name)
        if isinstance(value, Mapping) and isinstance(table.get(key), MutableMapping):
            _update(table[key], value, labels)
        elif table.get(key) != value:
            table[key] = value if isinstance(value, dict) or not isinstance(value, Mapping) else dict(value)
    for name in spelled.keys() - map(plain, keep):
        del table[spelled[name]]
