"""Reinforcement-learning environments and opponents for calendar card games.

Each name loads when it is first used, so that importing this costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sunwise.agents import load_agent
    from sunwise.envs import make, make_batch
    from sunwise.evaluation import tournament
    from sunwise.training import train

__all__ = ["load_agent", "make", "make_batch", "tournament", "train"]

_HOMES = {
    "load_agent": "agents",
    "make": "envs",
    "make_batch": "envs",
    "tournament": "evaluation",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
