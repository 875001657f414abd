"""Call policies. Any agent can take one, and goes on playing its own cards."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.baselines import playout_agent
from sunwise.agents.calls.rule import CallRule, shipped_rule
from sunwise.agents.calls.table import CallTable, shipped_table
from sunwise.agents.fishing.reading import guessed, learn_reading
from sunwise.agents.search.expert import ExpertAgent
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.search.rollouts import play_out, roll_out, seated, view_keys
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold, whole_number
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.calls import at_call, call_features, margin_of, require_calls, stopped
from sunwise.envs.fishing.state import CONTINUE, STOP

CALL_POLICIES = ("stop", "continue", "threshold-N", "rollout", "table", "rule", "own")
ROLLOUT_SAMPLES = 256
LANES = 8192  # rollouts in one batch: enough to hide Python's share, few enough to stay in cache
_BATCH = 32  # samples between two looks at whether a call is already clear
_CLEAR = 3.0  # standard errors

# Says for each view at a call whether to continue. The key is its only chance.
CallPolicy = Callable[[Views, int], np.ndarray]


def continued(
    views: Views, keys: np.ndarray, agents: Sequence[Agent], reading: np.ndarray | None
) -> tuple[Tables, np.ndarray]:
    """Deals the hidden cards afresh for each of `keys` (calls × samples), continues, and ends the round.

    The first agent plays on for the caller, and the last for its rivals. Gives the tables and the
    points scored (lanes × seats), with each call's samples in adjacent lanes.
    """
    copies = views.take(np.repeat(np.arange(len(views)), keys.shape[1]))
    move = seated(agents, copies.records["seat"], int(keys[0, 0]))
    return roll_out(
        guessed(copies, keys.ravel(), reading), np.array([[CONTINUE]]), lambda at: play_out(at, move)
    )


def sample_keys(call_keys: np.ndarray, samples: range) -> np.ndarray:
    """Calls × samples."""
    keys = derive_keys(np.repeat(call_keys, len(samples)), np.tile(samples, len(call_keys)))
    return keys.reshape(len(call_keys), -1)


def by_rollout(
    agents: Sequence[Agent], reading: np.ndarray | None, samples: int, views: Views, key: int
) -> np.ndarray:
    """Continues when that has the better mean margin. A clear call is given fewer than `samples`."""
    seats, keys = views.records["seat"], view_keys(views, key)
    stop_margins = margin_of(seats, stopped(views)[1])
    sums, squares = np.zeros((2, len(views)))
    unclear = np.arange(len(views))
    for done in range(0, samples, _BATCH):
        batch = range(done, min(done + _BATCH, samples))
        for start in range(0, len(unclear), LANES // _BATCH):
            part = unclear[start : start + LANES // _BATCH]
            _, points = continued(views.take(part), sample_keys(keys[part], batch), agents, reading)
            reached = margin_of(np.repeat(seats[part], len(batch)), points).reshape(len(part), -1)
            gains = reached - stop_margins[part, None]
            sums[part] += gains.sum(axis=1)
            squares[part] += (gains**2).sum(axis=1)
        spread = squares[unclear] - sums[unclear] ** 2 / batch.stop
        unclear = unclear[sums[unclear] ** 2 < _CLEAR**2 * spread]
    return sums > 0


def _always(answer: bool, views: Views, key: int) -> np.ndarray:
    return np.full(len(views), answer)


def _below(threshold: int, views: Views, key: int) -> np.ndarray:
    return stopped(views)[1][np.arange(len(views)), views.records["seat"]] < threshold


def _by_rule(rule: CallRule | CallTable, views: Views, key: int) -> np.ndarray:
    return rule.continues(call_features(views))


class CallingAgent(Agent):
    """`cards` plays the cards, and `policy` answers calls and the question of Reaping."""

    def __init__(self, cards: Agent, policy: CallPolicy, seed: int | None = None) -> None:
        super().__init__(cards.game, seed)
        self.cards = cards
        self.policy = policy
        self.name, self.threadsafe, self.lanes = cards.name, cards.threadsafe, cards.lanes

    def decide(self, views: Views) -> np.ndarray:
        calling = at_call(views)
        if not calling.any():
            return self.cards.decide(views)
        actions = np.empty(len(views), np.int64)
        continues = self.policy(views.take(np.flatnonzero(calling)), derive(self._key, -2))
        actions[calling] = np.where(continues, CONTINUE, STOP)
        if not calling.all():
            actions[~calling] = self.cards.decide(views.take(np.flatnonzero(~calling)))
        return actions

    def move_chances(self, views: Views, soft: bool = False) -> np.ndarray:
        calling, chances = at_call(views), np.empty(views.counts.sum())
        for where, read in (calling, super().move_chances), (~calling, self.cards.move_chances):
            if where.any():
                chances[where.repeat(views.counts)] = read(views.take(np.flatnonzero(where)), soft)
        return chances

    def reseeded(self, key: int) -> Self:
        other = super().reseeded(key)
        other.cards = self.cards.reseeded(key)
        return other


def stand_in(agent: Agent) -> Agent:
    """Who plays an agent's rollouts: itself if it is quick and keeps no state, or else the nearest such."""
    if isinstance(agent, CallingAgent):
        slow = isinstance(agent.policy, partial) and agent.policy.func is by_rollout
        return stand_in(agent.cards) if slow or stand_in(agent.cards) is not agent.cards else agent
    if isinstance(agent, SearchAgent | ExpertAgent):
        return stand_in(agent.policy)
    return agent if agent.threadsafe else playout_agent(agent.game, 0)


def with_calls(agent: Agent, calls: str | CallRule | CallTable, seed: int | None = None) -> Agent:
    """Returns an agent that plays the cards as `agent` does, and answers calls in another way.

    `calls` is a rule or a lookup table from a study, or a name that the setting `calls=` takes.
    """
    require_calls(agent.game)
    if isinstance(calls, CallRule | CallTable):
        return CallingAgent(agent, partial(_by_rule, calls), seed)
    word = fold(str(calls))
    if word == "own":
        return agent
    if word == "table":
        return with_calls(agent, shipped_table(agent.game), seed)
    if word == "rule":
        return with_calls(agent, shipped_rule(agent.game), seed)
    if word in ("stop", "continue"):
        return CallingAgent(agent, partial(_always, word == "continue"), seed)
    if found := re.fullmatch(r"threshold-(\d{1,6})", word):
        return CallingAgent(agent, partial(_below, int(found[1])), seed)
    if found := re.fullmatch(r"rollout(?:-(\d{1,9}))?", word):
        samples = whole_number("the N of calls=rollout-N", int(found[1] or ROLLOUT_SAMPLES), 1, 1_000_000)
        players = [stand_in(agent)]
        return CallingAgent(
            agent, partial(by_rollout, players, learn_reading(agent.game, players), samples), seed
        )
    if word.startswith("threshold"):
        raise InputError(f"calls={calls} needs whole points to stop at, as in calls=threshold-5")
    raise InputError(unknown("call policy", calls, CALL_POLICIES))
