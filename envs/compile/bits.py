"""Small sets as the bits of a non-negative int64: member n is bit n."""

from collections.abc import Callable, Iterable
from typing import Any

import numba
from numba.extending import intrinsic


def _operation(emit: Callable[..., Any]) -> Callable[[Any], int]:
    """A few instructions on one int64, inlined so that no width of argument is compiled twice."""

    def typed(_context: Any, _value: Any) -> Any:
        def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context)

        return numba.int64(numba.int64), build

    return intrinsic(typed)


# For kernels only.
bit = _operation(lambda b, n, _: b.shl(n.type(1), n))  # the set of n alone
size = _operation(lambda b, bits, _: b.ctpop(bits))
lowest = _operation(lambda b, bits, c: b.cttz(bits, c.get_constant(numba.boolean, False)))  # 64 if empty
without_lowest = _operation(lambda b, bits, _: b.and_(bits, b.sub(bits, bits.type(1))))


def to_bits(items: Iterable[int]) -> int:
    return sum(1 << item for item in set(items))


def members(bits: int) -> list[int]:
    """The set's members in ascending order."""
    bits, found = int(bits), []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found
