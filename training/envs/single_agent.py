"""Matches as one learner sees them: the other seats move inside a step, in batches."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import load_agent
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import is_list, whole_number
from sunwise.envs import BatchEnv, Views
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core.lanes import fill_masks
from sunwise.envs.core.tables import checked_actions
from sunwise.envs.core.verbs import TERMINATED, TRUNCATED

MAX_SKIPS = 100


class SoloStep(NamedTuple):
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray


class SoloBatch:
    """After each call, a lane waits for the learner or its match is over.

    The learner moves up a seat with each match, unless `seat` is fixed. With several opponents, one
    is drawn for each match and plays all its other seats.
    """

    def __init__(self, batch: BatchEnv, opponent: Any, seed: int | None, seat: int | None) -> None:
        names = list(opponent) if is_list(opponent) else [opponent]
        if not names:
            raise InputError("opponent should name at least one agent")
        self.batch = batch
        self.game = batch.game
        self.tables = batch.tables
        self.fixed_seat = None if seat is None else whole_number("seat", seat, 0, self.game.players - 1)
        self.opponents = [load_agent(name, self.game, seed) for name in names]
        self.seats, self._opponent, self._turns = np.zeros((3, len(batch)), np.int64)
        self._owed = np.zeros(len(batch))  # what the learner has been paid since its last step
        self.seed(seed)

    def seed(self, seed: int | None) -> None:
        self.batch.seed(seed)
        self._key = seed_key(seed, "opponents")
        self.opponents = [agent.reseeded(derive(self._key, -1 - i)) for i, agent in enumerate(self.opponents)]
        self._turns = np.arange(len(self.batch)) + (seed or 0) % self.game.players

    def seed_lane(self, lane: int, seed: int) -> None:
        """One lane's deals and seats. The opponents' chance is shared with the other lanes, and stays."""
        self.batch.seed_lane(lane, seed)
        self._turns[lane] = seed % self.game.players

    def restart(self, lanes: np.ndarray, options: Sequence[Mapping[str, Any] | None] | None = None) -> None:
        """Begins new matches. One that ends before the learner can move is no episode, and is skipped."""
        setups = np.concatenate([self.game.parse_setup(each or {}) for each in options]) if options else None
        self.seats[lanes] = (
            self._turns[lanes] % self.game.players if self.fixed_seat is None else self.fixed_seat
        )
        self._turns[lanes] += 1
        for _ in range(MAX_SKIPS):
            keys = self.batch.next_keys(lanes)
            self.tables.begin(lanes, keys, setups)
            self._opponent[lanes] = derive_keys(keys, -1) % len(self.opponents)
            self._owed[lanes] = 0
            self._let_opponents_move()
            lanes, setups = lanes[self.tables.counts[lanes] == 0], None
            if not len(lanes):
                return
        raise InputError(f"{MAX_SKIPS} matches in a row ended before the learner could move")

    def step(self, actions: Any) -> SoloStep:
        self._play(checked_actions(actions, self.tables))
        self._let_opponents_move()
        rewards, self._owed = self._owed, np.zeros_like(self._owed)
        status = self.tables.states["status"]
        return SoloStep(rewards, status == TERMINATED, status == TRUNCATED)

    def _play(self, actions: np.ndarray) -> None:
        outcome = self.tables.play(actions)
        if outcome.ended:
            lanes = np.flatnonzero(outcome.status)
            paid = self.batch.payer.pay(self.tables, lanes, outcome.points[lanes])
            self._owed[lanes] += paid[np.arange(len(lanes)), self.seats[lanes]]
            self.tables.deal()

    def _let_opponents_move(self) -> None:
        tables = self.tables
        while (waiting := (tables.states["player"] != self.seats) & (tables.counts > 0)).any():
            movers = np.where(waiting, self._opponent, UNSEATED)
            self._play(ask_agents(tables, movers, enumerate(self.opponents)))

    def observations(self) -> np.ndarray:
        out = np.empty((len(self.tables), self.batch.layout.size), np.float32)
        self.batch.encoder.observe(self.tables, self.seats, out)
        return out

    def masks(self) -> np.ndarray:
        masks = np.empty((len(self.tables), self.game.num_actions), np.int8)
        fill_masks(self.tables.options, self.tables.counts, masks)
        return masks.view(bool)

    def views(self) -> Views:
        return self.tables.views(seats=self.seats)

    def infos(self) -> list[dict[str, Any]]:
        columns = self.tables.scores.tolist(), self.tables.states["round"].tolist(), self.seats.tolist()
        return [
            {"scores": scores, "round": number, "seat": seat}
            for scores, number, seat in zip(*columns, strict=True)
        ]
