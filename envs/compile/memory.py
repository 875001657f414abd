"""Memory for kernels, which cannot allocate: stack arrays, and whole-record copies."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic


def _scratch(_context: Any, length: Any, dtype: Any) -> Any:
    """An uninitialised array on a kernel's stack: `scratch(48, np.int16)`. The length is a constant."""
    if not isinstance(length, numba.types.IntegerLiteral):
        return None
    array_type = numba.types.Array(dtype.dtype, 1, "C")

    def build(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        data = cgutils.alloca_once(builder, context.get_data_type(dtype.dtype), size=length.literal_value)
        return _array_at(context, builder, array_type, data, length.literal_value)

    return array_type(length, dtype), build


def _record_bytes(_context: Any, record: Any) -> Any:
    """`record_bytes(record)` is the record's own memory, as an array of uint8."""
    array_type = numba.types.Array(numba.uint8, 1, "C")

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = builder.bitcast(arguments[0], cgutils.voidptr_t)
        return _array_at(context, builder, array_type, data, record.size)

    return array_type(record), build


def _array_at(context: Any, builder: Any, array_type: Any, data: Any, length: int) -> Any:
    from numba.np.arrayobj import populate_array  # slow to import, and only compiling needs it

    size = context.get_constant(numba.intp, context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    array, shape = context.make_array(array_type)(context, builder), context.get_constant(numba.intp, length)
    populate_array(array, data=data, shape=[shape], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _copy_record(_context: Any, target: Any, source: Any) -> Any:
    """`copy_record(target, source)`. Numba's own assignment of a record moves it byte by byte."""
    if not isinstance(target, numba.types.Record) or target != source:
        return None

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cgutils.raw_memcpy(builder, *arguments, context.get_constant(numba.types.intp, target.size), 1)

    return numba.types.void(target, source), build


def _clear_record(_context: Any, record: Any) -> Any:
    """`clear_record(record)` sets every byte to zero."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], context.get_constant(numba.types.intp, record.size), 0)

    return numba.types.void(record), build


scratch: Callable[[int, Any], Any] = intrinsic(prefer_literal=True)(_scratch)
copy_record: Callable[[Any, Any], None] = intrinsic(_copy_record)
clear_record: Callable[[Any], None] = intrinsic(_clear_record)
record_bytes: Callable[[Any], Any] = intrinsic(_record_bytes)
