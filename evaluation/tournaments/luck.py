"""Luck as a control variate (AIVAT: Burch et al., 2018).

The luck of a deal or of a drawn card is the forecast after it, less the mean forecast over what might have
come instead. That is zero on average whoever plays and whatever the forecast says, since nobody knows the
order of a stock. So a result less its luck has the same mean, and a good forecast leaves it less spread.
"""

from pathlib import Path

import numpy as np

from sunwise.agents.insight import compiled, insight_of, outcomes, rig
from sunwise.agents.networks.forecast import Forecast, read_forecast, shipped_forecast
from sunwise.configs.machine import user_path
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.verbs import Array, begin, deal, play

OTHER_HANDS = 96  # in the deals drawn afresh for each round, whose mean stands for that of all deals
_LANES = 128  # whose alternatives are held at once
_GRAIN = 2.0**20  # luck is rounded to parts of this, so that sums of it do not depend on their order


def _count_outcomes(states: Array, rules: Array, actions: Array, counts: Array) -> None:
    for lane in range(len(states)):
        counts[lane] = outcomes(states[lane], rules[0], actions[lane]) if actions[lane] != WAIT else 0


def _draw_each(states: Array, rules: Array, actions: Array, which: Array) -> None:
    for lane in range(len(states)):
        rig(states[lane], rules[0], actions[lane], which[lane])
        play(states[lane], rules[0], actions[lane])


def _deal_each(states: Array, rules: Array, no_setup: Array, keys: Array) -> None:
    for lane in range(len(states)):
        if not states[lane].round:
            begin(states[lane], rules[0], keys[lane], no_setup[0])
        states[lane].key = keys[lane]
        deal(states[lane], rules[0], no_setup[0])


class Luck:
    """Each method gives 2 × lanes × seats: luck in points of margin, and in the chance of the match."""

    def __init__(self, game: Game, forecast: Forecast) -> None:
        self.game, self.forecast = game, forecast

    def values(self, states: np.ndarray) -> np.ndarray:
        points, chances, _ = self.forecast(self.game, states)
        return np.array([margins(states["scores"][:, : self.game.players] + points), chances])

    def _weighted(self, luck: np.ndarray) -> np.ndarray:
        return np.rint(luck * insight_of(self.game).luck_weight * _GRAIN) / _GRAIN

    def of_moves(self, states: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Of the cards that these actions are about to draw. A lane may WAIT."""
        game, counts = self.game, np.empty(len(states), np.int64)
        compiled(game, _count_outcomes, "outcomes")(states, game.rules, actions, counts)
        luck, drawing = np.zeros((2, len(states), game.players)), np.flatnonzero(counts > 1)
        for start in range(0, len(drawing), _LANES):
            lanes = drawing[start : start + _LANES]
            owners, firsts = lanes.repeat(counts[lanes]), counts[lanes].cumsum() - counts[lanes]
            drawn, which = take_records(states, owners), np.arange(len(owners)) - firsts.repeat(counts[lanes])
            compiled(game, _draw_each, "rig")(drawn, game.rules, actions[owners], which)
            values = self.values(drawn)
            luck[:, lanes] = values[:, firsts] - np.add.reduceat(values, firsts, axis=1) / counts[lanes, None]
        return self._weighted(luck)

    def of_deals(self, before: np.ndarray, dealt: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """`before` is the end of each lane's last round, or zeros. `keys` pick the deals to compare with."""
        game, luck, no_setup = self.game, self.values(dealt), np.zeros(1, self.game.setup_dtype)
        keys, each = derive_keys(derive_keys(keys, -11), dealt["round"]), OTHER_HANDS // game.players
        for start in range(0, len(dealt), _LANES):
            lanes = np.arange(start, min(start + _LANES, len(dealt)))
            others = take_records(before, lanes.repeat(each))
            shuffles = derive_keys(keys[lanes].repeat(each), np.tile(np.arange(each), len(lanes)))
            game.verbs.specialise(_deal_each)(others, game.rules, no_setup, shuffles)
            luck[:, lanes] -= self.values(others).reshape(2, len(lanes), each, -1).mean(axis=2)
        return self._weighted(luck)


def luck_in(game: Game, wanted: bool | str | Path) -> Luck | None:
    """By the shipped value function, or by the one in a file."""
    if isinstance(wanted, str | Path):
        return Luck(game, read_forecast(user_path(wanted), game))
    return Luck(game, shipped_forecast(game)) if wanted else None
