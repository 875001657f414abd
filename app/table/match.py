"""A person's match against agents. It owns the state, and tells only what the person's seat may know."""

import secrets
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from sunwise.agents import Agent, load_agent
from sunwise.app.table.advice import Goal, advise, ask
from sunwise.app.table.moves import Gesture, Offer, Scene
from sunwise.app.table.saved import Retry
from sunwise.app.table.turns import Move, dealt, make_move, make_moves, moves_of
from sunwise.app.table.words import Event, RefusalError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import CardEnv, Game, View
from sunwise.envs.art.boards import read_board
from sunwise.envs.records import Record

PERSON = "human"  # in records
LOG_LINES = 300


class _Earlier(NamedTuple):
    """Where a move that is taken back returns to."""

    env: CardEnv
    log: list[Event]


class Match:
    """Between calls it is the person's move, or the match is over."""

    def __init__(
        self,
        env: CardEnv,
        seat: int,
        rivals: Sequence[Agent],
        adviser: Agent | None,
        played: Sequence[int] = (),
        seed: int = 0,
    ) -> None:
        """`env` has just been dealt from `seed`, and `played` are actions to take first.

        `rivals` take the other seats, in order. With no `adviser`, hints are the built-in coach's.
        """
        self.game, self.seat, self._env, self.adviser = env.game, seat, env, adviser
        self.seed, self._moves = seed, moves_of(env.game)
        self._agents = dict(
            zip((each for each in range(env.game.players) if each != seat), rivals, strict=True)
        )
        self.names = [PERSON if each == seat else self._agents[each].name for each in range(env.game.players)]
        # It counts the person's moves alone: a count of all steps would tell of a declined Reaping.
        self.turn = 0
        self.retry: Retry | None = None
        self.log: list[Event] = []
        self.sheet: list[Event] = []
        self.scenes: list[Scene] = []  # since the person's last move
        self._earlier: list[_Earlier] = []
        self._commit(env, [dealt(self._view(env))])
        opening = [] if played else self.scenes
        self._catch_up(played)
        self._commit(env, self._let_rivals_move(env))
        self.scenes = opening + self.scenes

    def _catch_up(self, actions: Sequence[int]) -> None:
        env, before = self._env, self._env.clone()
        for move in make_moves(env, actions):
            self._remember(before, move.mover == self.seat and self._is_reversible(env, [move]))
            self._commit(env, self._told(env, move))
            before = env.clone()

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

    def _is_reversible(self, env: CardEnv, made: Sequence[Move]) -> bool:
        return all(self._moves.is_reversible(move.actions) for move in made) and not env.view().over

    def _remember(self, before: CardEnv, reversible: bool) -> None:
        self._earlier = [*self._earlier, _Earlier(before, self.log)] if reversible else []

    def view_to_move(self) -> View:
        if (view := self.view).over:
            raise RefusalError("over", 409)
        return view

    def check_turn(self, turn: int | None) -> None:
        if turn not in (None, self.turn):
            raise RefusalError("stale", 409)

    def move(self, gesture: Gesture, turn: int) -> None:
        """Makes the person's move and the rivals' answers on a copy, which is kept only if all goes well."""
        self.check_turn(turn)
        actions = self._moves.resolve(self.view_to_move(), gesture)
        env, made, scenes = deepcopy(self._env), [], []
        for move in make_moves(env, actions):
            made.append(move)
            scenes += self._told(env, move)
        scenes += self._let_rivals_move(env)
        self._remember(self._env, self._is_reversible(env, made))
        self._commit(env, scenes)
        self.turn += 1

    def take_back(self, turn: int) -> None:
        """Undoes the person's last move, if it showed nothing hidden and the turn has not ended."""
        self.check_turn(turn)
        if not self._earlier:
            raise RefusalError("take_back", 409)
        (self._env, self.log), self.scenes = self._earlier.pop(), []
        self.turn += 1

    def offers(self) -> list[Offer]:
        return self._moves.offers(self.view)

    def plays(self, cards: Sequence[int], target: int | None = None) -> list[Offer]:
        """Those that table these cards: anywhere, or on the meld `target`."""
        found = self._moves.plays(self.view_to_move(), cards)
        return [offer for offer in found if target in (None, offer.gesture.target)]

    def why_not(self, cards: Sequence[int], target: int | None = None) -> str:
        """The code of a reason that `plays` finds none."""
        gesture = Gesture(kind="meld" if target is None else "lay", cards=list(cards), target=target)
        return self._moves.why_not(self.view, gesture)

    def hint(self, goal: Goal = "win", draft: int | None = None) -> dict[str, Any]:
        return advise(self.adviser, self.view_to_move(), goal, draft)

    def record(self) -> Record:
        if not self.view.over:
            raise RefusalError("unfinished", 409)  # a record holds every hidden card
        return self.record_so_far()

    def record_so_far(self) -> Record:
        """For the disk, or a player who has left the match, since it shows the hidden cards."""
        return self._env.record(self.names)

    def as_json(self) -> dict[str, Any]:
        view = self.view
        return {
            "game": self.game.name,
            "names": self.names,
            "seat": self.seat,
            "turn": self.turn,
            "retry": self.retry and self.retry.model_dump(),
            "board": read_board(view),
            "offers": [offer.as_json() for offer in self._moves.offers(view)],
            "usable": self._moves.usable(view),
            "can_take_back": bool(self._earlier),
            "log": self.log,
            "sheet": self.sheet,
        }


def _seated(
    env: CardEnv, opponents: Sequence[str], seat: int, adviser: Agent | None, seed: int, played: Sequence[int]
) -> Match:
    rivals = [load_agent(name, env.game, seed + at) for at, name in enumerate(opponents)]
    return Match(env, seat, rivals, adviser, played, seed)


def _some_seed(seed: int | None) -> int:
    """A match needs one even if the user gave none, to deal the same rounds after a restart."""
    return secrets.randbits(62) if seed is None else seed


def start_match(
    game: Game,
    opponents: Sequence[str],
    seat: int,
    adviser: Agent | None,
    seed: int | None,
    start: Callable[[Game], CardEnv] | None = None,
) -> Match:
    seat, seed = whole_number("seat", seat, 0, game.players - 1), _some_seed(seed)
    if start is None:
        env = CardEnv(game)
        env.reset(seed=seed)
    else:
        env = start(game)
    return _seated(env, opponents, seat, adviser, seed, ())


def resume_match(
    record: Record, played: int, opponents: Sequence[str], seat: int, adviser: Agent | None, seed: int | None
) -> Match:
    """A match after this many of a record's actions. `seed` deals the rounds after that one."""
    env, seed = CardEnv(record.game), _some_seed(seed)
    env.follow([each.deal for each in record.rounds[: record.after(played).view().round]], seed)
    return _seated(env, opponents, seat, adviser, seed, record.actions[:played])
