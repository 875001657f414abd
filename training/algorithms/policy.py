"""What an algorithm trains, whichever network is inside."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from sunwise.agents.networks.scorer import FrozenNetwork
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.encoders import Encoder
from sunwise.envs.core.view import Features
from sunwise.training.selfplay.rollout import Inputs

ABSENT = -1e9  # the logit that pads a decision with fewer actions than others


class Policy(nn.Module, ABC):
    """`policy(batch.observations)` gives logits and values.

    Column i of the logits is a decision's i-th legal action. Spare columns hold ABSENT, so a softmax
    gives them nothing.
    """

    game: Game
    encoder: Encoder  # whose observations `predict` takes
    situation_size: int
    move_size: int
    hidden_size = 0
    optimizer: torch.optim.Optimizer

    def _add_optimizer(self) -> None:
        self.optimizer = torch.optim.Adam(self.named_weights().values(), betas=(0.9, 0.99), fused=True)

    @abstractmethod
    def named_weights(self) -> dict[str, nn.Parameter]:
        """In the optimiser's order."""

    @abstractmethod
    def score(self, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        """A logit for each row of `inputs.moves`, and a value for each decision."""

    @abstractmethod
    def predict_values(self, situations: torch.Tensor) -> torch.Tensor: ...

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """A copy of the weights."""

    @abstractmethod
    def load_arrays(self, weights: Mapping[str, np.ndarray]) -> None: ...

    @abstractmethod
    def frozen(self, weights: Mapping[str, np.ndarray] | None = None) -> FrozenNetwork:
        """A network that never changes, of these weights or of the present ones."""

    @abstractmethod
    def acting(self) -> FrozenNetwork:
        """A network that plays as this policy until its next update."""

    @abstractmethod
    def _features(self, observations: np.ndarray, masks: np.ndarray) -> Features:
        """The network's inputs, from an environment's observations."""

    def set_training_mode(self, mode: bool) -> None:
        self.train(mode)

    def forward(self, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        scores, values = self.score(inputs)
        return _padded(scores, inputs)[0].T, values

    def logits(self, inputs: Inputs) -> torch.Tensor:
        """`forward` without the values, which saves running a separate critic."""
        return _padded(self.move_scores(inputs), inputs)[0].T

    def move_scores(self, inputs: Inputs) -> torch.Tensor:
        """A logit for each row of `inputs.moves`."""
        return self.score(inputs)[0]

    def log_probs(self, inputs: Inputs) -> torch.Tensor:
        """The log-probability of each row of `inputs.moves`."""
        return _log_probs(self.move_scores(inputs), inputs)

    def evaluate_actions(
        self, inputs: Inputs, actions: torch.Tensor, action_masks: None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For each decision: its value, the log-probability of its action, and the policy's entropy."""
        scores, values = self.score(inputs)
        log_probs = _log_probs(scores, inputs)
        firsts = torch.nonzero(inputs.slots == 0)[:, 0]
        entropy = log_probs.new_zeros(len(actions)).scatter_add_(
            0, inputs.owners, -log_probs * log_probs.exp()
        )
        entropy = entropy if inputs.weights is None else entropy * inputs.weights
        return values, log_probs.gather(0, firsts + actions), entropy

    def predict(
        self,
        observation: np.ndarray,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, None]:
        """Stable-Baselines3's call, for one or many observations with their masks."""
        rows = np.atleast_2d(observation).astype(np.float32)
        if action_masks is None or rows.shape[1] != self.encoder.layout.size:
            raise InputError(
                f'predict needs observations of encoder="{self.encoder.name}", and their action_masks'
            )
        masks = np.asarray(action_masks, bool).reshape(len(rows), self.game.num_actions)
        if not masks.any(axis=1).all():
            raise InputError("predict was given a mask with no legal action")
        features = self._features(rows, masks)
        key = 0 if deterministic else int(torch.randint(2**62, ()))  # so that `set_random_seed` decides it
        slots, _ = self.acting().choose(features, 0.0 if deterministic else 1.0, key)
        actions = np.nonzero(masks)[1][features.starts[:-1] + slots]
        return actions if np.ndim(observation) == 2 else actions[0], None


def part_state(part: Any) -> Any:
    """Of a policy, or of anything with a `state_dict`."""
    return part.arrays() if isinstance(part, Policy) else part.state_dict()


def load_part(part: Any, state: Any) -> None:
    """The opposite of `part_state`."""
    if isinstance(part, Policy):
        part.load_arrays(state)
        return
    part.load_state_dict(state)
    if isinstance(part, torch.optim.Optimizer):
        # A fused step takes it that each moment lies in memory as its parameter does.
        for weight, moments in part.state.items():
            for name, moment in moments.items():
                if torch.is_tensor(moment) and moment.dim() and moment.shape == weight.shape:
                    moments[name] = torch.empty_like(weight, dtype=moment.dtype).copy_(moment)


def starts_of(masks: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(masks.sum(axis=1))])


def _padded(scores: torch.Tensor, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
    """Scores as legal actions × decisions, along which a softmax is quickest, and where each one went."""
    count = len(inputs.situations)
    places = inputs.slots * count + inputs.owners
    padded = scores.new_full(((int(inputs.slots.max()) + 1) * count,), ABSENT)
    return padded.scatter_(0, places, scores).view(-1, count), places


def _log_probs(scores: torch.Tensor, inputs: Inputs) -> torch.Tensor:
    padded, places = _padded(scores, inputs)
    return padded.log_softmax(dim=0).view(-1).gather(0, places)
