"""Finds the place of each value in the text of a scene, a resource or a script, so that it can be changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from workbench.model.pointing import ROOT

_QUOTED = r'"(?:[^"\\]++|\\[\s\S])*+"'
_STRING = rf"\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|{_QUOTED}|'(?:[^'\\\n]++|\\.)*+'"
_BRACKET = re.compile(rf"(?=[][(){{}}\"'#])(?:{_STRING}|#.*|.)")
_TOKEN = re.compile(rf"{_STRING}|#.*|\\\r?\n|[][(){{}},:;\n]")
_ENTRY = re.compile(rf"^[\ufeff \t]*(?:\[(?P<kind>\w+)|(?P<key>{_QUOTED}|[^\s=;]+)[ \t]*=[ \t]*)", re.M)
_ATTRIBUTE = re.compile(rf"(\w+) *= *(?:ExtResource\(\s*)?({_QUOTED}|\d+)")
# A constructor, which may be that of a typed array or dictionary, or else a bare bracket.
_OPENING = re.compile(r"(?:Array|Dictionary)\[.*?\]\([\[{]|Packed\w+\(\[|\w*\(|[\[{]")
_GAP = re.compile(r"(?:\s|#.*)*+")
_KEY = re.compile(r"""&?["']?(.*?)["']?\s*[:=]\s*""")
_MARKS = r"(?:@\w+(?:\((?:[^()]|\([^()]*\))*+\))?\s+)*+"
_AXES = {"x": 0, "y": 1, "z": 2, "w": 3}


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
    def path(self) -> str:
        """Returns a node's path in its scene, or a resource's in its file, as Godot spells them."""
        if self.kind == "sub_resource":
            return f"::{self.attributes.get('id')}"
        parent = self.attributes.get("parent")
        return ROOT if parent is None else f"{parent}/{self.attributes.get('name')}".removeprefix("./")


class Declaration(NamedTuple):
    value: TextSpan  # It is empty if the variable has no initial value.
    type: str  # It is empty if any value will do, and ":=" if the initial value gives it.
    words: frozenset[str]  # These come before its name, such as "@export_range", "static" and "const".

    @property
    def is_exported(self) -> bool:
        return any(re.match(r"@export(?!_(?:sub)?group|_category)", word) for word in self.words)


@lru_cache(64)
def sections(text: str) -> list[SceneSection]:
    found: list[SceneSection] = []
    position = 0
    while entry := _ENTRY.search(text, position):
        position = _end_of_value(text, entry.end() if entry["key"] else entry.start(), "\n;")
        if entry["kind"]:
            pairs = _ATTRIBUTE.findall(text, entry.end(), position)
            found.append(SceneSection(entry["kind"], {key: _unquoted(each) for key, each in pairs}, {}, 0))
        elif found:
            found[-1].values[_unquoted(entry["key"])] = TextSpan(entry.end(), position)
        if found:
            found[-1].end = _end_of_line(text, position)
    return found


@lru_cache(64)
def nodes_of(scene: str) -> dict[str, SceneSection]:
    return {each.path: each for each in sections(scene) if each.kind == "node"}


def declaration(script: str, name: str) -> Declaration | None:
    """Finds a variable or a constant at the top level of a GDScript."""
    found = re.search(
        rf"^\ufeff?(?P<words>{_MARKS}(?:static\s+)?(?:var|const))\s+{re.escape(name)}\b"
        r"(?:[ \t]*:[ \t]*(?![sg]et\b)(?P<type>[\w.]+(?:\[.*?\])?))?"
        r"(?P<equals>[ \t]*(?P<inferred>:)?[ \t]*=(?:[ \t]|\\\r?\n)*)?",
        _only_code(script),
        re.M,
    )
    if not found:
        return None
    end = _end_of_value(script, found.end(), "\n:;#") if found["equals"] else found.end()
    words = frozenset(re.findall(r"@?\w+", found["words"]))
    is_inferred = found["inferred"] or "const" in words
    return Declaration(TextSpan(found.end(), end), found["type"] or (":=" if is_inferred else ""), words)


def derived_from(script: str, name: str) -> str:
    """Returns any variable whose initial value uses this one, before a scene could have set it."""
    code = _only_code(script)
    for other in re.findall(rf"^{_MARKS}(?:static\s+)?var\s+(\w+)", code, re.M):
        found = declaration(script, other)
        if (
            found
            and "@onready" not in found.words
            and name in re.findall(r"(?<![.\w])\w+", found.value.of(code))
        ):
            return str(other)
    return ""


def needs_constant(script: str, name: str, is_container: bool) -> bool:
    """Tells whether the script may use this constant where a variable would not do."""
    code = _only_code(script)
    word = re.compile(rf"\b{re.escape(name)}\b")
    if not word.search(code):
        return False
    starts = re.finditer(r"^[ \t]*(?:const\s+\w+|static\s+var\s+\w+|enum\b)|@\w+(?=\()", code, re.M)
    fixed = [code[each.end() : _end_of_value(code, each.end(), "\n")] for each in starts]
    # An inner class sees its script's constants, but not its variables.
    fixed += re.findall(r"^class\s.*(?:\n(?:[ \t\r].*)?)*", code, re.M)
    patterns = r"^[ \t]+(?!(?:if|elif|while|for|match|var|func|return)\b)[\w., \t-]+:"
    fixed += re.findall(patterns, code, re.M)
    # An item of a constant has a type, and that of a variable has none.
    fixed += re.findall(r":[ \t]*=(.*)", code) if is_container else []
    return any(map(word.search, fixed))


def heading(script: str, word: str) -> str:
    """Returns what follows `extends` or `class_name`: a name, or a path without its quotes."""
    found = re.search(
        rf"""^\ufeff?{_MARKS}(?:(?:class_name|extends)\s+\S+\s+)??{word}\s+(?:["'](_*)["']|(\w+))""",
        _only_code(script),
        re.M,
    )
    return script[slice(*found.span(found.lastindex or 0))] if found else ""


def item(text: str, within: TextSpan, key: str) -> TextSpan | None:
    """Finds an item of an array by its index, of a dictionary by its key, or of a vector by its axis."""
    opening = _OPENING.match(text, *within)
    if not opening:
        return None
    items = _items(text, opening.end())
    if opening[0].endswith("{"):
        keyed = ((_KEY.match(text, *each), each) for each in items)
        return next(
            (TextSpan(found.end(), each.end) for found, each in keyed if found and found[1] == key), None
        )
    if opening[0].startswith("Vector") and key in _AXES:
        key = str(_AXES[key])
    return next(islice(items, min(int(key), len(text)), None), None) if key.isdecimal() else None


@lru_cache(64)
def _only_code(script: str) -> str:
    """Blanks out comments and what strings hold. All else stays in its place."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0]) if found[0][0] == "#" else f'"{"_" * (len(found[0]) - 2)}"'

    return re.sub(rf"{_STRING}|#[^\r\n]*", blank, script)


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith('"') else text


def _items(text: str, start: int) -> Iterator[TextSpan]:
    while (end := _end_of_value(text, start := _after_gap(text, start), ",#")) > start:
        yield TextSpan(start, end)
        if not text.startswith(",", start := _after_gap(text, end)):
            return
        start += 1


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _end_of_line(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end - (text[end - 1] == "\r")


def _end_of_value(text: str, start: int, stops: str) -> int:
    """It ends at one of the `stops` outside strings and brackets, or at a bracket that it did not open."""
    depth = 0
    position = start
    # Inside brackets only brackets count, which skips the many commas of a tile map.
    while token := (_BRACKET if depth else _TOKEN).search(text, position):
        first = token[0][0]
        depth += (first in "([{") - (first in ")]}")
        if depth < 0 or (depth == 0 and first in stops):
            break
        position = token.end()
    return start + len(text[start : token.start() if token else None].rstrip())
