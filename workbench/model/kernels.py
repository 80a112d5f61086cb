"""Marks the functions that the engine may compile, and gives them a quicker `min` and `max`."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Lets rules and brains call `function`. It stays ordinary Python, so it can be tested and debugged.

    A kernel works on numbers, tuples and records, and allocates nothing. To give the same result on every
    machine it keeps to + - * / and `sqrt`: the last digits of `sin`, `exp` and `**` vary.
    """
    function.__dict__["is_kernel"] = True
    return function


def large_kernel(function: F) -> F:
    """Makes `function` a kernel that is called. Others are copied into each caller, which compiles slowly."""
    function.__dict__["is_large"] = True
    return kernel(function)


def is_inlined(function: object) -> bool:
    return not hasattr(function, "is_large")


def is_kernel(value: object) -> bool:
    return getattr(value, "is_kernel", False) is True


def lesser(a: float, b: float) -> float:
    """Returns the lesser of `a` and `b`, which must not be NaN, in half the instructions of `min`."""
    return min(a, b)


def greater(a: float, b: float) -> float:
    """Returns the greater of `a` and `b`, which must not be NaN, in half the instructions of `max`."""
    return max(a, b)
