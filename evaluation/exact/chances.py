"""The chance with which an agent makes each move, as far as it can be known without sampling.

A *reader* gives that for some views, as views × actions. Where it knows no better it gives the one move
that the agent has just chosen, which is right on average, and exactly right if the agent draws no lots.
"""

from collections.abc import Callable

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.calls import CallingAgent
from sunwise.agents.compiled import CompiledAgent, at_random
from sunwise.agents.network import Network
from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.solved.keys import alike_cards, all_distinct
from sunwise.agents.trained import TrainedAgent
from sunwise.agents.user_bot import UserBot
from sunwise.envs import Views
from sunwise.envs.fishing.calls import at_call

Reader = Callable[[Agent, Views], np.ndarray]


def chosen(agent: Agent, views: Views) -> np.ndarray:
    chances = np.zeros((len(views), views.game.num_actions))
    chances[np.arange(len(views)), agent.decide(views)] = 1
    return chances


def known(agent: Agent, views: Views) -> np.ndarray:
    """Exact for `random`, a trained agent with a temperature and a solved one, with or without `calls=`."""
    if type(agent) is CallingAgent:
        calling, chances = at_call(views), np.empty((len(views), views.game.num_actions))
        for where, read, part in (calling, chosen, agent), (~calling, known, agent.cards):
            if where.any():
                chances[where] = read(part, views.take(np.flatnonzero(where)))
        return chances
    if _is_random(agent):
        return _by_action(views, np.ones(views.counts.sum()))
    if type(agent) is TrainedAgent and agent.temperature:
        features = agent.network.describe(views)
        scores = agent.network.scores(features, agent.next_key()).astype(float)
        best = np.maximum.reduceat(scores, features.starts[:-1]).repeat(views.counts)
        return _by_action(views, np.exp((scores - best) / agent.temperature))
    if type(agent) is SolvedAgent:
        return _by_action(views, agent.chances(views)[_is_legal(views)])
    return chosen(agent, views)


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


def _is_legal(views: Views) -> np.ndarray:
    return np.arange(views.options.shape[1]) < views.counts[:, None]


def _by_action(views: Views, odds: np.ndarray) -> np.ndarray:
    """From the odds of each view's legal actions in turn."""
    lanes, chances = (
        np.arange(len(views)).repeat(views.counts),
        np.zeros((len(views), views.game.num_actions)),
    )
    chances[lanes, views.options[_is_legal(views)]] = odds / np.bincount(lanes, odds)[lanes]
    return chances
