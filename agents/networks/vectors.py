"""Strips, in which the network's kernel keeps a row's sums: tuples of blocks of 16 float32s."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic

from sunwise.envs.compile.blocks import Block, address_of, call_llvm, converted, larger

_GIVEN = vars(config)["CPU_FEATURES"]
_FEATURES = codegen.get_host_cpu_features() if _GIVEN is None else _GIVEN

WIDE = 32  # the inputs that are told from zero at once
# Whether there are registers for the sums of two rows at once, which then share each load of a weight.
IN_PAIRS = int("+avx512f" in _FEATURES)

_PART = Block(types.float32, 16)
_FLAT = types.Array(types.float32, 1, "C")


def _addresses(context: Any, builder: Any, array: Any, at: Any, strip: Any) -> list[Any]:
    starts = (builder.add(at, at.type(part * _PART.length)) for part in range(len(strip)))
    return [address_of(context, builder, _FLAT, array, start, _PART) for start in starts]


def _load_strip(_context: Any, array: Any, at: Any, length: Any) -> Any:
    """`load_strip(array, at, length)`, for a constant multiple of 16."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    strip = types.UniTuple(_PART, length.literal_value // _PART.length)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, arguments[0], arguments[1], strip)
        return cgutils.pack_array(builder, [builder.load(address, align=4) for address in addresses])

    return strip(_FLAT, types.int64, length), build


def _store_strip(_context: Any, array: Any, at: Any, strip: Any, floor: Any) -> Any:
    """`store_strip(array, at, strip, floor)` writes the larger of each item and `floor`."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        least = converted(context, builder, arguments[3], types.float32, _PART)
        for part, address in enumerate(_addresses(context, builder, arguments[0], arguments[1], strip)):
            builder.store(larger(builder, least, builder.extract_value(arguments[2], part)), address, align=4)

    return types.void(_FLAT, types.int64, strip, types.float32), build


def _add_times(_context: Any, strip: Any, factor: Any, other: Any) -> Any:
    """`add_times(strip, factor, other)` is strip + factor × other."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        sums, items = (cgutils.unpack_tuple(builder, arguments[side], len(strip)) for side in (0, 2))
        times = converted(context, builder, arguments[1], types.float32, _PART)
        parts = [call_llvm(builder, "fmuladd", times, *pair) for pair in zip(items, sums, strict=True)]
        return cgutils.pack_array(builder, parts)

    return strip(strip, types.float32, strip), build


load_strip: Callable[[Any, int, int], Any] = intrinsic(prefer_literal=True)(_load_strip)
store_strip: Callable[[Any, int, Any, Any], None] = intrinsic(_store_strip)
add_times: Callable[[Any, Any, Any], Any] = intrinsic(_add_times)
