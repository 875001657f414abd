"""A person's match against agents. It owns the state, and tells only what the person's seat may know."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from sunwise.agents import Agent
from sunwise.app.table.advice import advise, ask
from sunwise.app.table.moves import Gesture, Offer, Scene
from sunwise.app.table.turns import Move, dealt, make_move, moves_of
from sunwise.app.table.words import Event, RefusalError
from sunwise.envs import CardEnv, View
from sunwise.envs.art.boards import read_board
from sunwise.envs.records import Record

PERSON = "human"  # in records
LOG_LINES = 300


class Match:
    """Between calls it is the person's move, or the match is over."""

    def __init__(self, env: CardEnv, seat: int, rivals: Sequence[Agent], adviser: Agent) -> None:
        """`env` has just been dealt. `rivals` take the other seats, in order."""
        self.game, self.seat, self._env, self._adviser = env.game, seat, env, adviser
        self._moves = moves_of(env.game)
        self._agents = dict(
            zip((each for each in range(env.game.players) if each != seat), rivals, strict=True)
        )
        self.names = [PERSON if each == seat else self._agents[each].name for each in range(env.game.players)]
        self.turn = (
            0  # counts the person's moves alone: a count of all steps would tell of a declined Reaping
        )
        self.log: list[Event] = []
        self.sheet: list[Event] = []
        self.scenes: list[Scene] = []  # since the person's last move
        self._commit(env, [dealt(self._view(env)), *self._let_rivals_move(env)])

    @property
    def view(self) -> View:
        return self._view(self._env)

    def _view(self, env: CardEnv) -> View:
        return env.view(env.possible_agents[self.seat])

    def _told(self, env: CardEnv, move: Move) -> list[Scene]:
        scenes = move.scenes(self.seat) if move.is_seen_by(self.seat) else []
        return scenes if move.points is None or env.view().over else [*scenes, dealt(self._view(env))]

    def _let_rivals_move(self, env: CardEnv) -> list[Scene]:
        scenes: list[Scene] = []
        while (view := env.view()).seat != self.seat and not view.over:
            move = make_move(env, partial(ask, self._agents[view.seat]))
            if move.points is not None or self.seat in getattr(view, "active", [self.seat]):
                scenes += self._told(env, move)  # someone who is out of the match gets only the scores
        return scenes

    def _commit(self, env: CardEnv, scenes: list[Scene]) -> None:
        self._env, self.scenes = env, scenes
        self.log = [*self.log, *(scene.event for scene in scenes)][-LOG_LINES:]
        self.sheet += [scene.event for scene in scenes if "totals" in scene.event]

    def _view_to_move(self) -> View:
        if (view := self.view).over:
            raise RefusalError("over", 409)
        return view

    def move(self, gesture: Gesture, turn: int) -> None:
        """Makes the person's move and the rivals' answers on a copy, which is kept only if all goes well."""
        if turn != self.turn:
            raise RefusalError("stale", 409)
        actions = list(self._moves.resolve(self._view_to_move(), gesture))
        env, scenes = deepcopy(self._env), []
        while actions and not env.view().over:
            scenes += self._told(env, make_move(env, lambda _: actions.pop(0)))
        self._commit(env, scenes + self._let_rivals_move(env))
        self.turn += 1

    def offers(self) -> list[Offer]:
        return self._moves.offers(self.view)

    def plays(self, cards: Sequence[int]) -> list[Offer]:
        return self._moves.plays(self._view_to_move(), cards)

    def why_not(self, cards: Sequence[int]) -> str:
        """The code of a reason that these cards make no play."""
        return self._moves.why_not(self.view, Gesture(kind="meld", cards=list(cards)))

    def hint(self) -> dict[str, Any]:
        return advise(self._adviser, self._view_to_move())

    def record(self) -> Record:
        if not self.view.over:
            raise RefusalError("unfinished", 409)  # a record holds every hidden card
        return self.record_so_far()

    def record_so_far(self) -> Record:
        """For a player who has left the match, since it shows the hidden cards."""
        return self._env.record(self.names)

    def as_json(self) -> dict[str, Any]:
        view = self.view
        return {
            "game": self.game.name,
            "names": self.names,
            "seat": self.seat,
            "turn": self.turn,
            "board": read_board(view),
            "offers": [offer.as_json() for offer in self._moves.offers(view)],
            "usable": self._moves.usable(view),
            "log": self.log,
            "sheet": self.sheet,
        }
