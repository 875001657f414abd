"""Calls as they arise in whole matches, and trials of call policies on the same cards."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from sunwise.agents import Agent
from sunwise.agents.calls.policies import ROLLOUT_SAMPLES, by_rollout
from sunwise.agents.search.rollouts import seated
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.log import END, START
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.calls import at_call, call_features, is_asked, margin_of, stopped
from sunwise.envs.fishing.state import CALL, CONTINUE
from sunwise.evaluation.calls.values import TYPICAL_GAIN
from sunwise.evaluation.statistics import Estimate, skewed_ratio

GROUP = 8  # matches in a group of trials; the slow `rollout` policy is tried in the first of each
_MATCHES = 256  # played at once when calls are wanted


class Sampled(NamedTuple):
    """A lane for each call, hidden cards and all, in the order of the matches."""

    tables: Tables
    match: np.ndarray
    first: np.ndarray  # whether it is the seat's first call of the round
    rounds: np.ndarray  # by match: the rounds played, times the seats whose calls were kept


def _joined(game: Game, parts: Sequence[Tables], history: bool) -> Tables:
    tables = Tables(game, sum(map(len, parts)))
    tables.states = np.concatenate([part.states.view(np.uint8) for part in parts]).view(game.state_dtype)
    tables.options = np.concatenate([part.options for part in parts])
    tables.counts = np.concatenate([part.counts for part in parts])
    if history:
        logs = [part.log.branch(part.marks.copy()).packed() for part in parts]
        for log, start in zip(logs, np.cumsum([0, *(len(log.tape) for log in logs)]), strict=False):
            log.marks[:, [START, END]] += start
        tables.log = tables.log.branch(np.concatenate([log.marks for log in logs]))
        tables.log.tape, tables.marks = np.concatenate([log.tape for log in logs]), tables.log.marks
    return tables


def play_matches(
    game: Game, agents: Sequence[Agent], matches: int, key: int, seat_0: bool = False, history: bool = False
) -> Sampled:
    """The calls of the first agent, which sits in seat 0, or in every seat if it is also the last."""
    everywhere = agents[0] is agents[-1] and not seat_0
    tables, everyone = Tables(game, matches), np.arange(matches)
    tables.begin(everyone, derive_keys(key, everyone))
    move = seated(agents, 0, derive(key, -1))
    asked_in = np.zeros((matches, game.players), np.int64)  # the round of each seat's latest call
    parts, numbers, firsts = [], [], []
    while len(playing := np.flatnonzero(tables.counts)):
        lanes = np.flatnonzero(at_call(tables) & (everywhere | (tables.states["player"] == 0)))
        seats, rounds = tables.states["player"][lanes], tables.states["round"][lanes]
        parts.append(tables.take(lanes))
        numbers.append(lanes)
        firsts.append(asked_in[lanes, seats] != rounds)
        asked_in[lanes, seats] = rounds
        actions = np.full(matches, WAIT)
        actions[playing] = move(tables, playing)
        if tables.play(actions).ended:
            tables.deal()
    match = np.concatenate(numbers)
    order = match.argsort(kind="stable")
    played = tables.states["rounds_scored"].astype(np.int64) * (game.players if everywhere else 1)
    return Sampled(
        _joined(game, parts, history).take(order), match[order], np.concatenate(firsts)[order], played
    )


def sample_calls(
    game: Game, agents: Sequence[Agent], count: int, key: int, seat_0: bool = False, history: bool = False
) -> tuple[Tables, np.ndarray]:
    """At least `count` calls, and each one's match. Matches are kept whole, so no round is favoured."""
    parts: list[Tables] = []
    numbers: list[np.ndarray] = []
    size = min(_MATCHES, max(count // 8, 16))
    while sum(map(len, parts)) < count:
        sampled = play_matches(game, agents, size, derive(key, len(parts)), seat_0, history)
        numbers.append(sampled.match + size * len(parts))
        parts.append(sampled.tables)
        if len(parts) * size >= _MATCHES and not any(map(len, parts)):
            raise InputError(_no_call(game, f"{len(parts) * size} matches", agents))
    match = np.concatenate(numbers)
    kept = np.flatnonzero(match <= match[count - 1])
    return _joined(game, parts, history).take(kept), match[kept]


def has_real_calls(game: Game, agents: Sequence[Agent]) -> bool:
    """Whether calls on a combination come up often enough to study. Questions about Reaping do not count."""
    matches = _MATCHES // int(game.rules["rounds"][0])
    return bool((play_matches(game, agents, matches, 0).tables.states["phase"] == CALL).any())


def require_real_calls(game: Game, agents: Sequence[Agent]) -> None:
    if not has_real_calls(game, agents):
        raise InputError(f"there is nothing to study: {_no_call(game, f'about {_MATCHES} rounds', agents)}")


def _no_call(game: Game, played: str, agents: Sequence[Agent]) -> str:
    cause = "; max_continues=0 allows none" if not game.rules["max_continues"][0] else ""
    return f"no call arose in {played} of {agents[0].name}{cause}"


class Trials(NamedTuple):
    """Rounds in which one seat continued at every call, so that all call policies can be read off them.

    With the same card play, any policy's round is this one cut short at its first stop.
    """

    calls: pd.DataFrame  # features, `trial`, `depth`, `stop_margin`, and whether `own` and `rollout` continue
    group: np.ndarray  # by trial
    final: np.ndarray  # by trial: the margin of never stopping
    rolled_out: np.ndarray  # by trial: whether `rollout` was asked
    rounds: np.ndarray  # by group, counting those with no call

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        calls, groups, trials, seen = [], [], 0, 0
        for part in parts:
            calls.append(part.calls.assign(trial=part.calls["trial"] + trials))
            groups.append(part.group + seen)
            trials, seen = trials + len(part.final), seen + len(part.rounds)
        rest = (np.concatenate([getattr(part, field) for part in parts]) for field in cls._fields[2:])
        return cls(pd.concat(calls, ignore_index=True), np.concatenate(groups), *rest)

    def follow(self, continues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a policy's answer at each call: each trial's margin, and each call's margin if it continues."""
        trial, depth, stop_margin = (
            self.calls[name].to_numpy() for name in ("trial", "depth", "stop_margin")
        )
        margins, onward = self.final.copy(), np.empty(len(trial))
        for level in range(depth.max(initial=0), -1, -1):
            rows = np.flatnonzero(depth == level)
            onward[rows] = margins[trial[rows]]
            margins[trial[rows]] = np.where(continues[rows], onward[rows], stop_margin[rows])
        return margins, onward

    def reached(self, continues: np.ndarray) -> np.ndarray:
        """Which calls a policy comes to."""
        trial, depth = self.calls["trial"].to_numpy(), self.calls["depth"].to_numpy()
        last = np.full(len(self.final), depth.max(initial=0))
        np.minimum.at(last, trial[~continues], depth[~continues])
        return depth <= last[trial]

    def totals(self, continues: np.ndarray) -> np.ndarray:
        """By group: the points that a policy gains over always stopping."""
        gains = self.follow(continues)[0] - self.follow(np.zeros_like(continues))[0]
        return np.bincount(self.group, gains, len(self.rounds))

    def rollout_totals(self) -> np.ndarray:
        """`totals` for `rollout`: those of `own`, and its lead over `own` where it was tried, scaled up."""
        own, rollout = self.calls["own"].to_numpy(), self.calls["rollout"].to_numpy()
        mixed = np.where(self.rolled_out[self.calls["trial"]], rollout, own)
        return GROUP * self.totals(mixed) - (GROUP - 1) * self.totals(own)

    def gain(self, totals: np.ndarray) -> Estimate:
        """In points a round."""
        return skewed_ratio(totals, self.rounds, TYPICAL_GAIN)

    def lead(self, totals: np.ndarray, others: np.ndarray) -> Estimate:
        return self.gain(totals - others)


def try_calls(
    game: Game, agents: Sequence[Agent], groups: int, key: int, reading: np.ndarray | None = None
) -> Trials:
    """Trials from each first call in GROUP × `groups` matches, with the hidden cards as they were dealt.

    `rollout` is tried only if it is given a `reading`.
    """
    sampled = play_matches(game, agents, GROUP * groups, key)
    tables, match = sampled.tables.take(np.flatnonzero(sampled.first)), sampled.match[sampled.first]
    trial, final = np.arange(len(tables)), np.zeros(len(tables))
    rolled_out = (match % GROUP == 0) & (reading is not None)
    asking = rolled_out.copy()  # `rollout` is not asked past its first stop
    frames: list[pd.DataFrame] = []
    if not len(tables):
        raise InputError(_no_call(game, f"{GROUP * groups} matches", agents))
    while len(tables):
        views, seats = tables.views(), tables.player
        move = seated(agents, seats, derive(key, -2 - len(frames)))
        if len(asked := np.flatnonzero(asking[trial])):
            asking[trial[asked]] = by_rollout(agents, reading, ROLLOUT_SAMPLES, views.take(asked), key)
        columns = {
            "trial": trial,
            "depth": np.full(len(trial), len(frames)),
            "continued": views.records["continued"].sum(axis=1),  # in this round so far, by anyone
            "stop_margin": margin_of(seats, stopped(views)[1]),
            "own": move(tables, np.arange(len(tables))) == CONTINUE,
            "rollout": asking[trial],
        }
        frames.append(pd.DataFrame(columns | call_features(views)))
        points = tables.play(np.full(len(tables), CONTINUE)).points
        points += play_out(tables, move, partial(is_asked, seats))
        final[trial] = margin_of(seats, points)
        again = np.flatnonzero(tables.counts)
        tables, trial = tables.take(again), trial[again]
    rounds = sampled.rounds.reshape(groups, GROUP).sum(axis=1)
    return Trials(pd.concat(frames, ignore_index=True), match // GROUP, final, rolled_out, rounds)
