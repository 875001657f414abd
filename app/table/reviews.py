"""A match's review, worked out in the background while the page asks how far it is."""

import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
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
PATIENCE = 3.0  # seconds; a page asks several times in that, even from a tab in the background
_ONE_REVIEW = Lock()  # each takes every core


def _if_known(figures: np.ndarray) -> list[Any] | None:
    """A game with no value function has neither a course nor luck."""
    return None if np.isnan(figures).any() else figures.round(4).tolist()


class BackgroundReview:
    """It stops once no page has asked about it for a while, and begins again if one does."""

    def __init__(
        self, record: Record, seats: Sequence[int] | None, adviser: Agent | None, goal: Goal, since: int = 0
    ) -> None:
        self._record, self._adviser, self._goal, self._since = record, adviser, goal, since
        self._seats = list(range(record.game.players) if seats is None else seats)
        self._progress: dict[str, Any] = {}
        self._result: Future[dict[str, Any]] = Future()
        self._idle, self._asked = Lock(), 0.0

    def poll(self) -> dict[str, Any]:
        """`done`, `total`, whether it is `queued` behind another, and at last the `review` too."""
        self._asked = time.monotonic()
        if not self._result.done() and self._idle.acquire(blocking=False):
            self._progress = {"done": 0, "total": 1, "queued": _ONE_REVIEW.locked()}
            Thread(target=self._work, daemon=True).start()  # an executor's thread would hold up Ctrl+C
        return self._progress | {"review": self._result.result() if self._result.done() else None}

    def _note(self, done: int, total: int) -> None:
        if time.monotonic() - self._asked > PATIENCE:
            raise CancelledError
        self._progress = {"done": done, "total": total, "queued": False}

    def _work(self) -> None:
        try:
            with _ONE_REVIEW:
                self._note(0, 1)
                given: dict[str, Any] = {"reward": self._goal, "progress": self._note, "since": self._since}
                found = review_match(self._record, self._seats, **given | rollouts_by(self._adviser))
            self._result.set_result(self._as_json(found))
        except CancelledError:
            pass
        except Exception as error:  # the request that polls next raises it
            self._result.set_exception(error)
        finally:
            self._idle.release()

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
            "since": self._since,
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
