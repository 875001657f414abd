"""The random generators of users' code: Python's, NumPy's and torch's, both global ones and its own."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

import numpy as np

_has_turn = ContextVar("has_turn", default=False)
_turn = Lock()  # the global generators serve every thread, so seeded jobs take turns at them


def _free_turn() -> None:
    global _turn
    _turn = Lock()


if hasattr(os, "register_at_fork"):  # the thread that has the turn does not come along
    os.register_at_fork(after_in_child=_free_turn)


def _torch() -> Any:
    """None unless something has imported it."""
    torch = sys.modules.get("torch")
    return torch if hasattr(torch, "default_generator") else None


def is_generator(value: object) -> bool:
    kinds = random.Random, np.random.BitGenerator, np.random.RandomState
    return isinstance(value, (*kinds, _torch().Generator) if _torch() else kinds)


def held_generator(value: object) -> Any:
    """What `reseed` takes, if this is a generator of any kind, and otherwise None."""
    value = value.bit_generator if isinstance(value, np.random.Generator) else value
    return value if is_generator(value) else None


def global_generators() -> list[Any]:
    """A module stands for its own generator."""
    return [random, np.random, *([_torch().default_generator] if _torch() else [])]


def reseed(generator: Any, seed: int) -> None:
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(seed).state
    elif hasattr(generator, "manual_seed"):
        generator.manual_seed(seed)
    else:
        generator.seed(seed)


def state_of(generator: Any) -> Any:
    """As data that JSON can hold."""
    if isinstance(generator, np.random.BitGenerator):
        return _listed(generator.state)
    if hasattr(generator, "manual_seed"):
        return generator.get_state().tolist()
    return (
        generator.getstate() if hasattr(generator, "getstate") else _listed(generator.get_state(legacy=False))
    )


def _listed(state: Any) -> Any:
    if isinstance(state, dict):
        return {key: _listed(value) for key, value in state.items()}
    return state.tolist() if isinstance(state, np.ndarray) else state


def set_state(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.BitGenerator):
        generator.state = state
    elif hasattr(generator, "manual_seed"):
        generator.set_state(_torch().tensor(state, dtype=_torch().uint8))
    elif hasattr(generator, "setstate"):
        generator.setstate((state[0], tuple(state[1]), state[2]))
    else:
        generator.set_state(state)


@contextmanager
def seeded_random(key: int) -> Iterator[None]:
    """Seeds the global generators, and puts them back afterwards. Other threads' seeded blocks wait."""
    with ExitStack() as stack:
        if not _has_turn.get():
            stack.enter_context(_turn)
            stack.callback(_has_turn.reset, _has_turn.set(True))
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        random.seed(key)
        np.random.seed(key % 2**32)  # noqa: NPY002
        if torch := _torch():
            gpus = torch.cuda.default_generators if torch.cuda.is_initialized() else ()
            for generator in torch.default_generator, *gpus:
                stack.callback(generator.set_state, generator.get_state())
                generator.manual_seed(key % 2**63)
        yield
