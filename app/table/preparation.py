"""Compiles a game in the background once a page has chosen it, and says how far that is."""

import logging
from collections.abc import Callable, Iterator
from threading import Lock, Thread

STAGES = "deal", "moves", "rivals", "ready"  # what is being compiled. Hints follow once a game is ready

log = logging.getLogger(__name__)


class Preparation:
    """One thread works on whichever game was chosen last, so that no other keeps it waiting long.

    `steps` gives an iterator for a game's name, which yields its stage between pieces of the work.
    """

    def __init__(self, steps: Callable[[str], Iterator[str]]) -> None:
        self._steps = steps
        self._stages: dict[str, str] = {}
        self._unfinished: dict[str, Iterator[str]] = {}
        self._chosen, self._busy, self._lock = "", False, Lock()

    def choose(self, name: str) -> str:
        """The game's stage, without waiting."""
        with self._lock:
            self._chosen = name
            if name not in self._stages:
                self._stages[name], self._unfinished[name] = STAGES[0], self._steps(name)
            if name in self._unfinished and not self._busy:
                self._busy = True
                Thread(target=self._work, daemon=True).start()
            return self._stages[name]

    def finish(self, name: str) -> None:
        """Does all of a game's work on this thread."""
        for _ in self._steps(name):
            pass
        self._stages[name] = STAGES[-1]

    def _work(self) -> None:
        while True:
            with self._lock:
                self._busy = (name := self._chosen) in self._unfinished
                if not self._busy:
                    return
            stage = None
            try:
                stage = next(self._unfinished[name], None)
            except Exception:  # the match itself will meet it again, and tell the page
                log.exception("Preparing %s failed.", name)
            with self._lock:
                self._stages[name] = stage or STAGES[-1]
                if stage is None:
                    del self._unfinished[name]
