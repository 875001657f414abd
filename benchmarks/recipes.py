"""Compares additions to the shipped agents' recipe on two-player «Довольно!», each for the same CPU time.

python benchmarks/recipes.py
"""

import argparse
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from training_choices import compare

from sunwise.agents import Agent
from sunwise.agents.expert import ExpertAgent
from sunwise.agents.forecast import shipped_forecast
from sunwise.envs.core.tables import Outcome
from sunwise.evaluation.luck import Luck
from sunwise.training import Algorithm, Config, Minibatch, Rollout, load_config
from sunwise.training.selfplay.arena import NO_ROW, Arena
from sunwise.training.trainer import SelfPlay

PLAIN = {
    "keep_share": 0.5,
    "network.critic_sees_hidden": True,
    "network.precision": "auto",
    "network.inputs": "months",
    "ppo.batch_size": 1024,
}
HAND_WEIGHT = 1.0  # of the rival's hand in the loss
MEMORY = 0.9  # how much of the average of the weights each update leaves
TAUGHT = 0.25  # the share of the time that goes to imitating search
LESSONS = {"imitation.steps": 10**9, "imitation.learning_rate": 2e-4, "ppo.games": 64}


class Timed(SelfPlay):
    """A run whose schedules follow its CPU time."""

    def __init__(self, seconds: float, seed: int, changes: Mapping[str, Any] | None = None) -> None:
        self.allowed = seconds
        super().__init__(configured(seed, changes or {}))

    @property
    def progress(self) -> float:
        return self.cpu_seconds / self.allowed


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


def configured(seed: int, changes: Mapping[str, Any]) -> Config:
    return load_config("dovolno-ppo", {**PLAIN, "seed": seed, **changes})


def changed(changes: Mapping[str, Any], seconds: float, seed: int) -> Agent:
    return Timed(seconds, seed, changes).learn().agent()


def luck_adjusted(seconds: float, seed: int) -> Agent:
    """The luck of each stock card is taken from the reward of the decision before it."""
    model = Timed(seconds, seed)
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


def averaged(seconds: float, seed: int) -> Agent:
    """A moving average of the weights, in place of a learning rate that falls to zero."""
    model = Timed(seconds, seed, {"ppo.learning_rate": [4e-3, 1.5e-3]})
    mean = model.policy.arrays()
    for _ in model.updates():
        mean = {name: MEMORY * mean[name] + (1 - MEMORY) * own for name, own in model.policy.arrays().items()}
    model.policy.load_arrays(mean)
    return model.agent()


def taught_by_search(seconds: float, seed: int) -> Agent:
    """PPO, and then imitation of `expert`'s search on top of the network that PPO made."""
    model = Timed((1 - TAUGHT) * seconds, seed).learn()
    pupil = SelfPlay(configured(seed, LESSONS | {"ppo.rollout": 256, "ppo.batch_size": 256}))
    pupil.policy.load_arrays(model.policy.arrays())
    pupil.teacher = ExpertAgent([model.agent()], "margin", 384, seed)
    end = time.process_time() + TAUGHT * seconds
    while time.process_time() < end:
        pupil.imitate()
    return pupil.agent()


TRIALS: dict[str, Any] = {
    "the `months` input": partial(changed, {}),
    "without it": partial(changed, {"network.inputs": []}),
    "with the cards and their history too": partial(changed, {"network.inputs": ["months", "cards"]}),
    "a head that predicts the rival's hand": partial(changed, {"algorithm": PredictsHand}),
    "luck-adjusted returns": luck_adjusted,
    "averaged weights": averaged,
    "search as a teacher": taught_by_search,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time for each run")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--matches", type=int, default=10_000)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for trial in TRIALS.values():
        trial(0.01, 0)  # compiles
    compare({name: partial(trial, args.seconds) for name, trial in TRIALS.items()}, args.seeds, args.matches)


if __name__ == "__main__":
    main()
