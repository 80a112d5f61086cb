"""Reads the top level of a GDScript file, without running it."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Statement:
    line: int
    annotations: Mapping[str, str]  # the text of each one's arguments
    code: str  # on one line, without comments
    doc: str  # its ## comments


def statements(text: str) -> Iterator[Statement]:
    """Annotations and ## comments on the lines just above a statement are part of it."""
    annotations: dict[str, str] = {}
    docs: list[str] = []
    for line, code, comments in _logical_lines(text):
        if code[:1].isspace() and code.strip():
            docs = []
            continue
        if not (code := code.strip()) and not comments:
            docs = []
        docs += [comment[2:].strip() for comment in comments if comment.startswith("##")]
        while found := _ANNOTATION.match(code):
            annotations[found[1]] = found[2] or ""
            code = code[found.end() :]
        if code:
            yield Statement(line, annotations, code, " ".join(filter(None, docs)))
            annotations, docs = {}, []


def _logical_lines(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """A line goes on while a bracket is open, or after a backslash."""
    line = first = 1
    code, depth = "", 0
    comments: list[str] = []
    for token in _TOKEN.findall(text.replace("\r\n", "\n") + "\n"):
        line += token.count("\n")
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "\n" and depth <= 0:
            yield first, code, comments
            first, code, comments = line, "", []
        elif token.startswith("#"):
            comments.append(token)
        else:
            code += " " if token in ("\n", "\\\n") else token


def evaluate(code: str, constants: Mapping[str, Any]) -> Any:
    """The value of literals, constants and their arithmetic, which read as in Python. Otherwise None."""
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
