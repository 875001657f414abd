"""Deep Monte Carlo (Zha et al., 2021)."""

import torch

from sunwise.training.algorithms.base import Algorithm
from sunwise.training.selfplay.rollout import Minibatch, Rollout


class DMC(Algorithm):
    """The logits are action values, fitted to whole returns. It plays ε-greedily, and has no critic."""

    temperature = 0.0
    monte_carlo = True

    @property
    def epsilon(self) -> float:  # type: ignore[override]
        return self.along(self.config.dmc.epsilon)

    def values(self, rollout: Rollout) -> torch.Tensor:
        return torch.zeros(rollout.size)

    def loss(self, batch: Minibatch) -> torch.Tensor:
        action_values = self.policy.logits(batch.observations)
        return (action_values.gather(1, batch.actions[:, None])[:, 0] - batch.returns).square().mean()
