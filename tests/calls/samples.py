"""Calls from real play, shared by the tests."""

from functools import cache

from sunwise.agents import load_agent
from sunwise.envs import make_game
from sunwise.evaluation.calls.sampling import sample_calls


@cache
def real_calls(name="dovolno", players=2, agent="heuristic", **options):
    """Tables at 1,500 or so calls, with the hidden cards as they were dealt."""
    game = make_game(name, players=players, **options)
    return sample_calls(game, [load_agent(agent, game, 0)], 1500, key=1)[0]
