"""Calls from real play, shared by the tests."""

from functools import cache

import numpy as np

from sunwise.agents import load_agent
from sunwise.envs import make_game
from sunwise.envs.core.lanes import WAIT
from sunwise.evaluation.calls.sampling import sample_calls


@cache
def real_calls(name="dovolno", players=2, agent="heuristic", **options):
    """Tables at 1,500 or so calls, with the hidden cards as they were dealt."""
    game = make_game(name, players=players, **options)
    return sample_calls(game, [load_agent(agent, game, 0)], 1500, key=1)[0]


def typed(view):
    def names(cards):
        return [view.card_name(card) for card in cards]

    def from_caller(values):
        return values[view.seat :] + values[: view.seat]

    piles = dict(zip(("captures", "rival", "rival2"), map(names, from_caller(view.captures)), strict=False))
    numbers = {"totals": from_caller(view.scores), "continued": from_caller(view.continued)}
    cards = {"hand": names(view.hand), "table": names(view.table), **piles}
    return {"game": view.game.name, "round": view.round, **cards, **numbers}


def finish(tables, action, seat, own="heuristic", others="heuristic", match=False):
    """Answers the call in every lane, and plays to the end of the round or match. Gives the points."""
    agents = [load_agent(name, tables.game, 0) for name in (others, own)]
    points = tables.play(np.full(len(tables), action)).points
    while (tables.deal() if match else None) or tables.counts.any():
        actions = np.full(len(tables), WAIT)
        for mine, agent in enumerate(agents):
            if len(lanes := np.flatnonzero((tables.counts > 0) & ((tables.player == seat) == mine))):
                actions[lanes] = agent.act_batch(tables.views(lanes))
        points += tables.play(actions).points
    return points
