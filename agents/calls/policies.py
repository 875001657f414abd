"""Call policies. Any agent can take one, and goes on playing its own cards."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.baselines import playout_agent
from sunwise.agents.calls.attitudes import TYPICAL, Attitude
from sunwise.agents.calls.rule import CallRule, shipped_rule
from sunwise.agents.calls.table import CallTable, shipped_table
from sunwise.agents.external.chat import ChatAgent
from sunwise.agents.fishing.reading import guessed, learn_reading
from sunwise.agents.search.early_stopping import Race
from sunwise.agents.search.expert import ExpertAgent
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.search.rollouts import roll_out, seated, view_keys
from sunwise.agents.search.valuation import LANES, sample_keys
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold, whole_number
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.playing import play_out
from sunwise.envs.fishing.calls import at_call, call_features, margin_of, require_calls, stopped
from sunwise.envs.fishing.state import CONTINUE, STOP

CALL_POLICIES = ("stop", "continue", "threshold-N", "rollout", "prospect-C-L-N", "table", "rule", "own")
ROLLOUT_SAMPLES = 256
BLOCK = 32  # samples between two looks at whether a call is already clear
CLEAR_ERRORS = 3.0  # the standard errors by which a clear call's gain differs from zero
CLEAR_NOISES = 6.0  # and the times its caller's noise, beyond which that all but never slips
NEUTRAL = Attitude()

# Says for each view at a call whether to continue. The key is its only chance.
CallPolicy = Callable[[Views, int], np.ndarray]


def _continue_margins(
    views: Views, keys: np.ndarray, agents: Sequence[Agent], reading: np.ndarray | None
) -> np.ndarray:
    """Deals the hidden cards afresh for each of `keys` (calls × samples), continues, and ends the round."""
    copies = views.take(np.repeat(np.arange(len(views)), keys.shape[1]))
    move = seated(agents, copies.seat, int(keys[0, 0]))
    deals = guessed(copies, keys.ravel(), reading)
    _, points = roll_out(deals, np.array([[CONTINUE]]), lambda at: play_out(at, move))
    return margin_of(copies.seat, points).reshape(keys.shape)


def by_rollout(
    agents: Sequence[Agent],
    reading: np.ndarray | None,
    samples: int,
    views: Views,
    key: int,
    attitude: Attitude = NEUTRAL,
) -> np.ndarray:
    """Continues when that has the better mean value. A clear call is given fewer than `samples`."""
    keys, race, at_once = view_keys(views, key), Race(len(views)), LANES // BLOCK
    stop_values, means = attitude.value(margin_of(views.seat, stopped(views)[1])), np.zeros(len(views))
    while len(race.open) and race.samples < samples:
        block = range(race.samples, min(race.samples + BLOCK, samples))
        margins = [
            _continue_margins(views.take(part), sample_keys(keys[part], block), agents, reading)
            for part in np.split(race.open, range(at_once, len(race.open), at_once))
        ]
        gains, errors = race.add(attitude.value(np.concatenate(margins)) - stop_values[race.open, None])
        means[race.open] = gains
        race.keep(np.abs(gains) < CLEAR_ERRORS * errors + CLEAR_NOISES * attitude.noise)
    return derive_keys(keys, -1) % 2**32 < 2**32 * attitude.chance(means)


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
        self.concurrency = cards.concurrency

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
    return agent if agent.threadsafe and not isinstance(agent, ChatAgent) else playout_agent(agent.game, 0)


def _attitude(word: str) -> Attitude:
    if not re.fullmatch(r"prospect((-\d*\.?\d+){2,3})?", word):
        raise InputError(
            f"calls={word} needs a curvature, a loss aversion and, if any, a noise, as in "
            "calls=prospect-0.8-2-0.5"
        )
    return Attitude(*map(float, word.split("-")[1:])) if "-" in word else TYPICAL


def _rolling_out(agent: Agent, samples: int, attitude: Attitude, seed: int | None) -> Agent:
    players = [stand_in(agent)]
    policy = partial(by_rollout, players, learn_reading(agent.game, players), samples, attitude=attitude)
    return CallingAgent(agent, policy, seed)


def with_calls(agent: Agent, calls: str | CallRule | CallTable | Attitude, seed: int | None = None) -> Agent:
    """Returns an agent that plays the cards as `agent` does, and answers calls in another way.

    `calls` is a rule or a lookup table from a study, an `Attitude`, or a name that the setting `calls=`
    takes.
    """
    require_calls(agent.game)
    if isinstance(calls, CallRule | CallTable):
        return CallingAgent(agent, partial(_by_rule, calls), seed)
    if isinstance(calls, Attitude):
        if not (0 < calls.curvature <= 5 and 0 <= calls.loss_aversion <= 100 and 0 <= calls.noise < np.inf):
            limits = "a curvature above 0 and up to 5, a loss aversion from 0 to 100, and a noise from 0"
            raise InputError(f"calls={calls.policy_name} should have {limits}")
        return _rolling_out(agent, ROLLOUT_SAMPLES, calls, seed)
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
        return _rolling_out(agent, samples, NEUTRAL, seed)
    if word.startswith("prospect"):
        return with_calls(agent, _attitude(word), seed)
    if word.startswith("threshold"):
        raise InputError(f"calls={calls} needs whole points to stop at, as in calls=threshold-5")
    raise InputError(unknown("call policy", calls, CALL_POLICIES))
