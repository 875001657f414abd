"""Players: baselines, search, trained policies and users' own bots. None of them imports torch."""

from sunwise.agents.base import Agent
from sunwise.agents.loading.registry import AgentSpec, load_agent
from sunwise.agents.names import BASELINES, BUILT_IN, LEVELS
from sunwise.agents.user_bot import Bot

__all__ = ["BASELINES", "BUILT_IN", "LEVELS", "Agent", "AgentSpec", "Bot", "load_agent"]
