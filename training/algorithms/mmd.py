"""Magnetic mirror descent (Sokota et al., 2023), with the uniform policy as its magnet."""

from collections.abc import Mapping

import torch

from sunwise.training.algorithms.base import Algorithm
from sunwise.training.selfplay.rollout import Minibatch, Rollout


class MMD(Algorithm):
    """Each update climbs  E[advantage] − magnet × KL(new ‖ uniform) − proximity × KL(new ‖ old).

    The pull of the magnet keeps self-play from cycling, and `proximity` is one over the step size.
    """

    def update(self, rollout: Rollout) -> Mapping[str, float] | None:
        rollout.thin(self.config.keep_share)
        return super().update(rollout)

    def loss(self, batch: Minibatch) -> torch.Tensor:
        magnet, proximity = self.along(self.config.mmd.magnet), self.along(self.config.mmd.proximity)
        values, log_prob, entropy = self.policy.evaluate_actions(batch.observations, batch.actions)
        advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-8)
        log_ratio = log_prob - batch.old_log_prob
        ratio = log_ratio.exp()
        # Its mean over the old policy's actions is KL(new ‖ old).
        divergence = ratio * log_ratio - (ratio - 1)
        gain = ratio * advantages + magnet * entropy - proximity * divergence
        return self.config.ppo.value_weight * (values - batch.returns).square().mean() - gain.mean()
