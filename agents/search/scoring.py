"""A built-in network's scores for some views, from within a kernel: for rollouts, and for an export."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.hard import DECISIVE, HardAgent, foresee_each
from sunwise.agents.insight import NO_TABLE, compiled, insight_of
from sunwise.agents.networks.inputs import EQUITY, add_equity, add_to_each, input_sizes
from sunwise.agents.networks.scorer import Network, score_rows
from sunwise.agents.networks.vectors import WIDE
from sunwise.envs import Game
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.concealed import new_records
from sunwise.envs.core.lanes import describe_views
from sunwise.envs.core.odds import OddsTable, odds_of
from sunwise.envs.core.verbs import Array

_UNUSED = -1


class Policy(NamedTuple):
    layers: tuple[np.ndarray, ...]
    tiles: np.ndarray  # room for their outputs
    # Where each further input begins in a position and in a move: the engine's in turn, and then equity.
    places: np.ndarray
    tables: tuple[np.ndarray, ...]  # of those inputs
    is_guarded: bool


class Work(NamedTuple):
    """Room for the decisions of a few lanes."""

    views: np.ndarray
    options: np.ndarray
    counts: np.ndarray
    starts: np.ndarray
    positions: np.ndarray
    moves: np.ndarray
    scores: np.ndarray
    verdicts: np.ndarray


class Match(NamedTuple):
    odds: OddsTable
    players: int
    rounds: int


@kernel
def add_inputs(views: Array, rules: Array, work: Work, places: Array, tables: Array) -> None:
    """Stands for `_add_first` in an engine with further inputs."""


def _add_first(views: Array, rules: Array, work: Work, places: Array, tables: Array) -> None:
    at, move_at = places[0, 0], places[0, 1]
    if at != _UNUSED:
        table = tables[len(tables) - len(places)]
        add_to_each(views, rules, work.options, table, work.positions, work.moves, work.starts, at, move_at)
    add_inputs(views, rules, work, places[1:], tables)


@kernel
def _clear(rows: Array) -> None:
    for i in range(len(rows)):
        for j in range(rows.shape[1]):
            rows[i, j] = 0


def score_views(count: int, rules: Array, policy: Policy, match: Match, work: Work) -> None:
    """Fills `work.scores` for its first views."""
    views, rows = work.views[:count], work.starts[count]
    _clear(work.positions[:count])
    _clear(work.moves[:rows])
    describe_views(views, rules, work.options, work.starts, work.positions, work.moves)
    add_inputs(views, rules, work, policy.places, policy.tables)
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


def scoring_for(game: Game) -> Callable[..., None]:
    """`score_views`, compiled."""
    rest = add_inputs
    for each in reversed(list(insight_of(game).inputs.values())):
        rest = compiled(
            game, _add_first, add_to_each=compiled(game, add_to_each, add_input=each.add), add_inputs=rest
        )
    return compiled(
        game,
        score_views,
        describe_views=compiled(game, describe_views),
        add_inputs=rest,
        add_equity=compiled(game, add_equity, "standing"),
        foresee_each=compiled(game, foresee_each, "foresee"),
    )


def policy_of(game: Game, agent: Any) -> Policy:
    names, network = [*insight_of(game).inputs, EQUITY], agent.network
    places = np.full((len(names), 2), _UNUSED)
    for name, at in zip(network.inputs, input_sizes(game, network.inputs), strict=False):
        places[names.index(name)] = at
    own = insight_of(game).inputs
    tables = (own[name].table(game) if name in own and name in network.inputs else NO_TABLE for name in names)
    return Policy(network.layers, network.work.tiles, places, tuple(tables), isinstance(agent, HardAgent))


def work_for(game: Game, networks: Sequence[Network], lanes: int) -> Work:
    sizes = np.max([input_sizes(game, network.inputs)[-1] for network in networks], axis=0).clip(WIDE)
    rows = lanes * game.max_legal
    return Work(
        views=new_records(lanes, game.state_dtype),
        options=np.empty((lanes, game.max_legal), np.int16),
        counts=np.empty(lanes, np.int64),
        starts=np.zeros(lanes + 1, np.int64),
        positions=np.empty((lanes, sizes[0]), np.float32),
        moves=np.empty((rows, sizes[1]), np.float32),
        scores=np.empty(rows, np.float32),
        verdicts=np.empty(rows, np.float32),
    )


def match_of(game: Game) -> Match:
    return Match(odds_of(game).table, game.players, game.max_rounds)
