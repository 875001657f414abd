"""Small runs, and the things that happen to them."""

import multiprocessing
import os
import resource
import signal
import sys
from itertools import count

from sunwise.agents.networks.agent_file import read_agent

# Every part of a checkpoint is in use: imitation, two table sizes, a full pool and an opponent with chance.
TINY = {
    "players": [2, 3],
    "rules.rounds": 2,
    "steps": 3000,
    "opponents": {"current": 1, "snapshots": 2, "random": 1},
    "league": {"snapshot_every": 500, "size": 2, "pick": "hardest"},
    "imitation": {"agent": "random", "steps": 600},
    "network": {"width": 4, "head": 4, "critic_width": 4},
    "ppo": {"games": 32, "rollout": 200, "batch_size": 100},
    "evaluation": {"baselines": ["greedy"], "matches": 12, "curve_matches": 6, "curve_points": 1},
}


def forked(work):
    """Runs `work` in a copy of this process, which has torch and the kernels loaded. Gives its status."""
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join(300)
    process.kill()
    return process.exitcode


def at_report(number, act):
    """A progress callback that acts when it is called for that time, counting from 0."""
    calls = count()
    return lambda *_: next(calls) == number and act()


def signal_at(number, sent=signal.SIGINT):
    return at_report(number, lambda: os.kill(os.getpid(), sent))


def fill_disk(room):
    """No file of this process can grow past `room` bytes."""
    sys.dont_write_bytecode = True  # a module first imported now would leave a truncated .pyc behind
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))


def weights(folder):
    return read_agent(folder).metadata["sha256"]


def contents(folder):
    """Every file's bytes and time of writing."""
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
