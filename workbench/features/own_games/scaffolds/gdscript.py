"""Reads the top level of a GDScript file without running it, and turns its exports into parameters."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from workbench.model.errors import InputError
from workbench.model.settings import Settings
from workbench.storage.game_files import ParameterTable, declared_settings

_STRING = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_TOKEN = re.compile(rf"{_STRING}|#.*|\\\n|\w+|[\s\S]")
_ANNOTATION = re.compile(rf"""@(\w+)(?:\(((?:{_STRING}|[^()"']|\([^()]*\))*)\))?\s*""")
_BUILT_IN = {"true": True, "false": False, "PI": math.pi, "TAU": math.tau}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b,
}
_Table = dict[str, Any]
_ENUM = re.compile(r"enum\s*(\w*)\s*\{(.*)\}")
_DECLARATION = re.compile(
    r"(?P<keyword>var|const)\s+(?P<name>\w+)\s*(?::\s*(?![sg]et\b)(?P<type>[\w.]+(?:\[.*?\])?))?"
    r"\s*(?::?\s*=\s*(?P<value>.+?))?\s*(?::\s*(?:[sg]et\b.*)?|;)?"
)
_HEADINGS = "export_category", "export_group", "export_subgroup"
_TUNABLE = {"export", "export_range", "export_enum", "export_exp_easing"}
_ZEROS = {"int": 0, "float": 0.0, "bool": False}


@dataclass(frozen=True)
class Statement:
    line: int
    annotations: Mapping[str, str]  # Each has the text of its arguments.
    code: str  # It is on one line, without comments.
    doc: str  # These are its ## comments.


def statements(text: str) -> Iterator[Statement]:
    """Annotations and ## comments on the lines just above a statement are part of it."""
    annotations: dict[str, str] = {}
    docs: list[str] = []
    for line, code, comments in _logical_lines(text):
        if code[:1].isspace() and code.strip():
            docs = []
            continue
        code = code.strip()
        if not code and not comments:
            docs = []
        docs += [comment[2:].strip() for comment in comments if comment.startswith("##")]
        while found := _ANNOTATION.match(code):
            annotations[found[1]] = found[2] or ""
            code = code[found.end() :]
        if code:
            yield Statement(line, annotations, code, " ".join(filter(None, docs)))
            annotations = {}
            docs = []


def _logical_lines(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """A line goes on while a bracket is open, or after a backslash."""
    line = first = 1
    code = ""
    depth = 0
    comments: list[str] = []
    for token in _TOKEN.findall(text.replace("\r\n", "\n") + "\n"):
        line += token.count("\n")
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "\n" and depth <= 0:
            yield first, code, comments
            first = line
            code = ""
            comments = []
        elif token.startswith("#"):
            comments.append(token)
        else:
            code += " " if token in ("\n", "\\\n") else token


def evaluate(code: str, constants: Mapping[str, Any]) -> Any:
    """Evaluates literals, constants and their arithmetic, which read as in Python. All else gives None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(re.sub(r'^&(?=")', "", code.strip()), mode="eval")
        return _value(tree.body, {**_BUILT_IN, **constants})
    except (SyntaxError, ValueError, LookupError, ArithmeticError, RecursionError):
        return None


def _value(node: ast.expr, constants: Mapping[str, Any]) -> Any:
    def number(operand: ast.expr) -> Any:
        if not isinstance(value := _value(operand, constants), int | float):
            raise ValueError
        return value

    match node:
        case ast.Constant(literal):
            return literal
        case ast.Name() | ast.Attribute():
            return constants[ast.unparse(node)]
        case ast.List(items):
            return [_value(item, constants) for item in items]
        case ast.UnaryOp(ast.USub(), operand):
            return -number(operand)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](number(left), number(right))
        case ast.Call(ast.Name("deg_to_rad"), [degrees]):
            return math.radians(number(degrees))
    raise ValueError


class ScriptExports:
    """The `@export` lines of a script as the tables of game.toml, with notes on what was guessed."""

    def __init__(
        self, scripts: Iterable[tuple[str, str]], instances: Sequence[Mapping[str, str]] = ()
    ) -> None:
        """Takes each script's name and text, base classes first, and what each instance overrides."""
        self._instances = instances
        self.params: dict[str, _Table] = {}
        self.notes: list[str] = []
        self._constants: dict[str, Any] = {}
        self._enums: dict[str, dict[str, int]] = {}
        for name, text in scripts:
            self._group = self._prefix = ""
            for statement in statements(text):
                self._read(statement, f"{name}:{statement.line}")

    def _read(self, statement: Statement, place: str) -> None:
        self._read_headings(statement)
        hints = {name for name in statement.annotations if name.startswith("export")} - set(_HEADINGS)
        declared = _DECLARATION.fullmatch(statement.code)
        if enum := _ENUM.match(statement.code):
            self._read_enum(enum[1], enum[2])
        elif declared and declared["keyword"] == "const":
            value = self._evaluate(declared["value"] or "")
            is_real = declared["type"] == "float" and _is_number(value)
            self._constants[declared["name"]] = float(value) if is_real else value
        elif hints:
            name = declared["name"] if declared else "a line"
            try:
                if not declared:
                    raise InputError("it is hard to read")
                if hints - _TUNABLE:
                    raise InputError(f"@{min(hints)} has no kind of parameter")
                table, remark = self._table(declared, statement)
                # Godot allows names and ranges that game.toml does not.
                tables = {key: ParameterTable(**each) for key, each in (self.params | {name: table}).items()}
                declared_settings(Settings, tables, "params")
            except InputError as reason:
                self.notes.append(f"{place}: skipped {name}: {reason}")
                return
            about = {"help": statement.doc, "group": self._group if name.startswith(self._prefix) else ""}
            self.params[name] = {key: text for key, text in about.items() if text} | table
            if remark:
                self.notes.append(f"{place}: {name}: {remark}")

    def _read_headings(self, statement: Statement) -> None:
        for heading in _HEADINGS[:2]:  # A subgroup stays in its group.
            if heading in statement.annotations:
                words = self._evaluate(f"[{statement.annotations[heading]}]") or []
                self._group, self._prefix, *_ = map(str, [*words, "", ""])

    def _read_enum(self, name: str, body: str) -> None:
        members: dict[str, int] = {}
        number = -1
        for item in filter(str.strip, body.split(",")):
            member, _, given = map(str.strip, item.partition("="))
            number = evaluate(given, self._constants | members) if given else number + 1
            if not isinstance(number, int):
                return
            members[member] = number
        self._enums[name] = {member.lower(): value for member, value in members.items()}
        self._constants |= {f"{name}.{member}".lstrip("."): value for member, value in members.items()}

    def _evaluate(self, code: str) -> Any:
        return evaluate(code, self._constants)

    def _table(self, declared: re.Match[str], statement: Statement) -> tuple[_Table, str]:
        """Returns the parameter, and what was guessed about it."""
        kind = declared["type"] or ""
        code = declared["value"] or ""
        value = self._evaluate(code) if code else _ZEROS.get(kind)
        value = self._as_played(declared["name"], value)
        if "export_enum" in statement.annotations and not kind.startswith(("Array", "Packed")):
            return _choice(_listed(self._arguments(statement, "export_enum")), value), ""
        enum = kind or code.rpartition(".")[0]
        if enum and enum in self._enums:
            return _choice(self._enums[enum], value), ""
        if members := self._enums.get(kind.removeprefix("Array[").removesuffix("]") or "?"):
            return _order(members, value), ""
        if kind in _ZEROS and value is None:
            raise InputError("its default is not a plain value")
        if isinstance(value, bool):
            return {"default": value}, ""
        if kind in ("", "int", "float") and _is_number(value):
            whole = kind == "int" or (not kind and isinstance(value, int))
            return _ranged(int if whole else float, value, self._arguments(statement, "export_range"))
        raise InputError("it is not a number, a bool, or an enum of this script")

    def _as_played(self, name: str, default: Any) -> Any:
        """Returns the script's default if any instance has it, and otherwise the value that most have."""
        codes = [re.sub(r"^Array\[.*?\]\((.*)\)$", r"\1", each.get(name, "")) for each in self._instances]
        values = [self._evaluate(code) if code else default for code in codes]
        if not values or default is None or None in values or default in values:
            return default
        usual = max(values, key=lambda value: (value != 0, values.count(value)))  # 0 cannot be scaled.
        return float(usual) if isinstance(default, float) and _is_number(usual) else usual

    def _arguments(self, statement: Statement, annotation: str) -> list[Any]:
        arguments: list[Any] | None = self._evaluate(f"[{statement.annotations.get(annotation, '')}]")
        if arguments is None or None in arguments:
            raise InputError(f"the arguments of @{annotation} are not plain values")
        return arguments


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and abs(value) < 1e15


def _listed(options: list[Any]) -> dict[str, int]:
    """Numbers options that are written like "Slow:30", "Fast"."""
    members = {}
    number = -1
    for option in ",".join(map(str, options)).split(","):
        name, _, given = option.partition(":")
        number = int(given) if re.fullmatch(r"\s*-?\d+\s*", given) else number + 1
        members[name.strip()] = number
    return members


def _choice(members: dict[str, int], value: object) -> _Table:
    if len(members) < 2:
        raise InputError("it has only one option")
    chosen = (name for name, number in members.items() if value in (name, number))
    return {"options": list(members), "default": next(chosen, next(iter(members)))}


def _order(members: dict[str, int], value: object) -> _Table:
    names = {number: name for name, number in members.items()}
    order = [names.get(item) for item in value if isinstance(item, int)] if isinstance(value, list) else []
    if len(order) < 2 or None in order or len(set(order)) < len(order):
        raise InputError("an order needs a default with two or more members, each once")
    return {"kind": "order", "default": order}


def _ranged(number: type[int | float], default: float, arguments: list[Any]) -> tuple[_Table, str]:
    limits = list(filter(_is_number, arguments))
    hints = [each for each in arguments if isinstance(each, str)]
    unit = next((hint.removeprefix("suffix:").strip() for hint in hints if hint.startswith("suffix:")), "")
    if {"radians", "radians_as_degrees"} & set(hints):  # The range is in degrees, and the value is not.
        limits = list(map(math.radians, limits[:2]))
        unit = "rad"
    elif "degrees" in hints:
        unit = "°"
    remark = ""
    if len(limits) < 2 or number(limits[0]) >= number(limits[1]):
        limits = sorted([default / 2, default * 2]) if default else [0, 10 if number is int else 1]
        remark = f"guessed a range of {number(limits[0]):g} to {number(limits[1]):g}"
    elif not limits[0] <= default <= limits[1]:
        remark = f"widened the range to take in its default of {default:g}"
    low, high = number(min(limits[0], default)), number(max(limits[1], default))
    fine = 10.0 ** math.floor(math.log10((high - low) / 50))
    step = number(limits[2] if len(limits) > 2 and limits[2] > 0 else fine if number is float else 1)
    table: _Table = {"kind": "whole"} if number is int else {}
    table |= {"min": low, "max": high, "default": number(default)}
    table |= {"step": step} if number is float or step > 1 else {}
    return table | ({"unit": unit} if unit else {}), remark
