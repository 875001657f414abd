"""The default policy as torch trains it: `agents.network`'s scorer, and a separate critic."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from sunwise.agents.networks.inputs import input_sizes
from sunwise.agents.networks.scorer import GATE, GATE_SCALE, LARGEST_FEATURE, Network, actor_shapes
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.encoders import RichEncoder
from sunwise.envs.core.view import Features
from sunwise.training.algorithms.policy import Policy, starts_of
from sunwise.training.algorithms.precision import as_rows, product_type
from sunwise.training.schema import NetworkConfig
from sunwise.training.selfplay.rollout import Inputs

_ACTOR = list(actor_shapes(0, 0, 0, 0))
_CRITIC = [f"critic_{layer}_{part}" for layer in ("input", "hidden") for part in ("weight", "bias")]


class ScoringPolicy(Policy):
    """Scores each legal action with one shared network. The actor never sees the critic's inputs."""

    def __init__(self, game: Game, settings: NetworkConfig, seed: int, device: torch.device) -> None:
        super().__init__()
        self.game, self.encoder = game, RichEncoder(game)
        self.inputs, self.products = settings.inputs, product_type(settings.precision, device)
        self.centring = settings.centring
        self.position_size, moves = input_sizes(game, self.inputs)[-1].tolist()
        hidden = game.hidden_layout.size if settings.critic_sees_hidden else 0
        self.situation_size, self.move_size, self.hidden_size = (
            self.position_size + moves + hidden,
            moves,
            hidden,
        )
        width = settings.critic_width
        shapes = actor_shapes(
            self.position_size, moves, settings.width, settings.head, gated=settings.gated
        ) | {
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
            if name == GATE:
                continue
            if weight.dim() == 2:
                nn.init.orthogonal_(weight, 1.0, generator)
            elif name.endswith("weight"):  # small, so that play starts close to uniform
                nn.init.normal_(weight, 0.0, 0.05, generator)
        self.to(device)
        self._add_optimizer()

    def named_weights(self) -> dict[str, nn.Parameter]:
        return dict(self.weights.items())

    def score(self, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        return self._actor(inputs), self._critic(inputs.situations)

    def move_scores(self, inputs: Inputs) -> torch.Tensor:
        return self._actor(inputs)

    def predict_values(self, situations: torch.Tensor) -> torch.Tensor:
        return self._critic(situations)

    def _hidden_layers(self, *names: str) -> list[torch.Tensor]:
        """The last layer of each network stays in float32, since its sums must be told apart finely."""
        return [self.weights[name].to(self.products) for name in names]

    def _relu(self, sums: torch.Tensor) -> torch.Tensor:
        """Adds the gradient of a penalty, `centring` × the mean over units of half their squared mean sum.

        Adam at a high rate pushes each unit to be always on or always off. The scorer is then linear, so
        the position adds the same to stopping and to continuing, and it never learns when to play on.
        """
        if not (self.centring and sums.requires_grad):
            return sums.relu_()
        pull = sums.detach().mean(0) * (self.centring / sums.numel())
        sums.register_hook(lambda slope: slope + pull)
        return sums.relu()

    def _actor(self, inputs: Inputs) -> torch.Tensor:
        first, first_bias, second, second_bias, move, head, head_bias = self._hidden_layers(*_ACTOR[:-1])
        positions = as_rows(inputs.situations[:, : self.position_size], self.products)
        is_gated, moves = GATE in self.weights, as_rows(inputs.moves, self.products)
        positions = positions.clamp(-LARGEST_FEATURE, LARGEST_FEATURE) if is_gated else positions
        seen, owners = (
            self._relu(torch.addmm(first_bias, positions, first)),
            as_rows(inputs.owners, self.products, torch.int64),
        )
        hidden = torch.addmm(second_bias, seen, second).index_select(0, owners)
        if is_gated:
            gates = torch.addmm(
                torch.ones_like(second_bias), seen, *self._hidden_layers(GATE), alpha=GATE_SCALE
            )
            hidden = self._relu(hidden.addcmul_(moves @ move, gates.index_select(0, owners)))
        else:
            hidden = self._relu(hidden.addmm_(moves, move))
        scores = self._relu(torch.addmm(head_bias, hidden, head)).float() @ self.weights["score_weight"]
        return scores[: len(inputs.moves)]

    def _critic(self, situations: torch.Tensor) -> torch.Tensor:
        first, first_bias, second, second_bias = self._hidden_layers(*_CRITIC)
        hidden = torch.addmm(first_bias, as_rows(situations, self.products), first).relu_()
        hidden = torch.addmm(second_bias, hidden, second).relu_().float()
        return (hidden @ self.weights["critic_value_weight"])[: len(situations)] + self.weights[
            "critic_value_bias"
        ]

    def _features(self, observations: np.ndarray, masks: np.ndarray) -> Features:
        if self.inputs:
            raise InputError("no observation holds this network's further inputs; play it as an agent")
        moves = self.encoder.layout["moves"]
        positions = observations[:, self.game.cards_layout.size : moves.start].copy()
        return Features(positions, observations[:, moves].reshape(*masks.shape, -1)[masks], starts_of(masks))

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: weight.detach().cpu().numpy().copy() for name, weight in self.weights.items()}

    def load_arrays(self, weights: Mapping[str, np.ndarray]) -> None:
        for name, array in weights.items():
            self.weights[name].data.copy_(torch.tensor(array))

    def frozen(self, weights: Mapping[str, np.ndarray] | None = None) -> Network:
        return Network(weights or self.arrays(), self.inputs)

    def acting(self) -> Network:
        return self.frozen()

    def start_from(self, weights: Mapping[str, np.ndarray]) -> None:
        """Takes a trained agent's actor, and its critic too if that fits in this one.

        Any further inputs and units start with no say, so the policy plays as the agent did.
        """
        own, given = self.arrays(), dict(weights)
        ends = np.cumsum([len(weights["position_weight"]), len(weights["move_weight"])])
        position, moves, hidden = np.split(weights.get("critic_input_weight", np.zeros((0, 0))), ends)
        if len(hidden) == self.hidden_size and 0 < hidden.shape[1] <= len(own["critic_input_bias"]):
            parts = zip(
                (position, moves, hidden), (self.position_size, self.move_size, len(hidden)), strict=True
            )
            padded = [np.pad(part, [(0, size - len(part)), (0, 0)]) for part, size in parts]
            given["critic_input_weight"] = np.concatenate(padded)
        else:
            own = {name: array for name, array in own.items() if not name.startswith("critic")}
        for name, array in own.items():
            old = given.get(name, np.zeros((0, 0)))  # a gate that is new stays open
            (array[:, : old.shape[1]] if old.ndim == 2 else array).fill(0)
            array[tuple(map(slice, old.shape))] = old
        self.load_arrays(own)
