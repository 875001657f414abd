"""Who plays the rollouts behind a value, and what is learnt of them beforehand."""

import logging
from typing import Any, NamedTuple

from sunwise.agents import Agent, load_agent
from sunwise.agents.baselines import baselines
from sunwise.agents.calls.policies import stand_in
from sunwise.agents.loading.stored import load_shipped
from sunwise.agents.names import is_built_in
from sunwise.agents.networks.shipped import usual_version
from sunwise.agents.search.rollouts import seated
from sunwise.agents.search.valuation import Model, has_long_rounds, reading_for
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.odds import MatchOdds, odds_of

MAX_SAMPLES = 1_000_000
_KEPT_MODELS = 8
_models: dict[Any, Model] = {}

log = logging.getLogger(__name__)


class Basis(NamedTuple):
    """What a value rests on."""

    agent: str  # who plays on for the mover
    rivals: str
    samples: int
    seed: int

    def __str__(self) -> str:
        seats = (
            "in every seat" if self.rivals == self.agent else f"for you, and {self.rivals} for your rivals"
        )
        return f"{self.agent} plays on {seats}; {self.samples:,} deals of the hidden cards, seed {self.seed}."


def default_policy(game: Game, reward: str = "margin") -> Agent:
    """The shipped agent for that reward, or the best baseline for a game or deck that has none."""
    name = "ppo" if reward == "margin" else "hard"
    try:
        agent = load_shipped({"reward": reward}, game, 0, name)
        agent.name = name
        return agent
    except InputError as error:
        log.warning("%s stands in for %s: %s", baselines(game)[-1], name, error)
        return load_agent(baselines(game)[-1], game, 0)


def rollout_players(
    game: Game, policy: Any, rivals: Any, reward: str = "margin", lend: bool = False
) -> list[Agent]:
    """The agent that plays on for the mover, and the one for its rivals (default: the same).

    One that searches, or asks a server, is refused. With `lend`, its policy or a baseline stands in.
    """
    own = default_policy(game, reward) if policy is None else load_agent(policy, game, 0)
    agents = [own, own if rivals is None else load_agent(rivals, game, 0)]
    for agent in agents:
        if agent.threadsafe and stand_in(agent) is not agent and not lend:
            raise InputError(f"{agent.name} is too slow to play rollouts")
    return [stand_in(agent) if agent.threadsafe else agent for agent in agents]


def model_of(game: Game, policy: Any, rivals: Any, reward: str = "margin", lend: bool = False) -> Model:
    """Kept between calls for built-in agents, whose names always mean the same play."""
    built_in = all(name is None or (isinstance(name, str) and is_built_in(name)) for name in (policy, rivals))
    key = type(game), game.rules.tobytes(), policy, rivals, reward, lend, usual_version()
    if built_in and (model := _models.get(key)):
        return model
    agents = rollout_players(game, policy, rivals, reward, lend)
    move, one_sided = seated(agents, 0, seed_key(0, "odds")), agents[0] is not agents[-1]
    # Odds for these very agents would be slow to sample where rounds are long.
    odds = odds_of(game) if has_long_rounds(game) else MatchOdds(game, move, one_sided)
    model = Model(agents, reading_for(game, agents), odds)
    if built_in:
        if len(_models) >= _KEPT_MODELS:
            _models.clear()
        _models[key] = model
    return model
