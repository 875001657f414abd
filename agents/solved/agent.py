"""Plays a solved game's strategy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sunwise.agents.base import Agent, is_legal
from sunwise.agents.baselines import CompiledAgent
from sunwise.agents.baselines import strategy as baseline
from sunwise.agents.solved.keys import information_key, key_with, opening_key
from sunwise.agents.solved.strategy import Strategy, read_strategy
from sunwise.configs.io.schema import Schema
from sunwise.configs.machine import user_path
from sunwise.envs import Game, View, Views
from sunwise.envs.compile.bits import bit
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.events import DEAL
from sunwise.envs.core.verbs import Array
from sunwise.envs.fishing.narrate import CHOSE, CONTINUED, DREW, PLAYED, TABLE
from sunwise.envs.fishing.state import CONTINUE


class SolvedSettings(Schema):
    trust: bool = False  # as any stored agent takes it; this one never needs it


class SolvedAgent(Agent):
    """Draws its moves by the strategy's chances, and evenly among cards that are alike.

    To prefer one of those would tell the rival about its hand. The strategy goes by the round's history:
    in a position that has none, such as a typed one, it plays as `heuristic`.
    """

    name = "solved"

    def __init__(self, game: Game, strategy: Strategy, seed: int | None = None) -> None:
        super().__init__(game, seed)
        self.strategy = strategy

    def check_game(self, game: Game) -> None:
        if game.rules.tobytes() != self.game.rules.tobytes():
            self.strategy.check_game(game, self.name)

    def chances(self, views: Views) -> np.ndarray:
        """For each view, the chance of each of its `options`."""
        alike, options = self.strategy.alike, views.options
        moves, whole = np.zeros(options.shape, np.int64), np.zeros(len(views), bool)
        _name_moves(views.records, *views.told(), options, views.counts, alike, moves, whole)
        legal = is_legal(views)
        found, sets = np.zeros(options.shape), alike[options]
        found[legal] = self.strategy.chances_of(moves[legal])
        found /= np.bitwise_count(sets & ((1 << options.astype(np.int64)) * legal).sum(1)[:, None]).clip(1)
        # It holds no choice that cannot matter, and no call with an empty hand.
        unheld = ~found.any(axis=1)
        found[unheld] = (legal & (options != CONTINUE))[unheld]
        if len(lost := np.flatnonzero(~whole)):
            chosen = CompiledAgent(self.game, baseline("heuristic", self.game), 0).decide(views.take(lost))
            found[lost] = legal[lost] & (options[lost] == chosen[:, None])
        return found / found.sum(axis=1, keepdims=True)

    def move_chances(self, views: Views, soft: bool = False) -> np.ndarray:
        return self.chances(views)[is_legal(views)]

    def decide(self, views: Views) -> np.ndarray:
        lanes, below = np.arange(len(views)), self.chances(views).cumsum(axis=1)
        draws = (derive_keys(self.next_key(), lanes).view(np.uint64) >> np.uint64(11)) / 2.0**53
        return views.options[lanes, (below > draws[:, None] * below[:, -1:]).argmax(axis=1)].astype(np.int64)

    def preferences(self, view: View) -> dict[int, float]:
        """The strategy's probability for each legal action."""
        self.check(view.batch)
        return dict(zip(view.legal_actions, self.chances(view.batch)[0].tolist(), strict=False))


def load_solved(path: str, settings: Mapping[str, Any], game: Game, seed: int | None) -> SolvedAgent:
    SolvedSettings.parse(settings, f"the agent {path}")
    strategy = read_strategy(user_path(path))
    strategy.check_game(game, path)
    return SolvedAgent(game, strategy, seed)


@kernel
def _name_moves(
    views: Array,
    events: Array,
    starts: Array,
    options: Array,
    counts: Array,
    alike: Array,
    moves: Array,
    whole: Array,
) -> None:
    """Fills in each legal action's key, and whether the view's history goes back to the deal."""
    for i in range(len(views)):
        view, table, key = views[i], 0, 0
        for event in events[starts[i] : starts[i + 1]]:
            whole[i] |= event.kind == DEAL
            if event.kind == TABLE and not event.private:
                table |= bit(event.card)
                key = opening_key(table, alike)
            elif event.kind in (PLAYED, CHOSE, CONTINUED):
                key = key_with(key, event.action + 0, alike)
            elif event.kind == DREW:
                key = key_with(key, event.card + 0, alike)
        key = information_key(key, view.hands[view.seat], view.phase + 0, view.seat == view.starter, alike)
        for slot in range(counts[i]):
            moves[i, slot] = key_with(key, options[i, slot] + 0, alike)
