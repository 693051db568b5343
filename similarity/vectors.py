"""Several numbers as one value, for Numba code that works on several melodies at once, each in its *lane*.

Numba vectorises a loop, but keeps every value in memory from one step of a recurrence to the next, which
costs several times the work itself. These operations are LLVM's portable vector instructions, so they
compile to whatever the processor has: AVX-512, AVX2, SSE or NEON. Each works on every lane alone, and a
plain number beside a vector stands for itself in all of them. Arrays are contiguous, and a place in one
counts whole vectors and is not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, njit, types
from numba.core import cgutils, codegen
from numba.extending import lower_builtin, models, register_model, type_callable

_CHOSEN = config.CPU_FEATURES  # type: ignore[attr-defined]
_FEATURES = (codegen.get_host_cpu_features() if _CHOSEN is None else _CHOSEN).split(",")
_AVX512, _AVX2 = "+avx512bw" in _FEATURES, "+avx2" in _FEATURES

INT8_LANES, FLOAT64_LANES = 32, 8
# One register of 16-bit numbers on x86, since the alignment needs every register there is.
LANES = 32 if _AVX512 else 16
# Several registers' worth gives the processor work while it waits for a result. More would spill into memory.
UINT64_LANES = 32 if _AVX512 else 8
_LANES = {
    types.int8: INT8_LANES,
    types.int16: LANES,
    types.int32: LANES,
    types.float32: LANES,
    types.float64: FLOAT64_LANES,
    types.uint64: UINT64_LANES,
}
_CACHE_LINE = 64  # bytes
intrinsic: Any = extending.intrinsic  # its own annotations take the typing context for an argument


class Vector(types.Type):
    def __init__(self, dtype: types.Number) -> None:
        super().__init__(f"vector({dtype})")
        self.dtype, self.lanes = dtype, _LANES[dtype]


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


@njit
def allocate(count: int, dtype: Any) -> np.ndarray:
    """Room for so many numbers, from the start of a cache line: a vector that straddles two is slow."""
    room = np.empty(count + _CACHE_LINE, dtype)
    return room[-np.int64(room.ctypes.data) % _CACHE_LINE // room.itemsize :]


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any, step: int = 0) -> Any:
    """`place` counts whole vectors, or `step` numbers at a time."""
    data, vector = context.make_array(kind)(context, builder, array).data, Vector(kind.dtype)
    first = builder.gep(data, [builder.mul(place, place.type(step or vector.lanes))])
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


@intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return Vector(array.dtype)(array, types.intp), generate


@intrinsic
def load_from(_: Any, array: Any, offset: Any) -> Any:
    """The numbers from any one of them on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values[0], values[1], 1), align=1)

    return Vector(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, place: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, Vector(array.dtype)), generate


@intrinsic
def store_bytes(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """A vector of small whole numbers, into an array of bytes from any one of them on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        small = builder.trunc(values[2], ir.VectorType(ir.IntType(8), vector.lanes))
        first = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        builder.store(small, builder.bitcast(first, small.type.as_pointer()), align=1)

    return types.void(array, types.intp, vector), generate


def _splat(builder: Any, number: Any, lanes: int) -> Any:
    empty, zero = ir.VectorType(number.type, lanes)(None), ir.IntType(32)(0)
    first = builder.insert_element(empty, number, zero)
    return builder.shuffle_vector(first, empty, ir.VectorType(zero.type, lanes)(None))


def _lanewise(emit: Callable[..., Any], vector: Vector) -> Callable[..., Any]:
    """Generates the code of `emit(builder, *arguments)`, with plain numbers made into this kind of vector."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def as_vector(kind: Any, value: Any) -> Any:
            if kind == vector:
                return value
            return _splat(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)

        return emit(builder, *map(as_vector, signature.args, values))

    return generate


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(kind, [kind] * len(values)), name
    )
    return builder.call(function, values)


def _is_whole(value: Any) -> bool:
    return isinstance(value.type.element, ir.IntType)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if _is_whole(a) else builder.fcmp_ordered)(">", a, b)


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(_greater(builder, a, b), then, otherwise)


def _all(kind: Any, number: int) -> Any:
    return kind([number] * kind.count)


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return Vector(number)(number), _lanewise(lambda builder, a: a, Vector(number))


@intrinsic
def spread_twin(_: Any, twin: Any) -> Any:
    """A 16-bit number in every lane, from 32 bits that hold it twice. On x86 only those spread for free."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        half = _splat(builder, values[0], LANES // 2)
        return builder.bitcast(half, context.get_value_type(signature.return_type))

    return Vector(types.int16)(types.uint32), generate


@intrinsic
def converted(_: Any, a: Any, array: Any) -> Any:
    """Whole numbers as the array's kind of number, which is no narrower."""
    kind = Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convert = builder.sitofp if array.dtype == types.float32 else builder.sext
        return convert(values[0], context.get_value_type(kind))

    return kind(a, array), generate


@intrinsic
def magnitude(_: Any, a: Any) -> Any:
    def emit(builder: Any, a: Any) -> Any:
        if _is_whole(a):
            return _choose(builder, a, a.type(None), a, builder.sub(a.type(None), a))
        return _call(builder, "fabs", a)

    return a(a), _lanewise(emit, a)


@intrinsic
def less_or_zero(_: Any, a: Any, b: Any) -> Any:
    """`max(a - b, 0)` for whole numbers that are not negative."""
    return a(a, b), _lanewise(lambda builder, a, b: _call(builder, "usub.sat", a, b), a)


@intrinsic
def and_not(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(lambda builder, a, b: builder.and_(a, builder.xor(b, _all(b.type, -1))), a)


@intrinsic
def high_product(_: Any, a: Any, b: Any) -> Any:
    """`a * b >> 16` for 16-bit numbers."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), LANES)
        product = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
        return builder.trunc(builder.lshr(product, _all(wide, 16)), a.type)

    return a(a, b), _lanewise(emit, a)


@intrinsic
def byte_products(_: Any, signed: Any, unsigned: Any) -> Any:
    """Low byte times low byte plus high byte times high byte, which must fit in the 16 bits of a lane.

    It is the one operation for which LLVM does not find the x86 instruction by itself.
    """

    def emit(builder: Any, signed: Any, unsigned: Any) -> Any:
        if _AVX2:
            name = "llvm.x86.avx512.pmaddubs.w.512" if _AVX512 else "llvm.x86.avx2.pmadd.ub.sw"
            halves = ir.VectorType(ir.IntType(8), 2 * LANES)
            kind = ir.FunctionType(signed.type, [halves, halves])
            function = cgutils.get_or_insert_function(builder.module, kind, name)
            return builder.call(function, [builder.bitcast(value, halves) for value in (unsigned, signed)])
        byte, mask = _all(signed.type, 8), _all(signed.type, 255)
        low = builder.mul(builder.ashr(builder.shl(signed, byte), byte), builder.and_(unsigned, mask))
        return builder.add(low, builder.mul(builder.ashr(signed, byte), builder.lshr(unsigned, byte)))

    return signed(signed, unsigned), _lanewise(emit, signed)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return a(a, b, then, otherwise), _lanewise(_choose, a)


@intrinsic
def if_equal(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """For whole numbers."""

    def emit(builder: Any, a: Any, b: Any, *choices: Any) -> Any:
        return builder.select(builder.icmp_signed("==", a, b), *choices)

    return a(a, b, then, otherwise), _lanewise(emit, a)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(lambda builder, a, b: _choose(builder, a, b, a, b), a)


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(lambda builder, a, b: _choose(builder, b, a, a, b), a)


@intrinsic
def any_less(_: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(_greater(builder, b, a), ir.IntType(a.type.count))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(a, b), _lanewise(emit, a)


def _define(symbol: Any, emit: Callable[..., Any], *dtypes: types.Number) -> None:
    """An operator with a vector on its left."""
    vectors = [Vector(dtype) for dtype in dtypes]
    type_callable(symbol)(lambda _: lambda a, b: a if a in vectors else None)
    for vector in vectors:
        lower_builtin(symbol, vector, types.Any)(_lanewise(emit, vector))


_FLOATS, _WHOLE = (types.float32, types.float64), (types.int8, types.int16, types.int32, types.uint64)
_define(operator.add, ir.IRBuilder.fadd, *_FLOATS)
_define(operator.iadd, ir.IRBuilder.fadd, *_FLOATS)
_define(operator.sub, ir.IRBuilder.fsub, *_FLOATS)
_define(operator.mul, ir.IRBuilder.fmul, *_FLOATS)
_define(operator.add, ir.IRBuilder.add, *_WHOLE)
_define(operator.iadd, ir.IRBuilder.add, *_WHOLE)
_define(operator.sub, ir.IRBuilder.sub, *_WHOLE)
_define(operator.mul, ir.IRBuilder.mul, *_WHOLE)
_define(operator.and_, ir.IRBuilder.and_, *_WHOLE)
_define(operator.rshift, ir.IRBuilder.ashr, types.int16)
_define(operator.or_, ir.IRBuilder.or_, *_WHOLE)
_define(operator.xor, ir.IRBuilder.xor, *_WHOLE)
_define(operator.lshift, ir.IRBuilder.shl, *_WHOLE)
_define(operator.rshift, ir.IRBuilder.lshr, types.uint64)
