"""Finds all that a kernel is made of. Numba's own cache sees only the outermost function."""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.model.kernels import is_inlined, is_kernel


def ingredients(root: Any) -> list[Any]:
    """The kernels and constants that `root` uses, directly or not, in a fixed order."""
    found, seen = [root], {id(root)}
    for function in filter(is_kernel, found):  # grows as it is read
        for used in _used_by(function):
            if not (is_kernel(used) and id(used) in seen):
                found.append(used)
                seen.add(id(used))
    return found


def fingerprint(*parts: Any) -> str:
    """A hash of code and values that is the same in every process."""
    return hashlib.sha256(repr(_essence(parts)).encode()).hexdigest()[:24]


def _used_by(function: FunctionType) -> Iterator[Any]:
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    names = _names(function.__code__)
    scopes = [function.__globals__]
    for scope in scopes:  # grows with each module, to catch `constants.SPEED`
        for value in (scope[name] for name in names if name in scope):
            if not isinstance(value, ModuleType):
                yield value
            elif all(vars(value) is not known for known in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for constant in inner for name in _names(constant))]


def _essence(value: Any) -> Any:
    """`value` without the memory addresses, paths and abbreviations that its `repr` would have."""
    match value:
        case FunctionType() if is_kernel(value):
            uses = [used.__qualname__ for used in _used_by(value) if is_kernel(used)]
            return value.__qualname__, is_inlined(value), uses, _essence((value.__code__, value.__defaults__))
        case CodeType():
            return value.co_code, value.co_names, _essence(value.co_consts)
        case tuple() | list():
            return getattr(value, "_fields", ()), [_essence(item) for item in value]
        case frozenset():
            return sorted(map(repr, value))
        case np.ndarray():
            return value.dtype, value.tolist()
        case type():  # an enumeration or a named tuple
            return value.__qualname__, getattr(value, "_fields", ()), dict(getattr(value, "__members__", {}))
        case _:
            return getattr(value, "__name__", value)
