"""Training speed on one core, updates included."""

import time
from collections.abc import Mapping
from typing import Any

import torch
from sb3_contrib import MaskablePPO

from sunwise.training.config import load_config
from sunwise.training.envs.gym_env import make_gym_env
from sunwise.training.trainer import SelfPlay


def self_play_rate(
    game: str, seconds: float, seed: int = 0, overrides: Mapping[str, Any] | None = None
) -> float:
    """The learner's decisions a CPU-second under the game's quick preset. Forced moves do not count."""
    torch.set_num_threads(1)
    settings = {"seed": seed, "imitation.steps": 0, "steps": 10**12, "threads": 1, **(overrides or {})}
    model = SelfPlay(load_config(f"{game}-quick", settings))
    updates = model.updates()
    next(updates)  # compiles
    steps, start = model.num_timesteps, time.process_time()
    for _ in updates:
        if time.process_time() - start >= seconds:
            break
    return (model.num_timesteps - steps) / (time.process_time() - start)


def stock_rate(game: str, seconds: float, seed: int = 0, **changes: Any) -> float:
    """Steps a CPU-second of MaskablePPO with its default settings and any `changes`, on our Gymnasium Env."""
    torch.set_num_threads(1)
    model = MaskablePPO("MlpPolicy", make_gym_env(game), seed=seed, device="cpu", **changes)
    model.learn(model.n_steps)
    steps, start = model.num_timesteps, time.process_time()
    while time.process_time() - start < seconds:
        model.learn(model.n_steps, reset_num_timesteps=False)
    return (model.num_timesteps - steps) / (time.process_time() - start)
