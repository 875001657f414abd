"""One recorded match, and the ways to play it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple, Self

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.history import History
from sunwise.envs.core.log import END, START
from sunwise.envs.core.tables import IllegalActionError, Tables
from sunwise.envs.core.verbs import PLAYING, ROUND_OVER
from sunwise.envs.core.view import Environment, Views

_LANE = np.zeros(1, np.int64)


class Round(NamedTuple):
    """One round of a record."""

    deal: Deal
    actions: list[int]
    scores: list[int] | None  # the points of this round alone, by seat; None if it was not played out


class Positions(NamedTuple):
    """Every decision of a match, in order: what the mover knew, and what it did."""

    views: Views
    actions: np.ndarray


@dataclass(frozen=True, eq=False)
class Record:
    """A match, or its beginning. Get one from `read_records` or `env.record()`."""

    game: Game
    names: list[str]  # by seat
    rounds: list[Round]
    finished: bool  # whether the match ended, by its rules or at a limit

    def __post_init__(self) -> None:
        if len(self.names) != self.game.players or not all(isinstance(name, str) for name in self.names):
            raise InputError(f"names should be {self.game.players} texts, one a seat, not {self.names!r:.80}")
        if not self.rounds:
            raise InputError("a record should have at least one round")

    @classmethod
    def from_history(cls, game: Game, history: History, names: Sequence[str]) -> Self:
        deals = [Deal(int(state["starter"]), game.dealt_cards(state)) for state in history.dealt]
        actions = [history.actions[start:stop] for start, stop in pairwise([*history.firsts, None])]
        rounds = [Round(*parts) for parts in zip_longest(deals, actions, map(list, history.scores))]
        return cls(game, [names] if isinstance(names, str) else list(names), rounds, history.finished)

    @property
    def actions(self) -> list[int]:
        """Every action of the match, in order."""
        return [action for each in self.rounds for action in each.actions]

    @property
    def scores(self) -> list[list[int]]:
        """Each scored round's points, by seat."""
        return [each.scores for each in self.rounds if each.scores is not None]

    @property
    def totals(self) -> list[int]:
        """The running totals at the record's end, by seat."""
        start = self.game.starting_points
        return [start + sum(points[seat] for points in self.scores) for seat in range(self.game.players)]

    def start(self, seed: int | None = 0, **settings: Any) -> Environment:
        """A new environment at the first move, with the recorded deals to come.

        `seed` shuffles any rounds past those. `settings` are `encoder`, `reward` and `render_mode`.
        """
        env = self.game.environment(self.game, **settings)
        env.follow([each.deal for each in self.rounds], seed)
        return env

    def after(self, moves: int | None = None, **settings: Any) -> Environment:
        """A new environment after this many of the actions (default: all)."""
        env, actions = self.start(**settings), self.actions
        for action in actions if moves is None else actions[: whole_number("moves", moves, 0, len(actions))]:
            env.step(action)
        return env

    def replay(self, **settings: Any) -> Iterator[tuple[Environment, int]]:
        """One environment, yielded before each action with that action. `clone` it to play otherwise."""
        env = self.start(**settings)
        for action in self.actions:
            yield env, action
            env.step(action)

    def positions(self) -> Positions:
        """The mover's view before each action, as one batch, and the actions as an array."""
        return Positions(self.tables().views(), np.array(self.actions, np.int64))

    def tables(self) -> Tables:
        """A lane for each action, as it is about to be taken, hidden cards included."""
        count = len(self.actions)
        before = Tables(self.game, count)
        rows = before.states.view(np.uint8).reshape(count, before.states.itemsize)
        lengths, table = np.zeros(count, np.int64), None
        for move, table in enumerate(self._checked_play()):
            lengths[move] = table.marks[0, END] - table.marks[0, START]
            rows[move] = table.states.view(np.uint8)
            before.options[move], before.counts[move] = table.options[0], table.counts[0]
        if table is not None:  # each decision's log is a beginning of the whole match's
            before.log = table.log.branch(table.marks.repeat(count, axis=0))
            before.marks = before.log.marks
            before.marks[:, END] = before.marks[:, START] + lengths
        return before

    def check(self) -> None:
        """Replays the match. An InputError names the first impossible deal, illegal move or wrong score."""
        for _ in self._checked_play():
            pass

    def _checked_play(self) -> Iterator[Tables]:
        """The table before each move."""
        table = Tables(self.game, 1)
        for number, each in enumerate(self.rounds, 1):
            where = f"round {number}"
            try:
                deal_round(table, each.deal)
                points = None
                for move, action in enumerate(each.actions, 1):
                    where = f"round {number}, move {move}"
                    legal = table.options[0, : table.counts.item()].tolist()
                    if not legal:
                        raise InputError("the round is already over")
                    if action not in legal:
                        raise IllegalActionError.of(self.game, action, legal)
                    yield table
                    points = table.play(np.array([action], np.int64)).points[0].tolist()
                due = points if table.states["rounds_scored"].item() == number else None
                if each.scores != due:
                    given = "are missing" if each.scores is None else f"are given as {each.scores}"
                    raise InputError(f"the scores {given}, but the rules give {due or 'none yet'}")
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
        if self.finished != (table.states["status"].item() > ROUND_OVER):
            truth = "the match goes on" if self.finished else "the match is over"
            raise InputError(f"finished is {str(self.finished).lower()}, but after round {number} {truth}")


def deal_round(table: Tables, deal: Deal) -> None:
    """Starts the next round at a table of one lane, if the rules allow this deal."""
    state = table.states[0]
    whole_number("the starter", deal.starter, 0, table.game.players - 1)
    if not state["round"]:
        table.begin(_LANE, _LANE, table.game.setup_for(state, deal))
    elif state["status"] == ROUND_OVER:
        table.deal(table.game.setup_for(state, deal))
    else:
        raise InputError(
            "the round before is not over" if state["status"] == PLAYING else "the match is over"
        )
    if state["starter"] != deal.starter:
        raise InputError(
            f"the starter is given as seat {deal.starter}, but by the rules it is {state['starter']}"
        )
