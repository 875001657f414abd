"""Vector instructions for the network's kernel, which LLVM does not find in plain loops.

A *block* is WIDE float32s that stay in registers. Each operation reads WIDE items from `at` on.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDE = 64

_VECTOR = ir.VectorType(ir.FloatType(), WIDE)
_FLAT = numba.types.Array(numba.float32, 1, "C")


class _BlockType(numba.types.Type):
    pass


_BLOCK = _BlockType("Block")
register_model(_BlockType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _VECTOR))


def _address(context: Any, builder: Any, array: Any, at: Any) -> Any:
    data = context.make_array(_FLAT)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDE)(None))


def _load(_context: Any, array: Any, at: Any) -> Any:
    """`load(array, at)` is a block."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, *arguments), align=4)

    return _BLOCK(_FLAT, numba.int64), build


def _store(_context: Any, array: Any, at: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, *arguments[:2]), align=4)

    return numba.types.void(_FLAT, numba.int64, _BLOCK), build


def _add_times(_context: Any, block: Any, factor: Any, other: Any) -> Any:
    """`add_times(block, factor, other)` is block + factor × other."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{WIDE}f32")
        return builder.call(fused, [_spread(builder, arguments[1]), arguments[2], arguments[0]])

    return _BLOCK(_BLOCK, numba.float32, _BLOCK), build


def _active(_context: Any, block: Any, floor: Any) -> Any:
    """`active(block, floor)` is the bits of the items that are above `floor` and not zero."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], _spread(builder, arguments[1]))
        nonzero = builder.fcmp_ordered("!=", arguments[0], _VECTOR(None))
        return builder.bitcast(builder.and_(above, nonzero), ir.IntType(WIDE))

    return numba.int64(_BLOCK, numba.float32), build


load: Callable[[Any, int], Any] = intrinsic(_load)
store: Callable[[Any, int, Any], None] = intrinsic(_store)
add_times: Callable[[Any, Any, Any], Any] = intrinsic(_add_times)
active: Callable[[Any, Any], int] = intrinsic(_active)
