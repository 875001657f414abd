"""An algorithm's state, of any nesting, as JSON and plain arrays."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from sunwise.training.selfplay.rollout import Inputs, Minibatch

# A file can ask for these types alone.
_SEQUENCES: dict[str, Any] = {
    "list": list,
    "tuple": tuple,
    "Inputs": Inputs._make,
    "Minibatch": Minibatch._make,
}


def flatten(tree: Any, arrays: dict[str, np.ndarray]) -> Any:
    """The tree as JSON, with its arrays added to `arrays`. Raises TypeError for what it cannot hold."""
    if isinstance(tree, np.generic):
        tree = tree.item()
    if tree is None or isinstance(tree, int | float | str):
        return tree
    if torch.is_tensor(tree) or (isinstance(tree, np.ndarray) and tree.dtype.kind in "biuf"):
        name = str(len(arrays))
        if isinstance(tree, np.ndarray):
            arrays[name] = tree
            return {"array": name}
        arrays[name] = tree.detach().cpu().numpy()
        return {"tensor": name, "on_gpu": tree.is_cuda, "is_trained": tree.requires_grad and tree.is_leaf}
    if isinstance(tree, Mapping):
        return {"dict": [flatten(pair, arrays) for pair in tree.items()]}
    if isinstance(tree, deque):
        return {"deque": [flatten(each, arrays) for each in tree], "most": tree.maxlen}
    if (kind := type(tree).__name__) in _SEQUENCES:
        return {"sequence": [flatten(each, arrays) for each in tree], "kind": kind}
    raise TypeError(f"it holds a {kind}")


def rebuilt(tree: Any, arrays: Mapping[str, np.ndarray], device: torch.device) -> Any:
    """The opposite of `flatten`."""
    if not isinstance(tree, dict):
        return tree
    if "array" in tree:
        return arrays[tree["array"]].copy()
    if "tensor" in tree:
        where = device if tree["on_gpu"] else "cpu"
        return torch.tensor(arrays[tree["tensor"]], device=where, requires_grad=tree["is_trained"])
    items = [rebuilt(each, arrays, device) for each in next(iter(tree.values()))]
    if "deque" in tree:
        return deque(items, tree["most"])
    return dict(items) if "dict" in tree else _SEQUENCES[tree["kind"]](items)
