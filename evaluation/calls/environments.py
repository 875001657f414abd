"""Environments that start at a sampled call, for learning that decision alone.

The learner is seat 0, and all that it ever does is stop or continue. A fixed policy plays its cards.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.search.rollouts import seated
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import BatchEnv, CardEnv, Game, make_game
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.encoders import EncoderSpec
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.rewards import Reward, RewardSpec, make_reward
from sunwise.envs.core.tables import Outcome, Tables
from sunwise.envs.core.verbs import PLAYING, ROUND_OVER, TERMINATED, Array
from sunwise.envs.fishing.calls import is_asked
from sunwise.envs.fishing.stock import shuffle_stock
from sunwise.evaluation.calls.sampling import sample_calls
from sunwise.evaluation.calls.values import load_players

POOL = 10_000


@kernel
def _start_at(states: Array, rules: Array, lanes: Array, keys: Array, pool: Array) -> None:
    """Hands stay as they were really dealt, since rivals' play tells of them. The stock is shuffled anew."""
    for i, lane in enumerate(lanes):
        state = states[lane]
        copy_record(state, pool[keys[i] % len(pool)])
        state.key = derive(keys[i], -1)
        shuffle_stock(state, rules[0], derive(keys[i], -2))


class CallTables(Tables):
    """Lanes that begin at a call of seat 0, and after each answer play on to its next call."""

    def __init__(
        self, game: Game, size: int, pool: Tables, agents: Sequence[Agent], whole_match: bool
    ) -> None:
        super().__init__(game, size)
        self.pool = pool
        self.agents = agents
        self.whole_match = whole_match  # or else an episode ends with its round

    def begin(self, which: np.ndarray, keys: np.ndarray, setups: np.ndarray | None = None) -> None:
        if setups is not None and setups.view(np.uint8).any():
            raise InputError("this environment starts at a sampled call, so its deals cannot be fixed")
        _start_at(self.states, self.game.rules, which, keys, self.pool.states)
        self.forget_past(which)
        self.options[which], self.counts[which] = self.pool.options[0], self.pool.counts[0]

    def mover(self) -> Callable[[int], Outcome | None]:
        return lambda action: outcome if (outcome := self.play(np.array([action]))).ended else None

    def play(self, actions: np.ndarray) -> Outcome:
        plain = object.__new__(Tables)  # the same lanes, stepped one action at a time
        vars(plain).update(vars(self))
        before, rounds = self.scores, self.states["rounds_scored"].copy()
        plain.play(actions)
        key = derive(int(self.states["key"][0]), int(self.states["stock_size"][0]))
        move = seated(self.agents, 0, key)
        while True:
            play_out(plain, move, partial(is_asked, 0))
            if not (over := self.states["status"] == ROUND_OVER).any():
                break
            if self.whole_match:
                plain.deal()
            else:
                self.states["status"][over] = TERMINATED
                self.states["winners"][over] = self.states["round_winners"][over]
        status = np.where(self.states["rounds_scored"] > rounds, ROUND_OVER, PLAYING).astype(np.int8)
        status[(self.states["status"] == TERMINATED) & (actions != WAIT)] = TERMINATED
        return Outcome(self.scores - before, status, int(np.count_nonzero(status)))


class _InItsMatch(Reward):
    """The episode ends with its round, but `inner` is told how the match really stands."""

    def __init__(self, inner: Reward) -> None:
        super().__init__(inner.name, inner.function)
        self.inner = inner

    def pay(self, tables: Tables, lanes: np.ndarray, points: np.ndarray) -> np.ndarray:
        ended, rules = tables.take(lanes), tables.game.rules[0]
        ruined = rules["loser_pays"] & (ended.scores.min(axis=1) <= 0)
        goes_on = (ended.states["rounds_scored"] < rules["rounds"]) & ~ruined
        ended.states["status"][goes_on], ended.states["winners"][goes_on] = ROUND_OVER, 0
        return self.inner.pay(ended, np.arange(len(lanes)), points)


def _reward(reward: RewardSpec, game: Game) -> Reward:
    made = make_reward(reward, game)
    return made if made.is_compiled else _InItsMatch(made)


class CallEnv(CardEnv):
    """Only `player_0` ever acts. Build one with `make_call_env`."""

    def _end_round(self, points: np.ndarray, status: int) -> None:
        super()._end_round(points, status)
        if status == ROUND_OVER:  # a later round is already under way
            self._last_round = None

    def resampled(self, agent: str | None = None, seed: int | None = None) -> Self:
        raise NotImplementedError("to play a call out on other cards, use value_call(env.view())")


def _tables(game: Game, size: int, policy: Any, rivals: Any, pool: int, reward: RewardSpec) -> CallTables:
    agents = load_players(game, policy, rivals)
    count = whole_number("pool", pool, 1, 5_000_000)
    calls, _ = sample_calls(game, agents, count, seed_key(0, "pool"), seat_0=True)
    return CallTables(game, size, calls, agents, whole_match=reward == "win")


def make_call_env(
    game: str = "dovolno",
    *,
    policy: Any = "heuristic",
    rivals: Any = None,
    pool: int = POOL,
    encoder: EncoderSpec = "cards",
    reward: RewardSpec = "margin",
    render_mode: str | None = None,
    **options: Any,
) -> CallEnv:
    """Makes an AEC environment in which the learner only answers calls.

    An episode runs from a call to the end of its round, or under the reward `win` to the end of the match.
    The arguments that are not listed are those of `make`.

    Args:
        policy: who plays the learner's cards.
        rivals: who plays the other seats, calls included. Default: `policy`.
        pool: how many calls to sample from their matches. Each episode starts at one of them.
    """
    table = make_game(game, **options)
    env = CallEnv(table, encoder, _reward(reward, table), render_mode)
    env._tables = _tables(env.game, 1, policy, rivals, pool, reward)
    return env


def make_call_batch(
    game: str,
    size: int,
    seed: int | None = None,
    *,
    policy: Any = "heuristic",
    rivals: Any = None,
    pool: int = POOL,
    encoder: EncoderSpec = "cards",
    reward: RewardSpec = "margin",
    **options: Any,
) -> BatchEnv:
    """Makes a batch in which the learner only answers calls. See `make_call_env` and `make_batch`."""
    table = make_game(game, **options)
    batch = BatchEnv(table, size, seed, encoder, _reward(reward, table))
    batch.tables = _tables(batch.game, size, policy, rivals, pool, reward)
    return batch
