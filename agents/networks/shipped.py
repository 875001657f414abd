"""Finds the packaged weights for a table. Each file has the name of the preset that trains it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from sunwise.agents.networks.agent_file import read_agent
from sunwise.configs.errors import InputError
from sunwise.envs import Game

WEIGHTS = Path(__file__).parent / "weights"
NEWEST = 2
# By version and reward: how a file's name begins. Table sizes follow, as in `prigorok-2-7`.
_STEMS = {
    (1, "margin"): "{game}-",
    (1, "win"): "{game}-win-",
    (2, "margin"): "ppo-{game}-",
    (2, "win"): "hard-{game}-",
}

_usual_version = ContextVar("usual_version", default=NEWEST)


def usual_version() -> int:
    """Of the weights that `ppo` stands for."""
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
def _digests(newest: bool) -> list[str]:
    paths = (
        path for path in WEIGHTS.glob("*.safetensors") if path.name.startswith(("ppo-", "hard-")) == newest
    )
    return [read_agent(path).metadata["sha256"][:16] for path in paths]


@contextmanager
def weights_as_in(record: str) -> Iterator[None]:
    """For resuming a job. If its record has digests of version 1 alone, that is what `ppo` meant."""
    first, newest = (bool(record) and any(each in record for each in _digests(age)) for age in (False, True))
    token = _usual_version.set(1 if first and not newest else usual_version())
    try:
        yield
    finally:
        _usual_version.reset(token)
