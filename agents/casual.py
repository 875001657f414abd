"""`easy` and `medium`: opponents for people, whose mistakes are those of habit and of inattention."""

from typing import NamedTuple, Self

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.baselines import CompiledAgent, strategy
from sunwise.envs import Views


class Habits(NamedTuple):
    care: float  # the share of its decisions that it thinks through; it makes the rest as `greedy` does
    oversight: float  # the share of the rest in which it overlooks the move that `greedy` would make


# Set so that they win about 15% and 35% of two-player matches against `hard`: see benchmarks/opponents.py.
HABITS = {
    "dovolno": {"easy": Habits(0.0, 0.35), "medium": Habits(0.54, 0.0)},
    "prigorok": {"easy": Habits(0.0, 0.06), "medium": Habits(0.57, 0.0)},
    "koikoi": {"easy": Habits(0.0, 0.15), "medium": Habits(0.68, 0.0)},
    "seasons": {"easy": Habits(0.57, 0.0), "medium": Habits(0.87, 0.0)},
}


class CasualAgent(Agent):
    """By habit it grabs the most valuable cards, ignores its rivals, and stops at its first combination."""

    def __init__(self, thinker: Agent, habits: Habits, seed: int | None = None) -> None:
        super().__init__(thinker.game, seed)
        self.thinker, self.habits = thinker, habits
        self.habit = CompiledAgent(thinker.game, strategy("greedy", thinker.game), 0)

    def decide(self, views: Views) -> np.ndarray:
        moods = np.random.default_rng(self.next_key() % 2**64).random((2, len(views)))
        actions, careful = self.habit.decide(views), moods[0] < self.habits.care
        # With two actions, as at a call, there is nothing to overlook.
        if len(lanes := np.flatnonzero(~careful & (moods[1] < self.habits.oversight) & (views.counts > 2))):
            rest = views.take(lanes)
            later = (rest.options[:, :-1] == actions[lanes, None]).cumsum(axis=1) > 0
            rest.options[:, :-1] = np.where(later, rest.options[:, 1:], rest.options[:, :-1])
            rest.counts -= 1
            actions[lanes] = self.habit.decide(rest)
        if len(lanes := np.flatnonzero(careful)):
            actions[lanes] = self.thinker.decide(views.take(lanes))
        return actions

    def reseeded(self, key: int) -> Self:
        other = super().reseeded(key)
        other.thinker, other.habit = self.thinker.reseeded(key), self.habit.reseeded(key)
        return other
