"""The two rewards. Each pays a seat what it gained, minus the mean of what the others gained."""

from functools import cache

import numpy as np

from sunwise.configs.errors import InputError, unknown
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array

REWARDS = ("margin", "win")


def check_reward(name: str) -> str:
    if name not in REWARDS:
        raise InputError(unknown("reward", name, REWARDS))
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
    _pay_lanes(reward == "win", points, winners.copy(), rewards)
    return rewards
