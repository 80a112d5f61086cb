"""Runs Numba. Importing it is slow, so only compilation does."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any, cast

import numba
from numba.core import config
from numba.core.errors import TypingError
from numba.extending import register_jitable

from workbench.engine.intrinsics import OPTIONS
from workbench.model.kernels import is_inlined

_target: Callable[..., Any]  # each copy of `_entry` has its own


def _entry(*arguments: Any) -> Any:
    return _target(*arguments)  # noqa: F821


def compile_cached(
    kernel: Callable[..., Any], example: tuple[Any, ...], callees: Iterable[Any], folder: Path
) -> Callable[..., Any]:
    """Compile `kernel` for arguments like `example`, or load it from `folder`. It runs without the GIL."""
    with suppress(
        TypingError
    ):  # Numba never lets go of a kernel, so it is told of none that it can do without
        return _compile(kernel, example, folder)
    for callee in callees:
        _register(callee)
    return _compile(kernel, example, folder)


def _compile(kernel: Callable[..., Any], example: tuple[Any, ...], folder: Path) -> Callable[..., Any]:
    # Numba keys a closure on its pickle, which varies between processes. A function that finds the kernel
    # among its globals is keyed on its name, and the folder's name is a fingerprint of everything.
    entry = FunctionType(_entry.__code__, {"__name__": __name__, "_target": kernel})
    entry.__qualname__ = f"{kernel.__name__}_{folder.name}"
    signature, jit = (numba.typeof(example),), numba.njit(nogil=True, **OPTIONS)
    dispatcher: Any = jit(entry)
    try:
        _cache_in(folder, dispatcher)
        dispatcher.compile(signature)
    except (OSError, EOFError, UnpicklingError):  # a damaged cache, or a full disk
        shutil.rmtree(folder, ignore_errors=True)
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
def _register(kernel: Callable[..., Any]) -> None:
    register_jitable(forceinline=is_inlined(kernel), no_cfunc_wrapper=True, **OPTIONS)(kernel)
