"""Agents that play by a trained network."""

from pathlib import Path

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.network import Network
from sunwise.configs.errors import InputError
from sunwise.envs import Game, View, Views

WEIGHTS = Path(__file__).parent / "weights"


class TrainedAgent(Agent):
    """Takes its best-scored action, or with a temperature samples; 1 is the policy as it was trained."""

    def __init__(
        self, game: Game, network: Network, temperature: float = 0.0, seed: int | None = None
    ) -> None:
        super().__init__(game, seed)
        self.network = network
        self.temperature = float(temperature)

    def decide(self, views: Views) -> np.ndarray:
        actions = views.options[:, 0].astype(np.int64)
        free = np.flatnonzero(views.counts > 1)
        features = (views if len(free) == len(views) else views.take(free)).features()
        slots, _ = self.network.choose(features, self.temperature, self.next_key())
        actions[free] = views.options[free, slots]
        return actions

    def preferences(self, view: View) -> dict[int, float]:
        """The policy's probability for each legal action."""
        self.check(view.batch)
        scores = self.network.scores(view.batch.features()).astype(float)
        odds = np.exp(scores - scores.max())
        return dict(zip(view.legal_actions, (odds / odds.sum()).tolist(), strict=True))


def shipped_weights(game: Game, reward: str = "margin") -> Path:
    """The packaged agent for this table. It is named after its preset: `prigorok-3-7`, `dovolno-win-2`."""
    prefix = f"{game.name}-" if reward == "margin" else f"{game.name}-{reward}-"
    for path in sorted(WEIGHTS.glob(f"{prefix}[0-9]*.safetensors")):
        sizes = [int(size) for size in path.stem.removeprefix(prefix).split("-")]
        if sizes[0] <= game.players <= sizes[-1]:
            return path
    raise InputError(
        f"no ppo agent for reward={reward} is shipped for {game.name} with {game.players} players"
    )
