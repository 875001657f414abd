"""Agents whose strategy is a kernel."""

from collections.abc import Callable

import numpy as np

from sunwise.agents.base import Agent
from sunwise.envs import Game, Views
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import below, derive
from sunwise.envs.core.verbs import Array, Record

Strategy = Callable[[Record, Record, Array, int], int]


def choose(view: Record, rules: Record, actions: Array, key: int) -> int:
    """The form of a strategy: one of `actions`, which are the legal ones. `key` is its only chance."""
    raise NotImplementedError


@kernel
def at_random(view: Record, rules: Record, actions: Array, key: int) -> int:
    return actions[below(key, len(actions))] + 0


def _choose_each(views: Array, rules: Array, options: Array, counts: Array, key: int, out: Array) -> None:
    for i in range(len(views)):
        if counts[i] == 1:
            out[i] = options[i, 0]
        else:
            out[i] = choose(views[i], rules[0], options[i, : counts[i]], derive(key, i))


class CompiledAgent(Agent):
    def __init__(self, game: Game, strategy: Strategy, seed: int | None = None) -> None:
        super().__init__(game, seed)
        self.strategy = strategy

    def decide(self, views: Views) -> np.ndarray:
        actions = np.empty(len(views), np.int64)
        choose_each = views.game.verbs.specialise(_choose_each, choose=self.strategy)
        choose_each(views.records, views.game.rules, views.options, views.counts, self.next_key(), actions)
        return actions
