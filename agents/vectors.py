"""Vector instructions for the network's kernel, which LLVM does not find in plain loops.

A *block* is some float32s that stay in registers. Its length is a constant multiple of 16. LLVM splits
it into whatever vectors the processor has, so the same code runs everywhere.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDE = 64  # the items that `active` tells apart

_VECTOR = ir.VectorType(ir.FloatType(), 16)
_FLAT = numba.types.Array(numba.float32, 1, "C")


class _Block(numba.types.Type):
    def __init__(self, length: int) -> None:
        super().__init__(f"Block{length}")
        self.parts = length // _VECTOR.count
        self.vectors = ir.ArrayType(_VECTOR, self.parts)


register_model(_Block)(lambda manager, block: models.PrimitiveModel(manager, block, block.vectors))


def _addresses(context: Any, builder: Any, array: Any, at: Any, block: _Block) -> list[Any]:
    data = context.make_array(_FLAT)(context, builder, array).data
    first = builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())
    return [builder.gep(first, [at.type(part)]) for part in range(block.parts)]


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _VECTOR.count)(None))


def _load(_context: Any, array: Any, at: Any, length: Any) -> Any:
    """`load(array, at, length)` is a block."""
    if not isinstance(length, numba.types.IntegerLiteral):
        return None
    block = _Block(length.literal_value)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, arguments[0], arguments[1], block)
        return cgutils.pack_array(builder, [builder.load(address, align=4) for address in addresses])

    return block(_FLAT, numba.int64, length), build


def _store(_context: Any, array: Any, at: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        for part, address in enumerate(_addresses(context, builder, arguments[0], arguments[1], block)):
            builder.store(builder.extract_value(arguments[2], part), address, align=4)

    return numba.types.void(_FLAT, numba.int64, block), build


def _add_times(_context: Any, block: Any, factor: Any, other: Any) -> Any:
    """`add_times(block, factor, other)` is block + factor × other."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{_VECTOR.count}f32")
        sums, items = (cgutils.unpack_tuple(builder, arguments[side], block.parts) for side in (0, 2))
        times = _spread(builder, arguments[1])
        parts = [builder.call(fused, [times, item, own]) for item, own in zip(items, sums, strict=True)]
        return cgutils.pack_array(builder, parts)

    return block(block, numba.float32, block), build


def _active(_context: Any, block: Any, floor: Any) -> Any:
    """`active(block, floor)` is the bits of the WIDE items that are above `floor` and not zero."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        least, bits = _spread(builder, arguments[1]), ir.IntType(WIDE)(0)
        for part, items in enumerate(cgutils.unpack_tuple(builder, arguments[0], WIDE // _VECTOR.count)):
            above = builder.fcmp_ordered(">", items, least)
            nonzero = builder.fcmp_ordered("!=", items, _VECTOR(None))
            own = builder.bitcast(builder.and_(above, nonzero), ir.IntType(_VECTOR.count))
            bits = builder.or_(
                bits, builder.shl(builder.zext(own, bits.type), bits.type(part * _VECTOR.count))
            )
        return bits

    return numba.int64(_Block(WIDE), numba.float32), build


load: Callable[[Any, int, int], Any] = intrinsic(prefer_literal=True)(_load)
store: Callable[[Any, int, Any], None] = intrinsic(_store)
add_times: Callable[[Any, Any, Any], Any] = intrinsic(_add_times)
active: Callable[[Any, Any], int] = intrinsic(_active)
