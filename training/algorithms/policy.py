"""The policy as torch trains it: `agents.network`'s scorer, and a separate critic."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from sunwise.agents.network import Network, actor_shapes
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.encoders import RichEncoder
from sunwise.envs.core.view import Features
from sunwise.training.config import NetworkConfig
from sunwise.training.selfplay.rollout import Inputs

_ABSENT = -1e9  # the score that pads a decision with fewer actions than others


class ScoringPolicy(nn.Module):
    """Scores each legal action with one shared network. The actor never sees the critic's inputs."""

    def __init__(self, game: Game, settings: NetworkConfig, seed: int, device: torch.device) -> None:
        super().__init__()
        self.game = game
        self.position_size, moves = game.position_layout.size, game.move_layout.size
        hidden = game.hidden_layout.size if settings.critic_sees_hidden else 0
        self.situation_size = self.position_size + moves + hidden
        width = settings.critic_width
        shapes = actor_shapes(self.position_size, moves, settings.width, settings.head) | {
            "critic_input_weight": (self.situation_size, width),
            "critic_input_bias": (width,),
            "critic_hidden_weight": (width, width),
            "critic_hidden_bias": (width,),
            "critic_value_weight": (width,),
            "critic_value_bias": (1,),
        }
        generator = torch.Generator().manual_seed(seed)
        self.weights = nn.ParameterDict({name: torch.zeros(shape) for name, shape in shapes.items()})
        for name, weight in self.weights.items():
            if weight.dim() == 2:
                nn.init.orthogonal_(weight, 1.0, generator)
            elif name.endswith("weight"):  # small, so that play starts close to uniform
                nn.init.normal_(weight, 0.0, 0.05, generator)
        self.to(device)
        self.optimizer = torch.optim.Adam(self.parameters(), betas=(0.9, 0.99), fused=True)

    def set_training_mode(self, mode: bool) -> None:
        self.train(mode)

    def log_probs(self, inputs: Inputs) -> torch.Tensor:
        """The log-probability of each row of `inputs.moves`."""
        w, positions = self.weights, inputs.situations[:, : self.position_size]
        hidden = torch.addmm(w["position_bias"], positions, w["position_weight"]).relu_()
        context = torch.addmm(w["context_bias"], hidden, w["context_weight"])
        hidden = context.index_select(0, inputs.owners).addmm_(inputs.moves, w["move_weight"]).relu_()
        scores = torch.addmm(w["head_bias"], hidden, w["head_weight"]).relu_() @ w["score_weight"]
        places = inputs.slots * len(positions) + inputs.owners
        padded = scores.new_full(((int(inputs.slots.max()) + 1) * len(positions),), _ABSENT)
        padded = padded.scatter_(0, places, scores).view(-1, len(positions))
        return padded.log_softmax(dim=0).view(-1).gather(0, places)

    def predict_values(self, situations: torch.Tensor) -> torch.Tensor:
        w = self.weights
        hidden = torch.addmm(w["critic_input_bias"], situations, w["critic_input_weight"]).relu_()
        hidden = torch.addmm(w["critic_hidden_bias"], hidden, w["critic_hidden_weight"]).relu_()
        return hidden @ w["critic_value_weight"] + w["critic_value_bias"]

    def evaluate_actions(
        self, inputs: Inputs, actions: torch.Tensor, action_masks: None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Values, log-probabilities and entropies. An action here is a place among the legal ones."""
        log_probs = self.log_probs(inputs)
        firsts = torch.nonzero(inputs.slots == 0)[:, 0]
        entropy = log_probs.new_zeros(len(actions)).scatter_add_(
            0, inputs.owners, -log_probs * log_probs.exp()
        )
        return self.predict_values(inputs.situations), log_probs.gather(0, firsts + actions), entropy

    def predict(
        self,
        observation: np.ndarray,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, None]:
        """Stable-Baselines3's call, for one or many `rich` observations with their masks."""
        layout, rows = RichEncoder(self.game).layout, np.atleast_2d(observation).astype(np.float32)
        if action_masks is None or rows.shape[1] != layout.size:
            raise InputError('predict needs observations of encoder="rich", and their action_masks')
        masks = np.asarray(action_masks, bool).reshape(len(rows), self.game.num_actions)
        if not masks.any(axis=1).all():
            raise InputError("predict was given a mask with no legal action")
        starts = np.concatenate([[0], np.cumsum(masks.sum(axis=1))])
        positions = rows[:, self.game.cards_layout.size : layout["moves"].start].copy()
        features = Features(positions, rows[:, layout["moves"]].reshape(*masks.shape, -1)[masks], starts)
        key = int(np.random.default_rng().integers(2**63))
        slots, _ = self.frozen().choose(features, 0.0 if deterministic else 1.0, key)
        actions = np.nonzero(masks)[1][starts[:-1] + slots]
        return actions if np.ndim(observation) == 2 else actions[0], None

    def frozen(self) -> Network:
        """A copy of the weights as they are now."""
        return Network({name: weight.detach().cpu().numpy() for name, weight in self.weights.items()})

    def start_from(self, weights: Mapping[str, np.ndarray]) -> None:
        """Takes a trained agent's actor, and its critic too if that has this one's shape."""
        fitting = {
            name for name, own in self.weights.items() if name in weights and weights[name].shape == own.shape
        }
        critic = {name for name in self.weights if name.startswith("critic")}
        if not fitting >= set(self.weights) - critic:
            sizes = f"width {len(weights['position_bias'])} and head {len(weights['head_bias'])}"
            raise InputError(
                f"start_from is a network of {sizes}; set network.width and network.head to those"
            )
        for name in fitting if critic <= fitting else fitting - critic:
            self.weights[name].data.copy_(torch.from_numpy(weights[name]))
