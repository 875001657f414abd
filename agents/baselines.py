"""A game's compiled strategies, from its `baselines` hook. `playout` is the one that search rolls out."""

import numpy as np

from sunwise.agents.base import Agent
from sunwise.configs.errors import InputError
from sunwise.envs import Game, Views
from sunwise.envs.core.playing import Strategy, at_random, chosen_by


class CompiledAgent(Agent):
    def __init__(self, game: Game, strategy: Strategy, seed: int | None = None) -> None:
        super().__init__(game, seed)
        self.strategy = strategy

    def decide(self, views: Views) -> np.ndarray:
        return chosen_by(self.strategy, views, self.next_key())

    def move_chances(self, views: Views, soft: bool = False) -> np.ndarray:
        return (
            1 / views.counts.repeat(views.counts)
            if self.strategy is at_random
            else super().move_chances(views)
        )


def baselines(game: Game) -> list[str]:
    """The names of the game's baseline agents, weakest first."""
    return ["random", *(name for name in game.hook("baselines") if name != "playout")]


def strategy(name: str, game: Game) -> Strategy:
    strategies = {"random": at_random, "playout": at_random, **game.hook("baselines")}
    if name not in strategies:
        raise InputError(f"{game.name} has no agent {name}; its baselines are {', '.join(baselines(game))}")
    return strategies[name]


def playout_agent(game: Game, seed: int | None = None) -> CompiledAgent:
    """Under the name of the baseline that it is, if any."""
    agent = CompiledAgent(game, strategy("playout", game), seed)
    agent.name = next((name for name in baselines(game) if strategy(name, game) is agent.strategy), "playout")
    return agent
