"""Recorded matches, ready to be stepped through from any seat."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from sunwise.agents import Agent
from sunwise.app.table.advice import advise
from sunwise.app.table.match import LOG_LINES
from sunwise.app.table.moves import Scene, seen
from sunwise.app.table.turns import Move, dealt, make_move, moves_of
from sunwise.configs.schema import whole_number
from sunwise.envs import Game
from sunwise.envs.art.boards import Board, read_board
from sunwise.envs.records import Record


class Replay:
    """One record as one seat saw it, or with every hand shown if `seat` is None."""

    def __init__(self, record: Record, seat: int | None) -> None:
        self.record = record
        self.seat = None if seat is None else whole_number("seat", seat, 0, record.game.players - 1)
        env, actions = record.start(), record.actions[::-1]
        # For each place to stop: the scenes that led to it, the move made from it, and its board.
        self._stops: list[list[Scene]] = [[dealt(seen(env.snapshot(), seat))]]
        self._next: list[Move | None] = []
        self._boards: list[Board] = []
        self._taken: list[int] = []  # how many of the record's actions are taken on leaving it
        total = len(actions)
        while actions:
            try:
                move = make_move(env, lambda _: actions.pop())
            except IndexError:  # the record breaks off in the middle of a meld
                break
            if not move.is_seen_by(seat):
                continue
            taken = total - len(actions)
            self._leave(move, read_board(seen(move.before, seat)), taken)
            self._stops.append(move.scenes(seat))
            if move.points is not None and not env.view().over:
                self._leave(None, self._stops[-1][-1].board, taken)
                self._stops.append([dealt(seen(env.snapshot(), seat))])
            last = move.after if move.points is None or env.view().over else env.snapshot()
        self._leave(None, read_board(seen(last, seat)) if self._next else self._stops[0][0].board, total)

    def _leave(self, move: Move | None, board: Board, taken: int) -> None:
        self._next.append(move)
        self._boards.append(board)
        self._taken.append(taken)

    def step_before(self, move: int) -> int:
        """The step at which the record's action of this number, from 1, comes next.

        The two counts differ: a deal is a step, a meld is many actions, and a seat does not see every action.
        """
        return bisect_left(self._taken, move)

    @property
    def scenes(self) -> list[Scene]:
        return [scene for stop in self._stops for scene in stop]

    def position(self, step: int, adviser: Agent) -> dict[str, Any]:
        """The table after this many moves, with advice on the next if the viewer can see the mover's hand."""
        step = min(step, len(self._stops) - 1)
        events = [scene.event for stop in self._stops[: step + 1] for scene in stop]
        move, hint = self._next[step], None
        if move is not None and self.seat in (None, move.mover):
            view = seen(move.before, move.mover)
            hint = advise(adviser, view)
            if move.points is None or move.after.states["rounds_scored"][0] == view.round:
                hint["made"] = moves_of(view.game).offer(view, move.actions).event
        return {
            "game": self.record.game.name,
            "names": self.record.names,
            "step": step,
            "steps": len(self._stops) - 1,
            "rounds": [at for at, stop in enumerate(self._stops) if stop and stop[0].event["verb"] == "deal"],
            "board": self._boards[step],
            "latest": [scene.event for scene in self._stops[step]],
            "log": events[-LOG_LINES:],
            "sheet": [event for event in events if "totals" in event],
            "hint": hint,
        }


class Shelf:
    """The records of one file. Their names are only ever shown: none is loaded as an agent."""

    def __init__(
        self,
        records: Sequence[Record],
        adviser_for: Callable[[Game], Agent],
        first: int,
        seat: int | None,
        move: int | None = None,
    ) -> None:
        """`first`, `seat` and `move` are where a page begins."""
        self.records = records
        self._adviser_for = lru_cache(maxsize=8)(adviser_for)
        self._replay = lru_cache(maxsize=8)(lambda index, seat: Replay(self.record(index), seat))
        step = 0 if move is None else self._replay(first, seat).step_before(move)
        self._start = {"first": first, "seat": seat, "step": step}
        self.position(first, seat, step)

    def record(self, index: int) -> Record:
        return self.records[whole_number("match", index, 0, len(self.records) - 1)]

    def position(self, index: int, seat: int | None, step: int) -> dict[str, Any]:
        return self._replay(index, seat).position(step, self._adviser_for(self.record(index).game))

    def as_json(self) -> dict[str, Any]:
        return {"matches": [{"names": r.names, "totals": r.totals} for r in self.records], **self._start}
