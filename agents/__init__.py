"""Players: baselines, search, trained policies and users' own bots. None of them imports torch."""

from sunwise.agents.base import Agent
from sunwise.agents.loading import BASELINES, BUILT_IN, load_agent

__all__ = ["BASELINES", "BUILT_IN", "Agent", "load_agent"]
