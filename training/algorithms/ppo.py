"""Proximal policy optimisation (Schulman et al., 2017), by sb3-contrib's own update."""

from collections.abc import Mapping
from typing import Any

from gymnasium.spaces import Discrete
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from sunwise.training.algorithms.base import Algorithm
from sunwise.training.algorithms.policy import Policy
from sunwise.training.schema import Config
from sunwise.training.selfplay.rollout import Rollout


def stock_arguments(config: Config) -> dict[str, Any]:
    """For a MaskablePPO with no environment, whose policy and rollouts are ours."""
    ppo = config.ppo
    return {
        "policy": Policy,
        "env": None,
        "n_steps": ppo.rollout,
        "batch_size": ppo.batch_size,
        "n_epochs": ppo.epochs,
        "gamma": ppo.gamma,
        "gae_lambda": ppo.gae_lambda,
        "clip_range": FloatSchedule(ppo.clip_range),
        "vf_coef": ppo.value_weight,
        "max_grad_norm": ppo.max_grad_norm,
        "device": "cpu",  # the policy and the rollouts know their own
        "_init_setup_model": False,
    }


class PPO(Algorithm):
    """`stock` is the MaskablePPO whose settings it updates by; by default one made from the config."""

    def __init__(self, stock: MaskablePPO | None = None) -> None:
        self.stock: Any = stock

    def start(self) -> None:
        stock = self.stock = self.stock or MaskablePPO(**stock_arguments(self.config))
        stock.policy, stock.action_space = self.policy, Discrete(self.policy.game.num_actions)
        stock.learning_rate = stock.lr_schedule = lambda _: self.along(self.config.ppo.learning_rate)
        stock.set_logger(Logger(None, []))

    def update(self, rollout: Rollout) -> Mapping[str, float]:
        rollout.thin(self.config.keep_share)
        stock = self.stock
        stock.rollout_buffer, stock.ent_coef = rollout, self.along(self.config.ppo.entropy)
        MaskablePPO.train(stock)
        logged = stock.logger.name_to_value.items()
        figures = {name.removeprefix("train/"): value for name, value in logged if name.startswith("train/")}
        return figures | {"entropy_weight": stock.ent_coef}

    def state_dict(self) -> dict[str, Any]:
        return {"epochs": self.stock._n_updates}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.stock._n_updates = state.get("epochs", 0)
