"""The chance with which an agent makes each move, as far as it can be known without sampling.

A *reader* gives that for some views, as views × actions. Where it knows no better it gives the one move
that the agent has just chosen, which is right on average, and exactly right if the agent draws no lots.
"""

from collections.abc import Callable

import numpy as np

from sunwise.agents.base import Agent, is_legal
from sunwise.agents.baselines import CompiledAgent
from sunwise.agents.calls.policies import CallingAgent
from sunwise.agents.networks.scorer import Network
from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.solved.keys import alike_cards, all_distinct
from sunwise.agents.trained import TrainedAgent
from sunwise.agents.user_bot import UserBot
from sunwise.envs import Views
from sunwise.envs.core.playing import at_random

Reader = Callable[[Agent, Views], np.ndarray]


def chosen(agent: Agent, views: Views) -> np.ndarray:
    chances = np.zeros((len(views), views.game.num_actions))
    chances[np.arange(len(views)), agent.decide(views)] = 1
    return chances


def known(agent: Agent, views: Views) -> np.ndarray:
    """Exact for `random`, a trained agent with a temperature and a solved one, with or without `calls=`."""
    chances = np.zeros((len(views), views.game.num_actions))
    lanes, slots = np.nonzero(is_legal(views))
    chances[lanes, views.options[lanes, slots]] = agent.move_chances(views)
    return chances


def has_preferences(agent: Agent) -> bool:
    return isinstance(agent, UserBot) and hasattr(agent, "preferences")


def preferred(agent: Agent, views: Views) -> np.ndarray:
    """What a user's bot gives as its `preferences`. It need not play by them."""
    assert isinstance(agent, UserBot)
    chances = np.zeros((len(views), views.game.num_actions))
    for row, shares in zip(chances, map(agent.preferences, views), strict=True):
        row[list(shares)] = list(shares.values())
    return chances


def is_stateful(agent: Agent) -> bool:
    return is_stateful(agent.cards) if isinstance(agent, CallingAgent) else getattr(agent, "stateful", False)


def ignores_seat(agent: Agent) -> bool:
    """Whether it is sure to play alike as seat 0 and as seat 1, which halves the work."""
    if type(agent) is CallingAgent:
        return ignores_seat(agent.cards)
    if type(agent) is TrainedAgent:
        return type(agent.network) is Network
    return type(agent) in (CompiledAgent, SolvedAgent)


def counted_as_one(agent: Agent) -> np.ndarray:
    """The cards that may be merged against this agent. Any preference among them would tell of its hand."""
    if type(agent) is SolvedAgent:
        return agent.strategy.alike & alike_cards(agent.game.rules)
    return alike_cards(agent.game.rules) if _is_random(agent) else all_distinct()


def _is_random(agent: Agent) -> bool:
    return type(agent) is CompiledAgent and agent.strategy is at_random
