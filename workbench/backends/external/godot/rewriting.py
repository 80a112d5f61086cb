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

IGNORE = "workbench: ignore"  # A comment says this on a line that does not affect play.

_STRING = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*\''''
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|#.*")
_EMBEDDED = re.compile(r'(?<=^script/source = ")(?:\\[\s\S]|[^"\\])*', re.M)
_GAP = "\\ \t\r\n"  # These may come before a dot, when a chain goes on in the next line.

# In each replacement, @ stands for stand_ins.gd.
_REPLACEMENTS = {
    r"Time\.(get_ticks_[mu]sec|get_(?:unix_time|\w+_dict|\w+_string)_from_system)\b": r"@.\1",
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
    r"FileAccess\.(open(?:_compressed|_encrypted_with_pass)?|file_exists|get_file_as_\w+)\b": r"@.Files.\1",
    r"DirAccess\.(remove_absolute)\b": r"@.Files.\1",
    r"ResourceSaver\.save\b": "@.Files.save_resource",
    r"ProjectSettings\.save(?:_custom)?\b": "@.Files.save_settings",
    r"(NavigationServer[23]D\.bake_from_source_geometry_data)_async(?=\()": r"\1.call_deferred",
}
_BAKING = re.compile(r"(?<!func )\b(bake_navigation_(?:mesh|polygon))(?:\.call_deferred)?\((?:true)?\)")
_SEEDING = re.compile(r"\b(?:set_)?seed *(?:\(|=)(?:[\w .+*^]|\b(?:int|hash|str)\()*$")
# These methods take no arguments, and each has its return type here.
_RETURNS = {
    "is_on_screen": "bool",
    "get_playback_position": "float",
    "randomize": "void",
    "instantiate": "Node",
    "get_image": "Image",
    "get_mouse_position": "Vector2",
    "get_global_mouse_position": "Vector2",
    "get_local_mouse_position": "Vector2",
}
_WITH_ARGUMENTS = "warp_mouse", "create_timer", "get_instance_transform", "get_instance_transform_2d"
_METHOD = re.compile(
    rf"(?<!func )(?<!signal )\b(?:({'|'.join(_RETURNS)}) *\((?=\s*\))|({'|'.join(_WITH_ARGUMENTS)}) *\()"
)
_DEFINITION = re.compile(r"\bfunc\s+(\w+)\s*\((?:[^()]|\([^()]*\))*\)\s*(?:->\s*(\w+))?")
_THE_ENGINES = re.compile(r"(?:viewport|root|window|tree|notifier(?:_?[23]d)?)(?:\(\))?$", re.I)
_FUNCTION = re.compile(r"^[ \t]*(static\s+)?(?:func\s+(\w+)|(set))\s*\(", re.M)
_FOUR_ARGUMENTS = re.compile(r"(?:(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+,){3}")
_OPENING = {")": "(", "]": "[", "}": "{"}


class Context(NamedTuple):
    stand_ins: str  # This is the script's res:// path.
    parameters: frozenset[str]
    own_methods: frozenset[tuple[str, str]]
    has_particles: bool


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def own_methods(texts: Iterable[str]) -> frozenset[tuple[str, str]]:
    """Finds the project's methods that are named like a redirected one, each with any declared type."""
    defined = {each for text in texts for each in _DEFINITION.findall(text)}
    return frozenset(each for each in defined if _METHOD.match(f"{each[0]}()"))


@lru_cache(10_000)
def rewritten(path: str, text: str, context: Context) -> str:
    """Rewrites a script, or the scripts inside a scene or resource."""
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
    edits = [*_globals(code), *_configs(code), *_methods(code, context), *assignments]
    edits = [edit for edit in edits if IGNORE not in _line(text, edit.start)]
    if is_match:  # The match script may keep a log of its own in the project.
        edits = [edit for edit in edits if ".Files." not in edit.text]
    if not edits:
        return text
    constant = f"_Workbench{zlib.crc32(path.encode())}"  # A script may not repeat a constant of its base.
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement.replace("@", constant) + text[end:]
    return f'{text}\n\nconst {constant} := preload("{context.stand_ins}")\n'


def _blanked(found: re.Match[str]) -> str:
    """Keeps the length of the text. A string becomes one word."""
    return (" " if found[0].startswith("#") else "_") * len(found[0])


def _line(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]


def _line_before(code: str, position: int) -> str:
    return code[code.rfind("\n", 0, position) + 1 : position]


def _globals(code: str) -> Iterator[_Edit]:
    declared = set(re.findall(r"\b(?:var|const)\s+(\w+)", code))
    for pattern, replacement in _REPLACEMENTS.items():
        for found in re.finditer(r"(?<![\w.$%])" + pattern.replace(r"\.", rf"[{re.escape(_GAP)}]*\."), code):
            before_dot = found[0].partition(".")[0]
            singleton = before_dot.rstrip(_GAP)
            if singleton in declared:
                continue
            # Every match starts at about the same game time, which would make a poor seed.
            is_date = found[0].endswith(("dict_from_system", "string_from_system"))
            is_seed = (
                singleton == "Time" and not is_date and _SEEDING.search(_line_before(code, found.start()))
            )
            redirected = "@.random_seed" if is_seed else found.expand(replacement)
            yield _Edit(*found.span(), redirected.replace(".", before_dot.removeprefix(singleton) + ".", 1))
    for found in _BAKING.finditer(code):
        yield _Edit(*found.span(), f"{found[1]}.call_deferred(false)")


def _configs(code: str) -> Iterator[_Edit]:
    """`save` and `load` are common names, so they are redirected only on a variable for a ConfigFile."""
    for name in set(re.findall(r"\b(\w+)\s*:?=?\s*\bConfigFile\b", code)):
        for found in re.finditer(rf"(?<![\w.])((?:self\.)?{name})\.(save|load)\((?!\))", code):
            yield _Edit(*found.span(), found.expand(r"@.Files.\2_config(\1, "))


def _methods(code: str, context: Context) -> Iterator[_Edit]:
    """`node.method(...)` becomes `@.method_of(node, ...)`."""
    for found in _METHOD.finditer(code):
        name = found[1] or found[2]
        if name == "instantiate" and not context.has_particles:
            continue
        if name == "create_timer" and not _FOUR_ARGUMENTS.match(code, found.end()):
            continue
        dot = found.start() - 1
        if code[dot] == ".":
            start = _start_of_operand(code, dot)
            receiver = code[start:dot].rstrip(_GAP)
            call = _redirected(name, receiver, _line_before(code, start), context)
            if call and receiver not in ("super", "Input", "DisplayServer"):
                # A keyword may come right before it, as in `if(node).method()`.
                space = " " if code[start - 1].isalpha() else ""
                yield _Edit(start, start, space + call[0])
                yield _Edit(dot, found.end(), call[1])
        elif name == "randomize":  # Even a script that has its own calls the global one.
            yield _Edit(*found.span(), "@.randomize_of(null")
        elif not re.search(rf"\bfunc\s+{name}\b", code):
            call = _redirected(name, "self", _line_before(code, dot + 1), context)
            if call:
                yield _Edit(*found.span(), "self".join(call))


def _redirected(name: str, receiver: str, line: str, context: Context) -> tuple[str, str] | None:
    """Returns the text before the receiver and that between it and the arguments, or None to keep the call.

    Where the project has a method of that name, only the running game can tell which one is meant. Such a
    call has no type, which `:=` needs, so there the types that the project declares decide.
    """
    own_types = {returned for own, returned in context.own_methods if own == name}
    if own_types and not _THE_ENGINES.search(receiver):
        if ":=" not in line:
            return "@.method_of(", f', &"{name}").call('
        if name not in _RETURNS or own_types - {"", _RETURNS[name]}:
            return None
    return f"@.{name}_of(", "" if name in _RETURNS else ", "


def _start_of_operand(code: str, end: int) -> int:
    """Finds the start of the chain of names, node paths, calls and subscripts that ends at that dot."""
    start = end
    depth = 0
    while start:
        if code[start] == ".":
            start = len(code[:start].rstrip(_GAP))
        if not (depth or re.match(r"[\w.$%/)\]}]", code[start - 1])):
            break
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
        value = code[found.end() : end]
        before = code[: found.start()]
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
        # As when a slime splits, the value may come from one that a slider has scaled already.
        source = re.search(rf"(?<![\w.$%/])(?:([$%][\w/]+|\w+)\.)?{name}\b(?!\()", value)
        origin = source and (source[1] or (None if function[1] or is_local else "self"))
        copied = f", {origin}" if how != "changed" and origin and "__" not in origin else ""
        yield _Edit(end, end, f'; @.{how}({receiver or "self"}, &"{name}"{copied})')


def _end_of_statement(code: str, start: int) -> int:
    depth = 0
    for token in re.compile(r"\\\r?\n|[()\[\]{}]|[ \t\r]*$", re.M).finditer(code, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth <= 0 and not token[0].strip():
            return token.start()
    return len(code)
