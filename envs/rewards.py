"""The two rewards. Each pays a seat what it gained, minus the mean of what the others gained."""

from functools import cache

import numpy as np

from sunwise.configs.errors import InputError, unknown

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


def pay(reward: str, points: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """The rewards of a step (lanes × seats), from its points and the `winners` after it."""
    return margins(points if reward == "margin" else win_shares(winners, points.shape[1]))
