"""Loads agents from files: the shipped `ppo`, and users' runs."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from sunwise.agents.agent_file import open_agent
from sunwise.agents.base import Agent
from sunwise.agents.network import Network
from sunwise.agents.trained import TrainedAgent, shipped_weights
from sunwise.configs.files import user_path
from sunwise.configs.schema import AnyCase, Real, Schema
from sunwise.envs import Game


class TrainedSettings(Schema):
    temperature: Annotated[Real, Field(ge=0)] = 0.0


class ShippedSettings(TrainedSettings):
    reward: Annotated[Literal["margin", "win"], AnyCase] = "margin"  # what it was trained for


def load_shipped(settings: Mapping[str, Any], game: Game, seed: int | None) -> Agent:
    shipped = ShippedSettings.parse(settings, "the agent ppo")
    weights = open_agent(shipped_weights(game, shipped.reward), game).weights
    return TrainedAgent(game, Network(weights), shipped.temperature, seed)


def load_stored(path: str, settings: Mapping[str, Any], game: Game, seed: int | None) -> Agent:
    temperature = TrainedSettings.parse(settings, f"the agent {path}").temperature
    return TrainedAgent(game, Network(open_agent(user_path(path), game).weights), temperature, seed)
