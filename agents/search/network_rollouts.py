"""Rollouts by built-in networks as one kernel, with no return to Python between moves.

It makes the moves that `TrainedAgent` and `HardAgent` make. A few lanes at a time go through the same loops
that those call, so their features never leave the processor's cache.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.hard import HardAgent
from sunwise.agents.insight import compiled, quick_move
from sunwise.agents.networks.scorer import Network
from sunwise.agents.search.scoring import (
    Match,
    Policy,
    Work,
    match_of,
    policy_of,
    score_views,
    scoring_for,
    work_for,
)
from sunwise.agents.trained import TrainedAgent
from sunwise.envs import Game
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array, conceal, legal, play

_LANES = 64  # in play at once


def _play_on(
    states: Array,
    rules: Array,
    seats: Array,
    turns: Array,
    limits: tuple[int, int],
    policies: tuple[Policy, Policy],
    sides: int,
    match: Match,
    work: Work,
) -> None:
    """With two `sides`, the policies take turns: the first for `seats`, and the second for their rivals."""
    lanes, actions, askers = scratch(_LANES, np.int64), scratch(_LANES, np.int64), scratch(_LANES, np.int64)
    horizon, careful_turns = limits
    busy = begun = side = 0
    while True:
        while busy < _LANES and begun < len(states):
            if states[begun].status == PLAYING and turns[begun] < horizon:
                lanes[busy], busy = begun, busy + 1
            begun += 1
        if not busy:
            return

        asked, side = 0, (side + 1) % sides
        for i in range(busy):
            state, actions[i] = states[lanes[i]], WAIT
            if sides == 1 or side == (state.player != seats[lanes[i]]):
                view, options = work.views[asked], work.options[asked]
                count = legal(state, rules[0], options)
                if count == 1:
                    actions[i] = options[0]
                    continue
                copy_record(view, state)
                conceal(view, rules[0], state.player + 0)
                if turns[lanes[i]] >= careful_turns:
                    actions[i] = quick_move(view, rules[0], options[:count])
                if actions[i] == WAIT:
                    work.counts[asked], work.starts[asked + 1] = count, work.starts[asked] + count
                    askers[asked], asked = i, asked + 1

        score_views(asked, rules, policies[side], match, work)
        for at in range(asked):
            scores, best = work.scores[work.starts[at] : work.starts[at + 1]], 0
            for slot in range(len(scores)):
                best = slot if scores[slot] > scores[best] else best
            actions[askers[at]] = work.options[at, best]

        playing, busy = busy, 0
        for i in range(playing):
            lane = lanes[i]
            state, mover = states[lane], states[lane].player
            if actions[i] != WAIT:
                play(state, rules[0], actions[i])
            turns[lane] += state.player != mover
            if state.status == PLAYING and turns[lane] < horizon:
                lanes[busy], busy = lane, busy + 1


def can_play(game: Game, agents: Sequence[Agent]) -> bool:
    """Whether `play_on` can stand for these agents: built-in networks that take their best action."""
    return game.insight is not None and all(
        isinstance(agent, TrainedAgent)
        and type(agent) in (TrainedAgent, HardAgent)
        and isinstance(agent.network, Network)
        and not agent.temperature
        for agent in agents
    )


def play_on(
    tables: Tables, agents: Sequence[Any], seats: np.ndarray, turns: np.ndarray, limits: tuple[int, int]
) -> None:
    """The first agent moves for `seats`, and the last for the rest. Only `tables.states` is kept up to date.

    `turns` counts on in each lane. At the first of `limits` it stops, and from the second on it is played
    by the engine's `quick_move`.
    """
    game, pair = tables.game, (agents[0], agents[-1])
    compiled(game, _play_on, "quick_move", score_views=scoring_for(game))(
        tables.states,
        game.rules,
        seats,
        turns,
        limits,
        tuple(policy_of(game, agent) for agent in pair),
        1 if pair[0] is pair[1] else 2,
        match_of(game),
        work_for(game, [agent.network for agent in pair], _LANES),
    )
