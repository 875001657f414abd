"""Random numbers without shared state.

A *key* is an int64. `derive(key, n)` hashes it into an unrelated key, so every use of chance has
its own address (seed, lane, match, round, draw) and none can shift another.
"""

from typing import Any

import numpy as np

from sunwise.configs.io.schema import whole_number
from sunwise.envs.compile.jit import kernel


@kernel
def derive(key: Any, index: Any) -> Any:
    """A key that is unrelated to `key`: output `index` of the SplitMix64 generator that starts there."""
    z = np.uint64(key) + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))


@kernel
def below(key: Any, limit: Any) -> Any:
    """The key as a uniform integer in [0, limit), with a bias under limit / 2**32."""
    return np.int64(((np.uint64(key) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@kernel
def uniform(key: Any) -> Any:
    """The key as a uniform float in [0, 1)."""
    return np.float64(np.uint64(key) >> np.uint64(11)) / 2.0**53


@kernel
def shuffle(items: Any, count: int, key: Any) -> None:
    """Shuffles the first `count` items in place."""
    for last in range(count - 1, 0, -1):
        other = np.uint64(below(derive(key, last), last + 1))
        items[last], items[other] = items[other], items[last]


@kernel
def _derive_each(keys: Any, indices: Any, out: Any) -> None:
    for i in range(len(out)):
        out[i] = derive(keys[i], indices[i])


def derive_keys(keys: Any, indices: Any) -> np.ndarray:
    """`derive` for arrays, either of which may be one number."""
    pair = np.empty((2, max(np.size(keys), np.size(indices))), np.int64)
    pair[0], pair[1] = keys, indices
    out = np.empty(pair.shape[1], np.int64)
    _derive_each(pair[0], pair[1], out)
    return out


def seed_key(seed: int | None, purpose: str) -> int:
    """The root key of a user's seed; a fresh one for None. Purposes get unrelated keys."""
    entropy = None if seed is None else whole_number("seed", seed, 0)
    sequence = np.random.SeedSequence(entropy, spawn_key=tuple(purpose.encode()))
    return int(sequence.generate_state(1, np.uint64).view(np.int64)[0])
