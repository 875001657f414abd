"""What decides a job's results, for its plan."""

from collections.abc import Sequence
from typing import Any

from sunwise.agents import Agent
from sunwise.agents.copies import parts_of, weights_id
from sunwise.agents.external.chat import ChatAgent
from sunwise.agents.external.person import Person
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
    } | ({"prompt": version} if (version := prompt_version(game, agents)) else {})


def prompt_version(game: Game, agents: Sequence[Agent]) -> int | None:
    """Of the text that language models and people among these agents are given."""
    parts = (part for agent in agents for part in parts_of(agent))
    return (
        game.hook("prompter").version if any(isinstance(part, ChatAgent | Person) for part in parts) else None
    )
