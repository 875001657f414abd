"""Two local workers against one, and Ray's overhead for each task.

python benchmarks/scaling.py [--matches N] [--tasks N]
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from isolated_cluster import ADDRESS, cluster, isolated, obstacle
from sunwise.evaluation import tournament
from sunwise.evaluation.jobs.runner import Runner

CHUNK = 2048  # matches in a chunk, for these agents
RAMP = 100  # chunks in which tasks grow and shrink again. That costs the same however long the tournament is
play = partial(tournament, "dovolno", ["heuristic", "greedy"])


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of this process's CPU."""
    started, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - started, time.process_time() - cpu


def local(matches: int) -> None:
    play(100)
    one, two = (timed(partial(play, matches, workers=workers))[0] for workers in (1, 2))
    print(f"{matches:,} matches of heuristic against greedy")
    print(f"  one worker:  {one:.1f} s, {1000 * one * CHUNK / matches:.0f} ms a chunk of {CHUNK:,} matches")
    print(f"  two workers: {two:.1f} s, {one / two:.2f} times as fast", flush=True)


def on_ray(tasks: int) -> None:
    """The one core is on the second node, so that every task and result crosses between nodes."""
    with cluster([0, 1]), Runner(ray=ADDRESS) as runner:  # its connection serves the tournaments too
        play(4 * CHUNK, ray=ADDRESS)
        play(100)
        trips = [timed(lambda: list(runner.map(abs, [0], 1)))[0] for _ in range(50)]
        empty = timed(lambda: list(runner.map(abs, range(1000), 1000)))[0] / 1000
        alone = timed(partial(play, 50 * CHUNK, workers=1))[1] / 50
        idle = timed(lambda: list(runner.map(time.sleep, [20], 1)))[1] / 20  # however many tasks there are
        short, long = (timed(partial(play, count * CHUNK, ray=ADDRESS)) for count in (RAMP, RAMP + tasks))
        remote, spent = ((more - less) / tasks for more, less in zip(long, short, strict=True))
        driver = spent - idle * remote
    print("Ray, two nodes on this machine")
    print(f"  an empty task, there and back: {1000 * statistics.median(trips):.1f} ms")
    print(f"  empty tasks in a stream:       {1000 * empty:.1f} ms each")
    print(
        f"  a tournament's chunk:           {1000 * remote:.0f} ms, against {1000 * alone:.0f} ms without Ray"
    )
    print(f"  the driver's CPU as it waits:  {idle:.2%} of a core")
    print(f"  for a tournament of {RAMP} chunks: {1000 * short[1]:.0f} ms")
    print(f"  for each further chunk:        {1000 * driver:.2f} ms ({1000 * spent:.2f} ms with its waiting)")
    print(f"  so it can feed {(1 - idle) * alone / driver:.0f} cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000, help="for the local workers; 0 skips them")
    parser.add_argument("--tasks", type=int, default=400, help="chunks for Ray; 0 skips it")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        on_ray(arguments.tasks)
        return
    if arguments.matches:
        local(arguments.matches)
    if arguments.tasks and (reason := obstacle()):
        print(f"Ray was not measured: {reason}")
    elif arguments.tasks:
        subprocess.run(
            isolated([sys.executable, __file__, "--inside", f"--tasks={arguments.tasks}"]), check=True
        )


if __name__ == "__main__":
    main()
