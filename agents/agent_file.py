"""Agent files: safetensors arrays, with JSON metadata in the header. Nothing in them is ever run."""

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.network import actor_shapes
from sunwise.configs.array_files import encode_arrays, read_arrays
from sunwise.configs.errors import InputError
from sunwise.configs.files import write_atomically
from sunwise.configs.schema import check_format
from sunwise.envs import Game

FORMAT = 1
NAME_IN_RUN = "agent.safetensors"
_HEADER_KEY = "sunwise"


class AgentFile(NamedTuple):
    weights: dict[str, np.ndarray]
    metadata: dict[str, Any]


def _made_for(game: Game) -> dict[str, str]:
    """What an agent and a game must agree on. Table size and rule options may differ."""
    return {
        "game": game.name,
        "environment": f"{game.name}-v{game.version}",
        "deck": game.deck_id,
        "encoder": f"rich-v{game.features_version}",
    }


def _digest(weights: Mapping[str, np.ndarray]) -> str:
    return hashlib.sha256(b"".join(weights[name].tobytes() for name in sorted(weights))).hexdigest()


def save_agent(path: Path, weights: Mapping[str, np.ndarray], game: Game, history: Mapping[str, Any]) -> None:
    """`history` says how the agent was made: preset, seed, steps and so on."""
    metadata = {"format": FORMAT, **_made_for(game), **history, "sha256": _digest(weights)}
    write_atomically(path, encode_arrays(_HEADER_KEY, weights, metadata))


def read_agent(path: Path) -> AgentFile:
    """Reads an agent file, or the one in a run folder, for any game."""
    if path.is_dir():
        if not (path / NAME_IN_RUN).is_file():
            raise InputError(f"{path} is not a run folder with an agent: it has no {NAME_IN_RUN}")
        path /= NAME_IN_RUN
    try:
        weights, metadata, _ = read_arrays(_HEADER_KEY, path)
    except KeyError:
        raise InputError(f"{path} is a safetensors file, but not a Sunwise agent") from None
    except ValueError as error:
        if zipfile.is_zipfile(path):
            raise InputError(
                f"{path} is a zip, such as a Stable-Baselines3 model; loading one can run code, "
                "so wrap it in a bot of your own and name that as module:attribute"
            ) from None
        raise InputError(f"{path} is damaged, or is not an agent file: {error}") from None
    check_format(metadata, FORMAT, str(path))
    if metadata.get("sha256") != _digest(weights):
        raise InputError(f"{path} is damaged: its weights do not match their checksum")
    return AgentFile(weights, metadata)


def open_agent(path: Path, game: Game) -> AgentFile:
    """Reads an agent, and refuses one that cannot play this game."""
    weights, metadata = agent = read_agent(path)
    for what, expected in _made_for(game).items():
        if metadata.get(what) != expected:
            raise InputError(f"{path} was made for the {what} {metadata.get(what)!r}, not {expected!r}")
    # Compiled code trusts these shapes.
    width, head = (np.size(weights.get(name, ())) for name in ("position_bias", "head_bias"))
    for name, shape in actor_shapes(game.position_layout.size, game.move_layout.size, width, head).items():
        if name not in weights or weights[name].shape != shape or not np.isfinite(weights[name]).all():
            raise InputError(f"{path} is damaged: {name} should be finite numbers of shape {shape}")
    return agent
