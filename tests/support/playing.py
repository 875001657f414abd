"""Shared by the tests that every game must pass."""

import random

import pytest

from sunwise.envs import GAMES, make

TABLES = [
    (name, players)
    for name, game in GAMES.items()
    for players in sorted({game.table_sizes[0], game.table_sizes[-1]})
]
every_game = pytest.mark.parametrize("game", GAMES)
every_table = pytest.mark.parametrize(("game", "players"), TABLES)


def started(game, seed=0, **options):
    env = make(game, **{"rounds": 2, **options})
    env.reset(seed=seed)
    return env


def is_over(env):
    return env.terminations[env.agent_selection] or env.truncations[env.agent_selection]


def random_steps(env, seed=0, limit=10**6):
    """Yields each random legal action, and takes it when the caller comes back."""
    chance = random.Random(seed)
    for _ in range(limit):
        if is_over(env):
            return
        action = chance.choice(env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist())
        yield action
        env.step(action)


def transcript(env, seed=0, limit=10**6):
    """Plays on at random, and returns all that happened."""
    steps = [
        (env.agent_selection, env.state().tobytes(), action) for action in random_steps(env, seed, limit)
    ]
    return steps, env.infos


def margin_of(seat, gains):
    return gains[seat] - (sum(gains) - gains[seat]) / (len(gains) - 1)
