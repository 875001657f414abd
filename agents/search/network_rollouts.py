"""Rollouts by built-in networks as one kernel, with no return to Python between moves.

It makes the moves that `TrainedAgent` and `HardAgent` make. A few lanes at a time go through the same loops
that those call, so their features never leave the processor's cache.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.hard import DECISIVE, HardAgent, foresee_each
from sunwise.agents.insight import compiled, insight_of, quick_move
from sunwise.agents.networks.inputs import EQUITY, add_equity, add_to_each, input_sizes
from sunwise.agents.networks.scorer import Network, score_rows
from sunwise.agents.networks.vectors import WIDE
from sunwise.agents.trained import TrainedAgent
from sunwise.envs import Game
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.concealed import new_records
from sunwise.envs.core.lanes import WAIT, describe_views
from sunwise.envs.core.odds import OddsTable, odds_of
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array, conceal, legal, play

_LANES = 64  # in play at once
_UNUSED = -1


class _Policy(NamedTuple):
    layers: tuple[np.ndarray, ...]
    tiles: np.ndarray  # room for their outputs
    # Where each further input begins in a position and in a move: the engine's in turn, and then equity.
    places: np.ndarray
    is_guarded: bool


class _Work(NamedTuple):
    """Room for the decisions of `_LANES` lanes."""

    views: np.ndarray
    options: np.ndarray
    counts: np.ndarray
    starts: np.ndarray
    positions: np.ndarray
    moves: np.ndarray
    scores: np.ndarray
    verdicts: np.ndarray


class _Match(NamedTuple):
    odds: OddsTable
    players: int
    rounds: int


@kernel
def add_inputs(views: Array, rules: Array, work: _Work, places: Array) -> None:
    """Stands for `_add_first` in an engine with further inputs."""


def _add_first(views: Array, rules: Array, work: _Work, places: Array) -> None:
    at, move_at = places[0, 0], places[0, 1]
    if at != _UNUSED:
        add_to_each(views, rules, work.options, work.positions, work.moves, work.starts, at, move_at)
    add_inputs(views, rules, work, places[1:])


@kernel
def _clear(rows: Array) -> None:
    for i in range(len(rows)):
        for j in range(rows.shape[1]):
            rows[i, j] = 0


def score_views(count: int, rules: Array, policy: _Policy, match: _Match, work: _Work) -> None:
    """Fills `work.scores` for its first views."""
    views, rows = work.views[:count], work.starts[count]
    _clear(work.positions[:count])
    _clear(work.moves[:rows])
    describe_views(views, rules, work.options, work.starts, work.positions, work.moves)
    add_inputs(views, rules, work, policy.places)
    if policy.places[-1, 0] != _UNUSED:
        add_equity(
            views, rules, match.odds, match.players, match.rounds, work.positions, policy.places[-1, 0]
        )
    score_rows(work.positions[:count], work.moves, work.starts, policy.layers, policy.tiles, work.scores)
    if policy.is_guarded:
        for row in range(rows):
            work.verdicts[row] = 0
        foresee_each(views, rules, work.options, work.counts, work.verdicts)
        for row in range(rows):
            work.scores[row] += np.float32(DECISIVE) * work.verdicts[row]


def _play_on(
    states: Array,
    rules: Array,
    seats: Array,
    turns: Array,
    limits: tuple[int, int],
    policies: tuple[_Policy, _Policy],
    sides: int,
    match: _Match,
    work: _Work,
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


def _kernel_for(game: Game) -> Callable[..., None]:
    rest = add_inputs
    for each in reversed(list(insight_of(game).inputs.values())):
        rest = compiled(
            game, _add_first, add_to_each=compiled(game, add_to_each, add_input=each.add), add_inputs=rest
        )
    scoring = compiled(
        game,
        score_views,
        describe_views=compiled(game, describe_views),
        add_inputs=rest,
        add_equity=compiled(game, add_equity, "standing"),
        foresee_each=compiled(game, foresee_each, "foresee"),
    )
    return compiled(game, _play_on, "quick_move", score_views=scoring)


def can_play(game: Game, agents: Sequence[Agent]) -> bool:
    """Whether `play_on` can stand for these agents: built-in networks that take their best action."""
    return game.insight is not None and all(
        isinstance(agent, TrainedAgent)
        and type(agent) in (TrainedAgent, HardAgent)
        and isinstance(agent.network, Network)
        and not agent.temperature
        for agent in agents
    )


def _policy_of(game: Game, agent: Any) -> _Policy:
    names, network = [*insight_of(game).inputs, EQUITY], agent.network
    places = np.full((len(names), 2), _UNUSED)
    for name, at in zip(network.inputs, input_sizes(game, network.inputs), strict=False):
        places[names.index(name)] = at
    return _Policy(network.layers, network.work.tiles, places, isinstance(agent, HardAgent))


def _work_for(game: Game, networks: Sequence[Network]) -> _Work:
    sizes = np.max([input_sizes(game, network.inputs)[-1] for network in networks], axis=0).clip(WIDE)
    rows = _LANES * game.max_legal
    return _Work(
        views=new_records(_LANES, game.state_dtype),
        options=np.empty((_LANES, game.max_legal), np.int16),
        counts=np.empty(_LANES, np.int64),
        starts=np.zeros(_LANES + 1, np.int64),
        positions=np.empty((_LANES, sizes[0]), np.float32),
        moves=np.empty((rows, sizes[1]), np.float32),
        scores=np.empty(rows, np.float32),
        verdicts=np.empty(rows, np.float32),
    )


def play_on(
    tables: Tables, agents: Sequence[Any], seats: np.ndarray, turns: np.ndarray, limits: tuple[int, int]
) -> None:
    """The first agent moves for `seats`, and the last for the rest. Only `tables.states` is kept up to date.

    `turns` counts on in each lane. At the first of `limits` it stops, and from the second on it is played
    by the engine's `quick_move`.
    """
    game, pair = tables.game, (agents[0], agents[-1])
    _kernel_for(game)(
        tables.states,
        game.rules,
        seats,
        turns,
        limits,
        tuple(_policy_of(game, agent) for agent in pair),
        1 if pair[0] is pair[1] else 2,
        _Match(odds_of(game).table, game.players, game.max_rounds),
        _work_for(game, [agent.network for agent in pair]),
    )
