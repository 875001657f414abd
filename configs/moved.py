"""Keeps released import paths working after their modules have moved."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_SECTIONS = "Network", "PPO", "League", "Imitation", "Evaluation"
# From a released path to today's, both below `sunwise`. "path:name" is one name that left its module.
MOVED = {
    "envs.art.figures": "envs.fishing.art.figures",
    "envs.art.fishing_cards": "envs.fishing.art.cards",
    "envs.art.hanafuda": "envs.fishing.art.hanafuda",
    "envs.art.seasons_cards": "envs.seasons.art.cards",
    "envs.bits": "envs.compile.bits",
    "envs.encoders": "envs.core.encoders",
    "envs.game": "envs.core.game",
    "envs.history": "envs.core.history",
    "envs.jit": "envs.compile.jit",
    "envs.lanes": "envs.core.lanes",
    "envs.layout": "envs.core.layout",
    "envs.memory": "envs.compile.memory",
    "envs.recycling": "envs.core.buffer_pool",
    "envs.rendering": "envs.core.rendering",
    "envs.rewards": "envs.core.rewards",
    "envs.streams": "envs.compile.streams",
    "envs.tables": "envs.core.tables",
    "envs.verbs": "envs.core.verbs",
    "envs.view": "envs.core.view",
    "evaluation.calls.odds": "envs.core.odds",
    "evaluation.calls.performing": "evaluation.calls.tasks",
    "evaluation.jobs.growing": "evaluation.jobs.append_only",
    "training.arena": "training.selfplay.arena",
    "training.call_envs": "training.envs.call_envs",
    "training.cast": "training.selfplay.participants",
    "training.events": "training.runs.events",
    "training.gym_env": "training.envs.gym_env",
    "training.league": "training.selfplay.league",
    "training.policy": "training.algorithms.scorer",
    "training.provenance": "training.runs.provenance",
    "training.recorder": "training.runs.recorder",
    "training.rollout": "training.selfplay.rollout",
    "training.run_folder": "training.runs.run_folder",
    "training.runs": "training.runs.running",
    "training.selfplay": "training.stable_baselines",
    "training.solo": "training.envs.single_agent",
    "training.state": "training.runs.state",
    "training.sweep_grid": "training.sweeps.grid",
    "training.sweep_results": "training.sweeps.results",
    "training.sweeps": "training.sweeps.running",
    "training.vec_env": "training.envs.vec_env",
    "evaluation.jobs.folders:append_whole": "configs.files",
    **{f"agents.trained:{name}": "agents.shipped" for name in ("WEIGHTS", "shipped_weights")},
    "envs.art.boards:wild_months": "envs.seasons.art.artist",
    "evaluation.jobs.plans:describe_table": "evaluation.identity",
    **{f"training.config:{name}Config": "training.schema" for name in _SECTIONS},
}
_PACKAGES = {"training.runs", "training.selfplay", "training.sweeps"}  # old paths that now name a folder


class _Aliases(MetaPathFinder, Loader):
    """Imports a released path as the very module that replaced it."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        path = name.removeprefix("sunwise.")
        return ModuleSpec(name, self) if path != name and path in MOVED and path not in _PACKAGES else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _now(module.__name__)


def _now(released: str) -> ModuleType:
    return import_module("sunwise." + MOVED[released.removeprefix("sunwise.")])


def released_names(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module or package, which finds what has moved out of it."""
    path = module.removeprefix("sunwise.")

    def find(name: str) -> Any:
        if f"{path}.{name}" in MOVED:
            return import_module(f"{module}.{name}")
        if f"{path}:{name}" in MOVED:
            return getattr(_now(f"{path}:{name}"), name)
        # `from package import submodule` asks here first, and must not load the heavy module for that.
        if path in _PACKAGES and not name.startswith("_") and find_spec(f"{module}.{name}") is None:
            return getattr(_now(path), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


sys.meta_path.insert(0, _Aliases())
