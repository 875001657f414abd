"""Plays lanes on by a compiled strategy, or by anything else that chooses their actions."""

from collections.abc import Callable

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import below, derive
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.core.view import Views

Strategy = Callable[[Record, Record, Array, int], int]
# Gives an action for each of some lanes that have a move to make.
Mover = Callable[[Tables, np.ndarray], np.ndarray]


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


def chosen_by(strategy: Strategy, views: Views, key: int) -> np.ndarray:
    actions = np.empty(len(views), np.int64)
    choose_each = views.game.verbs.specialise(_choose_each, choose=strategy)
    choose_each(views.records, views.game.rules, views.options, views.counts, key, actions)
    return actions


def play_out(tables: Tables, move: Mover, pause: Callable[[Tables], np.ndarray] | None = None) -> np.ndarray:
    """Plays each lane until its round ends or `pause` marks it. Gives the points scored, lanes × seats."""
    before = tables.scores
    while True:
        playing = tables.counts > 0
        lanes = np.flatnonzero(playing if pause is None else playing & ~pause(tables))
        if not len(lanes):
            return tables.scores - before
        actions = np.full(len(tables), WAIT)
        actions[lanes] = move(tables, lanes)
        tables.play(actions)
