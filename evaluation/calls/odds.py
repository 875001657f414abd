"""The chance of winning a match from its totals, between two rounds.

Later rounds are drawn from a sample of rounds that the policies played, as if the totals did not
change their play. Working back from the last round then gives every chance without further noise.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.rollouts import play_out, seated
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive_keys, seed_key
from sunwise.envs.core.rewards import win_shares
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import ROUND_OVER, TERMINATED

ROUNDS = 4096  # sampled
REACH = 120  # the longest lead told apart from a longer one, in units


def leads(scores: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """For scores of lanes × seats: one seat's lead over each rival, in turn order from it."""
    players = scores.shape[1]
    rotated = np.take_along_axis(scores, (seats[:, None] + np.arange(players)) % players, axis=1)
    return rotated[:, :1] - rotated[:, 1:]


class MatchOdds:
    """For a seat that plays as the first of `agents`, against rivals who play as the last."""

    def __init__(self, game: Game, agents: Sequence[Agent]) -> None:
        self.game = game
        self.agents = agents
        options: Any = game.options
        self.rounds: int = options.rounds
        # Where points change hands, this lead means that the rival has none left and the match is over.
        self.knockout: int = 2 * game.starting_points if game.rules["loser_pays"][0] else 0

    def after_round(self, tables: Tables, seats: np.ndarray) -> np.ndarray:
        """Each lane's expected share of the win for its seat. Rounds must be over; it deals the next."""
        players, states = self.game.players, tables.states
        shares = win_shares(states["winners"], players)[np.arange(len(tables)), seats]
        if len(going := np.flatnonzero(states["status"] != TERMINATED)):
            unit, chances = self.table
            left = self.rounds - states["round"][going]
            tables.deal()
            dealer = (states["starter"] - seats)[going] % players
            ahead = np.rint(leads(tables.scores, seats)[going] / unit).astype(int).clip(-REACH, REACH)
            shares[going] = chances[left, dealer, *(ahead.T + REACH)]
        return shares

    def _sample_rounds(self) -> np.ndarray:
        """A row for each round: its dealer and the next, counted from the seat, and the leads gained."""
        key, players, everyone = seed_key(0, "odds"), self.game.players, np.arange(ROUNDS)
        tables = Tables(self.game, ROUNDS)
        tables.begin(everyone, derive_keys(key, everyone))
        move, rows = seated(self.agents, 0, key), []
        # Every round's trump month should be sampled, but the last round's would show no next dealer.
        tables.states["round"], tables.states["status"] = everyone % (self.rounds - 1), ROUND_OVER
        tables.forget_past()
        tables.deal()
        dealer = tables.states["starter"].copy()
        points = play_out(tables, move)
        tables.states["status"] = ROUND_OVER  # even after a knockout
        tables.deal()
        for seat in range(players if self.agents[0] is self.agents[-1] else 1):
            dealers = (np.column_stack([dealer, tables.states["starter"]]) - seat) % players
            rows.append(np.column_stack([dealers, leads(points, np.full(ROUNDS, seat))]))
        return np.concatenate(rows)

    @cached_property
    def table(self) -> tuple[int, np.ndarray]:
        """The points in a unit, and chances by rounds left, dealer and lead over each rival."""
        rows, players = self._sample_rounds(), self.game.players
        unit = max(int(np.ceil(rows[:, 2:].std() / 16)), 1)  # 1, unless a deck's points are large
        rows[:, 2:] = np.rint(rows[:, 2:] / unit).clip(-REACH, REACH)
        outcomes, counts = np.unique(rows, axis=0, return_counts=True)
        weights = counts / np.bincount(rows[:, 0])[outcomes[:, 0]]
        side = 2 * REACH + 1
        grid = np.indices((side,) * (players - 1)) - REACH
        final = (grid >= 0).all(axis=0) / (1 + (grid == 0).sum(axis=0))
        decided = (np.abs(grid) * unit >= (self.knockout or np.inf)).any(axis=0)
        chances = np.zeros((self.rounds, players, *final.shape), np.float32)
        chances[0] = final
        for left in range(1, self.rounds):
            later = np.pad(chances[left - 1], [(0, 0)] + [(REACH, REACH)] * (players - 1), "edge")
            for (dealer, following, *gains), weight in zip(outcomes.tolist(), weights.tolist(), strict=True):
                window = (slice(REACH + gain, REACH + gain + side) for gain in gains)
                chances[left, dealer] += weight * later[following, *window]
            chances[left][:, decided] = final[decided]
        return unit, chances.clip(0, 1)
