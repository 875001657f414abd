"""Agents that play by a trained network."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.networks.scorer import FrozenNetwork
from sunwise.configs.errors import InputError
from sunwise.envs import Game, View, Views

log = logging.getLogger(__name__)


class TrainedAgent(Agent):
    """An agent that plays by a network, on any deck whose features the network can read.

    At temperature 0 it takes its best-scored action. At 1 it samples the policy as it was trained.
    """

    def __init__(
        self, game: Game, network: FrozenNetwork, temperature: float = 0.0, seed: int | None = None
    ) -> None:
        super().__init__(game, seed)
        self.network = network
        self.temperature = float(temperature)
        self.threadsafe = network.threadsafe
        self.trained_on = game.deck_id
        self.config: Mapping[str, Any] = {}  # of the run that made it, as its file tells
        self.shipped_version = 0  # of its weights, if they come with Sunwise

    def code(self) -> list[object]:
        spec = getattr(self.network, "spec", None)
        return [spec.model, spec.encoder] if spec else []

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
            asked = views if len(free) == len(views) else views.take(free)
            features = self.network.describe(asked)
            slots, _ = self.network.choose(features, self.temperature, key, bias=self.bias(asked))
            actions[free] = views.options[free, slots]
        return actions

    def bias(self, views: Views) -> np.ndarray | None:
        """What to add to the network's scores, if anything."""
        return None

    def log_probs(self, views: Views, temperature: float = 1.0) -> np.ndarray:
        features, bias = self.network.describe(views), self.bias(views)
        scores = self.network.scores(features, self._key).astype(float) + (0 if bias is None else bias)
        firsts = features.starts[:-1]
        scores = (scores - np.maximum.reduceat(scores, firsts).repeat(views.counts)) / temperature
        return scores - np.log(np.add.reduceat(np.exp(scores), firsts)).repeat(views.counts)

    def move_chances(self, views: Views, soft: bool = False) -> np.ndarray:
        if temperature := max(self.temperature, soft):
            self.next_key()  # a user's network may draw lots
            return np.exp(self.log_probs(views, temperature))
        return super().move_chances(views)

    def preferences(self, view: View) -> dict[int, float]:
        """The policy's probability for each legal action."""
        self.check(view.batch)
        return dict(
            zip(view.legal_actions, np.exp(self.reseeded(0).log_probs(view.batch)).tolist(), strict=True)
        )


def deck_remark(name: str) -> str:
    return f"{name} was trained on another deck, so it may play this one badly."


def tell_of_deck(name: str, game: Game) -> None:
    """One command loads an agent several times, and says this once."""
    _tell_once(name, game.deck_id, getattr(game.options, "deck", None))


@cache
def _tell_once(name: str, *_deck: object) -> None:
    log.warning("%s", deck_remark(name))
