"""What a record needs, read back from a lane's log."""

from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.memory import copy_record
from sunwise.envs.core.log import BEGIN, END, START
from sunwise.envs.core.narration import replay
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import ROUND_OVER, Array


class History(NamedTuple):
    """One match from its first deal, hidden cards included."""

    dealt: np.ndarray  # by round: the state before anyone moved
    actions: list[int]
    firsts: list[int]  # by round: how many actions came before it
    scores: list[list[int]]  # by scored round
    finished: bool


def _retrace(tape: Array, rules: Array, no_setup: Array, states: Array, firsts: Array, actions: Array) -> int:
    """Fills `states` with each round's deal and then the last state. Counts the actions."""
    state, at, count = states[len(states) - 1], 0, 0
    while at < len(tape):
        cell = tape[at]
        at = replay(state, rules[0], no_setup[0], tape, at)
        if cell >= 0:
            actions[count] = cell
            count += 1
        elif cell != BEGIN:
            copy_record(states[state.round - 1], state)
            firsts[state.round - 1] = count
    return count


def read_history(tables: Tables, lane: int) -> History:
    game, state = tables.game, tables.states[lane]
    tape = tables.log.tape[tables.marks[lane, START] : tables.marks[lane, END]]
    if not len(tape) or tape[0] != BEGIN:
        raise RuntimeError("this match began from a position, not from a deal, so it has no record")
    states, firsts = np.zeros(state["round"] + 1, game.state_dtype), np.zeros(state["round"], np.int64)
    actions = np.empty(len(tape), np.int64)
    retrace = game.verbs.specialise(_retrace, replay=game.verbs.specialise(replay))
    count = retrace(tape, game.rules, np.zeros(1, game.setup_dtype), states, firsts, actions)
    scores = np.diff(states["scores"][:, : game.players], axis=0)[: state["rounds_scored"]]
    finished = bool(state["status"] > ROUND_OVER)
    return History(states[:-1], actions[:count].tolist(), firsts.tolist(), scores.tolist(), finished)
