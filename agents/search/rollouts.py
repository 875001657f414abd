"""Plays many lanes on to the end of their round, for search and for valuing moves."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.playing import Mover
from sunwise.envs.core.tables import Tables

Move = tuple[int, ...]  # its actions
T = TypeVar("T")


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


def as_array(moves: Sequence[Move]) -> np.ndarray:
    """Moves × actions, padded with WAIT."""
    longest = max(map(len, moves))
    return np.array([[*move, *[WAIT] * (longest - len(move))] for move in moves], np.int64)


def roll_out(
    deals: Tables, moves: np.ndarray, finish: Callable[[Tables], object]
) -> tuple[Tables, np.ndarray]:
    """Makes each move on each deal, and has `finish` play on. Gives the tables and the points scored.

    A deal's lanes are neighbours. They share its cards, so luck does little to part the moves.
    """
    tables = deals.take(np.arange(len(deals)).repeat(len(moves)))
    before = tables.scores
    for actions in np.tile(moves, (len(deals), 1)).T:
        tables.play(np.where(tables.counts > 0, actions, WAIT))
    finish(tables)
    return tables, tables.scores - before


def in_parts(work: Callable[[slice], T], count: int, threads: int) -> list[T]:
    """Shares `count` lanes among threads. There are more parts than threads, so none waits for a slow one."""
    if threads == 1:
        return [work(slice(0, count))]
    edges = np.unique(np.linspace(0, count, 4 * threads + 1, dtype=int)).tolist()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, map(slice, edges, edges[1:])))
