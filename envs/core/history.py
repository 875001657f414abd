"""What a record will need, noted cheaply during play."""

from collections.abc import Iterator

import numpy as np

from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Outcome, Tables
from sunwise.envs.core.verbs import ROUND_OVER


class History:
    """One match. Deals are kept as the bytes of states, and turned into cards only for a record."""

    def __init__(self, whole: bool = True) -> None:
        self.whole = whole  # whether it goes back to the first deal
        self.finished = False
        self.actions: list[int] = []
        self.dealt: list[bytes] = []  # by round
        self.firsts: list[int] = []  # by round: how many actions came before it
        self.scores: list[list[int]] = []  # by scored round

    def note_deal(self, tables: Tables, lane: int, moves: int | None = None) -> None:
        self.dealt.append(tables.states[lane : lane + 1].tobytes())
        self.firsts.append(len(self.actions) if moves is None else moves)

    def note_end(self, tables: Tables, lane: int, points: np.ndarray) -> None:
        state = tables.states[lane]
        self.finished = bool(state["status"] > ROUND_OVER)
        if state["rounds_scored"] == state["round"]:  # a truncated round is not scored
            self.scores.append(points[lane].tolist())


class BatchHistory:
    """A match in each lane of freshly dealt tables, where every unfinished lane moves in every step."""

    def __init__(self, tables: Tables) -> None:
        self._steps: list[np.ndarray] = []
        self._lanes = [History() for _ in range(len(tables))]
        for lane, history in enumerate(self._lanes):
            history.note_deal(tables, lane)

    def note_step(self, tables: Tables, actions: np.ndarray, outcome: Outcome) -> None:
        self._steps.append(actions.astype(np.int16))
        for lane in np.flatnonzero(outcome.status).tolist():
            self._lanes[lane].note_end(tables, lane, outcome.points)

    def note_deals(self, tables: Tables, outcome: Outcome) -> None:
        for lane in np.flatnonzero(outcome.status == ROUND_OVER).tolist():
            self._lanes[lane].note_deal(tables, lane, len(self._steps))

    def __iter__(self) -> Iterator[History]:
        for history, actions in zip(self._lanes, np.transpose(self._steps), strict=True):
            history.actions = actions[actions != WAIT].tolist()
            yield history
