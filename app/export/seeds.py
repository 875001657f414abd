"""`seed_key` as a kernel, so that an export deals what Python does. This is NumPy's SeedSequence."""

import numpy as np

from sunwise.envs.compile.bits import as_int64
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array

DEALS, AGENT = (np.array(list(purpose), np.int64) for purpose in (b"deals", b"agent"))
_WORD, _POOL = 0xFFFFFFFF, 4


@kernel
def _hashed(value: int, salt: int, step: int) -> tuple[int, int]:
    """With the next salt."""
    following = salt * step & _WORD
    value = (value ^ salt) * following & _WORD
    return value ^ value >> 16, following


@kernel
def key_of(seed: int, purpose: Array) -> int:
    """The seed's 64 bits count as unsigned."""
    pool, salt, step = scratch(_POOL, np.int64), as_int64(0x43B0D7E5), as_int64(0x931E8875)
    for at in range(_POOL):
        pool[at], salt = _hashed(seed >> 32 * at & _WORD if at < 2 else 0, salt, step)
    for source in range(_POOL + len(purpose)):
        for at in range(_POOL):
            if at != source:
                value, salt = _hashed(pool[source] if source < _POOL else purpose[source - _POOL], salt, step)
                mixed = (0xCA01F9DD * pool[at] - 0x4973F715 * value) & _WORD
                pool[at] = mixed ^ mixed >> 16
    low, salt = _hashed(pool[0], as_int64(0x8B51F9DD), as_int64(0x58F38DED))
    return low | _hashed(pool[1], salt, as_int64(0x58F38DED))[0] << 32
