"""What decides a job's results, for its plan."""

from collections.abc import Sequence
from typing import Any

from sunwise.agents import Agent
from sunwise.agents.copies import weights_id
from sunwise.agents.identity import code_of
from sunwise.envs import Game


def describe_table(game: Game, agents: Sequence[Agent]) -> dict[str, Any]:
    """A game and its players for a plan. Files are known by their contents."""
    return {
        "environment": f"{game.name}-v{game.version}",
        "rules": game.options.model_dump(mode="json", exclude={"deck"}),
        "deck": game.deck_id,
        "agents": [agent.name for agent in agents],
        "weights": {agent.name: digest for agent in agents if (digest := weights_id(agent))},
        "code": code_of([game], agents),
    }
