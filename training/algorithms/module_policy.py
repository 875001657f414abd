"""Any torch module as the policy. The mask is applied by taking only the legal actions' logits."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from sunwise.agents.networks.spec import NetworkSpec
from sunwise.agents.networks.torch_module import CHUNK, ModuleNetwork
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.encoders import make_encoder
from sunwise.envs.core.view import Features
from sunwise.training.algorithms.policy import Policy, starts_of
from sunwise.training.selfplay.rollout import Inputs


class ModulePolicy(Policy):
    """`module` is the user's own. It is in training mode during updates, and in evaluation mode in play."""

    move_size = 1

    def __init__(self, game: Game, spec: NetworkSpec, device: torch.device) -> None:
        super().__init__()
        self.game, self.encoder = game, make_encoder(spec.encoder, game)
        self.network = ModuleNetwork(spec, game, device=device)
        self.module = self.network.module
        self.situation_size = self.network.observation_size
        if not any(weight.requires_grad for weight in self.module.parameters()):
            raise InputError(f"the network {spec.model_name} has no parameters to train")
        self.arrays()  # refuses what could not be saved
        self._add_optimizer()

    def __deepcopy__(self, memo: dict[int, object]) -> "ModulePolicy":
        """For a target network. It has an optimiser of its own, which is new."""
        twin = ModulePolicy(self.game, self.network.spec, self.network.device)
        twin.load_arrays(self.arrays())
        return twin.train(self.training)

    def named_weights(self) -> dict[str, nn.Parameter]:
        return dict(self.module.named_parameters())

    def score(self, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        return self.network.score(inputs.situations, inputs.owners, inputs.moves[:, 0].long())

    def predict_values(self, situations: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.network.forward(chunk)[1] for chunk in situations.split(CHUNK)])

    def _features(self, observations: np.ndarray, masks: np.ndarray) -> Features:
        return Features(observations, np.nonzero(masks)[1].astype(np.float32)[:, None], starts_of(masks))

    def arrays(self) -> dict[str, np.ndarray]:
        return self.network.weights

    def load_arrays(self, weights: Mapping[str, np.ndarray]) -> None:
        self.network.load(weights)

    def frozen(self, weights: Mapping[str, np.ndarray] | None = None) -> ModuleNetwork:
        return ModuleNetwork(self.network.spec, self.game, weights or self.arrays(), self.network.device)

    def acting(self) -> ModuleNetwork:
        self.eval()
        return self.network
