"""Sixteen 32-bit floats as one value, for Numba code that works on sixteen melodies at once.

Numba vectorises a loop but cannot hold a vector in a register from one step of a recurrence to the next.
These few operations are LLVM's portable vector instructions, so they compile to whatever the processor
has: AVX-512, AVX2, SSE or NEON. Arrays are contiguous, and offsets count elements and are not checked.

Numba's cache does not notice a change to this file. After one, save `kernel.py` as well.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16
intrinsic: Any = extending.intrinsic  # its own annotations take the typing context for an argument
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class LanesType(types.Type):
    pass


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = LanesType("lanes")


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context: Any, builder: Any, kind: Any, place: Any, of: Any) -> Any:
    array, offset = place
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), of.as_pointer())


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(values))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values)


def _lanewise(emit: Callable[..., Any], *kinds: Any) -> tuple[Any, Callable[..., Any]]:
    """The signature and code of an operation on lanes, where a plain number stands for itself in each."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *[v if kind == _lanes else _spread(builder, v) for kind, v in pairs])

    return _lanes(*[kind if kind == _lanes else types.float32 for kind in kinds]), generate


@intrinsic
def spread(_: Any, a: Any) -> Any:
    return _lanewise(lambda builder, a: a, a)


@intrinsic
def _add(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(ir.IRBuilder.fadd, a, b)


@intrinsic
def _subtract(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(ir.IRBuilder.fsub, a, b)


overload(operator.add)(lambda a, b: (lambda a, b: _add(a, b)) if a == _lanes else None)
overload(operator.iadd)(lambda a, b: (lambda a, b: _add(a, b)) if a == _lanes else None)
overload(operator.sub)(lambda a, b: (lambda a, b: _subtract(a, b)) if a == _lanes else None)


@intrinsic
def magnitude(_: Any, a: Any) -> Any:
    return _lanewise(lambda builder, a: _call(builder, "fabs", a), a)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    return _lanewise(lambda builder, *values: _call(builder, "fmuladd", *values), a, b, c)


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return _lanewise(_choose, a, b, then, otherwise)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: _choose(builder, a, b, a, b), a, b)


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: _choose(builder, b, a, a, b), a, b)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values, _VECTOR), align=4)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, a: Any) -> Any:
    """Into an array of floats, or of bytes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = values[2]
        if array.dtype == types.int8:
            value = builder.fptosi(value, ir.VectorType(ir.IntType(8), LANES))
        builder.store(value, _address(context, builder, array, values[:2], value.type), align=1)

    return types.void(array, types.intp, a), generate


@intrinsic(prefer_literal=True)
def load_several(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """A tuple of `count` values that follow each other."""
    kind = types.UniTuple(_lanes, count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _address(context, builder, array, values[:2], _VECTOR)
        loaded = [builder.load(cgutils.gep(builder, first, k), align=4) for k in range(len(kind))]
        return context.make_tuple(builder, kind, loaded)

    return kind(array, types.intp, count), generate


@intrinsic
def dot(_: Any, several: Any, array: Any, offset: Any, start: Any) -> Any:
    """`start`, plus each of `several` times the next number in `array`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _address(context, builder, array, values[1:3], ir.FloatType())
        total = _spread(builder, values[3])
        for k, value in enumerate(cgutils.unpack_tuple(builder, values[0])):
            factor = _spread(builder, builder.load(cgutils.gep(builder, first, k)))
            total = _call(builder, "fmuladd", value, factor, total)
        return total

    return _lanes(several, array, types.intp, types.float32), generate
