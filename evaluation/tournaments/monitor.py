"""Watches a chunk that is under way: how far it is, which bot is thinking, and what the bots have answered.

A chunk's matches advance together and end together, so with a slow bot none may end for many minutes.
"""

import ctypes
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.external.bot_state import BotState
from sunwise.agents.external.program import ProgramBot
from sunwise.agents.user_bot import UserBot, supervisor
from sunwise.configs.errors import InputError
from sunwise.evaluation.jobs.news import tell

NEWS_SECONDS = 1.0
PATIENCE = 50  # times as long is spent playing as gathering news, which is slow for a large bot
GLANCE_SECONDS = 0.2  # between looks at who is thinking
LONG_SECONDS = 10.0  # of one decision, after which the bot is named; then at each doubling
MAX_MOVE_SECONDS = 10_000

log = logging.getLogger(__name__)

# The bots' `answers` in the order asked, and their `chance` after the last. It is stored as JSON.
Moves = dict[str, list[Any]]


def check_move_limit(limit: float | None) -> None:
    if limit is not None and not 0 < limit <= MAX_MOVE_SECONDS:
        raise InputError(f"a move's limit should be above 0 and at most {MAX_MOVE_SECONDS:,} s, not {limit}")


class Reached(NamedTuple):
    chunk: str
    matches: float  # the rounds played, as matches
    moves: Moves | None  # None if they could not stand in for asking again


class Thinking(NamedTuple):
    """This news may arrive on another thread."""

    chunk: str
    bot: str | None
    seconds: float = 0.0


class Monitor:
    """The player's side, which sends `Reached` and `Thinking` as its task's news.

    Args:
        chunk: the chunk's name in the news.
        limit: the seconds that a user's bot has for a move.
        kept: the moves of an earlier try at this chunk, empty for a first one, or None to keep none.
    """

    def __init__(self, chunk: str, limit: float | None = None, kept: Moves | None = None) -> None:
        self.chunk, self.limit, self.kept = chunk, limit, kept
        self._bots: list[object] = []
        self._start: BotState | None = None  # while the answers are worth keeping
        self._answers: list[Any] = []
        self._asked, self._matches, self._told = 0, 0.0, False
        self._thinking: tuple[str, float] | None = None  # who, and since when
        self._due = time.monotonic() + NEWS_SECONDS

    @contextmanager
    def over(self, players: Iterable[Agent]) -> Iterator[None]:
        if not (agents := [player for player in players if not player.threadsafe]):
            yield
            return
        if self.kept is not None and all(map(_is_in_view, agents)):
            self._take_up(agents)
        done, token = threading.Event(), supervisor.set(self._ask)
        (
            watcher := threading.Thread(target=copy_context().run, args=(self._glance, done), daemon=True)
        ).start()
        try:
            yield
        finally:
            supervisor.reset(token)
            done.set()
            watcher.join()
        if self._told:  # it may yet wait long for the chunks before it
            self._tell()
        tell(Thinking(self.chunk, None))

    def _take_up(self, agents: list[Any]) -> None:
        self._bots = [agent.bot for agent in agents]
        if (start := BotState(self._bots)).memory:
            self._start = start
            if self.kept and start.fits(self.kept["chance"]):
                self._answers = list(self.kept["answers"])

    def moved(self, matches: Callable[[], float]) -> None:
        """After each move of the whole chunk."""
        if self._told or time.monotonic() >= self._due:
            self._matches = matches()
            if time.monotonic() >= self._due:
                self._tell()

    def _ask(self, name: str, moves: int, ask: Callable[[], Any]) -> Any:
        if self._thinking:  # one bot is asking another
            return ask()
        self._asked += 1
        if self._start and self.kept and self._asked <= len(self._answers):
            if self._asked == len(self._answers):
                self._start.restore(self.kept["chance"])
            return self._answers[self._asked - 1]
        self._thinking = name, time.monotonic()
        answer = ask() if self.limit is None else _within(self.limit * moves, ask)
        self._thinking = None
        if self._start:
            self._answers.append(np.asarray(answer).tolist())
        if time.monotonic() >= self._due:
            self._tell()
        return answer

    def _tell(self) -> None:
        began, moves = time.monotonic(), None
        if self._start and self._asked < len(self._answers):
            moves = self.kept
        elif self._start and (now := BotState(self._bots)).memory == self._start.memory:
            moves = {"answers": list(self._answers), "chance": now.chance}
        else:
            self._start = None
        self._told, self._due = True, began + max(NEWS_SECONDS, PATIENCE * (time.monotonic() - began))
        tell(Reached(self.chunk, self._matches, moves))

    def _glance(self, done: threading.Event) -> None:
        long = LONG_SECONDS
        while not done.wait(GLANCE_SECONDS):
            name, since = self._thinking or (None, time.monotonic())
            tell(Thinking(self.chunk, name, seconds := time.monotonic() - since))
            if seconds >= long:
                long, advice = 2 * seconds, "" if self.limit else " --move-limit stops a bot that hangs."
                log.warning("The bot %s has been thinking for %.0f s.%s", name, seconds, advice)


def _is_in_view(agent: Agent) -> bool:
    """Whether all that this agent remembers is in its `bot`, and not in copies or another process."""
    return isinstance(agent, UserBot) and not agent.stateful and not isinstance(agent, ProgramBot)


def _within(seconds: float, ask: Callable[[], Any]) -> Any:
    """Asks on a thread of its own: a timer's signal reaches only the main thread, and Windows has none."""
    answer: Future[Any] = Future()

    def think() -> None:
        try:
            answer.set_result(ask())
        except BaseException as error:
            answer.set_exception(error)

    (thread := threading.Thread(target=copy_context().run, args=(think,), daemon=True)).start()
    try:
        if not wait([answer], seconds).done:
            raise TimeoutError(f"it gave no answer within the limit of {seconds:g} s")
    finally:
        if not answer.done():  # it ends at its next line of Python
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
    return answer.result()


class UnderWay:
    """The tournament's side: the latest news of each chunk that has yet to be entered."""

    def __init__(self, on_progress: Callable[[Reached], None]) -> None:
        self._on_progress = on_progress
        self._matches: dict[str, float] = {}
        self._thinking: dict[str, Thinking] = {}

    def hear(self, news: Reached | Thinking) -> None:
        if isinstance(news, Thinking):
            self._thinking[news.chunk] = news
        else:
            self._matches[news.chunk] = news.matches
            self._on_progress(news)

    def forget(self, chunk: str) -> None:
        self._matches.pop(chunk, None)
        self._thinking.pop(chunk, None)

    @property
    def matches(self) -> int:
        return int(sum(self._matches.values()))

    def thinkers(self) -> list[str]:
        """A sentence for each bot that was thinking when last seen."""
        longest = {
            news.bot: news.seconds for news in sorted(self._thinking.values(), key=lambda news: news.seconds)
        }
        return [
            f"The bot {bot} was thinking, {seconds:.1f} s into a move."
            for bot, seconds in longest.items()
            if bot
        ]
