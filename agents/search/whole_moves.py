"""Moves as people count them. In Seasons a meld, a lay-off or a steal is one move of several actions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sunwise.agents.base import Agent, is_legal
from sunwise.agents.insight import compiled, outcomes
from sunwise.agents.search.rollouts import Move, as_array
from sunwise.envs import Views
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import Array

_BEAM = 8  # unfinished plays that are followed, for each move that is wanted


class Candidates(NamedTuple):
    moves: list[Move]  # the policy's own first, then the others as it likes them
    log_prob_gaps: np.ndarray  # by how much each one's log-probability is below the first's
    complete: bool = True  # whether these are all


def after_move(view: Views, move: Move) -> Tables:
    """One lane after the move. Its hidden cards are made up, and are the same for every move."""
    tables = Tables.resampled(view, np.zeros(1, np.int64))
    for action in move:
        if tables.counts[0]:
            tables.play(np.array([action], np.int64))
    return tables


def whole_moves(
    view: Views, policy: Agent, most: int, including: Move = (), every_single: bool = False
) -> Candidates:
    """One view's moves, found by trying them. Orders of actions that end alike count once.

    With `every_single`, those of one action are kept beyond the `most`.
    """
    tables, log_probs, complete, policy = after_move(view, ()), np.zeros(1), True, policy.reseeded(0)
    paths: list[Move] = [()]
    finished: dict[bytes, tuple[float, Move]] = {}
    while paths:
        views = view if paths == [()] else tables.views()
        parents, slots = np.nonzero(is_legal(views))
        actions = views.options[parents, slots].astype(np.int64)
        log_probs = log_probs[parents] + policy.log_probs(views)
        tables = tables.take(parents)
        tables.play(actions)
        midway = view.game.is_midway(tables.states)
        rows = view.game.as_compared(tables.states).view(np.uint8).reshape(len(tables), -1)
        going: dict[bytes, int] = {}
        for lane in np.argsort(-log_probs, kind="stable").tolist():
            if midway[lane]:
                going.setdefault(rows[lane].tobytes(), lane)
            else:
                move = (*paths[parents[lane]], int(actions[lane]))
                finished.setdefault(rows[lane].tobytes(), (log_probs[lane], move))
        lanes = np.array(list(going.values())[: _BEAM * most], np.int64)
        complete &= len(lanes) == len(going)
        paths = [(*paths[parents[lane]], int(actions[lane])) for lane in lanes]
        tables, log_probs = tables.take(lanes), log_probs[lanes]
    ranked = sorted(finished, key=lambda ending: -finished[ending][0])
    kept = ranked[:most]
    if every_single:
        kept += [ending for ending in ranked[most:] if len(finished[ending][1]) == 1]
    if including:
        ending = view.game.as_compared(after_move(view, including).states).tobytes()
        finished[ending] = finished.get(ending, (finished[kept[-1]][0],))[0], including
        if ending not in kept:
            kept.append(ending)
    log_probs = np.array([finished[ending][0] for ending in kept])
    moves = [finished[ending][1] for ending in kept]
    return Candidates(moves, log_probs[0] - log_probs, complete and len(kept) == len(finished))


def _draws_each(states: Array, rules: Array, actions: Array, draws: Array) -> None:
    for lane in range(len(states)):
        draws[lane] = actions[lane] != WAIT and outcomes(states[lane], rules[0], actions[lane]) > 0


def whole_turns(view: Views, moves: Mapping[int, Move], policy: Agent) -> dict[int, Move]:
    """Each numbered move, with what the policy then does until the turn ends or a card is drawn.

    Of the moves that come to the same thing, only the first is kept.
    """
    game, given, policy = view.game, as_array(list(moves.values())), policy.reseeded(0)
    tables = after_move(view, ()).take(np.zeros(len(moves), np.int64))
    made: list[np.ndarray] = []
    going, draws = np.ones(len(moves), bool), np.empty(len(moves), bool)
    while going.any():
        actions = given[:, len(made)].copy() if len(made) < given.shape[1] else np.full(len(moves), WAIT)
        actions[tables.counts == 0] = WAIT
        if len(free := np.flatnonzero(going & (actions == WAIT))):
            actions[free] = policy.decide(tables.views(free))
        compiled(game, _draws_each, "outcomes")(tables.states, game.rules, actions, draws)
        tables.play(actions)
        made.append(actions)
        going &= ~draws & (tables.counts > 0) & (tables.player == view.seat[0])
    endings = game.as_compared(tables.states).view(np.uint8).reshape(len(moves), -1)
    firsts: dict[bytes, tuple[int, Move]] = {}
    for number, ending, turn in zip(moves, endings, np.transpose(made), strict=True):
        firsts.setdefault(ending.tobytes(), (number, tuple(turn[turn != WAIT].tolist())))
    return dict(firsts.values())
