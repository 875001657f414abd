"""Rewards. The built-in ones pay a seat what it gained, minus the mean of what the others gained."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from sunwise.configs.code.parts import checked_array, import_part, names_code, part_name
from sunwise.configs.errors import InputError, unknown
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.game import Game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import NOBODY, ROUND_OVER, Array

GOALS = ("margin", "win")  # what advice may play for
REWARDS = (*GOALS, "equity")


class Ended(NamedTuple):
    """What a reward function is given: a row for each lane whose round has just ended."""

    points: np.ndarray  # lanes × seats: scored in this round
    scores: np.ndarray  # lanes × seats: the totals after it
    rounds_left: np.ndarray  # the most that may follow; zero once the match is over
    winners: np.ndarray  # lanes × seats: True for those who have just won the match, or share the win


RewardSpec = str | Callable[[Ended], np.ndarray]  # a name, `module:attribute`, or a function


class Reward:
    """A built-in reward, or a user's `function`, whose every answer is checked."""

    def __init__(self, name: str, function: Callable[[Ended], np.ndarray] | None = None) -> None:
        self.name = name
        self.function = function
        self.is_compiled = name in GOALS and function is None  # so that `pay_lane` can pay it

    def __call__(self, ended: Ended) -> np.ndarray:
        """Lanes × seats."""
        if self.function is None:
            return pay(
                self.name, ended.points, (ended.winners << np.arange(ended.winners.shape[1])).sum(axis=1)
            )
        shape = dict(zip(("lanes", "seats"), ended.points.shape, strict=True))
        return checked_array(f"the reward {self.name}", self.function, ended, shape, np.float64)

    def pay(self, tables: Tables, lanes: np.ndarray, points: np.ndarray) -> np.ndarray:
        """For lanes whose round has ended with these points, before the next deal: lanes × seats."""
        states, seats = tables.states, tables.game.players
        if self.function is None:
            return pay(self.name, points, states["winners"][lanes])
        left = tables.game.max_rounds - states["rounds_scored"][lanes].astype(np.int64)
        return self(
            Ended(
                points=points.astype(np.int64),
                scores=states["scores"][lanes, :seats].astype(np.int64),
                rounds_left=np.where(states["status"][lanes] == ROUND_OVER, left, 0),
                winners=win_shares(states["winners"][lanes], seats) > 0,
            )
        )


class Equity(Reward):
    """Each round pays the change in the chance of winning the match, so a match's sum is what `win` pays."""

    def __init__(self) -> None:
        super().__init__("equity")

    def __call__(self, ended: Ended) -> np.ndarray:
        raise InputError("the reward equity needs to know the game, so only an environment can pay it")

    def pay(self, tables: Tables, lanes: np.ndarray, points: np.ndarray) -> np.ndarray:
        game, states = tables.game, take_records(tables.states, lanes)
        after = odds_of(game).after(states)
        # The draw for the first deal is part of the first round.
        known = (states["round"] > 1) & (game.next_starters(states) != NOBODY)
        before = odds_of(game).before(
            *self.at_start(game, states, points), np.where(known, states["starter"], NOBODY)
        )
        return margins(after - before) * (states["rounds_scored"] == states["round"])[:, None]

    @staticmethod
    def at_start(game: Game, states: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The totals and the rounds left as these rounds began. A seat that scored was still in."""
        totals = np.where(points != 0, states["scores"][:, : game.players] - points, game.totals(states))
        return totals, game.max_rounds - states["round"] + 1


def make_reward(reward: RewardSpec, game: Game) -> Reward:
    """A user's reward is tried on a few finished rounds first."""
    if isinstance(reward, Reward):
        return reward
    if isinstance(reward, str) and reward in REWARDS:
        return Reward(reward) if reward in GOALS else Equity()
    function = import_part(str(reward), "reward") if names_code(reward) else reward
    if not callable(function):
        raise InputError(unknown("reward", reward, REWARDS) + " (or a function, or module:attribute)")
    made = Reward(reward if isinstance(reward, str) else part_name(reward), function)
    tables = Tables.dealt(game, np.arange(game.players + 1))  # not as many lanes as seats
    before = tables.scores
    while tables.counts.any():
        tables.play(np.where(tables.counts > 0, tables.options[:, 0], WAIT).astype(np.int64))
    made.pay(tables, np.arange(len(tables)), tables.scores - before)
    return made


def check_reward(name: str) -> str:
    """For tools that play either for points or for the match."""
    if name not in GOALS:
        raise InputError(unknown("reward", name, GOALS))
    return name


@cache
def _own_less_others(seats: int) -> np.ndarray:
    return seats * np.eye(seats) - 1


def margins(gains: np.ndarray) -> np.ndarray:
    """For lanes × seats: each seat's gain minus the mean of the other seats' gains."""
    seats = gains.shape[1]
    return gains @ _own_less_others(seats) / (seats - 1)


def win_shares(winners: np.ndarray, seats: int) -> np.ndarray:
    """For each lane's `winners` bits: 1/k to each of its k winners."""
    won = (winners[:, None] >> np.arange(seats)) & 1
    return won / np.maximum(won.sum(axis=1, keepdims=True), 1)


@kernel
def pay_lane(by_win: bool, points: Array, winners: int, rewards: Array) -> None:
    """Writes each seat's reward for a step, from its points and the `winners` after it."""
    seats, total = len(points), 0
    for seat in range(seats):
        total += (winners >> seat) & 1 if by_win else points[seat]
    shared = max(total, 1) if by_win else 1
    for seat in range(seats):
        gain = (winners >> seat) & 1 if by_win else points[seat]
        rewards[seat] = (seats * gain - total) / (shared * (seats - 1))


@kernel
def _pay_lanes(by_win: bool, points: Array, winners: Array, rewards: Array) -> None:
    for lane in range(len(points)):
        pay_lane(by_win, points[lane], winners[lane] + 0, rewards[lane])


def pay(reward: str, points: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """`pay_lane` for lanes × seats."""
    rewards = np.empty(points.shape)
    _pay_lanes(reward == "win", points, winners.astype(np.int8), rewards)
    return rewards
