"""Agents whose strategy is a kernel."""

import numpy as np

from sunwise.agents.base import Agent
from sunwise.envs import Game, Views
from sunwise.envs.core.playing import Strategy, at_random, choose, chosen_by

__all__ = ["CompiledAgent", "Strategy", "at_random", "choose"]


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
