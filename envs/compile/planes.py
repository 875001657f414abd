"""A set of bits as a plane of float32s, in a few vector instructions where the processor has them."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_FLAT = numba.types.Array(numba.float32, 1, "C")


def _plane_writer(adding: bool) -> Callable[[Any, int, int, int], None]:
    def typed(_context: Any, out: Any, at: Any, bits: Any, length: Any) -> Any:
        if not isinstance(length, numba.types.IntegerLiteral):
            return None
        count = length.literal_value

        def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
            array, start = context.make_array(_FLAT)(context, builder, arguments[0]), arguments[1]
            if context.enable_boundscheck:
                for index in start, builder.add(start, start.type(count - 1)):
                    cgutils.do_boundscheck(context, builder, index, array.nitems, 0)
            for first in range(0, count, 16):
                width = min(count - first, 16)
                floats = ir.VectorType(ir.FloatType(), width)
                own = builder.trunc(builder.lshr(arguments[2], start.type(first)), ir.IntType(width))
                plane = builder.uitofp(builder.bitcast(own, ir.VectorType(ir.IntType(1), width)), floats)
                place = builder.gep(array.data, [builder.add(start, start.type(first))])
                address = builder.bitcast(place, floats.as_pointer())
                if adding:
                    plane = builder.fadd(builder.load(address, align=4), plane)
                builder.store(plane, address, align=4)

        return numba.types.void(_FLAT, numba.int64, numba.int64, length), build

    return intrinsic(prefer_literal=True)(typed)


# `set_plane(out, at, bits, length)` writes 1 or 0 for each of the lowest `length` bits, a constant.
set_plane = _plane_writer(adding=False)
add_plane = _plane_writer(adding=True)
