"""Search by sampling: deal the hidden cards afresh, and play each legal move out to the round's end."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.compiled import CompiledAgent, choose
from sunwise.agents.rollouts import play_out, view_keys
from sunwise.configs.machine import cores
from sunwise.envs import Game, Views
from sunwise.envs.compile.memory import copy_record
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array, conceal, legal, play, resample

BLOCK = 128  # samples that a policy plays out in one batch; fixed, so that threads change no result


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(cores())


def _roll_out(
    view: Array, rules: Array, moves: Array, keys: Array, work: Array, options: Array, gains: Array
) -> None:
    """Fills `gains` (samples × moves × seats) with the points of the rest of the round."""
    sample, state, seen = work[0], work[1], work[2]
    for s in range(len(keys)):
        copy_record(sample, view[0])
        resample(sample, rules[0], keys[s])
        for m in range(len(moves)):
            copy_record(state, sample)
            play(state, rules[0], moves[m] + 0)
            key = keys[s]
            while state.status == PLAYING:
                count, key = legal(state, rules[0], options), derive(key, -1)
                action = options[0] + 0
                if count > 1:
                    copy_record(seen, state)
                    conceal(seen, rules[0], state.player + 0)
                    action = choose(seen, rules[0], options[:count], key)
                play(state, rules[0], action)
            for seat in range(gains.shape[2]):
                gains[s, m, seat] = state.scores[seat] - sample.scores[seat]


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
        compiled = isinstance(self.policy, CompiledAgent)
        step = -(-self.samples // threads) if compiled else BLOCK
        blocks = [keys[start : start + step] for start in range(0, self.samples, step)]
        roll_out = self._roll_out_compiled if compiled else self._roll_out_batched
        shared = blocks[1:] if threads > 1 else []
        others = [_pool(os.getpid()).submit(roll_out, view, block) for block in shared]
        own = [roll_out(view, block) for block in blocks[: len(blocks) - len(shared)]]
        gains = np.concatenate(own + [future.result() for future in others])
        seat = view.records["seat"][0]
        return margins(gains.reshape(-1, gains.shape[2]))[:, seat].reshape(gains.shape[:2])

    def _roll_out_compiled(self, view: Views, keys: np.ndarray) -> np.ndarray:
        assert isinstance(self.policy, CompiledAgent)
        game, moves = view.game, view.options[0, : view.counts[0]]
        gains = np.empty((len(keys), len(moves), game.players), np.int32)
        work, options = np.empty(3, game.state_dtype), np.empty(game.max_legal, np.int16)
        roll_out = game.verbs.specialise(_roll_out, choose=self.policy.strategy)
        roll_out(view.records, game.rules, moves, keys, work, options, gains)
        return gains

    def _roll_out_batched(self, view: Views, keys: np.ndarray) -> np.ndarray:
        moves = view.options[0, : view.counts[0]].astype(np.int64)
        tables = Tables.resampled(view.take(np.zeros(len(keys), np.int64)), keys)
        tables = tables.take(np.repeat(np.arange(len(keys)), len(moves)))
        policy = self.policy.reseeded(int(keys[0]))
        gains = tables.play(np.tile(moves, len(keys))).points
        gains += play_out(tables, lambda at, lanes: policy.decide(at.views(lanes)))
        return gains.reshape(len(keys), len(moves), -1)
