"""How a task that is still running tells its job how far it is. From a cluster, no news arrives."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

# Whoever runs a task sets this, and the task calls it with anything that can be pickled.
listener: ContextVar[Callable[[Any], None]] = ContextVar("listener", default=lambda _: None)
