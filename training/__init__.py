"""Self-play training, and environments for single-agent libraries. Torch loads only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sunwise.training.config import load_config
from sunwise.training.envs.gym_env import make_gym_env
from sunwise.training.schema import Config

if TYPE_CHECKING:
    from sunwise.training.algorithms.base import Algorithm
    from sunwise.training.envs.call_envs import make_call_gym_env, make_call_vec_env
    from sunwise.training.envs.vec_env import make_vec_env
    from sunwise.training.exploiter import exploit
    from sunwise.training.forecasts import fit_forecast
    from sunwise.training.runs.run_folder import Run
    from sunwise.training.runs.running import train
    from sunwise.training.selfplay.rollout import Minibatch, Rollout
    from sunwise.training.stable_baselines import SelfPlayPPO
    from sunwise.training.sweeps.results import Sweep
    from sunwise.training.sweeps.running import sweep
    from sunwise.training.sweeps.stakes import stakes
    from sunwise.training.trainer import SelfPlay

__all__ = [
    "Algorithm",
    "Config",
    "Minibatch",
    "Rollout",
    "Run",
    "SelfPlay",
    "SelfPlayPPO",
    "Sweep",
    "exploit",
    "fit_forecast",
    "load_config",
    "make_call_gym_env",
    "make_call_vec_env",
    "make_gym_env",
    "make_vec_env",
    "stakes",
    "sweep",
    "train",
]

_SLOW_TO_IMPORT = {
    "exploit": "exploiter",
    "fit_forecast": "forecasts",
    "make_call_gym_env": "envs.call_envs",
    "make_call_vec_env": "envs.call_envs",
    "Run": "runs.run_folder",
    "train": "runs.running",
    "Algorithm": "algorithms.base",
    "Minibatch": "selfplay.rollout",
    "Rollout": "selfplay.rollout",
    "SelfPlay": "trainer",
    "SelfPlayPPO": "stable_baselines",
    "Sweep": "sweeps.results",
    "stakes": "sweeps.stakes",
    "sweep": "sweeps.running",
    "make_vec_env": "envs.vec_env",
}


def __getattr__(name: str) -> Any:
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_SLOW_TO_IMPORT[name]}"), name)
