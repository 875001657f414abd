"""Catches a bot that plays one seat of a duplicate deal by what it noted in another.

Each seat of a deal is played by a copy of its own. But copies share the variables of a class or a module, and
some bots play as themselves. If such memory grows, the bot is now and then tried with its first memory. It
is asked about a view, shown the same deal from other seats, and asked again. A cache or a log leaves its
answer alone, and chance would change it after another deal too. Notes change it only after this one.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from copy import copy, deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.copies import fresh, parts_of
from sunwise.agents.external.bot_state import BotState
from sunwise.agents.randomness import held_generator, reseed, seeded_random
from sunwise.agents.user_bot import BotError, UserBot, supervisor
from sunwise.configs.code.fingerprints import Fingerprint
from sunwise.configs.code.parts import FAILURES
from sunwise.configs.code.variables import Variable
from sunwise.envs import Views

DEALS = 6  # of a chunk, whose views are kept for trials
SHOWN = 3  # views from each other seat of a deal: its first, and its latest
REPEATS = 12  # of a trial, before chance that nobody seeded is ruled out as its cause
LARGE = 1000  # items. A larger container is a table to look things up in, unless the code adds to it
_ADVICE = (
    "A tournament plays each deal from every seat, so those may be its rivals' cards. Keep such memory in "
    "the bot's own attributes, and set `stateful = True` on its class"
)


def _bots(agent: Agent) -> list[object]:
    return [each for part in parts_of(agent) for each in part.code()]


def code_behind(agent: Agent) -> Fingerprint:
    return Fingerprint(_bots(agent), skims=True)


def _is_container(value: object) -> bool:
    return isinstance(value, dict | list | set | deque | tuple | bytearray | np.ndarray)


def _is_large(value: Any) -> bool:
    return _is_container(value) and (value.size if isinstance(value, np.ndarray) else len(value)) > LARGE


def _copied(values: list[Any]) -> list[Any]:
    """Together, so that aliases stay so. What cannot be copied, such as a file, is no note."""
    memo: dict[int, Any] = {id(value): copy(value) for value in values if _is_large(value)}
    copies = []
    for value in values:
        if hasattr(value, "cache_info"):
            value = lru_cache(**value.cache_parameters())(value.__wrapped__)
        with suppress(*FAILURES):
            value = deepcopy(value, memo)
        copies.append(value)
    return copies


class SharedMemory:
    """The variables that every seat of one agent sees, and its views of a few deals."""

    def __init__(self, player: Agent, original: Agent) -> None:
        """`player` is `original`, or a copy of it."""
        self.original, found = original, code_behind(player)
        self.is_itself = any(own is other for own, other in zip(_bots(player), _bots(original), strict=True))
        self.variables: list[Variable] = [
            each
            for each in {(id(each.owner), each.name): each for each in found.variables}.values()
            if (each.is_shared or self.is_itself) and _may_change(each, found.written)
        ]
        self._first = _copied([each.get() for each in self.variables])
        self._sizes = self._measured()
        self.shown: dict[int, dict[tuple[int, int], list[Views]]] = defaultdict(
            dict
        )  # by deal, lane and seat

    def _measured(self) -> list[object]:
        """Something that changes when a container or a cache does."""
        values = [each.get() for each in self.variables]
        return [
            *(value.cache_info() for value in values if hasattr(value, "cache_info")),
            *(
                len(value) if _is_large(value) else BotState([value]).memory
                for value in filter(_is_container, values)
            ),
        ]

    @property
    def has_grown(self) -> bool:
        return self._measured() != self._sizes

    @contextmanager
    def as_at_first(self) -> Iterator[None]:
        """Lends the bot copies of what it began with, and then gives back what it has now."""
        with ExitStack() as stack:
            for variable, first in zip(self.variables, _copied(self._first), strict=True):
                stack.callback(variable.set, variable.get())
                variable.set(first)
            yield


def _may_change(variable: Variable, written: set[str]) -> bool:
    value = variable.get()
    is_small = _is_container(value) and not _is_large(value)
    return is_small or variable.name in written or hasattr(value, "cache_info") or bool(held_generator(value))


def audited(players: dict[int, Agent], original: Agent) -> dict[int, Agent]:
    """The copies of one agent, watched if they share any memory."""
    if not any(isinstance(part, UserBot) for part in parts_of(original)):
        return players
    memory = SharedMemory(next(iter(players.values())), original)
    return {key: Audited(player, memory) for key, player in players.items()} if memory.variables else players


def _answer(agent: Agent, view: Views) -> int:
    for variable in code_behind(agent).variables:
        if generator := held_generator(variable.get()):
            reseed(generator, 0)
    with seeded_random(0):
        return int(agent.decide(view)[0])


class Audited(Agent):
    """Plays as an agent does, and fails if another seat's views of a deal decide its move."""

    threadsafe = False

    def __init__(self, agent: Agent, memory: SharedMemory) -> None:
        super().__init__(agent.game, 0)
        self.agent, self.memory, self.name = agent, memory, agent.name
        self._asked, self._due = 0, 1.0

    def decide(self, views: Views) -> np.ndarray:
        try:
            actions = self.agent.decide(views)
        except BotError as error:
            is_its_own = not isinstance(error.__cause__, TimeoutError | None)
            if is_its_own and error.view and self.memory.has_grown and self._answers([error.view.batch]):
                error.args = (f"{error}\nIt does not fail without its memory of other moves. {_ADVICE}",)
            raise
        kept = self._keep(views)
        self._asked += 1
        if self._asked >= self._due:
            self._due *= 1.5
            if self.memory.has_grown and any(self._reads_other_seats(*each) for each in kept):
                raise BotError(f"the bot {self.name} plays by what it remembers of other seats. {_ADVICE}")
        return actions

    def _keep(self, views: Views) -> list[tuple[int, tuple[int, int], Views]]:
        """Each view of the first deals, with its deal and its lane and seat."""
        kept = []
        for at, (lane, _) in enumerate(views.matches()[1]):
            if (deal := lane // self.game.players) < DEALS:
                place, view = (lane, int(views.seat[at])), views.take([at])
                earlier = self.memory.shown[deal].get(place, [])
                self.memory.shown[deal][place] = [*earlier[:1], *earlier[1:][2 - SHOWN :], view]
                kept.append((deal, place, view))
        return kept

    def _reads_other_seats(self, deal: int, place: tuple[int, int], view: Views) -> bool:
        same = [each for other, views in self.memory.shown[deal].items() if other != place for each in views]
        others = [
            each
            for other, seats in self.memory.shown.items()
            if other != deal
            for views in seats.values()
            for each in views
        ]
        if view.counts[0] < 2 or not same:
            return False
        for repeat in range(REPEATS):
            unrelated = [
                others[(repeat * len(same) + at) % len(others)] for at in range(len(same) * bool(others))
            ]
            if (
                self._changes_its_mind(view, same) is not True
                or self._changes_its_mind(view, unrelated) is not False
            ):
                return False
        return True

    def _changes_its_mind(self, view: Views, between: list[Views]) -> bool | None:
        answers = self._answers([view, *between, view])
        return answers[0] != answers[-1] if answers else None

    def _answers(self, views: list[Views]) -> list[int] | None:
        """From its first memory, each with the same chance; None if it fails. Nothing of this is kept."""

        def ask() -> list[int]:
            supervisor.set(lambda _name, _moves, call: call())
            with self.memory.as_at_first():
                twin = fresh(self.memory.original, 0)
                other = twin if self.memory.is_itself else fresh(self.memory.original, 0)
                return [_answer(twin if view is views[0] else other, view) for view in views]

        with suppress(*FAILURES):
            return copy_context().run(ask)
        return None
