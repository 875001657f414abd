"""Asks whoever is to move in each lane. Tournaments, training and rollouts all play through this."""

from collections.abc import Iterable

import numpy as np

from sunwise.agents.base import Agent
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables

UNSEATED = -1  # in `movers`: no agent is asked


def ask_agents(
    tables: Tables,
    movers: np.ndarray,
    agents: Iterable[tuple[int, Agent]],
    actions: np.ndarray | None = None,
) -> np.ndarray:
    """An action for each lane from the agent whose number is in `movers`, asked for all its lanes at once.

    Other lanes keep their entry of `actions`, which is WAIT by default.
    """
    if actions is None:
        actions = np.full(len(tables), WAIT)
    for number, agent in agents:
        if len(lanes := (movers == number).nonzero()[0]):
            actions[lanes] = agent.decide(tables.views(lanes))
    return actions
