"""Calls a kernel without Numba's check of its arguments' types, which costs more than a move does."""

from collections.abc import Callable, Hashable
from typing import Any

import numba

_ENTRIES: dict[tuple[Any, Hashable], Callable[..., Any]] = {}


def entry_point(kernel: Any, variant: Hashable, *example: Any) -> Callable[..., Any]:
    """The kernel for arguments of exactly these types. `variant` tells examples of other types apart."""
    if (kernel, variant) not in _ENTRIES:
        _ENTRIES[kernel, variant] = kernel.compile(tuple(map(numba.typeof, example)))
    return _ENTRIES[kernel, variant]
