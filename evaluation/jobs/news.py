"""How a task that is still running tells its job how far it is. From a cluster, no news arrives."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

listener: ContextVar[Callable[[Any], None]] = ContextVar("listener")  # set by whoever runs a task


def tell(news: object) -> None:
    """`news` is anything that can be pickled."""
    if hear := listener.get(None):
        hear(news)


# Told the stage ("pilot" or "matches"), the matches played and the matches due.
Progress = Callable[[str, int, int], None]
