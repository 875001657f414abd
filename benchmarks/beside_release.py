"""Measures speed beside an earlier commit, a clone beside deepcopy, and a first start.

python benchmarks/beside_release.py [--commit 211354d] [--only batch aec]

The two versions take turns, so that a drift in the machine touches both alike. Each turn gives one ratio.
"""

import argparse
import copy
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sunwise.envs import GAMES, make, make_game
from sunwise.evaluation.reports.formatting import margin
from sunwise.evaluation.statistics import mean
from sunwise.evaluation.tournaments.running import against_table
from table_latency import table_served

ROOT = Path(__file__).parents[1]
FOLDERS = "configs", "envs", "agents", "evaluation", "training", "app"
Version = dict[str, str]  # the environment in which Python finds it

# Each defines `work`, which does a fraction of a second's work and says how many decisions that was.
WORKLOADS = {
    "batch": """
from sunwise.evaluation.speed import batch_workload
steps = batch_workload(game)
work = lambda: sum(steps() for _ in range(20))
""",
    "aec": """
from sunwise.envs import make
from sunwise.evaluation.speed import aec_workload
match = aec_workload(make(game))
work = lambda: sum(match() for _ in range(20))
""",
    "rollouts": """
import numpy as np
from sunwise.agents import load_agent
from sunwise.agents.search.rollouts import seated
from sunwise.envs.core.playing import play_out
from sunwise.envs import make_batch
batch = make_batch(game, 1024, 0)
batch.reset()
import sunwise.agents
same_weights = "ppo,version=1" if hasattr(sunwise.agents, "LEVELS") else "ppo"
move = seated([load_agent(same_weights, batch.game, 0)], 0, 0)
def work():
    counts = []
    def counting(tables, lanes):
        counts.append(len(lanes))
        return move(tables, lanes)
    play_out(batch.tables.take(np.arange(1024)), counting)
    return sum(counts)
""",
    "selfplay": """
import torch
from sunwise.training import SelfPlayPPO, load_config
torch.set_num_threads(1)
settings = {"imitation.steps": 0, "steps": 10**12, "threads": 1, "network.critic_width": 64}
model = SelfPlayPPO(load_config(game + "-quick", settings))
updates = model.updates()
def work():
    before = model.num_timesteps
    next(updates)
    return model.num_timesteps - before
""",
}
ON_REQUEST = """
import sys, time
game = sys.argv[1]
{}
for _ in sys.stdin:
    start = time.process_time()
    print(work() / (time.process_time() - start), flush=True)
"""
STARTS = "score dovolno Hive Maslenitsa", "tournament dovolno heuristic greedy --matches 2"
SEEDS = 0, 1, 2
EVALUATION_SEED, CLOSER_MATCHES = 1000, 20_000


def installed(folder: Path, commit: str) -> Version:
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", commit, *FOLDERS], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        if not (folder / "sunwise").exists():
            files.extractall(folder / "sunwise", filter="data")
    return os.environ | {"PYTHONPATH": str(folder), "SUNWISE_CACHE_DIR": str(folder / "cache")}


def report(name: str, rates: np.ndarray, unit: str) -> None:
    """`rates` is turns × (earlier, this)."""
    logs = mean(np.log(rates[:, 1] / rates[:, 0]))
    times = "{:.2f} [{:.2f}, {:.2f}]".format(*np.exp(logs))
    earlier, own = np.median(rates, axis=0) ** (-1 if unit == "s" else 1)
    style = ".2f" if unit == "s" else ",.0f"
    print(
        f"| {name} | {earlier:{style}} {unit} | {own:{style}} {unit} | {times} | {len(rates)} |", flush=True
    )


@contextmanager
def on_request(part: str, game: str, version: Version) -> Iterator[Callable[[], float]]:
    """A process that does the work once for each call, and gives its decisions a CPU-second."""
    command = [sys.executable, "-c", ON_REQUEST.format(WORKLOADS[part]), game]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=version, stdin=pipe, stdout=pipe, text=True) as process:

        def ask() -> float:
            assert process.stdout is not None
            print(file=process.stdin, flush=True)
            return float(process.stdout.readline())

        ask()  # compiles
        yield ask


def compare(part: str, game: str, versions: tuple[Version, Version], turns: int) -> None:
    with on_request(part, game, versions[0]) as earlier, on_request(part, game, versions[1]) as own:
        report(f"{game}, {part}", np.array([[earlier(), own()] for _ in range(turns)]), "a CPU-second")


def seconds(words: list[str], version: Version) -> float:
    """A whole command, by the wall clock."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "sunwise.app", *words], env=version, capture_output=True, check=True
    )
    return time.perf_counter() - start


def start_up(words: str, versions: tuple[Version, Version], turns: int) -> None:
    times = np.array([[seconds(words.split(), version) for version in versions] for _ in range(turns + 1)])
    report(f"`sunwise {words}`", 1 / times[1:], "s")


def quick_training(versions: tuple[Version, Version], folder: Path) -> None:
    """Each agent's margin over `greedy` is that of its final table, and then a closer one."""
    margins = []

    def train(version: Version, setting: str) -> float:
        run = Path(tempfile.mkdtemp(dir=folder))
        taken = seconds(["train", "dovolno-quick", "--set", setting, "--out", str(run)], version)
        results = json.loads((run / "run.json").read_bytes())["results"]
        row = next(row for row in results if row["baseline"] == "greedy")
        closer = against_table(make_game("dovolno"), str(run), "greedy", CLOSER_MATCHES, EVALUATION_SEED)
        final = "{margin_per_round:+.3f} [{margin_ci[0]:+.3f}, {margin_ci[1]:+.3f}]".format(**row)
        margins.append(f"{final}, {margin(closer)}")
        return taken

    for version in versions:
        train(version, "steps=100_000")  # compiles
    margins.clear()
    times = np.array([[train(version, f"seed={seed}") for version in versions] for seed in SEEDS])
    report("`sunwise train dovolno-quick`", 1 / times, "s")
    for seed, (earlier, own) in zip(SEEDS, times, strict=True):
        cells = f"{earlier:.1f} s, {margins[2 * seed]} | {own:.1f} s, {margins[2 * seed + 1]}"
        print(f"| seed {seed}, over `greedy` in 2,000 and {CLOSER_MATCHES:,} matches | {cells} | | |")


def rate(make_copy: Callable[[], object], count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        make_copy()
    return count / (time.process_time() - start)


def clones(game: str, turns: int) -> None:
    env = make(game)
    env.reset(seed=0)
    for _ in range(40):
        env.step(env.view().legal_actions[0])
    rates = np.array([[rate(lambda: copy.deepcopy(env), 100), rate(env.clone, 2000)] for _ in range(turns)])
    report(f"{game}, `clone` beside this version's `deepcopy`", rates, "a CPU-second")


def first_start(cache: Path) -> None:
    """`sunwise play` with an empty cache, by the wall clock, asked as the page asks it."""
    began, environment = time.perf_counter(), os.environ | {"SUNWISE_CACHE_DIR": str(cache)}
    with table_served(environment) as client:
        client.ask("menu")
        page = time.perf_counter() - began
        client.prepare("dovolno")
        client.ask("matches", {"game": "dovolno", "opponents": ["ppo"], "seat": 1})
        print(f"\nsunwise play, cold: the form in {page:.1f} s, dealt in {time.perf_counter() - began:.1f} s")


def main() -> None:
    parts = [*WORKLOADS, "clone", "start", "quick", "play"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commit", default="211354d", help="the earlier version; by default release 0.1.0")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--games", choices=list(GAMES), nargs="+", default=["dovolno", "seasons"])
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep that version, compiled")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kept = (given.keep or Path(folder)).resolve() / given.commit
        versions = installed(kept, given.commit), dict(os.environ)
        print("Medians, and 95% intervals of the ratios. The seed is 0 unless it is given.\n")
        print(f"| What | {given.commit} | Now | Times as fast | Turns |\n|---|--:|--:|--:|--:|")
        for game in given.games:
            for part in filter(given.only.__contains__, WORKLOADS):
                compare(part, game, versions, given.turns)
            if "clone" in given.only:
                clones(game, given.turns)
        for words in STARTS if "start" in given.only else ():
            start_up(words, versions, max(given.turns // 3, 2))
        if "quick" in given.only:
            quick_training(versions, Path(folder))
        if "play" in given.only:
            first_start(Path(folder, "cold"))


if __name__ == "__main__":
    main()
