"""Self-play training, and environments for single-agent libraries. Torch loads only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sunwise.training.config import Config, load_config
from sunwise.training.gym_env import make_gym_env

if TYPE_CHECKING:
    from sunwise.training.call_envs import make_call_gym_env, make_call_vec_env
    from sunwise.training.exploiter import exploit
    from sunwise.training.run_folder import Run
    from sunwise.training.runs import train
    from sunwise.training.selfplay import SelfPlayPPO
    from sunwise.training.sweep_results import Sweep
    from sunwise.training.sweeps import sweep
    from sunwise.training.vec_env import make_vec_env

__all__ = [
    "Config",
    "Run",
    "SelfPlayPPO",
    "Sweep",
    "exploit",
    "load_config",
    "make_call_gym_env",
    "make_call_vec_env",
    "make_gym_env",
    "make_vec_env",
    "sweep",
    "train",
]

_SLOW_TO_IMPORT = {
    "exploit": "exploiter",
    "make_call_gym_env": "call_envs",
    "make_call_vec_env": "call_envs",
    "Run": "run_folder",
    "train": "runs",
    "SelfPlayPPO": "selfplay",
    "Sweep": "sweep_results",
    "sweep": "sweeps",
    "make_vec_env": "vec_env",
}


def __getattr__(name: str) -> Any:
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_SLOW_TO_IMPORT[name]}"), name)
