"""A match's review, worked out in the background while the page asks how far it is."""

from collections.abc import Sequence
from concurrent.futures import Future
from itertools import accumulate
from threading import Lock, Thread
from typing import Any

import numpy as np

from sunwise.agents import Agent
from sunwise.app.table.advice import Goal, in_languages, rollouts_by
from sunwise.app.table.turns import moves_of
from sunwise.envs.compile.bits import members
from sunwise.envs.records import Record
from sunwise.evaluation.moves import Decision, MatchReview, review_match
from sunwise.evaluation.moves.models import rollout_players

COSTLIEST = 8  # decisions listed for each seat
_ONE_REVIEW = Lock()  # each takes every core


def _if_known(figures: np.ndarray) -> list[Any] | None:
    """A game with no value function has neither a course nor luck."""
    return None if np.isnan(figures).any() else figures.round(4).tolist()


class BackgroundReview:
    def __init__(
        self, record: Record, seats: Sequence[int] | None, adviser: Agent | None, goal: Goal
    ) -> None:
        self._record, self._adviser, self._goal = record, adviser, goal
        self._seats = list(range(record.game.players) if seats is None else seats)
        self._progress = {"done": 0, "total": 1}
        self._result: Future[dict[str, Any]] = Future()
        self._unstarted = Lock()

    def poll(self) -> dict[str, Any]:
        """`done` and `total`, and at last the `review` too. The first call begins the work."""
        if self._unstarted.acquire(blocking=False):
            Thread(target=self._work, daemon=True).start()  # an executor's thread would hold up Ctrl+C
        return self._progress | {"review": self._result.result() if self._result.done() else None}

    def _note(self, done: int, total: int) -> None:
        self._progress = {"done": done, "total": total}

    def _work(self) -> None:
        try:
            with _ONE_REVIEW:
                rollouts = rollouts_by(self._adviser)
                found = review_match(
                    self._record, self._seats, reward=self._goal, progress=self._note, **rollouts
                )
            self._result.set_result(self._as_json(found))
        except Exception as error:  # the request that polls next raises it
            self._result.set_exception(error)

    def _as_json(self, found: MatchReview) -> dict[str, Any]:
        record = self._record
        graded = [(each.move + 1, each.seat, each.grade) for each in found.decisions]
        costliest = [each for seat in self._seats for each in found.costliest(COSTLIEST, seat)]
        return {
            "goal": self._goal,
            "agent": rollout_players(record.game, self._adviser, None, self._goal, lend=True)[0].name,
            "finished": record.finished,
            "winners": members(record.after().view().record["winners"]),
            "seats": self._seats,
            "course": _if_known(found.course),
            "deals": [0, *accumulate(len(each.actions) for each in record.rounds[:-1])],
            "margins": _if_known(found.margins),
            "luck": _if_known(found.luck),
            "graded": graded,
            "costliest": [self._decision(each) for each in costliest],
        }

    def _decision(self, decision: Decision) -> dict[str, Any]:
        view, moves = self._record.after(decision.move).view(), moves_of(self._record.game)
        return {
            "move": decision.move + 1,
            "round": decision.round,
            "seat": decision.seat,
            "grade": decision.grade,
            "played": moves.offer(view, decision.played).event,
            "best": moves.offer(view, decision.best).event,
            "loss": list(decision.loss),
            "match_loss": list(decision.match_loss),
            "reason": in_languages(decision.reason),
        }
