"""Measures the batch, the AEC loop and some commands beside an earlier commit; a clone; and a first start.

python benchmarks/beside_release.py [--commit 211354d]

The two versions take turns in new processes, and each pair gives one ratio of CPU time.
"""

import argparse
import copy
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from table_latency import table_served

from sunwise.envs import GAMES, make
from sunwise.evaluation.statistics import mean

ROOT = Path(__file__).parents[1]
FOLDERS = "configs", "envs", "agents", "evaluation", "training", "app"

# Each program prints its CPU seconds for a fixed amount of work, which it first does once to compile.
TIMED = """
import time
{setup}
def work():
{work}
work()
times = []
for _ in range({repeats}):
    start = time.process_time()
    work()
    times.append(time.process_time() - start)
print(min(times))
"""
BATCH = (
    "from sunwise.envs import make_batch\nbatch = make_batch({game!r}, 1024, 0)\nbatch.reset()",
    "    for _ in range(1000): batch.step(batch.sample_actions())",
)
AEC = (
    "import random\nfrom sunwise.envs import make\nenv = make({game!r})",
    """    chance, steps = random.Random(0), 0
    env.reset(seed=0)
    while steps < 30_000:
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else chance.choice(seen["action_mask"].nonzero()[0]))
            steps += 1
        env.reset()""",
)
QUICK = """
import contextlib, os, sys, tempfile
from sunwise.app.cli import main
with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
    with contextlib.suppress(SystemExit):
        main(["train", "dovolno-quick", "--out", folder + "/run"])
    assert os.path.exists(folder + "/run/agent.safetensors")
print(sum(os.times()[:4]))
"""
COMMAND = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "sunwise.app", *{words!r}.split()], capture_output=True, check=True)
print(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
"""
STARTS = "score dovolno Hive Maslenitsa", "tournament dovolno heuristic greedy --matches 2"


def installed(folder: Path, commit: str) -> Path:
    """A folder for PYTHONPATH in which `sunwise` is that commit."""
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", commit, *FOLDERS], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "sunwise", filter="data")
    return folder


def seconds(program: str, path: Path | None) -> float:
    own = {"PYTHONPATH": str(path), "SUNWISE_CACHE_DIR": str(path / "cache")} if path else {}
    command = [sys.executable, "-c", program]
    return float(subprocess.run(command, env=os.environ | own, capture_output=True, check=True).stdout)


def compare(name: str, program: str, earlier: Path, pairs: int, warm_up: bool = False) -> None:
    times = np.array([[seconds(program, path) for path in (earlier, None)] for _ in range(pairs + warm_up)])
    ratio = mean(times[warm_up:, 1] / times[warm_up:, 0])
    print(
        f"{name}: {ratio.value:.3f} ± {ratio.half_width:.3f} of the earlier CPU time, {pairs} pairs, seed 0"
    )


def rate(make_copy: Callable[[], object], count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        make_copy()
    return count / (time.process_time() - start)


def clones(game: str, pairs: int) -> None:
    env = make(game)
    env.reset(seed=0)
    for _ in range(40):
        env.step(env.view().legal_actions[0])
    rates = np.array([[rate(env.clone, 20_000), rate(lambda: copy.deepcopy(env), 500)] for _ in range(pairs)])
    own, ratio = mean(rates[:, 0]), mean(rates[:, 0] / rates[:, 1])
    print(
        f"{game}: {own.value:,.0f} ± {own.half_width:,.0f} clones a CPU-second, "
        f"{ratio.value:.1f} ± {ratio.half_width:.1f} times deepcopy, seed 0"
    )


def first_start(cache: Path) -> None:
    """`sunwise play` with an empty cache, by the wall clock, asked as the page asks it."""
    began, environment = time.perf_counter(), os.environ | {"SUNWISE_CACHE_DIR": str(cache)}
    with table_served(environment) as client:
        client.ask("menu")
        page = time.perf_counter() - began
        client.prepare("dovolno")
        client.ask("matches", {"game": "dovolno", "opponents": ["ppo"], "seat": 1})
        print(f"sunwise play, cold: the form in {page:.1f} s, dealt in {time.perf_counter() - began:.1f} s")


def main() -> None:
    parts = ["batch", "aec", "quick", "clone", "start", "play"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commit", default="211354d", help="the earlier version; by default release 0.1.0")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--games", choices=list(GAMES), nargs="+", default=["dovolno", "seasons"])
    parser.add_argument("--pairs", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        earlier = installed(Path(folder), given.commit)
        for game in given.games:
            for name, (setup, work) in ("batch", BATCH), ("aec", AEC):
                if name in given.only:
                    program = TIMED.format(setup=setup.format(game=game), work=work, repeats=5)
                    compare(f"{game}, {name}", program, earlier, given.pairs)
            if "clone" in given.only:
                clones(game, given.pairs)
        for words in STARTS if "start" in given.only else ():
            compare(f"sunwise {words}", COMMAND.format(words=words), earlier, given.pairs, warm_up=True)
        if "play" in given.only:
            first_start(Path(folder, "cold"))
        if "quick" in given.only:
            compare("dovolno-quick", QUICK, earlier, given.pairs, warm_up=True)


if __name__ == "__main__":
    main()
