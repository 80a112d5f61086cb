"""Finds the place of each value in the text of a scene, a resource or a script, so that it can be changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from workbench.model.pointing import ROOT

_STRING = r'"(?:\\[\s\S]|[^"\\])*"' + r"|'(?:\\.|[^'\\\n])*'"
_TOKEN = re.compile(rf"{_STRING}|#.*|\\\r?\n|[][(){{}},:;\n]|\Z")
_ENTRY = re.compile(r"^(?:\[(?P<kind>\w+)|(?P<key>[\w/.]+) *= *)", re.M)
_ATTRIBUTE = re.compile(r'(\w+)=(?:ExtResource\(\s*)?(?:"((?:\\.|[^"\\])*)"|(\d+))')
# A constructor, which may be that of a typed array or dictionary, or else a bare bracket.
_OPENING = re.compile(r"(?:Array|Dictionary)\[.*?\]\([\[{]|Packed\w+\(\[|\w*\(|[\[{]")
_COMMENTS = re.compile(r"(?:\s|#.*)*")
_KEY = re.compile(r"""&?["']?(.*?)["']?\s*[:=]\s*""")


class TextSpan(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass
class SceneSection:
    """A heading in brackets, and the properties below it."""

    kind: str
    attributes: dict[str, str]
    values: dict[str, TextSpan]
    end: int  # Its last line ends here, before the line break.

    @property
    def node_path(self) -> str:
        parent = self.attributes.get("parent")
        return ROOT if parent is None else f"{parent}/{self.attributes.get('name')}".removeprefix("./")


class Declaration(NamedTuple):
    value: TextSpan  # It is empty if the variable has no initial value.
    type: str
    is_exported: bool


@lru_cache(256)
def sections(text: str) -> list[SceneSection]:
    found: list[SceneSection] = []
    position = 0
    while entry := _ENTRY.search(text, position):
        position = _end_of_value(text, entry.end() if entry["key"] else entry.start(), "\n")
        if entry["kind"]:
            pairs = _ATTRIBUTE.findall(text, entry.end(), position)
            attributes = {key: re.sub(r"\\(.)", r"\1", string) or number for key, string, number in pairs}
            found.append(SceneSection(entry["kind"], attributes, {}, position))
        elif found:
            found[-1].values[entry["key"]] = TextSpan(entry.end(), position)
            found[-1].end = position
    return found


def declaration(script: str, name: str) -> Declaration | None:
    """Finds a variable or a constant at the top level of a GDScript."""
    found = re.search(
        rf"^\ufeff?(?P<marks>(?:@\w+(?:\((?:{_STRING}|[^()]|\([^()]*\))*\))?(?:\s|#.*)+)*)"
        rf"(?:static\s+)?(?:var|const)\s+{re.escape(name)}\b"
        r"(?:[ \t]*:[ \t]*(?![sg]et\b)(?P<type>[\w.]+(?:\[.*?\])?))?(?P<equals>[ \t]*:?[ \t]*=[ \t]*)?",
        script,
        re.M,
    )
    if not found:
        return None
    end = _end_of_value(script, found.end(), "\n:;#") if found["equals"] else found.end()
    is_exported = re.search(r"@export(?!_(?:sub)?group|_category)", found["marks"])
    return Declaration(TextSpan(found.end(), end), found["type"] or "", bool(is_exported))


def item(text: str, within: TextSpan, key: str) -> TextSpan | None:
    """Finds an item of an array by its index, of a dictionary by its key, or of a vector by its axis."""
    opening = _OPENING.match(text, *within)
    if not opening:
        return None
    items = list(_items(text, opening.end()))
    if opening[0].endswith("{"):
        keyed = ((_KEY.match(text, *each), each) for each in items)
        return next(
            (TextSpan(found.end(), each.end) for found, each in keyed if found and found[1] == key), None
        )
    index = "xyzw".index(key) if key in [*"xyzw"] else int(key) if key.isdecimal() else len(items)
    return items[index] if index < len(items) else None


def _items(text: str, start: int) -> Iterator[TextSpan]:
    while gap := _COMMENTS.match(text, start):
        end = _end_of_value(text, gap.end(), ",#")
        if end <= gap.end():
            return
        yield TextSpan(gap.end(), end)
        if not (comma := re.compile(rf"{_COMMENTS.pattern},").match(text, end)):
            return
        start = comma.end()


def _end_of_value(text: str, start: int, stops: str) -> int:
    """It ends at one of the `stops` outside strings and brackets, or at a bracket that it did not open."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        first = token[0][:1]
        depth += (first in ("(", "[", "{")) - (first in (")", "]", "}"))
        if depth < 0 or not first or (depth == 0 and first in stops):
            return start + len(text[start : token.start()].rstrip())
    return len(text)
