"""Compares additions to the shipped agents' recipe on two-player «Довольно!», each for the same steps.

python benchmarks/recipes.py
"""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch

from sunwise.agents import Agent
from sunwise.agents.networks.forecast import shipped_forecast
from sunwise.agents.search.expert import ExpertAgent
from sunwise.envs.core.tables import Outcome
from sunwise.evaluation.tournaments.luck import Luck
from sunwise.training import Algorithm, Minibatch, Rollout, load_config
from sunwise.training.selfplay.arena import NO_ROW, Arena
from sunwise.training.trainer import SelfPlay
from training_choices import compare

PLAIN = {
    "keep_share": 0.5,
    "network.critic_sees_hidden": True,
    "ppo.batch_size": 1024,
}
HAND_WEIGHT = 1.0  # of the rival's hand in the loss
MEMORY = 0.9  # how much of the average of the weights each update leaves
LESSONS = {"imitation.steps": 2048, "imitation.learning_rate": 2e-4, "ppo.games": 64}


class PredictsHand(Algorithm):
    """PPO, while a head on the actor's first layer predicts how many cards of each track the rival holds."""

    def start(self) -> None:
        policy: Any = self.policy
        tracks = policy.game.hidden_layout["tracks"]
        self.hand = slice(tracks.start - policy.hidden_size, None, 4)
        self.head = torch.nn.Linear(len(policy.weights["position_bias"]), (tracks.stop - tracks.start) // 4)
        policy.optimizer.add_param_group({"params": self.head.parameters()})

    def update(self, rollout: Rollout) -> Mapping[str, float] | None:
        rollout.thin(self.config.keep_share)
        return super().update(rollout)

    def loss(self, batch: Minibatch) -> torch.Tensor:
        policy: Any = self.policy
        ppo, situations, mse = self.config.ppo, batch.observations.situations, torch.nn.functional.mse_loss
        values, log_probs, entropy = policy.evaluate_actions(batch.observations, batch.actions)
        ratio = (log_probs - batch.old_log_prob).exp()
        advantages = (batch.advantages - batch.advantages.mean()) / batch.advantages.std()
        gain = torch.min(ratio * advantages, ratio.clamp(1 - ppo.clip_range, 1 + ppo.clip_range) * advantages)
        first = situations[:, : policy.position_size] @ policy.weights["position_weight"]
        guess = self.head((first + policy.weights["position_bias"]).relu())
        errors = ppo.value_weight * mse(values, batch.returns) + HAND_WEIGHT * mse(
            guess, situations[:, self.hand]
        )
        return errors - gain.mean() - self.along(ppo.entropy) * entropy.mean()


def begun(steps: int, seed: int, changes: Mapping[str, Any] | None = None) -> SelfPlay:
    return SelfPlay(load_config("dovolno-ppo", {**PLAIN, "steps": steps, "seed": seed, **(changes or {})}))


def changed(changes: Mapping[str, Any], steps: int, seed: int) -> Agent:
    return begun(steps, seed, changes).learn().agent()


def luck_adjusted(steps: int, seed: int) -> Agent:
    """The luck of each stock card is taken from the reward of the decision before it."""
    model = begun(steps, seed)
    luck, rollout = Luck(model.games[0], shipped_forecast(model.games[0])), model.rollout_buffer

    def play(arena: Arena, actions: np.ndarray) -> Outcome:
        drawn, is_open = luck.of_moves(arena.tables.states, actions)[0], arena.open_rows != NO_ROW
        rollout.decisions["reward"][arena.open_rows[is_open]] -= (
            drawn[is_open] / model.config.ppo.reward_scale
        )
        return type(arena.tables).play(arena.tables, actions)

    for arena in model.arenas:
        vars(arena.tables)["play"] = partial(play, arena)
    return model.learn().agent()


def averaged(steps: int, seed: int) -> Agent:
    """A moving average of the weights, in place of a learning rate that falls to zero."""
    model = begun(steps, seed, {"ppo.learning_rate": [4e-3, 1.5e-3]})
    mean = model.policy.arrays()
    for _ in model.updates():
        mean = {name: MEMORY * mean[name] + (1 - MEMORY) * own for name, own in model.policy.arrays().items()}
    model.policy.load_arrays(mean)
    return model.agent()


def taught_by_search(steps: int, seed: int) -> Agent:
    """PPO, and then imitation of `expert`'s search on top of the network that PPO made."""
    model = begun(steps, seed).learn()
    pupil = begun(steps, seed, LESSONS | {"ppo.rollout": 256, "ppo.batch_size": 256})
    pupil.policy.load_arrays(model.policy.arrays())
    pupil.teacher = ExpertAgent([model.agent()], "margin", 384, seed)
    while pupil.is_imitating:
        pupil.imitate()
    return pupil.agent()


TRIALS: dict[str, Any] = {
    "none": partial(changed, {}),
    "the `months` input": partial(changed, {"network.inputs": "months"}),
    "the cards and their history as inputs": partial(changed, {"network.inputs": "cards"}),
    "a head that predicts the rival's hand": partial(changed, {"algorithm": PredictsHand}),
    "luck-adjusted returns": luck_adjusted,
    "averaged weights": averaged,
    "search as a teacher": taught_by_search,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--matches", type=int, default=10_000)
    args = parser.parse_args()
    compare({name: partial(trial, args.steps) for name, trial in TRIALS.items()}, args.seeds, args.matches)


if __name__ == "__main__":
    main()
