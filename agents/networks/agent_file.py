"""Agent files: safetensors arrays, with JSON metadata in the header. Nothing in them is ever run."""

import hashlib
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.networks.inputs import input_sizes
from sunwise.agents.networks.scorer import GATE, Network, actor_shapes
from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.configs.io.schema import Schema, check_format
from sunwise.configs.io.writing import write_atomically
from sunwise.envs import Game

# A file has the lowest format that can hold it: 1 for the scorer, 3 if that reads further inputs, 4 if gated.
FORMAT, MODULE_FORMAT, INPUTS_FORMAT = 4, 2, 3
NAME_IN_RUN = "agent.safetensors"
_HEADER_KEY = "sunwise"


class StoredModel(Schema):
    """A spec by its names, which nothing imports until the user says so."""

    name: str
    keywords: dict[str, Any]
    encoder: str
    seed: int
    observation_size: int


class _Inputs(Schema):
    inputs: list[str]


class AgentFile(NamedTuple):
    weights: dict[str, np.ndarray]
    metadata: dict[str, Any]

    @property
    def model(self) -> StoredModel | None:
        """None for the compiled scorer."""
        if self.metadata.get("format") != MODULE_FORMAT:
            return None
        return StoredModel.parse(
            self.metadata.get("model", {}), f"an agent file of format {MODULE_FORMAT}: model"
        )

    @property
    def inputs(self) -> list[str]:
        """What the scorer reads besides the `rich` features."""
        return _Inputs.parse({"inputs": self.metadata.get("inputs", [])}, "an agent file").inputs

    def scorer(self) -> Network:
        return Network(self.weights, self.inputs)


def _made_for(game: Game, encoder: str = "rich") -> dict[str, str]:
    """What an agent and a game must agree on. Table size, rule options and deck may differ."""
    return {
        "game": game.name,
        "environment": f"{game.name}-v{game.version}",
        "encoder": f"rich-v{game.features_version}" if encoder == "rich" else encoder,
    }


def weights_digest(*networks: Mapping[str, np.ndarray]) -> str:
    """Of the weights alone, so it is the same in whatever file they are."""
    data = b"".join(weights[name].tobytes() for weights in networks for name in sorted(weights))
    return hashlib.sha256(data).hexdigest()


def save_agent(
    path: Path,
    weights: Mapping[str, np.ndarray],
    game: Game,
    history: Mapping[str, Any],
    model: StoredModel | None = None,
    inputs: Sequence[str] = (),
) -> None:
    """`history` says how the agent was made: preset, seed, steps and so on. The scorer has no `model`."""
    metadata: dict[str, Any] = {"format": 1, **_made_for(game)}
    if model:
        metadata = {"format": MODULE_FORMAT, **_made_for(game, model.encoder), "model": model.model_dump()}
    elif inputs or GATE in weights:
        metadata |= {"format": FORMAT if GATE in weights else INPUTS_FORMAT, "inputs": list(inputs)}
    metadata |= {"deck": game.deck_id, **history, "sha256": weights_digest(weights)}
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
    if metadata.get("sha256") != weights_digest(weights):
        raise InputError(f"{path} is damaged: its weights do not match their checksum")
    return AgentFile(weights, metadata)


def open_agent(path: Path, game: Game) -> AgentFile:
    """Reads an agent, and refuses one that was made for another game or is not whole."""
    weights, metadata = agent = read_agent(path)
    for what, expected in _made_for(game, agent.model.encoder if agent.model else "rich").items():
        if metadata.get(what) != expected:
            raise InputError(f"{path} was made for the {what} {metadata.get(what)!r}, not {expected!r}")
    if agent.model:
        return agent
    # Compiled code trusts these shapes. Another deck may have another number of features.
    sizes = input_sizes(game, agent.inputs)[-1].tolist()
    if metadata.get("deck") != game.deck_id:
        sizes = [len(np.atleast_1d(weights.get(name, ()))) for name in ("position_weight", "move_weight")]
    sizes += [np.size(weights.get(name, ())) for name in ("position_bias", "head_bias")]
    for name, shape in actor_shapes(*sizes, gated=GATE in weights).items():
        if name not in weights or weights[name].shape != shape or not np.isfinite(weights[name]).all():
            raise InputError(f"{path} is damaged: {name} should be finite numbers of shape {shape}")
    return agent
