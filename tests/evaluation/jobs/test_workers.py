"""Tournaments on threads and processes, interrupted ones, and bots that fail."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import psutil
import pytest

from bots import Lowest
from mishaps import contents, fill_disk, forked, signal_at
from sunwise.agents.user_bot import BotError
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs.records import read_records
from sunwise.evaluation import tournament
from sunwise.evaluation.calls.studies import study
from sunwise.evaluation.jobs import checkpoints, runner
from sunwise.evaluation.jobs.checkpoints import LATEST, Checkpoints

AGENTS = ["random", "greedy", "heuristic"]
RESULTS = ("matches.csv", "records.jsonl", "summary.json")


class Moody:
    """Has every kind of chance and memory that a bot commonly has."""

    def __init__(self):
        self.python, self.numpy, self.moves = random.Random(), np.random.default_rng(), 0

    def act(self, view):
        self.moves += 1
        draws = (
            self.python.randrange(99),
            self.numpy.integers(99),
            random.randrange(99),
            np.random.randint(99),  # noqa: NPY002
        )
        return view.legal_actions[(self.moves + sum(draws)) % len(view.legal_actions)]


class Superstitious(Lowest):
    """Fails on one opening hand in 200."""

    def __init__(self, how="raises"):
        self.how = how

    def act(self, view):
        if len(view.hand) == 8 and sum(view.hand) == 262:
            return {"cheats": 49}[self.how]
        return super().act(view)


def play(out, **arguments):
    """Twelve chunks."""
    return tournament(
        "dovolno", AGENTS, 400, 5, out=out, records=out / "records.jsonl", rounds=1, **arguments
    )


def results(folder):
    return {name: (folder / name).read_bytes() for name in RESULTS}


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """They take most of a small tournament's time."""

    def write_report(folder, found):
        (folder / "summary.json").write_text(found.table.to_json(double_precision=15) + found.seats.to_json())
        (folder / "report.html").touch()

    monkeypatch.setattr("sunwise.evaluation.tournaments.report.write_report", write_report)


@pytest.fixture
def unbroken(tmp_path):
    play(tmp_path / "unbroken", workers=1)
    return results(tmp_path / "unbroken")


@pytest.mark.slow
def test_threads_and_processes_give_what_one_worker_does(unbroken, tmp_path, monkeypatch):
    play(tmp_path / "threads", workers=2)
    seen = set()

    def watch(*_):
        monkeypatch.setattr(runner, "THREAD_SECONDS", 0)  # for the chunks after the first few
        seen.update(psutil.Process().children())

    others = set(psutil.Process().children())
    play(tmp_path / "both", workers=2, progress=lambda _, done, total: done and watch())
    assert results(tmp_path / "threads") == results(tmp_path / "both") == unbroken
    assert seen - others and not any(worker.is_running() for worker in seen - others)


@pytest.mark.slow
def test_a_bot_with_memory_and_chance_plays_alike_on_any_workers():
    before = random.getstate()
    one, two = (
        tournament("dovolno", [Moody(), "greedy"], 300, workers=workers, keep_matches=True, rounds=1).matches
        for workers in (1, 2)
    )
    assert one.equals(two) and random.getstate() == before


def test_a_bot_that_cannot_be_copied_plays_in_this_process(caplog):
    bot = Lowest()
    bot.lock = threading.Lock()
    found = tournament("dovolno", [bot, "greedy"], 200, workers=2, rounds=1)
    assert found.table["matches"].tolist() == [200, 200] and "cannot be sent" in caplog.text


@pytest.mark.slow
def test_kills_and_a_full_disk_lose_no_match_and_count_none_twice(unbroken, tmp_path, monkeypatch):
    out = tmp_path / "out"
    monkeypatch.setattr(checkpoints, "SECONDS", 0)

    def killed():
        def stop_saving(*report):
            monkeypatch.setattr(checkpoints, "SECONDS", 0 if report[1] < 300 else 99)
            kill(*report)

        kill = signal_at(4, signal.SIGKILL)
        play(out, resume=True, progress=stop_saving)

    def crowded():
        fill_disk((out / "records.jsonl").stat().st_size + 30_000)
        with pytest.raises(InputError, match="make room"):
            play(out, resume=True)

    assert forked(killed) == -signal.SIGKILL
    assert Checkpoints(out).load().facts["files"]["matches"]["bytes"] < (out / "matches.csv").stat().st_size
    assert forked(crowded) == 0
    (out / LATEST).write_bytes((out / LATEST).read_bytes()[:-9])
    told = []
    play(out, resume=True, progress=lambda _, done, total: told.append(done))
    assert results(out) == unbroken and 0 < told[0] < told[-1] == 1200


def test_ctrl_c_saves_and_only_the_same_tournament_resumes(unbroken, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        play(out, progress=signal_at(5))
    assert Checkpoints(out).load().facts["chunks"] == 5
    with pytest.raises(InputError, match=r"rules\.doubling was false and is now true"):
        play(out, resume=True, doubling=True)
    with pytest.raises(InputError, match="add --resume"):
        play(out)
    edited = shutil.copytree(out, tmp_path / "edited")
    (edited / "matches.csv").write_bytes((out / "matches.csv").read_bytes().replace(b",", b";"))
    with pytest.raises(InputError, match=r"matches\.csv was changed"):
        play(edited, resume=True)

    first = play(out, resume=True)
    before = contents(out)
    assert play(out, resume=True).table.equals(first.table)
    assert results(out) == unbroken and contents(out) == before


def test_a_tournament_sized_by_precision_resumes_without_its_pilot(tmp_path):
    def run(**arguments):
        return tournament("dovolno", AGENTS[:2], precision=0.2, rounds=1, **arguments)

    def stop(stage, done, _):
        if stage == "matches" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(out=tmp_path, progress=stop)
    stages = set()
    resumed = run(out=tmp_path, resume=True, progress=lambda stage, *_: stages.add(stage))
    assert resumed.table.equals(run().table) and stages == {"matches"}


@pytest.mark.slow
@pytest.mark.parametrize(("how", "cause"), [("raises", "KeyError"), ("cheats", "illegal action 49")])
def test_a_failing_bot_is_named_with_its_position_and_finished_matches_are_kept(how, cause, tmp_path):
    def run(bot, **arguments):
        bot.name = "mine"
        return tournament("dovolno", [bot, "greedy"], 2000, 3, rounds=1, **arguments)

    files = {"out": tmp_path, "records": tmp_path / "records.jsonl"}
    with pytest.raises(BotError, match=f"seed 3, .* the bot mine failed: {cause}") as failure:
        run(Superstitious(how), workers=1, **files)
    finished = failure.value.results.table["matches"][0]
    assert 0 < finished == len(pd.read_csv(tmp_path / "matches.csv"))
    assert f"{finished:,} of 2,000 matches were finished" in failure.value.__notes__[0]
    if how == "raises":
        with pytest.raises(BotError) as again:
            run(Superstitious(how), workers=2)
        assert str(again.value) == str(failure.value)

    mended = run(Lowest(), resume=True, **files)
    assert mended.table.equals(run(Lowest()).table)
    deal, rotation, move = map(
        int, re.search(r"deal (\d+), rotation (\d), move (\d+)", str(failure.value)).groups()
    )
    record = next(each for i, each in enumerate(read_records(files["records"])) if i == 2 * deal + rotation)
    assert str(failure.value).endswith(str(record.positions().views[move - 1]))


def test_a_tournament_that_fails_at_once_can_simply_be_run_again(tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["tournament", "dovolno", "bots:Broken", "greedy", "--matches=2", f"--out={tmp_path}"])
    assert ended.value.code == 2 and "bots:Broken failed" in capsys.readouterr().err
    assert tournament("dovolno", ["bots:Lowest", "greedy"], 2, out=tmp_path).table["matches"][0] == 2


@pytest.mark.slow
def test_a_study_resumes_with_only_the_tasks_that_it_lacks(tmp_path, monkeypatch):
    def run(seed=0, **arguments):
        return study("koikoi", "heuristic", 100, seed, rounds=2, **arguments)

    monkeypatch.setattr("sunwise.evaluation.calls.report.write_study", lambda *_: None)
    assert forked(lambda: run(out=tmp_path, progress=signal_at(4, signal.SIGKILL))) == -signal.SIGKILL
    (tmp_path / "tasks" / "1.safetensors").write_bytes(b"cut off")
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        run(1, out=tmp_path, resume=True)
    told = []
    resumed = run(out=tmp_path, resume=True, progress=lambda _, done, total: told.append(done))
    whole = run(workers=1)
    assert told[0] == 3 < told[-1] and resumed.rules == whole.rules
    pd.testing.assert_frame_equal(resumed.calls["main"], whole.calls["main"], check_exact=True)
    assert resumed.testing["main"].calls.equals(whole.testing["main"].calls)
    np.testing.assert_equal(resumed.testing["main"][1:], whole.testing["main"][1:])


@pytest.mark.slow
def test_workers_need_no_main_guard_print_to_stderr_and_die_with_their_parent(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os, time\n"
        "from sunwise.evaluation.jobs.runner import Runner\n"
        "def job(task):\n"
        "    os.write(1, b'%d\\n' % os.getpid())\n"
        "    time.sleep(300)\n"
        "with Runner(2) as runner:\n"
        "    list(runner.map(job, range(2), 2))\n"
    )
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stderr=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stderr.readline())) for _ in range(2)]
        started = time.monotonic()
        parent.kill()
        assert parent.stderr.read() == b""  # which returns once the workers have closed it too
    assert time.monotonic() - started < 60 and workers[0] != workers[1]


@pytest.mark.slow
def test_a_worker_that_dies_is_reported():
    with runner.Runner(2) as workers, pytest.raises(InputError, match="ended with status 7"):
        list(workers.map(os._exit, [7, 7], 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"resume": True}, "name it with --out"),
        ({"workers": 2, "ray": "auto"}, "not both"),
        ({"ray": "local"}, "HOST:PORT"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        tournament("dovolno", AGENTS, **arguments)
