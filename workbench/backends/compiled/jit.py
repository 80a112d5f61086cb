"""Runs Numba. Importing it is slow, so only compilation does."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numba
from numba.core import config
from numba.core.errors import TypingError
from numba.core.targetconfig import ConfigStack
from numba.extending import overload

from workbench.backends.compiled.intrinsics import OPTIONS
from workbench.model.kernels import is_inlined

_target: Callable[..., Any]  # each copy of `_entry` has its own


def _entry(*arguments: Any) -> Any:
    return _target(*arguments)  # noqa: F821


def compile_cached(
    kernel: Callable[..., Any],
    example: tuple[Any, ...],
    callees: Iterable[Any],
    name: str,
    folder: Path | None,
    check_bounds: bool,
) -> Callable[..., Any]:
    """Compile `kernel` for arguments like `example`, or load it from `folder`. It runs without the GIL.

    `name` must change whenever the machine code would.
    """
    # Numba never lets go of a kernel, so it is told of none that it can do without.
    with suppress(TypingError):
        return _compile(kernel, example, name, folder, check_bounds)
    for callee in callees:
        _register(callee, check_bounds)
    return _compile(kernel, example, name, folder, check_bounds)


def _compile(
    kernel: Callable[..., Any], example: tuple[Any, ...], name: str, folder: Path | None, check_bounds: bool
) -> Callable[..., Any]:
    # Numba keys a closure on its pickle, which varies between processes. A function that finds the kernel
    # among its globals is keyed on its name.
    entry = FunctionType(_entry.__code__, {"__name__": __name__, "_target": kernel})
    entry.__qualname__ = f"{kernel.__name__}_{name}"
    signature, jit = (numba.typeof(example),), numba.njit(nogil=True, boundscheck=check_bounds, **OPTIONS)
    dispatcher: Any = jit(entry)
    try:
        if folder:
            _cache_in(folder, dispatcher)
        dispatcher.compile(signature)
    except OSError:  # a full disk, or a folder that another process has just emptied
        dispatcher = jit(entry)
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


def _cache_in(folder: Path, dispatcher: Any) -> None:
    settings: Any = config
    users_own, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
    with suppress(RuntimeError):  # nowhere to write: compile every time
        dispatcher.enable_caching()
    settings.CACHE_DIR = users_own


@cache
def _register(kernel: Callable[..., Any], check_bounds: bool) -> None:
    """A kernel checks bounds if its caller does, since a user's game and a built-in one may share it."""
    options = {"forceinline": is_inlined(kernel), "no_cfunc_wrapper": True, "boundscheck": check_bounds}

    @overload(kernel, jit_options=OPTIONS | options, strict=False)
    def implementation(*arguments: Any, **keywords: Any) -> Any:
        return kernel if ConfigStack().top().boundscheck == check_bounds else None
