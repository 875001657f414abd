"""What workers need of Windows and of Ray, as far as one Linux machine can stand in for them."""

import os
import pickle
import re
import signal
import subprocess
import sys
from concurrent.futures import Future
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from mishaps import TINY
from places import ROOT
from sunwise.configs.errors import InputError
from sunwise.configs.machine import command_line
from sunwise.evaluation import tournament
from sunwise.evaluation.jobs import cluster, packing, processes
from sunwise.evaluation.jobs.news import tell
from sunwise.evaluation.jobs.runner import Runner
from sunwise.training import sweep
from sunwise.training.runs import run_folder

BRIEF = TINY | {"players": 2, "steps": 1000}


@pytest.mark.parametrize(
    ("folder", "printed"),
    [
        (r"C:\runs\прогон-1", r"C:\runs\прогон-1"),
        (r"runs\my run", r'"runs\my run"'),
        (r"R&D\it's", '"R&D\\it\'s"'),
    ],
)
def test_printed_commands_are_quoted_for_cmd(folder, printed, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line("train", PureWindowsPath(folder), "--resume") == f"train {printed} --resume"


def test_elsewhere_they_are_quoted_for_sh():
    words = ["my run", "it's", "$HOME", "a,b=[1]"]
    echoed = subprocess.check_output(["sh", "-c", command_line("printf", "%s\n", *words)], text=True)
    assert echoed.splitlines() == words


def test_a_stopped_worker_runs_its_handler_where_kill_would_not(tmp_path):
    def job(folder):
        def save(*_):
            (folder / "saved").touch()
            os._exit(0)

        os.kill = lambda *_: os._exit(1)  # as on Windows
        signal.signal(signal.SIGTERM, save)
        tell("ready")
        while True:
            pass

    worker = processes.Worker()
    with pytest.raises(InputError, match="ended with status 0"):
        worker.perform(packing.pack(job), pickle.dumps(tmp_path), lambda _: worker.stop())
    worker.join()
    assert (tmp_path / "saved").exists()


def test_a_sweep_opens_no_record_of_a_run_under_way(tmp_path, monkeypatch):
    read, statuses, told = run_folder.read_record, set(), []

    def watched(folder):
        statuses.add((record := read(folder)).get("status"))
        return record

    spy = SimpleNamespace(
        **vars(run_folder) | {"read_record": watched}
    )  # sees the sweep's reads, not the run's
    monkeypatch.setattr("sunwise.training.sweeps.running.run_folder", spy)
    sweep(
        "dovolno-quick", {}, 1, BRIEF, out=tmp_path, workers=1, progress=lambda _, done, __: told.append(done)
    )
    assert statuses == {"finished"} and any(0 < done < 100 for done in told) and told[-1] == 100


class Ray:
    """Runs each task at once, and notes what it asked for."""

    exceptions = SimpleNamespace(RayError=ArithmeticError)

    def __init__(self, **resources):
        self.asked = []
        self.is_initialized, self.put, self.cancel = lambda: True, lambda job: job, lambda _: None
        self.cluster_resources = lambda: resources
        self.nodes = lambda: [{"Alive": True, "Resources": resources}]

    def remote(self, **options):
        def run(*arguments):
            self.asked.append(options)
            (future := Future()).set_result(packing.perform(*arguments))
            return SimpleNamespace(future=lambda: future)

        return lambda work: SimpleNamespace(remote=run, options=lambda **more: self.remote(**more)(work))


def joined(ray, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setattr(cluster, "_check_address", lambda _: None)
    return ray


def test_tasks_can_ask_a_cluster_for_a_gpu(monkeypatch):
    ray, tasks = joined(Ray(CPU=8, GPU=1), monkeypatch), [None, None, -2, -1]
    with Runner(ray="auto") as runner:
        assert list(runner.drain(abs, tasks.pop, print, 2, 1)) == [1, 2]
    assert ray.asked == [{"num_cpus": 2, "num_gpus": 1}] * 2


def test_a_sweep_on_cuda_is_refused_by_a_cluster_without_a_gpu(tmp_path, monkeypatch):
    joined(Ray(CPU=8), monkeypatch)
    with pytest.raises(InputError, match="needs 1 core and a GPU, which no node"):
        sweep("dovolno-quick", {}, 1, BRIEF | {"device": "cuda"}, out=tmp_path, ray="auto")


def test_the_ray_recipe_turns_tokens_on_in_every_allowed_version():
    root = ROOT
    page = (root / "docs/guides/long-experiments.md").read_text("utf-8")
    assert page.index("export RAY_AUTH_MODE=token") < page.index("ray start")
    lowest = re.search(r'"ray>=(\d+)\.(\d+)', (root / "pyproject.toml").read_text("utf-8"))
    assert tuple(map(int, lowest.groups())) >= (2, 52)  # the first that has tokens


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_chunks_that_are_merged_on_a_cluster_give_the_local_results(players, tmp_path, monkeypatch):
    monkeypatch.setattr("sunwise.evaluation.tournaments.report.write_report", lambda *_: None)
    ray = joined(Ray(CPU=1), monkeypatch)

    def play(out, **where):
        agents, files = ["random", "greedy", "heuristic"], {"out": tmp_path / out, "chunk": 3 * players}
        found = tournament("prigorok", agents, 30 * players, players=players, rounds=1, **files, **where)
        sums = {name: array.tobytes() for name, array in found.tally.sums().items()}
        return sums, (tmp_path / out / "matches.csv").read_bytes(), found.lineups

    *_, lineups = there = play("there", ray="auto")
    assert there == play("here", workers=1)
    assert len(ray.asked) < 10 * lineups / 2  # each line-up has ten chunks
