"""Finds the packaged weights for a table. Each file has the name of the preset that trains it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file

from sunwise.agents.networks.agent_file import weights_digest
from sunwise.configs.errors import InputError
from sunwise.envs import Game

WEIGHTS = Path(__file__).parent / "weights"
FORECASTS = Path(__file__).parent / "forecasts"  # named as GAME-VERSION
NEWEST = 3
# By version and reward: how a file's name begins. Table sizes follow, as in `prigorok-2-7`.
_STEMS = {
    (1, "margin"): "{game}-",
    (1, "win"): "{game}-win-",
    (2, "margin"): "ppo-{game}-",
    (2, "win"): "hard-{game}-",
    (3, "margin"): "ppo-v3-{game}-",
    (3, "win"): "hard-v3-{game}-",
}

_usual_version = ContextVar("usual_version", default=NEWEST)


def usual_version() -> int:
    """Of the weights that `ppo` and the levels stand for."""
    return _usual_version.get()


def shipped_weights(
    game: Game, reward: str = "margin", version: int | None = None, players: int | None = None
) -> Path:
    """The newest file for this table, up to `version`."""
    players = game.players if players is None else players
    for number in range(version or usual_version(), 0, -1):
        prefix = _STEMS[number, reward].format(game=game.name)
        for path in sorted(WEIGHTS.glob(f"{prefix}[0-9]*.safetensors")):
            sizes = [int(size) for size in path.stem.removeprefix(prefix).split("-")]
            if sizes[0] <= players <= sizes[-1]:
                return path
    which = f"reward={reward}" + ",version=1" * (version == 1)
    raise InputError(f"no ppo agent for {which} is shipped for {game.name} with {players} players")


@cache
def _versions() -> dict[str, int]:
    """By the digest of each shipped network and value function."""
    versions = {}
    for path in [*WEIGHTS.glob("*.safetensors"), *FORECASTS.glob("*.safetensors")]:
        named = re.match(r"(?:ppo|hard)-(?:v(\d+)-)?", path.name)
        number = path.stem.rpartition("-")[2] if path.parent == FORECASTS else (named[1] or 2) if named else 1
        versions[weights_digest(load_file(path))[:16]] = int(number)
    return versions


@contextmanager
def weights_as_in(record: str) -> Iterator[None]:
    """For resuming a job: names stand for the newest version of which its record has a digest."""
    found = [number for digest, number in _versions().items() if digest in record] if record else []
    token = _usual_version.set(max(found, default=usual_version()))
    try:
        yield
    finally:
        _usual_version.reset(token)
