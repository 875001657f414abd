"""Compiles an agent's kernels in a second process, since Numba compiles on one core."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sunwise.configs.machine import cores
from sunwise.envs import Game
from sunwise.envs.compile.cache import is_cached
from sunwise.envs.core.lanes import describe_views

# It begins with the features, which need no deal, so the first process has the rules to itself.
# Then comes the network that reads nothing else.
_FIRST_MOVES = """
import sys
from sunwise.agents import load_agent
from sunwise.envs import make
from sunwise.envs.core.tables import Tables
env = make(sys.argv[1])
Tables(env.game, 0).views().features()
env.reset(seed=0)
for name in "ppo,version=1", *sys.argv[2:]:
    load_agent(name, env, 0).act(env.view())
"""


@contextmanager
def compiled_beside(game: Game, *agents: str) -> Iterator[subprocess.Popen[bytes] | None]:
    """Fills the cache for a built-in game as the block runs, if it is empty and a core is free.

    The helper's failure is no fault: whatever it leaves undone is compiled on first use.
    """
    is_ours = type(game).__module__.startswith("sunwise.")
    if not is_ours or is_cached(game.verbs.specialise(describe_views)) or cores() == 1:
        yield None
        return
    quiet, command = subprocess.DEVNULL, [sys.executable, "-P", "-c", _FIRST_MOVES, game.name, *agents]
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as helper:
        try:
            yield helper
        finally:
            helper.terminate()
