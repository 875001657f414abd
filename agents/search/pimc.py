"""Search by sampling: deal the hidden cards afresh, and play each legal move out to the round's end."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.baselines import CompiledAgent
from sunwise.agents.search.rollouts import roll_out, view_keys
from sunwise.configs.machine import cores
from sunwise.envs import Game, Views
from sunwise.envs.compile.memory import copy_record
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.concealed import new_records
from sunwise.envs.core.playing import choose, play_out
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array, conceal, legal, play

BLOCK = 128  # samples that a policy plays out in one batch; fixed, so that threads change no result


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(cores())


def _play_out(states: Array, rules: Array, keys: Array, seen: Array, options: Array) -> None:
    """`play_out` by one strategy, in one kernel. Neighbouring lanes share a key."""
    for lane in range(len(states)):
        state, key = states[lane], keys[lane * len(keys) // len(states)]
        while state.status == PLAYING:
            count, key = legal(state, rules[0], options), derive(key, -1)
            action = options[0] + 0
            if count > 1:
                copy_record(seen[0], state)
                conceal(seen[0], rules[0], state.player + 0)
                action = choose(seen[0], rules[0], options[:count], key)
            play(state, rules[0], action)


class SearchAgent(Agent):
    """Takes the move with the best mean margin when `policy` plays every seat from there on.

    All moves meet the same samples. With `caution`, the policy's own move stands unless another
    beats it by that many standard errors.
    """

    lanes = 32

    def __init__(
        self, game: Game, policy: Agent, samples: int, caution: float, threads: int | None, seed: int | None
    ) -> None:
        super().__init__(game, seed)
        self.policy = policy
        self.samples = samples
        self.caution = caution
        self.threadsafe = policy.threadsafe
        self.threads = (threads or cores()) if policy.threadsafe else 1

    def decide(self, views: Views) -> np.ndarray:
        actions = views.options[:, 0].astype(np.int64)
        free = np.flatnonzero(views.counts > 1)
        if len(free) >= 2 * self.threads > 2:  # a view for each thread wastes less than splitting each
            parts = np.array_split(free, self.threads)
            moves = _pool(os.getpid()).map(lambda part: [self._best(views.take([i]), 1) for i in part], parts)
            actions[free] = np.concatenate(list(moves))
        else:
            actions[free] = [self._best(views.take([i]), self.threads) for i in free.tolist()]
        return actions

    def _best(self, view: Views, threads: int) -> int:
        values = self.sample_margins(view, threads)
        merit = values.mean(axis=0)
        if self.caution:
            own = self.policy.reseeded(self._key_of(view)).decide(view)[0]
            slot = view.options[0].tolist().index(own)
            gains = values - values[:, [slot]]
            merit = gains.mean(axis=0) - self.caution * gains.std(axis=0) / np.sqrt(len(gains))
            if merit.max() <= 0:
                return int(own)
        return int(view.options[0, merit.argmax()])

    def _key_of(self, view: Views) -> int:
        """Chance depends on the agent's seed and the view alone, so one view always gets one move."""
        return int(view_keys(view, self._key)[0])

    def sample_margins(self, view: Views, threads: int = 1) -> np.ndarray:
        """For a batch of one view: the seat's margin in this round, samples × legal moves."""
        keys = derive_keys(self._key_of(view), np.arange(self.samples))
        step = (
            min(-(-self.samples // threads), 8 * BLOCK) if isinstance(self.policy, CompiledAgent) else BLOCK
        )
        blocks = [keys[start : start + step] for start in range(0, self.samples, step)]
        shared = blocks[1:] if threads > 1 else []
        others = [_pool(os.getpid()).submit(self._points, view, block) for block in shared]
        own = [self._points(view, block) for block in blocks[: len(blocks) - len(shared)]]
        gains = np.concatenate(own + [future.result() for future in others])
        return margins(gains)[:, view.records["seat"][0]].reshape(self.samples, -1)

    def _points(self, view: Views, keys: np.ndarray) -> np.ndarray:
        game, policy = view.game, self.policy.reseeded(int(keys[0]))

        def finish(tables: Tables) -> None:
            if isinstance(policy, CompiledAgent):
                work = new_records(1, game.state_dtype), np.empty(game.max_legal, np.int16)
                game.verbs.specialise(_play_out, choose=policy.strategy)(
                    tables.states, game.rules, keys, *work
                )
            else:
                play_out(tables, lambda at, lanes: policy.decide(at.views(lanes)))

        deals = Tables.resampled(view.take(np.zeros(len(keys), np.int64)), keys)
        return roll_out(deals, view.options[0, : view.counts[0], None].astype(np.int64), finish)[1]
