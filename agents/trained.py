"""Agents that play by a trained network."""

import logging
from functools import cache
from pathlib import Path

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.network import FrozenNetwork
from sunwise.configs.errors import InputError
from sunwise.envs import Game, View, Views

WEIGHTS = Path(__file__).parent / "weights"

log = logging.getLogger(__name__)


class TrainedAgent(Agent):
    """Takes its best-scored action, or with a temperature samples; 1 is the policy as it was trained.

    It plays on any deck whose features its network can read.
    """

    def __init__(
        self, game: Game, network: FrozenNetwork, temperature: float = 0.0, seed: int | None = None
    ) -> None:
        super().__init__(game, seed)
        self.network = network
        self.temperature = float(temperature)
        self.threadsafe = network.threadsafe
        self.trained_on = game.deck_id

    def check_game(self, game: Game) -> None:
        if game.name != self.game.name:
            super().check_game(game)
        if misfit := self.network.misfit(game):
            raise InputError(f"{self.name} cannot play this {game.name}: {misfit}")
        if game.deck_id not in (self.game.deck_id, self.trained_on):
            tell_of_deck(self.name, game)

    def decide(self, views: Views) -> np.ndarray:
        actions, key = views.options[:, 0].astype(np.int64), self.next_key()
        if len(free := np.flatnonzero(views.counts > 1)):
            features = self.network.describe(views if len(free) == len(views) else views.take(free))
            actions[free] = views.options[free, self.network.choose(features, self.temperature, key)[0]]
        return actions

    def preferences(self, view: View) -> dict[int, float]:
        """The policy's probability for each legal action."""
        self.check(view.batch)
        scores = self.network.scores(self.network.describe(view.batch)).astype(float)
        odds = np.exp(scores - scores.max())
        return dict(zip(view.legal_actions, (odds / odds.sum()).tolist(), strict=True))


def deck_remark(name: str) -> str:
    return f"{name} was trained on another deck, so it may play this one badly."


def tell_of_deck(name: str, game: Game) -> None:
    """One command loads an agent several times, and says this once."""
    _tell_once(name, game.deck_id, getattr(game.options, "deck", None))


@cache
def _tell_once(name: str, *_deck: object) -> None:
    log.warning("%s", deck_remark(name))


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
