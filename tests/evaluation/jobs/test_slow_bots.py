"""Bots that are slow, or that hang."""

import os
import random
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from bots import Lowest, LowestInBatches
from mishaps import forked, signal_at
from sunwise.agents import load_agent
from sunwise.agents.user_bot import BotError
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.evaluation import tournament
from sunwise.evaluation.jobs import checkpoints
from sunwise.evaluation.tournaments import monitor as watch

asked = []  # outside the bots, so that counting is not their memory


class Plain(Lowest):
    def act(self, view):
        asked.append(1)
        return super().act(view)


class InBatches(LowestInBatches):
    def act_batch(self, views):
        asked.append(1)
        return super().act_batch(views)


class Chancy:
    def __init__(self):
        self.python, self.numpy, self.old = random.Random(), np.random.default_rng(), np.random.RandomState()
        self.agent = load_agent("random", make_game("dovolno", rounds=2))

    def act(self, view):
        asked.append(1)
        draws = [source.random() for source in (self.python, self.numpy, self.old, random, np.random)]
        return view.legal_actions[(int(99 * sum(draws)) + self.agent.act(view)) % len(view.legal_actions)]


class Remembering:
    moves = 0

    def act(self, view):
        asked.append(1)
        self.moves += 1
        return view.legal_actions[self.moves % len(view.legal_actions)]


class Stateful(Remembering):
    stateful = True


class Hangs(Lowest):
    name = "sleepy"

    def __init__(self, flag=None):
        self.flag = flag

    def act(self, view):
        while view.round == 2:
            if self.flag:
                Path(self.flag).touch()
            time.sleep(0.02)
        return super().act(view)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("sunwise.evaluation.tournaments.report.write_report", lambda *_: None)
    asked.clear()


@pytest.fixture
def slow(monkeypatch):
    """Every move counts as a slow one, and the time that news takes counts for nothing."""
    monkeypatch.setattr(watch, "NEWS_SECONDS", 0)
    monkeypatch.setattr(watch, "PATIENCE", 0)


def play(bot, matches=4, workers=1, **arguments):
    return tournament("dovolno", [bot, "random"], matches, workers=workers, rounds=2, **arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "skips"),
    [(Plain, True), (InBatches, True), (Chancy, True), (Remembering, False), (Stateful, False)],
)
def test_ctrl_c_keeps_the_moves_that_can_be_skipped_and_changes_no_result(kind, skips, slow, tmp_path):
    play(kind(), out=tmp_path / "whole")
    whole = len(asked)
    asked.clear()
    for report in 12, 20:
        with pytest.raises(KeyboardInterrupt) as stop:
            play(kind(), out=tmp_path / "cut", resume=True, progress=signal_at(report))
    assert ("The moves so far are kept" in str(getattr(stop.value, "__notes__", ""))) == skips
    before = len(asked)
    play(kind(), out=tmp_path / "cut", resume=True)
    assert 0 < before < whole and len(asked) == (whole if skips else before + whole)
    assert (tmp_path / "cut/matches.csv").read_bytes() == (tmp_path / "whole/matches.csv").read_bytes()


def test_checkpoints_and_progress_come_before_any_match_ends(slow, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    told = []
    whole = play(Plain(), progress=lambda _, done, total: told.append(done)).table
    assert told == sorted(told) and {0, 2, 4} <= set(told) and told.count(4) == 1
    due = len(asked)
    asked.clear()  # as in a new process
    assert forked(lambda: play(Plain(), out=tmp_path, progress=signal_at(30, signal.SIGKILL))) < 0
    assert play(Plain(), out=tmp_path, resume=True).table.equals(whole) and 0 < len(asked) < due


def test_the_moves_of_a_bot_that_fails_are_not_kept(slow, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    with pytest.raises(BotError):
        play(Hangs(), out=tmp_path, move_limit=0.5)
    assert [path.name for path in tmp_path.glob("[!.]*")] == []


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "sent"), [(1, signal.SIGINT), (1, signal.SIGTERM), (2, signal.SIGINT)])
def test_a_stop_names_the_bot_that_was_thinking(workers, sent, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(watch, "LONG_SECONDS", 0.1)
    flag = tmp_path / "hanging"

    def stop_it():
        while not flag.exists():
            time.sleep(0.02)
        time.sleep(1)
        os.kill(os.getpid(), sent)

    threading.Thread(target=stop_it, daemon=True).start()
    with pytest.raises(KeyboardInterrupt if sent == signal.SIGINT else SystemExit) as stop:
        play(Hangs(str(flag)), workers=workers, chunk=2)
    assert "The bot sleepy was thinking" in stop.value.__notes__[0]
    assert getattr(stop.value, "code", 143) == 143
    assert workers > 1 or "The bot sleepy has been thinking" in caplog.text


def test_ctrl_c_gives_the_standings_of_small_chunks_even_without_a_folder():
    with pytest.raises(KeyboardInterrupt) as stop:
        play(Plain(), 20, chunk=2, progress=signal_at(3))
    assert stop.value.results.table["matches"].tolist() == [6, 6]
    assert "6 of 20 matches were finished" in stop.value.__notes__[-1]


def test_a_limit_stops_a_bot_that_hangs_and_shows_where(capsys):
    threads = set(threading.enumerate())
    with pytest.raises(SystemExit, match="2"):
        main(["tournament", "dovolno", f"{__name__}:Hangs", "greedy", "--matches=2", "--move-limit=0.5"])
    message = capsys.readouterr().err
    assert "Hangs failed: it gave no answer within the limit of 0.5 s" in message
    assert "deal 0, rotation" in message and "Its view was" in message
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Chancy, InBatches, Stateful])
def test_a_limit_that_is_met_changes_nothing(kind):
    assert play(kind(), move_limit=60).table.equals(play(kind()).table)


@pytest.mark.parametrize("arguments", [{"move_limit": 0}, {"move_limit": float("nan")}, {"chunk": 0}])
def test_mistakes_are_named(arguments):
    with pytest.raises(InputError, match=r"limit|chunk"):
        play(Plain(), **arguments)
