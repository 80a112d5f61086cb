"""Machine code for the few helpers that Numba would compile badly. The model has their plain meaning."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from workbench.model.arithmetic import greater, lesser
from workbench.model.records import SMALL_RECORD, at_hand, clear, overwrite

# No reference counts and no checks for division by zero: kernels allocate nothing and raise nothing.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}


@overload(clear, jit_options=OPTIONS, strict=False)
def _clear(record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], cgutils.intp_t(record.size), 0)

    memset: Any = intrinsic(lambda context, record: (types.void(record), generate))
    return lambda record: memset(record)


@overload(overwrite, jit_options=OPTIONS, strict=False)
def _overwrite(target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.raw_memmove(builder, arguments[0], arguments[1], cgutils.intp_t(source.size), 1)

    memmove: Any = intrinsic(lambda context, target, source: (types.void(target, source), generate))
    return (lambda target, source: memmove(target, source)) if target == source else None


@overload(at_hand, jit_options=OPTIONS, strict=False, inline="always")  # the copy is on its caller's stack
def _at_hand(record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(record))
        copy.align = 16
        cgutils.raw_memcpy(builder, copy, arguments[0], cgutils.intp_t(record.size), 1)
        return copy

    on_stack: Any = intrinsic(lambda context, record: (record(record), generate))
    return (lambda record: on_stack(record)) if record.size <= SMALL_RECORD else lambda record: record


@overload(lesser, jit_options=OPTIONS, strict=False)
def _lesser(a: Any, b: Any) -> Any:
    return _instruction("llvm.minnum")


@overload(greater, jit_options=OPTIONS, strict=False)
def _greater(a: Any, b: Any) -> Any:
    return _instruction("llvm.maxnum")


def _instruction(name: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(name, [double], ir.FunctionType(double, [double] * 2))
        return builder.call(function, arguments, fastmath=["nnan"])

    call: Any = intrinsic(lambda context, a, b: (types.float64(types.float64, types.float64), generate))
    return lambda a, b: call(a, b)
