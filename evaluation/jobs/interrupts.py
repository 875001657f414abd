"""Ctrl-C and SIGTERM as exceptions that wait for the end of a step, so that a job can save itself."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, Self


class _Terminated(BaseException):
    """SIGTERM, until it leaves the block as SystemExit. That would be taken for a bot's own `sys.exit`."""


STOPS = (KeyboardInterrupt, _Terminated, SystemExit)  # what the two signals raise


def _stop(number: int) -> NoReturn:
    raise KeyboardInterrupt if number == signal.SIGINT else _Terminated


class Interrupts:
    """Handles both signals inside a `with` block. Python delivers them to the main thread alone."""

    def __init__(self) -> None:
        self.whole = True  # False during a step, and for good after one that failed part-way
        self._waiting: int | None = None
        self._before: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in signal.SIGINT, signal.SIGTERM:
                self._before[number] = signal.signal(number, self._handle)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        if isinstance(error, _Terminated):
            stop = SystemExit(128 + signal.SIGTERM)
            vars(stop).update(vars(error))  # its notes, and what the job had found
            raise stop from None

    def _handle(self, number: int, _frame: object) -> None:
        if self.whole or self._waiting is not None:  # a second signal does not wait
            _stop(number)
        self._waiting = number

    @contextmanager
    def step(self) -> Iterator[None]:
        """A change that must not be saved half-made."""
        self.whole = False
        yield
        self.whole = True
        number, self._waiting = self._waiting, None
        if number is not None:
            _stop(number)
