"""An algorithm's state, of any nesting, as JSON and plain arrays."""

import random
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
import torch

from sunwise.agents.randomness import is_generator, set_state, state_of
from sunwise.configs.errors import InputError
from sunwise.training.algorithms.policy import Policy, load_part, part_state
from sunwise.training.selfplay.rollout import Inputs, Minibatch

# A file can ask for these types alone, and for the classes that the algorithm's own code uses.
_SEQUENCES = {kind.__name__: kind for kind in (list, tuple, set, frozenset, bytes, Inputs, Minibatch)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, Counter, OrderedDict, defaultdict)}
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, list, set, deque, dict, Counter)}
_GENERATORS = {kind.__name__: kind for kind in (random.Random, np.random.RandomState, torch.Generator)}
_BIT_GENERATORS = "PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"


@dataclass
class Trees:
    """Turns values into JSON, with their arrays in `arrays`, and back."""

    arrays: dict[str, np.ndarray]
    device: torch.device  # the run's
    classes: Mapping[str, type]  # the user's, by name
    policy: Policy

    def _stored(self, array: np.ndarray) -> str:
        self.arrays[name := str(len(self.arrays))] = array
        return name

    def flatten(self, tree: Any) -> Any:
        """Raises TypeError for what it cannot hold."""
        kind = type(tree).__qualname__
        if isinstance(tree, np.ndarray | np.generic) and tree.dtype.kind in "biuf":
            return {"array": self._stored(np.asarray(tree)), "is_scalar": isinstance(tree, np.generic)}
        if isinstance(tree, Enum) and kind in self.classes:
            return {"member": tree.name, "kind": kind}
        if tree is None or isinstance(tree, int | float | str):
            return tree
        if torch.is_tensor(tree):
            return self._flat_tensor(tree)
        if hasattr(tree, "state_dict"):
            return {"part": self.flatten(part_state(tree)), "kind": kind}
        if isinstance(tree, np.random.Generator):
            return {"generator": state_of(tree.bit_generator), "kind": type(tree.bit_generator).__name__}
        if is_generator(tree) and kind in _GENERATORS:
            return {"generator": state_of(tree), "kind": kind}
        if isinstance(tree, Mapping) and kind in _MAPPINGS:
            factory = getattr(getattr(tree, "default_factory", None), "__name__", None)
            return {"dict": [self.flatten(pair) for pair in tree.items()], "kind": kind, "factory": factory}
        if isinstance(tree, deque):
            return {"deque": [self.flatten(each) for each in tree], "most": tree.maxlen}
        is_own = self.classes.get(kind) is type(tree)
        if kind in _SEQUENCES or (is_own and isinstance(tree, tuple)):
            return {"sequence": [self.flatten(each) for each in tree], "kind": kind}
        if is_own and hasattr(tree, "__dict__") and not isinstance(tree, Mapping | list):
            return {"object": self.flatten(vars(tree)), "kind": kind}
        raise TypeError(f"it holds a {kind}")

    def _flat_tensor(self, tensor: torch.Tensor) -> dict[str, Any]:
        values = tensor.detach().cpu()
        return {
            "tensor": self._stored((values.float() if values.dtype == torch.bfloat16 else values).numpy()),
            "is_bfloat16": values.dtype == torch.bfloat16,
            "strides": torch.empty_like(values).stride(),  # sums round by their order in memory
            "on_device": tensor.device.type == self.device.type,
            "is_trained": tensor.requires_grad and tensor.is_leaf,
        }

    def rebuilt(self, tree: Any, like: Any = None) -> Any:
        """The opposite of `flatten`. `like` is what a new algorithm has in that place, if anything."""
        if not isinstance(tree, dict):
            return tree
        if "array" in tree:
            return self.arrays[tree["array"]].copy()[() if tree.get("is_scalar") else ...]
        if "member" in tree:
            return self.classes[tree["kind"]][tree["member"]]  # type: ignore[index]
        if "tensor" in tree:
            return self._tensor(tree, like)
        if "part" in tree:
            return self._part(tree, like)
        if "generator" in tree:
            return _generator(tree)
        if "dict" in tree:
            return self._mapping(tree, like)
        if "object" in tree:
            kind = self.classes[tree["kind"]]
            made: Any = like if type(like) is kind else object.__new__(kind)
            vars(made).update(self.rebuilt(tree["object"], vars(made)))
            return made
        return self._sequence(tree, like)

    def _tensor(self, tree: dict[str, Any], like: Any) -> torch.Tensor:
        values = torch.tensor(self.arrays[tree["tensor"]])
        if torch.is_tensor(like) and like.requires_grad and like.is_leaf and like.shape == values.shape:
            like.data.copy_(values)  # an optimiser may hold this very tensor
            return like
        usual = self.device if tree.get("on_device", True) else "cpu"
        tensor = torch.empty_strided(
            values.shape,
            tree.get("strides", values.stride()),
            dtype=torch.bfloat16 if tree.get("is_bfloat16") else values.dtype,
            device=like.device if torch.is_tensor(like) else usual,
        )
        return tensor.copy_(values).requires_grad_(tree["is_trained"])

    def _part(self, tree: dict[str, Any], like: Any) -> Any:
        if like is None:  # such as a target network that is made in the first update
            like = deepcopy(
                next(
                    (each for each in self.policy.modules() if type(each).__qualname__ == tree["kind"]), None
                )
            )
        if not hasattr(like, "load_state_dict"):
            raise InputError(f"the algorithm has saved a {tree['kind']} that `start` does not make")
        load_part(like, self.rebuilt(tree["part"]))
        return like

    def _mapping(self, tree: dict[str, Any], like: Any) -> Any:
        made: Any = _MAPPINGS[
            tree.get("kind", type(like).__name__ if type(like) in _MAPPINGS.values() else "dict")
        ]()
        if isinstance(made, defaultdict):
            made.default_factory = getattr(like, "default_factory", None) or _FACTORIES.get(
                tree.get("factory", "")
            )
            if tree.get("factory") and not made.default_factory:
                raise InputError("the algorithm has saved a defaultdict that it does not have as it starts")
        for pair in tree["dict"]:
            key, value = self.rebuilt(pair["sequence"][0]), pair["sequence"][1]
            has_one = isinstance(like, Mapping) and (key in like or getattr(like, "default_factory", None))
            made[key] = self.rebuilt(value, like[key] if has_one and isinstance(value, dict) else None)
        return made

    def _sequence(self, tree: dict[str, Any], like: Any) -> Any:
        trees = tree["deque" if "deque" in tree else "sequence"]
        likes = list(like) if isinstance(like, list | tuple | deque) else []
        items = [self.rebuilt(each, likes[at] if at < len(likes) else None) for at, each in enumerate(trees)]
        if "deque" in tree:
            return deque(items, tree["most"])
        kind: Any = {**self.classes, **_SEQUENCES}[tree["kind"]]
        if tree["kind"] not in _SEQUENCES and not issubclass(kind, tuple):
            raise ValueError(f"{tree['kind']} is no tuple")
        return getattr(kind, "_make", kind)(items)


def _generator(tree: dict[str, Any]) -> Any:
    is_bits = tree["kind"] in _BIT_GENERATORS
    generator: Any = getattr(np.random, tree["kind"])() if is_bits else _GENERATORS[tree["kind"]]()
    set_state(generator, tree["generator"])
    return np.random.Generator(generator) if is_bits else generator
