"""Who sits with whom, and on which deals."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.streams import derive, derive_keys


class Lineup(NamedTuple):
    """The agents at one table, by index. The results of the first `counted` of them count."""

    agents: tuple[int, ...]
    counted: int
    # For distinct matches among agents that are named twice: which are alike, and how many line-ups like
    # this one came before it.
    kinds: tuple[int, ...] = ()
    repeat: int = 0


def without_repeats(tables: list[Lineup], kinds: Sequence[int]) -> list[Lineup]:
    """Line-ups that deal afresh wherever alike agents would play a match that they have played already."""
    seen: Counter[tuple[int, ...]] = Counter()
    distinct = []
    for table in tables:
        own = tuple(kinds[agent] for agent in table.agents)
        distinct.append(table._replace(kinds=own, repeat=seen[tuple(sorted(own))]))
        seen[tuple(sorted(own))] += 1
    return distinct


def lineups(agents: int, seats: int) -> list[Lineup]:
    """A round robin, or with too few agents each one alone against a table of each other one."""
    if agents >= seats:
        return [Lineup(table, seats) for table in combinations(range(agents), seats)]
    return [Lineup((lone, *[other] * (seats - 1)), 1) for lone, other in permutations(range(agents), 2)]


class Chunk(NamedTuple):
    """A unit of work. Its result depends on nothing else, so not on who plays it or when."""

    key: int
    number: int  # of the line-up
    lineup: Lineup
    deals: range

    @property
    def name(self) -> str:
        return f"{self.number}/{self.deals.start}"


def seat_agents(chunk: Chunk) -> np.ndarray:
    """Matches × seats: which member of the line-up sits where.

    Each deal draws an order round the table, so that nobody always follows the same rival, and is
    then played once in each rotation of it.
    """
    seats, deals = len(chunk.lineup.agents), np.array(chunk.deals)
    lots = derive_keys(derive(chunk.key, -2), (deals[:, None] * seats + np.arange(seats)).ravel())
    order = lots.reshape(-1, seats).argsort(axis=1)
    rotations = (np.arange(seats) - np.arange(seats)[:, None]) % seats
    return order[:, rotations].reshape(-1, seats)


def deal_keys(chunk: Chunk, member: np.ndarray) -> np.ndarray:
    """A key for each match. Those of a deal are equal, unless the line-up asks for distinct matches."""
    seats, kinds = len(chunk.lineup.agents), chunk.lineup.kinds
    keys = derive_keys(chunk.key, np.repeat(chunk.deals, seats))
    if not kinds:
        return keys
    tables = np.array(kinds)[member].reshape(-1, seats, seats)
    same = (tables[:, :, None] == tables[:, None, :]).all(axis=3)
    repeats = np.tril(same, -1).sum(axis=2).ravel() + seats * chunk.lineup.repeat
    return np.where(repeats, derive_keys(keys, -10 - repeats), keys)
