"""Rewrites GDScript for the length of a run. The project's files are never changed.

Godot binds a call such as `Time.get_ticks_msec()` when it compiles, so the add-on cannot answer it otherwise.
Each call whose answer depends on a window or on real time goes to the add-on's stand_ins.gd instead.
Every line keeps its number.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

IGNORE = "workbench: ignore"  # in a comment, for a line that does not affect play

_STRING = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*\''''
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|#.*")
_EMBEDDED = re.compile(r'(?<=^script/source = ")(?:\\[\s\S]|[^"\\])*', re.M)

# In each replacement, @ stands for stand_ins.gd.
_REPLACEMENTS = {
    r"Time\.(get_ticks_[mu]sec|get_unix_time_from_system)\b": r"@.\1",
    r"Engine\.(get_(?:physics|process)_frames|get_frames_drawn|get_frames_per_second)\b": r"@.\1",
    r"AudioServer\.(get_time_since_last_mix)\b": r"@.\1",
    r"DisplayServer\.(?:window|screen)_get_size\b": "@.get_window_size",
    r"DisplayServer\.(window_set_size|window_set_mode)\b": r"@.\1",
    r"Input\.([gs]et_mouse_mode|mouse_mode)\b": r"@.\1",
    r"(?:Input|DisplayServer)\.warp_mouse\b": "@.warp_pointer",
    r"ResourceLoader\.(load_threaded_request)\b": r"@.\1",
    r"WorkerThreadPool\.(add_task|add_group_task)\b": r"@.\1",
    r"RandomNumberGenerator\.new\b": "@.new_generator",
    r"Thread\.new\b": "@.new_thread",
    r"(NavigationServer[23]D\.bake_from_source_geometry_data)_async(?=\()": r"\1.call_deferred",
}
_BAKING = re.compile(r"(?<!func )\b(bake_navigation_(?:mesh|polygon))(?:\.call_deferred)?\((?:true)?\)")
_SEEDING = re.compile(r"\b(?:set_)?seed\s*(?:\(|=(?!=))")
_METHOD = re.compile(
    r"(?<!func )\b(?:(is_on_screen|get_playback_position|randomize|instantiate|get_image"
    r"|get_(?:global_|local_)?mouse_position)\((?=\))|(warp_mouse|create_timer|get_instance_transform(?:_2d)?)\()"
)
_THE_ENGINES = re.compile(r"(?:viewport|root|window|tree)(?:\(\))?$", re.I)
_FUNCTION = re.compile(r"^[ \t]*(static\s+)?(?:func\s+(\w+)|(set))\s*\(", re.M)
_FOUR_ARGUMENTS = re.compile(r"(?:(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+,){3}")
_OPENING = {")": "(", "]": "["}


class Context(NamedTuple):
    stand_ins: str  # the script's res:// path
    parameters: frozenset[str]
    own_methods: frozenset[str]
    has_particles: bool


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def own_methods(texts: Iterable[str]) -> frozenset[str]:
    """Those with the name of one that is redirected. They may have other types, so calls to them stay."""
    names = {name for text in texts for name in re.findall(r"\bfunc\s+(\w+)", text)}
    return frozenset(name for name in names - {"is_on_screen"} if _METHOD.match(f"{name}()"))


@lru_cache(10_000)
def rewritten(path: str, text: str, context: Context) -> str:
    """A script, or a scene or resource with scripts in it."""
    if path.endswith(".gd"):
        return _script(path, text, context)

    def embedded(found: re.Match[str]) -> str:
        source = re.sub(r'\\(["\\])', r"\1", found[0])
        changed = _script(f"{path}:{found.start()}", source, context)
        return found[0] if changed == source else re.sub(r'["\\]', r"\\\g<0>", changed)

    return _EMBEDDED.sub(embedded, text)


def _script(path: str, text: str, context: Context) -> str:
    code = _STRING_OR_COMMENT.sub(_blanked, text)
    is_match = 'workbench/match.gd"' in text
    assignments = _assignments(code, context.parameters, is_match)
    edits = [*_globals(code), *_methods(code, context), *assignments]
    edits = [edit for edit in edits if IGNORE not in _line(text, edit.start)]
    if not edits:
        return text
    constant = f"_Workbench{zlib.crc32(path.encode())}"  # a script may not repeat a constant of its base
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement.replace("@", constant) + text[end:]
    return f'{text}\n\nconst {constant} := preload("{context.stand_ins}")\n'


def _blanked(found: re.Match[str]) -> str:
    """As long as it was. A string becomes one word."""
    return (" " if found[0].startswith("#") else "_") * len(found[0])


def _line(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]


def _globals(code: str) -> Iterator[_Edit]:
    for pattern, replacement in _REPLACEMENTS.items():
        for found in re.finditer(rf"(?<![\w.$]){pattern}", code):
            # Every match starts at about the same game time, which would make a poor seed.
            is_seed = found[0].startswith("Time") and _SEEDING.search(_line(code, found.start()))
            yield _Edit(*found.span(), "randi" if is_seed else found.expand(replacement))
    for found in _BAKING.finditer(code):
        yield _Edit(*found.span(), f"{found[1]}.call_deferred(false)")


def _methods(code: str, context: Context) -> Iterator[_Edit]:
    """`node.method(...)` becomes `@.method(node, ...)`."""
    for found in _METHOD.finditer(code):
        name, comma = found[1] or found[2], ", " if found[2] else ""
        dot = found.start() - 1
        start = _start_of_operand(code, dot) if code[dot] == "." else found.start()
        receiver = code[start:dot]
        may_be_own = name in context.own_methods and not _THE_ENGINES.search(receiver)
        is_needless = (name == "instantiate" and not context.has_particles) or (
            name == "create_timer" and not _FOUR_ARGUMENTS.match(code, found.end())
        )
        if may_be_own or is_needless or receiver in ("super", "Input", "DisplayServer"):
            continue
        if receiver:
            space = " " if code[start - 1].isalpha() else ""  # as after the keyword in `if(node).method()`
            yield _Edit(start, start, f"{space}@.{name}_of(")
            yield _Edit(dot, found.end(), comma)
        elif code[dot] != ".":
            yield _Edit(*found.span(), f"@.{name}_of({'null' if name == 'randomize' else 'self'}{comma}")


def _start_of_operand(code: str, end: int) -> int:
    """Of the chain of names, node paths, calls and subscripts that ends there."""
    start, depth = end, 0
    while start and (depth or re.match(r"[\w.$%/)\]]", code[start - 1])):
        start -= 1
        depth += (code[start] in _OPENING) - (code[start] in _OPENING.values())
    # A slash or a per cent sign is an operator unless it is in a node's path.
    operator = re.match(r"(?:(?:if|elif|while|not|and|or|return)(?=[($%])|[\w.]+[/%])*", code[start:end])
    return start + operator.end() if operator else start


def _assignments(code: str, names: frozenset[str], is_match: bool) -> Iterator[_Edit]:
    """Each statement that assigns to a parameter then says so, and whether the slider is to be applied again.

    It is not where the old value is used, at every frame, or in the match script, which has the last word.
    """
    choices = "|".join(sorted(name for name in names if name.isidentifier())) or "(?!)"
    statement = rf"^[ \t]+(?:([$%]?[\w./]+)\.)?({choices})[ \t]*([-+*/]?)=(?!=)"
    for found in re.finditer(statement, code, re.M):
        receiver, name, sign = found.groups()
        end = _end_of_statement(code, found.end())
        value, before = code[found.end() : end], code[: found.start()]
        function = next(reversed(list(_FUNCTION.finditer(before))), None)
        is_in_brackets = sum(map(before.count, "([{")) != sum(map(before.count, ")]}"))
        if not function or is_in_brackets or re.search(r";|\bfunc\b", value) or "__" in (receiver or ""):
            continue
        called = function[2] or function[3]
        heading, _, body = before[function.start() :].partition("\n")
        is_local = re.search(rf"\b{name}\b", heading) or re.search(rf"\b(?:var|for)\s+{name}\b", body)
        if re.fullmatch(rf"_?set(_{name})?", called) or (not receiver and (function[1] or is_local)):
            continue
        own = re.escape(f"{receiver}.") if receiver not in (None, "self") else r"(?:self\.)?"
        if is_match or sign or called.endswith("_process") or re.search(rf"(?<![\w.]){own}{name}\b", value):
            how = "changed"
        else:
            how = "initialized" if called == "_ready" else "overwritten"
        yield _Edit(end, end, f'; @.{how}({receiver or "self"}, &"{name}")')


def _end_of_statement(code: str, start: int) -> int:
    depth = 0
    for token in re.compile(r"\\\r?\n|[()\[\]{}]|[ \t\r]*$", re.M).finditer(code, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth <= 0 and not token[0].strip():
            return token.start()
    return len(code)
