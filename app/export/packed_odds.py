"""The table of match equity in a form that compresses ten times better, for a module that is downloaded.

Each chance is rounded to 16 bits. The table is smooth, so it keeps their differences along both leads, with
the signs folded in, as three planes of bytes.
"""

import numpy as np

from sunwise.envs.compile.bits import as_int64
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array

_WHOLE = 2**16


def packed(chances: np.ndarray) -> np.ndarray:
    steps = np.diff(np.diff(np.rint(chances * _WHOLE).astype(np.int64), axis=2, prepend=0), axis=3, prepend=0)
    folded = (steps << 1 ^ steps >> 63).ravel()
    return np.array([folded >> shift & 0xFF for shift in (0, 8, 16)], np.uint8)


@kernel
def unpack(planes: Array, chances: Array) -> int:
    at = 0
    for by_dealer in chances:
        for plane in by_dealer:
            for i in range(plane.shape[0]):
                across = 0
                for j in range(plane.shape[1]):
                    folded = (
                        as_int64(planes[0, at]) | as_int64(planes[1, at]) << 8 | as_int64(planes[2, at]) << 16
                    )
                    across, at = across + (folded >> 1 ^ -(folded & 1)), at + 1
                    plane[i, j] = across / _WHOLE + (plane[i - 1, j] if i else 0)
    return 0
