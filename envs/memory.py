"""Memory for kernels, which cannot allocate: stack arrays, and whole-record copies."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


def _scratch(_context: Any, length: Any, dtype: Any) -> Any:
    """An uninitialised array on a kernel's stack: `scratch(48, np.int16)`. The length is a constant."""
    if not isinstance(length, numba.types.IntegerLiteral):
        return None
    array_type = numba.types.Array(dtype.dtype, 1, "C")

    def build(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        item = context.get_data_type(dtype.dtype)
        size = context.get_constant(numba.types.intp, context.get_abi_sizeof(item))
        array = context.make_array(array_type)(context, builder)
        populate_array(
            array,
            data=cgutils.alloca_once(builder, item, size=length.literal_value),
            shape=[context.get_constant(numba.types.intp, length.literal_value)],
            strides=[size],
            itemsize=size,
            meminfo=None,
        )
        return array._getvalue()

    return array_type(length, dtype), build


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
