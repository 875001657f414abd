"""Measures start-up, the memory of a batch, the time of a search move and of a long tournament.

python benchmarks/costs.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc

import numpy as np

from sunwise.agents import load_agent
from sunwise.envs import GAMES, make, make_batch
from sunwise.evaluation.statistics import mean

FIRST_STEP = """
from sunwise.envs import make
env = make({game!r})
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
import os; os._exit(0)  # the interpreter's shutdown is no part of starting
"""


def run(*arguments: str, **environment: str) -> tuple[float, float]:
    """The wall-clock seconds and peak megabytes of a new Python process (Linux)."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | environment, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def start_up() -> None:
    for game in GAMES:
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (
                run("-c", FIRST_STEP.format(game=game), SUNWISE_CACHE_DIR=cache)[0] for _ in range(4)
            )
        print(
            f"{game}: first step after {cold:.1f} s cold, and at most {max(warm):.2f} s in three warm starts"
        )


def memory() -> None:
    make_batch("seasons", 1, 0).reset()
    tracemalloc.start()
    batch = make_batch("seasons", 1024, 0, players=4)
    step = batch.reset()
    print(f"1,024 four-player Seasons games and one step: {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB")
    tracemalloc.stop()
    del step


def search() -> None:
    env, seconds = make("dovolno"), []
    searcher, rival = load_agent("search,samples=256", env, seed=0), load_agent("greedy", env)
    for seed in range(21):
        env.reset(seed=seed)
        moves = []
        while not (view := env.view()).over:
            start = time.perf_counter()
            action = (searcher if view.seat == seed % 2 else rival).act(view)
            if view.seat == seed % 2 and len(view.legal_actions) > 1:
                moves.append(time.perf_counter() - start)
            env.step(action)
        seconds.append(np.mean(moves))
    each = mean(1000 * np.array(seconds[1:]))  # the first match compiles
    print(f"search,samples=256: {each.value:.2f} ± {each.half_width:.2f} ms a free move, seeds 1 to 20")


def tournaments() -> None:
    command = "-m", "sunwise.app", "tournament", "dovolno", "heuristic", "greedy", "--matches"
    run(*command, "2")
    for matches in 100_000, 1_000_000:
        seconds, megabytes = run(*command, str(matches))
        print(f"{matches:,} matches, heuristic against greedy: {seconds:.1f} s, {megabytes:.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (start_up, tournaments, memory, search)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=list(parts), nargs="+", default=list(parts))
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()
