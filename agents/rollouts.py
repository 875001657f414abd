"""Plays many lanes on to the end of their round, for search and for valuing calls."""

import hashlib
from collections.abc import Sequence

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.playing import Mover, play_out
from sunwise.envs.core.tables import Tables

__all__ = ["Mover", "play_out", "seated", "view_keys"]


def view_keys(views: Views, key: int) -> np.ndarray:
    """A key for each view that depends on `key` and that view alone, not on the batch that it is in."""
    rows = views.records.view(np.uint8).reshape(len(views), -1)
    digests = b"".join(hashlib.blake2b(row.tobytes(), digest_size=8).digest() for row in rows)
    return derive_keys(key, np.frombuffer(digests, ">i8"))


def seated(agents: Sequence[Agent], seats: np.ndarray | int, key: int) -> Mover:
    """The first agent moves for each lane's seat in `seats`, and the last for every other seat."""
    players = [agents[-number].reseeded(int(each)) for number, each in enumerate(derive_keys(key, [0, 1]))]

    def move(tables: Tables, lanes: np.ndarray) -> np.ndarray:
        movers = np.full(len(tables), UNSEATED)
        movers[lanes] = 0 if agents[0] is agents[-1] else (tables.states["player"] != seats)[lanes]
        movers[tables.counts == 1] = UNSEATED
        return ask_agents(tables, movers, enumerate(players), tables.options[:, 0].astype(np.int64))[lanes]

    return move
