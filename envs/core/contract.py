"""Plays a few random moves of a user's game, to name a broken verb before compiled code relies on it."""

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.game import Game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, TERMINATED

LANES, STEPS = 16, 60
SPARE = 1024  # room for a `legal` that lists too many actions, so that it is named and harms nothing


def check_game(game: Game) -> None:
    def require(holds: bool | np.bool_ | np.ndarray, duty: str) -> None:
        if not np.all(holds):
            raise InputError(f"the game {game.name}: {duty}")

    for name in "cards", "state", "position", "move", "hidden":
        require(hasattr(game, f"{name}_layout"), f"it has an encoder of its own, so it needs `{name}_layout`")
    keys, random = derive_keys(0, np.arange(LANES)), np.random.default_rng(0)
    tables = Tables(game, LANES)
    tables.options = np.zeros((LANES, game.max_legal + SPARE), np.int16)
    tables.begin(np.arange(LANES), keys)
    states = tables.states
    require(states["key"] == keys, "`begin` should keep its key in `state.key`")
    for _ in range(STEPS):
        lanes = np.flatnonzero(states["status"] < TERMINATED)
        if not len(lanes):
            break
        counts, seats = tables.counts[lanes], tables.player[lanes]
        require(states["status"][lanes] == PLAYING, "`deal` should set the status to PLAYING")
        counted = states["round"][lanes] == states["rounds_scored"][lanes] + 1
        require(counted, "`deal` should count `round`, and `play` should count `rounds_scored` as one ends")
        require((seats >= 0) & (seats < game.players), "`player` should always be one of the seats")
        require(
            (counts > 0) & (counts <= game.max_legal), f"`legal` should count 1 to {game.max_legal} actions"
        )
        views = tables.views(lanes)
        require(
            (views.options >= 0) & (views.options < game.num_actions), "an action is not below `num_actions`"
        )
        hidden = (views.records["key"] == 0) & (views.seat == seats)
        require(hidden, "`conceal` should erase `key` and set `seat`")
        known = tables.views(lanes, seats).options == views.options[:, : game.max_legal]
        require(known, "`legal` should give the same actions for the mover's view as for the state")
        again = Tables.resampled(views, keys[lanes]).views(seats=seats)
        require(again.records == views.records, "`resample` should give a state with the same view")
        actions = np.full(LANES, WAIT)
        actions[lanes] = tables.options[lanes, random.integers(counts)]
        tables.play(actions)
        tables.deal()
