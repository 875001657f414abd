"""Search as a teacher: the value of a decision's likely actions, on the deal that it was made in.

Self-play's own deal is a free sample from the true belief about the hidden cards. One rollout of each action
says little, but a network averages millions of them, and that teaches far more than a few deep searches.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.networks.forecast import Forecast
from sunwise.agents.search.belief import reshuffle_stocks
from sunwise.agents.search.valuation import Model, ends_of, play_on
from sunwise.envs import Game
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive, derive_keys, uniform
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array
from sunwise.training.selfplay.arena import POINTS_SHARE
from sunwise.training.selfplay.league import LEARNER

LIKE_STAKES = 1.5  # how many times larger or smaller than a forecast's own a round's may be, for it to serve
FOLLOWED = 4  # one rollout in so many is played further, for the forecast to learn from


class Task(NamedTuple):
    """Decisions under one set of rules, against one opponent."""

    tables: Tables
    rival: int  # its id in the league
    counts: np.ndarray  # of each lane's actions to value
    actions: np.ndarray  # of each lane in turn, the network's best first
    key: int


class Followed(NamedTuple):
    """States at which rollouts ended, and what was found some turns further on."""

    states: np.ndarray  # as bytes
    points: np.ndarray  # states × seats
    spreads: np.ndarray


class Labels(NamedTuple):
    values: np.ndarray  # of the task's actions, in usual swings of a round
    followed: Followed | None  # None where the rounds were played out


@kernel
def pick_actions(
    scores: Array, starts: Array, breadth: float, key: int, picked: Array, counts: Array
) -> None:
    """Writes the rows of each decision's best action, and of others that are drawn by how near they come."""
    for view in range(len(counts)):
        best = starts[view]
        for row in range(starts[view], starts[view + 1]):
            best = row if scores[row] > scores[best] else best
        picked[view, 0], counts[view], top = best, 1, scores[best]
        # From scores to how far each is within its reach. Of twins, which score the same, one is enough.
        for row in range(starts[view + 1] - 1, starts[view] - 1, -1):
            is_twin = False
            for other in range(starts[view], row):
                is_twin |= scores[other] == scores[row]
            reach = (scores[row] - top) / breadth - np.log(uniform(derive(key, row)) + 1e-300)
            scores[row] = -1 if is_twin else reach
        while counts[view] < picked.shape[1]:
            scores[best] = -1
            for row in range(starts[view], starts[view + 1]):
                best = row if scores[row] > scores[best] else best
            if scores[best] <= 0:
                break
            picked[view, counts[view]] = best
            counts[view] += 1


@dataclass(frozen=True)
class Labeller:
    """A job for a `Runner`."""

    agents: Mapping[int, Agent]  # by their ids in the league, with the learner
    forecast: Forecast | None
    horizon: int
    samples: int
    is_for_match: bool

    def _model(self, game: Game, rival: int) -> Model:
        ratio = odds_of(game).table.spread / (2 * self.forecast.facts.scale) if self.forecast else np.inf
        horizon = self.horizon if 1 / LIKE_STAKES < ratio < LIKE_STAKES else 0
        agents, odds = (
            [self.agents[LEARNER], self.agents[rival]],
            odds_of(game) if self.is_for_match else None,
        )
        return Model(agents, None, odds, horizon, forecast=self.forecast)

    def __call__(self, task: Task) -> Labels:
        game, model = task.tables.game, self._model(task.tables.game, task.rival)
        owners = np.arange(len(task.counts)).repeat(task.counts)
        tables = task.tables.take(np.tile(owners, self.samples))
        if self.samples > 1 and game.insight:  # a decision's actions meet the same orders
            orders = np.arange(self.samples)[:, None] * len(task.counts) + owners
            reshuffle_stocks(tables, derive_keys(task.key, orders.ravel()))
            tables.forget_past()
        seats, before = tables.player, tables.scores
        tables.play(np.tile(task.actions, self.samples))
        play_on(tables, seats, model, task.key)
        ends, own = ends_of(tables, tables.scores - before, model), (np.arange(len(seats)), seats)
        values = margins(ends.points)[own] / odds_of(game).table.spread
        if model.odds:
            states = task.tables.states
            swings = model.odds.swings(game.totals(states), game.max_rounds - states["round"])
            values = ends.chances[own] / swings[np.tile(owners, self.samples), seats] + POINTS_SHARE * values
        values = values.reshape(self.samples, -1).mean(axis=0).astype(np.float32)
        if not model.horizon:
            return Labels(values, None)
        lanes = np.random.default_rng(task.key).permutation(len(owners))[::FOLLOWED]
        lanes = lanes[tables.states["status"][lanes] == PLAYING]
        return Labels(
            values,
            _followed(
                tables.take(lanes), seats[lanes], model, task.key, ends.points[lanes], ends.spreads[lanes]
            ),
        )


def _followed(
    tables: Tables, seats: np.ndarray, model: Model, key: int, points: np.ndarray, spreads: np.ndarray
) -> Followed:
    """`points` and `spreads` are the forecast's for these tables."""
    states, before = take_records(tables.states, np.arange(len(tables))), tables.scores
    model = model._replace(odds=None, horizon=2 + bool(model.horizon % tables.game.players))  # two turns more
    play_on(tables, seats, model, derive(key, -1))
    later = ends_of(tables, tables.scores - before, model)
    # A spread's square is that of the surprise in these turns, plus that of the later spread.
    squares = np.square(margins(later.points - points)).mean(axis=1) + later.spreads**2
    return Followed(states.view(np.uint8), later.points, (spreads + squares / spreads.clip(1e-3)) / 2)
