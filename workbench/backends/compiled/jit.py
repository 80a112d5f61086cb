"""Runs Numba, and gives it machine code for the few helpers of the model that it would compile badly.

Importing Numba is slow, so only compilation imports this file.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.errors import TypingError
from numba.core.targetconfig import ConfigStack
from numba.extending import intrinsic, overload

from workbench.model.kernels import greater, is_inlined, lesser
from workbench.model.records import SMALL_RECORD, clear, local_copy, overwrite

# Kernels allocate nothing and raise nothing, so they need no reference counts or checks for division by zero.
_OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}

_target: Callable[..., Any]  # Each copy of `_entry` has its own.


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
    """Compiles `kernel` for arguments like `example`, or loads it from `folder`. It runs without the GIL.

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
    signature = (numba.typeof(example),)
    jit = numba.njit(nogil=True, boundscheck=check_bounds, **_OPTIONS)
    dispatcher: Any = jit(entry)
    try:
        if folder:
            _cache_in(folder, dispatcher)
        dispatcher.compile(signature)
    except OSError:  # The disk is full, or another process has just emptied the folder.
        dispatcher = jit(entry)
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


def _cache_in(folder: Path, dispatcher: Any) -> None:
    settings: Any = config
    users_own = settings.CACHE_DIR
    settings.CACHE_DIR = str(folder)
    with suppress(RuntimeError):  # With nowhere to write, it is compiled every time.
        dispatcher.enable_caching()
    settings.CACHE_DIR = users_own


@cache
def _register(kernel: Callable[..., Any], check_bounds: bool) -> None:
    """A kernel checks bounds if its caller does, since a user's game and a built-in one may share it."""
    options = {"forceinline": is_inlined(kernel), "no_cfunc_wrapper": True, "boundscheck": check_bounds}

    @overload(kernel, jit_options=_OPTIONS | options, strict=False)
    def implementation(*arguments: Any, **keywords: Any) -> Any:
        return kernel if ConfigStack().top().boundscheck == check_bounds else None


@overload(clear, jit_options=_OPTIONS, strict=False)
def _clear(record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], cgutils.intp_t(record.size), 0)

    memset: Any = intrinsic(lambda context, record: (types.void(record), generate))
    return lambda record: memset(record)


@overload(overwrite, jit_options=_OPTIONS, strict=False)
def _overwrite(target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.raw_memmove(builder, arguments[0], arguments[1], cgutils.intp_t(source.size), 1)

    memmove: Any = intrinsic(lambda context, target, source: (types.void(target, source), generate))
    return (lambda target, source: memmove(target, source)) if target == source else None


# The copy must be on its caller's stack.
@overload(local_copy, jit_options=_OPTIONS, strict=False, inline="always")
def _local_copy(record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(record))
        copy.align = 16
        cgutils.raw_memcpy(builder, copy, arguments[0], cgutils.intp_t(record.size), 1)
        return copy

    on_stack: Any = intrinsic(lambda context, record: (record(record), generate))
    return (lambda record: on_stack(record)) if record.size <= SMALL_RECORD else lambda record: record


@overload(lesser, jit_options=_OPTIONS, strict=False)
def _lesser(a: Any, b: Any) -> Any:
    return _instruction("llvm.minnum")


@overload(greater, jit_options=_OPTIONS, strict=False)
def _greater(a: Any, b: Any) -> Any:
    return _instruction("llvm.maxnum")


def _instruction(name: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(name, [double], ir.FunctionType(double, [double] * 2))
        return builder.call(function, arguments, fastmath=["nnan"])

    call: Any = intrinsic(lambda context, a, b: (types.float64(types.float64, types.float64), generate))
    return lambda a, b: call(a, b)
