"""Runs work in this version and in an earlier commit, each in a process of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.evaluation.statistics import mean

ROOT = Path(__file__).parents[1]
FOLDERS = "configs", "envs", "agents", "evaluation", "training", "app"
Version = dict[str, str]  # the environment in which Python finds it

_SERVING = """
import json, sys, time
game = sys.argv[1]
{}
for line in sys.stdin:
    cpu, wall = time.process_time(), time.perf_counter()
    found = work(*json.loads(line))
    print(json.dumps([time.process_time() - cpu, time.perf_counter() - wall, found]), flush=True)
"""


def installed(folder: Path, commit: str) -> Version:
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", commit, *FOLDERS], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        if not (folder / "sunwise").exists():
            files.extractall(folder / "sunwise", filter="data")
    return os.environ | {"PYTHONPATH": str(folder), "SUNWISE_CACHE_DIR": str(folder / "cache")}


@contextmanager
def on_request(program: str, game: str, version: Version) -> Iterator[Callable[..., Any]]:
    """`program` defines `work`. Each call runs that, and gives its CPU time, its wall time and its result."""
    command, pipe = [sys.executable, "-c", _SERVING.format(program), game], subprocess.PIPE
    with subprocess.Popen(command, env=version, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(*arguments: Any) -> Any:
            assert process.stdout is not None
            print(json.dumps(arguments), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def seconds(words: list[str], version: Version) -> float:
    """A whole command, by the wall clock."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "sunwise.app", *words], env=version, capture_output=True, check=True
    )
    return time.perf_counter() - start


def report(name: str, times: np.ndarray, unit: str) -> None:
    """`times` is turns × (earlier, this)."""
    factor = "{:.2f} [{:.2f}, {:.2f}]".format(*np.exp(mean(np.log(times[:, 0] / times[:, 1]))))
    earlier, own = times.mean(axis=0)
    print(f"| {name} | {earlier:.3g} {unit} | {own:.3g} {unit} | {factor} | {len(times)} |", flush=True)
