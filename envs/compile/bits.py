"""Small sets as the bits of a non-negative int64: member n is bit n."""

from collections.abc import Callable, Iterable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from sunwise.envs.compile.blocks import Block, call_llvm


def _operation(emit: Callable[..., Any]) -> Callable[[Any], Any]:
    """A few instructions on an int64 or a block of them, inlined so that no width is compiled twice."""

    def typed(_context: Any, value: Any) -> Any:
        def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0])

        if isinstance(value, Block):
            return Block(numba.int64, value.length)(value), build
        return numba.int64(numba.int64), build

    return intrinsic(typed)


# For kernels only.
bit = _operation(lambda b, n: b.shl(n.type(1), n))  # the set of n alone
size = _operation(lambda b, bits: call_llvm(b, "ctpop", bits))
lowest = _operation(lambda b, bits: call_llvm(b, "cttz", bits, ir.IntType(1)(0)))  # 64 if empty
without_lowest = _operation(lambda b, bits: b.and_(bits, b.sub(bits, bits.type(1))))


def to_bits(items: Iterable[int]) -> int:
    return sum(1 << item for item in set(items))


def members(bits: int) -> list[int]:
    """The set's members in ascending order."""
    bits, found = int(bits), []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


as_int64: Any = np.int64  # for a constant or a narrower number, so that no kernel is compiled for its type
