"""The suite's positions: an agent's choice in each, and what its choices lose."""

from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.base import is_legal
from sunwise.agents.copies import fresh, seeded_globals
from sunwise.configs.errors import InputError
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.evaluation.benchmark.position_sets import PositionSet, position_set
from sunwise.evaluation.statistics import Estimate, proportion, skewed_ratio
from sunwise.evaluation.tournaments.monitor import Monitor

# The first turn of each row of the loss by turn. Only Seasons has rounds of more than ten.
TURNS = (*range(1, 11), 11, 16)
CALL = "call"


class Quiz(NamedTuple):
    """The positions of one game."""

    suite: str
    game: str

    @property
    def players(self) -> int:
        return 2

    @property
    def name(self) -> str:
        return self.game

    @property
    def positions(self) -> PositionSet:
        return position_set(self.suite, self.game)

    def count(self, size: int) -> int:
        return min(size, len(self.positions))

    def step(self, lanes: int) -> int:
        """The positions of a task, for an agent that decides so many at once."""
        return min(lanes, 500)

    def play(self, agent: Agent, which: range, monitor: Monitor, copied: bool) -> np.ndarray:
        key = derive(seed_key(0, f"{self.suite} choices {self.game}"), which.start)
        views, player = self.positions.views(which), fresh(agent, key) if copied else agent.reseeded(key)
        try:
            with seeded_globals([agent], key), monitor.over([player]):
                return player.decide(views)
        finally:
            player.close()

    def slots(self, actions: np.ndarray, size: int) -> np.ndarray:
        """The place of each position's action among its legal ones."""
        if len(actions) != self.count(size):
            raise InputError(f"{len(actions):,} choices are recorded, not {self.count(size):,}")
        views = self.positions.views(range(len(actions)))
        is_chosen = (views.options == actions[:, None]) & is_legal(views)
        if not is_chosen.any(axis=1).all():
            raise InputError("a recorded move is not legal")
        return is_chosen.argmax(axis=1)


def scored_positions(positions: PositionSet, slots: np.ndarray) -> dict[str, Any]:
    """One game's part of a result, from the choices in its first positions."""
    count = len(slots)
    measures = {"loss": positions.chance, "margin_loss": positions.margin}
    losses = {name: positions.losses(values, slots) for name, values in measures.items()}
    at_random = {name: positions.random_loss(values) for name, values in measures.items()}
    is_same = slots == positions.reference[:count]

    def figures(which: np.ndarray) -> dict[str, Any]:
        """The positions of one match count as one sample. A loss like a random one may not have shown."""
        _, match, counts = np.unique(positions.match[:count][which], return_inverse=True, return_counts=True)
        found = {
            name: skewed_ratio(np.bincount(match, each[which]), counts, at_random[name])
            for name, each in losses.items()
        }
        return {
            "positions": int(counts.sum()),
            **found,
            "agreement": proportion(np.bincount(match, is_same[which]), counts),
        }

    whole, kinds = figures(np.ones(count, bool)), np.array(positions.facts["kinds"])[positions.kind[:count]]
    value, low, high = (100 * (1 - each / at_random["loss"]) for each in whole["loss"])
    turns = np.array(TURNS)[np.searchsorted(TURNS, positions.turn[:count], "right") - 1]
    return {
        "score": Estimate(value, high, low),
        **whole,
        "calls": figures(kinds == CALL) if CALL in kinds else None,
        "kinds": [{"kind": kind} | figures(kinds == kind) for kind in np.unique(kinds).tolist()],
        "turns": [{"turn": turn} | figures(turns == turn) for turn in np.unique(turns).tolist()],
    }
