"""Several 64-bit words or floats as one value, with the usual operators, which work on each *lane* alone.

Numba's own vectorising keeps every value in memory and checks the arrays for overlap at each step, which
costs several times the work itself. LLVM compiles these vectors to whatever the processor has. Arrays are
contiguous, and a place counts whole vectors and is not checked.

Numba's cache does not notice a change to this file. After one, save the kernels as well.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils, codegen
from numba.extending import lower_builtin, models, register_model, type_callable

# Four registers' worth gives the processor work while it waits for a result. More would spill into memory.
WORD_LANES = 32 if "+avx512f" in codegen.get_host_cpu_features() else 16
REAL_LANES = 8
intrinsic: Any = extending.intrinsic  # its own annotations take the typing context for an argument


class Vector(types.Type):
    def __init__(self, dtype: types.Number) -> None:
        super().__init__(f"vector({dtype})")
        self.dtype, self.lanes = dtype, {types.uint64: WORD_LANES, types.float64: REAL_LANES}[dtype]


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes)
        )


@njit
def allocate(count: int, dtype: Any) -> np.ndarray:
    """Room for so many numbers, from the start of a cache line: a vector that straddles two is slow."""
    room = np.empty(count + 8, dtype)
    return room[-np.int64(room.ctypes.data) % 64 // 8 :]


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(
        builder.bitcast(data, context.get_value_type(Vector(kind.dtype)).as_pointer()), [place]
    )


@intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return Vector(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, place: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.void(array, types.intp, Vector(array.dtype)), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(None)
        first = builder.insert_element(empty, values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), empty.type.count)(None))

    return Vector(number)(number), generate


def _lanewise(emit: Callable[..., Any], result: Any = None) -> Any:
    """An operation on two vectors of one kind."""

    def typed(_: Any, a: Any, b: Any) -> Any:
        return (result or a)(a, a), lambda context, builder, signature, values: emit(builder, *values)

    return intrinsic(typed)


def _less(builder: Any, a: Any, b: Any) -> Any:
    return builder.fcmp_ordered("<", a, b)


def _any_less(builder: Any, a: Any, b: Any) -> Any:
    bits = ir.IntType(REAL_LANES)
    return builder.icmp_unsigned("!=", builder.bitcast(_less(builder, a, b), bits), bits(0))


def _bar_unless_less(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_less(builder, a, b), a.type(None), a.type([np.inf] * REAL_LANES))


def _apart(builder: Any, a: Any, b: Any) -> Any:
    kind = ir.FunctionType(a.type, [a.type])
    fabs = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fabs.v{REAL_LANES}f64")
    return builder.call(fabs, [builder.fsub(a, b)])


any_less = _lanewise(_any_less, types.boolean)
apart = _lanewise(_apart)  # the absolute difference
smaller = _lanewise(lambda builder, a, b: builder.select(_less(builder, a, b), a, b))
bar_unless_less = _lanewise(_bar_unless_less)  # 0 where the first is less, and elsewhere infinity


def _define(symbol: Any, dtype: Any, emit: Callable[..., Any]) -> None:
    kind = Vector(dtype)
    type_callable(symbol)(lambda _: lambda a, b: kind if a == b == kind else None)
    lower_builtin(symbol, kind, kind)(lambda context, builder, signature, values: emit(builder, *values))


_define(operator.add, types.float64, ir.IRBuilder.fadd)
_define(operator.add, types.uint64, ir.IRBuilder.add)
_define(operator.and_, types.uint64, ir.IRBuilder.and_)
_define(operator.or_, types.uint64, ir.IRBuilder.or_)
_define(operator.xor, types.uint64, ir.IRBuilder.xor)
_define(operator.lshift, types.uint64, ir.IRBuilder.shl)
_define(operator.rshift, types.uint64, ir.IRBuilder.lshr)
