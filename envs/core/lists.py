"""Lists of numbers, as kernels write them. Past the end of their room they only count."""

from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array

BREAK = -1  # ends each of several lists that are written as one


@kernel
def put_item(out: Array, at: int, item: int) -> int:
    """Gives where the next goes."""
    if at < len(out):
        out[at] = item
    return at + 1


@kernel
def put_items(out: Array, at: int, items: Array) -> int:
    for item in items:
        at = put_item(out, at, item + 0)
    return at


@kernel
def put_members(out: Array, at: int, bits: int) -> int:
    while bits:
        at, bits = put_item(out, at, lowest(bits)), without_lowest(bits)
    return at
