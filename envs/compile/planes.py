"""What encoders write into: float32s or scaled bytes, a feature or a whole plane of bits at a time."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, make_attribute_wrapper, models, overload, register_model

F = TypeVar("F")

_FLOATS = numba.types.Array(numba.float32, 1, "C")
_BYTES = numba.types.Array(numba.int8, 1, "C")


class _Scaled(numba.types.Type):
    """Reads and writes as float32s do, but keeps each feature times its `scale`, rounded, in `cells`."""


_SCALED = _Scaled("Scaled")
register_model(_Scaled)(
    lambda manager, kind: models.StructModel(manager, kind, [("cells", _BYTES), ("scale", _BYTES)])
)
for _field in "cells", "scale":
    make_attribute_wrapper(_Scaled, _field, _field)


def _scaled_bytes(_context: Any, cells: Any, scale: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        made = cgutils.create_struct_proxy(_SCALED)(context, builder)
        made.cells, made.scale = arguments
        return made._getvalue()

    return _SCALED(_BYTES, _BYTES), build


@overload(operator.getitem)
def _read(out: Any, at: Any) -> Any:
    def read(out: Any, at: Any) -> Any:
        return out.cells[np.uint64(at)] / out.scale[np.uint64(at)]

    return read if out == _SCALED else None


@overload(operator.setitem)
def _write(out: Any, at: Any, value: Any) -> Any:
    def write(out: Any, at: Any, value: Any) -> Any:
        out.cells[np.uint64(at)] = np.int32(np.rint(np.float32(value) * np.float32(out.scale[np.uint64(at)])))

    return write if out == _SCALED else None


def takes_bytes(encode: F) -> F:
    """Marks an encoder that only indexes its output and writes planes, and so can fill `scaled_bytes`."""
    vars(encode)["takes_bytes"] = True
    return encode


def _pieces(count: int) -> Iterator[tuple[int, int]]:
    """Each vector's start and width. LLVM 15 crashes on some widths that are not powers of two."""
    first = 0
    for width in 16, 8, 4, 2, 1:
        while count - first >= width:
            yield first, width
            first += width


def _plane_writer(adding: bool) -> Callable[[Any, int, int, int], None]:
    def typed(_context: Any, out: Any, at: Any, bits: Any, length: Any) -> Any:
        if not isinstance(length, numba.types.IntegerLiteral):
            return None
        count, is_scaled = length.literal_value, out == _SCALED

        def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
            target, start, members, _ = arguments
            if is_scaled:
                pair = cgutils.create_struct_proxy(_SCALED)(context, builder, target)
                array, scale = (context.make_array(_BYTES)(context, builder, it) for it in pair)
            else:
                array = context.make_array(_FLOATS)(context, builder, target)
            if context.enable_boundscheck:
                for index in start, builder.add(start, start.type(count - 1)):
                    cgutils.do_boundscheck(context, builder, index, array.nitems, 0)
            for first, width in _pieces(count):
                index = builder.add(start, start.type(first))
                vector = ir.VectorType(ir.IntType(8) if is_scaled else ir.FloatType(), width)
                place = builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())
                ones = vector([1] * width)
                if is_scaled:
                    ones = builder.load(
                        builder.bitcast(builder.gep(scale.data, [index]), place.type), align=1
                    )
                own = builder.trunc(builder.lshr(members, start.type(first)), ir.IntType(width))
                plane = builder.select(
                    builder.bitcast(own, ir.VectorType(ir.IntType(1), width)), ones, vector(None)
                )
                if adding:
                    plane = (builder.add if is_scaled else builder.fadd)(builder.load(place, align=1), plane)
                builder.store(plane, place, align=1)

        return numba.types.void(_SCALED if is_scaled else _FLOATS, numba.int64, numba.int64, length), build

    return intrinsic(prefer_literal=True)(typed)


scaled_bytes: Callable[[Any, Any], Any] = intrinsic(_scaled_bytes)
# `set_plane(out, at, bits, length)` writes 1 or 0 for each of the lowest `length` bits, a constant.
set_plane = _plane_writer(adding=False)
add_plane = _plane_writer(adding=True)
