"""Random sets of house rules, to train under and to test under."""

from contextlib import suppress
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.core.game import Game

CHANGED = 0.3  # the chance that a set changes any one rule
_TRIES = 1000


def random_rules(game: Game, key: int) -> dict[str, Any]:
    """Changes to this game's options. Each rule is drawn by itself, so that none is only met with another."""
    if not game.house_rules:
        raise InputError(f"{game.name} has no house rules to draw from: its class sets no `house_rules`")
    random, own = np.random.default_rng(key % 2**64), game.changed_rules()
    for _ in range(_TRIES):
        changes = {
            name: values[int(random.integers(len(values)))]
            for name, values in game.house_rules.items()
            if random.random() < CHANGED
        }
        with suppress(InputError):  # such as more cards than the deck has
            if not type(game)(players=game.players, **own | changes).same_as(game):
                return changes
    raise InputError(f"no house rule of {game.name} can be changed beside the given ones")
