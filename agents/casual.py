"""`easy` and `medium`: opponents for people, whose mistakes are those of habit and of inattention."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.baselines import strategy
from sunwise.envs import Game, Views
from sunwise.envs.compile.streams import derive, uniform
from sunwise.envs.core.events import digest
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.playing import choose
from sunwise.envs.core.verbs import Array, Record


class Habits(NamedTuple):
    care: float  # the share of its decisions that it thinks through; it makes the rest as `greedy` does
    oversight: float  # the share of the rest in which it overlooks the move that `greedy` would make


# Set so that they win about 15% and 35% of two-player matches against `hard`: see benchmarks/opponents.py.
HABITS = {
    "dovolno": {"easy": Habits(0.0, 0.31), "medium": Habits(0.57, 0.0)},
    "prigorok": {"easy": Habits(0.0, 0.02), "medium": Habits(0.6, 0.0)},
    "koikoi": {"easy": Habits(0.0, 0.14), "medium": Habits(0.69, 0.0)},
    "seasons": {"easy": Habits(0.7, 0.0), "medium": Habits(0.91, 0.0)},
}


def by_habit(view: Record, rules: Record, actions: Array, key: int, habits: Habits, spare: Array) -> int:
    """`greedy`'s move or its second choice, or WAIT for a decision to think through.

    Its mood comes from the key and the view alone, so one view always gets one move.
    """
    key = derive(key, digest(view))
    if uniform(key) < habits.care:
        return WAIT
    action = choose(view, rules, actions, key)
    # With two actions, as at a call, there is nothing to overlook.
    if len(actions) < 3 or uniform(derive(key, len(actions))) >= habits.oversight:
        return action
    for at in range(len(actions) - 1):
        spare[at] = actions[at + (actions[at] >= action)]
    return choose(view, rules, spare[: len(actions) - 1], key)


def _each_by_habit(
    views: Array,
    rules: Array,
    options: Array,
    counts: Array,
    key: int,
    habits: Habits,
    spare: Array,
    out: Array,
) -> None:
    for i in range(len(views)):
        own = options[i, : counts[i]]
        out[i] = own[0] if len(own) == 1 else by_habit(views[i], rules[0], own, key, habits, spare)


def habit_of(game: Game) -> Callable[..., int]:
    """`by_habit`, compiled."""
    return game.verbs.specialise(by_habit, choose=strategy("greedy", game))


class CasualAgent(Agent):
    """By habit it grabs the most valuable cards, ignores its rivals, and stops at its first combination."""

    def __init__(self, thinker: Agent, habits: Habits, seed: int | None = None) -> None:
        super().__init__(thinker.game, seed)
        self.thinker, self.habits = thinker, habits

    def decide(self, views: Views) -> np.ndarray:
        game, actions = views.game, np.empty(len(views), np.int64)
        given = views.records, game.rules, views.options, views.counts, self._key, self.habits
        game.verbs.specialise(_each_by_habit, by_habit=habit_of(game))(
            *given, np.empty(game.max_legal, np.int16), actions
        )
        if len(lanes := np.flatnonzero(actions == WAIT)):
            actions[lanes] = self.thinker.decide(views.take(lanes))
        return actions

    def reseeded(self, key: int) -> Self:
        other = super().reseeded(key)
        other.thinker = self.thinker.reseeded(key)
        return other
