"""What changes in users' bots as they play. If it is only chance, resuming can skip their earlier moves."""

import hashlib
import json
import pickle
from collections.abc import Sequence
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from sunwise.agents import Agent
from sunwise.agents.copies import set_stream_keys, stream_keys
from sunwise.agents.randomness import global_generators, is_generator, set_state, state_of
from sunwise.envs import Game


class BotState(pickle.Pickler):
    """Pickling visits all that a bot holds. Only a digest of the pickle is kept.

    Attributes:
        memory: a digest of all but their random generators, or None if some part cannot be looked into.
        chance: the kind of each generator, the global ones included, and its state as JSON.
    """

    def __init__(self, bots: Sequence[object]) -> None:
        digest = hashlib.sha256()
        super().__init__(SimpleNamespace(write=digest.update))
        self._generators: dict[int, Any] = {id(each): each for each in global_generators()}
        try:
            self.dump(bots)
            self.memory: str | None = digest.hexdigest()
            self.chance = [[type(each).__name__, _state(each)] for each in self._generators.values()]
        except Exception:  # pickling runs the user's own code
            self.memory = None

    def persistent_id(self, value: Any) -> int | None:
        if is_generator(value) or (isinstance(value, Agent) and value.threadsafe):
            self._generators[id(value)] = value
        elif not isinstance(value, type | FunctionType | ModuleType | Game):
            return None
        return id(value)

    def fits(self, chance: list[list[str]]) -> bool:
        """Whether an earlier `chance` could be that of these bots."""
        return self.memory is not None and [kind for kind, _ in chance] == [kind for kind, _ in self.chance]

    def restore(self, chance: list[list[str]]) -> None:
        for generator, (_, state) in zip(self._generators.values(), chance, strict=True):
            _set_state(generator, json.loads(state))


def _state(generator: Any) -> str:
    return json.dumps(stream_keys(generator) if isinstance(generator, Agent) else state_of(generator))


def _set_state(generator: Any, state: Any) -> None:
    if isinstance(generator, Agent):
        set_stream_keys(generator, state)
    else:
        set_state(generator, state)
