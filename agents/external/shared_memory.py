"""Catches a bot that plays one seat of a duplicate deal by what it noted in another.

Each seat of a deal is played by a copy of its own. But copies share the variables of a class or a module, and
some bots play as themselves. If such memory grows, the bot is now and then asked a few views again, both with
it and without it. A cache or a log makes no difference to the answers. Notes that it plays by do.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from copy import deepcopy
from typing import Any

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.copies import fresh, parts_of
from sunwise.agents.external.bot_state import BotState
from sunwise.agents.randomness import seeded_random
from sunwise.agents.user_bot import BotError, UserBot, supervisor
from sunwise.configs.code.fingerprints import SKIM, Fingerprint, Variable
from sunwise.configs.code.parts import FAILURES
from sunwise.envs import Views

VIEWS = 8  # that are asked again at a time
REPEATS = 12  # of a difference, before chance that nobody seeded is ruled out as its cause
_ADVICE = (
    "A tournament plays each deal from every seat, so those may be its rivals' cards. Keep such memory in "
    "the bot's own attributes, and set `stateful = True` on its class"
)


def _bots(agent: Agent) -> list[object]:
    return [each for part in parts_of(agent) for each in part.code()]


def code_behind(agent: Agent) -> Fingerprint:
    return Fingerprint(_bots(agent), most_items=SKIM)


def audited(player: Agent, original: Agent) -> Agent:
    """The player, watched if it has memory that its seats share. It is `original`, or a copy of that."""
    if not any(isinstance(part, UserBot) for part in parts_of(player)):
        return player
    is_itself = any(own is other for own, other in zip(_bots(player), _bots(original), strict=True))
    memory = SharedMemory(player, is_itself)
    return Audited(player, memory) if memory else player


class SharedMemory:
    """The variables that every seat of one agent would see, with what they held before it played."""

    def __init__(self, agent: Agent, plays_as_itself: bool) -> None:
        found = code_behind(agent)
        self._first: list[tuple[Variable, Any]] = []
        for variable in {(id(each.owner), each.name): each for each in found.variables}.values():
            if (variable.is_shared or plays_as_itself) and _can_hold_notes(variable, found.written):
                with suppress(*FAILURES):  # what cannot be copied, such as a file, is no note
                    self._first.append((variable, deepcopy(variable.get())))
        self._digest = self._digest_now()

    def __bool__(self) -> bool:
        return bool(self._first)

    def _digest_now(self) -> str | None:
        return BotState([each.get() for each, _ in self._first if _is_container(each.get())]).memory

    @property
    def has_grown(self) -> bool:
        return self._digest_now() != self._digest

    @contextmanager
    def set_aside(self, forgets: bool) -> Iterator[None]:
        """Lends the bot copies, of its memory as it is or as it was at first. Counters stay as they are."""
        with ExitStack() as stack:
            for variable, first in self._first:
                stack.callback(variable.set, now := variable.get())
                variable.set(deepcopy(first if forgets and _is_container(now) else now))
            yield


def _is_container(value: object) -> bool:
    return isinstance(value, dict | list | set | deque | tuple | bytearray | np.ndarray)


def _can_hold_notes(variable: Variable, written: set[str]) -> bool:
    return _is_container(variable.get()) or variable.name in written


class Audited(Agent):
    """Plays as an agent does, and fails if its shared memory decides a move."""

    threadsafe = False

    def __init__(self, agent: Agent, memory: SharedMemory) -> None:
        super().__init__(agent.game, 0)
        self.agent, self.memory, self.name = agent, memory, agent.name
        self._asked, self._due = 0, 1.0

    def decide(self, views: Views) -> np.ndarray:
        try:
            actions = self.agent.decide(views)
        except BotError as error:
            if not isinstance(error.__cause__, TimeoutError | None) and self._fails_by_memory(error):
                error.args = (f"{error}\nIt fails only with what it remembers of other moves. {_ADVICE}",)
            raise
        self._asked += 1
        if self._asked >= self._due:
            self._due *= 1.5
            self._audit(views)
        return actions

    def _answer(self, view: Views, forgets: bool) -> list[int] | None:
        """None if it fails. Nothing that this does to the bot, or to any generator, is kept."""

        def ask() -> list[int]:
            supervisor.set(lambda _name, _moves, call: call())
            with self.memory.set_aside(forgets), seeded_random(0):
                return fresh(self.agent, 0).decide(view).tolist()

        with suppress(*FAILURES):
            return copy_context().run(ask)
        return None

    def _fails_by_memory(self, error: BotError) -> bool:
        if error.view is None or not self.memory.has_grown:
            return False
        return (
            self._answer(error.view.batch, False) is None and self._answer(error.view.batch, True) is not None
        )

    def _audit(self, views: Views) -> None:
        free = np.flatnonzero(views.counts > 1)
        if not len(free) or not self.memory.has_grown:
            return
        some = views.take(free[:: -(-len(free) // VIEWS)])
        knowing, blank = self._answer(some, False), self._answer(some, True)
        if knowing is None or blank is None or knowing == blank:
            return
        for _ in range(REPEATS):
            if (self._answer(some, False), self._answer(some, True)) != (knowing, blank):
                self._due = np.inf  # its moves do not repeat, so nothing can be told from them
                return
        raise BotError(f"the bot {self.name} plays by what it remembers of other moves. {_ADVICE}")
