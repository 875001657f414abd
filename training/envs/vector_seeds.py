"""`gymnasium.make_vec` gives every lane the same keywords, `seed` too, and does not tell it which it is."""

import inspect
from collections.abc import Iterator
from itertools import count
from weakref import WeakKeyDictionary

from gymnasium.vector import SyncVectorEnv

from sunwise.configs.io.schema import whole_number

_lanes: WeakKeyDictionary[SyncVectorEnv, Iterator[int]] = WeakKeyDictionary()


def seed_of_lane(seed: int | None) -> int | None:
    """The seed plus the lane, as `reset(seed=…)` would give it, if `make_vec` is making this environment."""
    frame, in_make_vec = inspect.currentframe(), False
    while seed is not None and frame:
        in_make_vec |= frame.f_code.co_name == "create_single_env"
        if in_make_vec and frame.f_code.co_name == "_async_worker":
            return whole_number("seed", seed, 0) + frame.f_locals["index"]
        if in_make_vec and isinstance(vector := frame.f_locals.get("self"), SyncVectorEnv):
            return whole_number("seed", seed, 0) + next(_lanes.setdefault(vector, count()))
        frame = frame.f_back
    return seed
