"""Recorded matches, ready to be stepped through from any seat."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sunwise.agents import Agent
from sunwise.app.table.advice import Goal, advise, shape_of
from sunwise.app.table.legend import check_drawn
from sunwise.app.table.match import LOG_LINES
from sunwise.app.table.moves import Scene, seen
from sunwise.app.table.reviews import BackgroundReview
from sunwise.app.table.turns import Move, dealt, make_moves, moves_of
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game
from sunwise.envs.art.boards import Board, read_board
from sunwise.envs.compile.bits import members
from sunwise.envs.records import Record


class _Stop(NamedTuple):
    """A place to stop at."""

    scenes: list[Scene]  # that led to it
    board: Board
    move: Move | None  # made from it; None before a deal, and at the end
    taken: int  # how many of the record's actions are taken on leaving it


class Replay:
    """One record as one seat saw it, or with every hand shown if `seat` is None."""

    def __init__(self, record: Record, seat: int | None) -> None:
        self.record = record
        self.seat = None if seat is None else whole_number("seat", seat, 0, record.game.players - 1)
        env, taken = record.start(), 0
        self._stops: list[_Stop] = []
        scenes = [dealt(seen(env.snapshot(), seat))]
        board = scenes[0].board
        for move in make_moves(env, record.actions):
            taken += len(move.actions)
            if not move.is_seen_by(seat):
                continue
            self._stops.append(_Stop(scenes, read_board(seen(move.before, seat)), move, taken))
            scenes, last = move.scenes(seat), move.after
            if move.points is not None and not env.view().over:
                self._stops.append(_Stop(scenes, scenes[-1].board, None, taken))
                scenes, last = [dealt(seen(env.snapshot(), seat))], env.snapshot()
        board = read_board(seen(last, seat)) if self._stops else board
        self._stops.append(_Stop(scenes, board, None, taken))

    def step_before(self, move: int, scored: bool = False) -> int:
        """The step at which the record's action of this number, from 1, comes next.

        The two counts differ: a deal is a step, a meld is many actions, and a seat does not see every action.
        With `scored`, it is the step before that action's deal, at which the round before is scored.
        """
        step = min(bisect_left(self._stops, move, key=lambda stop: stop.taken), len(self._stops) - 1)
        return step - 1 if scored and step and self._stops[step - 1].move is None else step

    @property
    def scenes(self) -> list[Scene]:
        return [scene for stop in self._stops for scene in stop.scenes]

    def _stop(self, step: int) -> _Stop:
        return self._stops[min(step, len(self._stops) - 1)]

    def _made(self, move: Move | None) -> dict[str, Any] | None:
        """The next move, if the viewer can see the mover's hand."""
        if move is None or self.seat not in (None, move.mover):
            return None
        view = seen(move.before, move.mover)
        cut_short = move.points is not None and move.after.states["rounds_scored"][0] < view.round
        return None if cut_short else moves_of(view.game).offer(view, move.actions).event

    def hint(
        self, step: int, adviser: Agent | None, goal: Goal = "win", draft: int = 0
    ) -> dict[str, Any] | None:
        """Advice on the next move, from the mover's view alone, if the viewer can see that."""
        if (move := self._stop(step).move) is None or self.seat not in (None, move.mover):
            return None
        hint = advise(adviser, seen(move.before, move.mover), goal, draft)
        if made := self._made(move):
            hint["made"] = made
            for each in hint["moves"]:
                each["made"] = shape_of(each["event"]) == shape_of(made)
        return hint

    def position(self, step: int) -> dict[str, Any]:
        """The table after this many steps. `move` and `scored` lead back to it from any seat."""
        step, last = min(step, len(self._stops) - 1), len(self._stops) - 1
        scenes, board, move, taken = self._stops[step]
        events = [scene.event for stop in self._stops[: step + 1] for scene in stop.scenes]
        deals = (bool(stop.scenes) and stop.scenes[0].event["verb"] == "deal" for stop in self._stops)
        return {
            "game": self.record.game.name,
            "names": self.record.names,
            "step": step,
            "steps": last,
            "move": taken + 1 - (len(move.actions) if move else 0),
            "moves": len(self.record.actions),
            "scored": move is None and step < last,
            "rounds": [at for at, is_deal in enumerate(deals) if is_deal],
            "board": board,
            "latest": [scene.event for scene in scenes],
            "made": self._made(move),
            "log": events[-LOG_LINES:],
            "sheet": [event for event in events if "totals" in event],
        }


class Study:
    """One record, with its replays and reviews. Each is made when it is first asked for."""

    def __init__(
        self, record: Record, adviser: Agent | None, seat: int | None = None, since: int = 0
    ) -> None:
        """With a `seat`, reviews are of that one alone. They pass over the first `since` actions."""
        self.record, self.adviser = record, adviser
        self.replay = lru_cache(maxsize=3)(lambda viewer: Replay(record, viewer))
        self._seat, self._since = seat, since
        self._reviews: dict[tuple[Goal, int | None], BackgroundReview] = {}

    def review(self, goal: Goal, seat: int | None = None) -> dict[str, Any]:
        """The review, or how far it has come. One that failed raises its error, and is then begun afresh."""
        seat = seat if self._seat is None else self._seat
        seats = None if seat is None else [whole_number("seat", seat, 0, self.record.game.players - 1)]
        review = BackgroundReview(self.record, seats, self.adviser, goal, self._since)
        review = self._reviews.setdefault((goal, seat), review)
        try:
            return review.poll()
        except Exception:
            self._reviews.pop((goal, seat), None)
            raise


class Shelf:
    """The records of one file. Their names are only ever shown: none is loaded as an agent."""

    def __init__(
        self,
        records: Sequence[Record],
        adviser_for: Callable[[Game], Agent | None],
        first: int,
        seat: int | None,
        move: int | None = None,
    ) -> None:
        """`first`, `seat` and `move` are where a page begins."""
        for number, record in enumerate(records, 1):
            try:
                check_drawn(record.game, "watch it with --gif FILE")
            except InputError as error:
                raise InputError(f"match {number}: {error}") from None
        self.records = records
        self._adviser_for = lru_cache(maxsize=8)(adviser_for)
        self.study = lru_cache(maxsize=8)(self._study)
        replay = self.study(first).replay(seat)
        self._start = {"first": first, "seat": seat, "step": replay.step_before(move) if move else 0}

    def _study(self, index: int) -> Study:
        record = self.records[whole_number("match", index, 0, len(self.records) - 1)]
        return Study(record, self._adviser_for(record.game))

    def position(self, index: int, seat: int | None, step: int) -> dict[str, Any]:
        """With its hint."""
        study = self.study(index)
        return study.replay(seat).position(step) | {"hint": study.replay(seat).hint(step, study.adviser)}

    @cached_property
    def _matches(self) -> list[dict[str, Any]]:
        """The highest total need not win, as a player may be out of the match."""
        return [
            {"game": each.game.name, "names": each.names, "totals": each.totals, "finished": each.finished}
            | {"winners": members(each.after().view().record["winners"])}
            for each in self.records
        ]

    def as_json(self) -> dict[str, Any]:
        return {"matches": self._matches, **self._start}
