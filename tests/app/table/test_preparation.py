"""A game is compiled when a page chooses it, and commands import only what they use."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest
from fastapi.testclient import TestClient

from sunwise.app.table.lobby import Lobby
from sunwise.app.table.preparation import STAGES, Preparation
from sunwise.app.table.server import make_app
from sunwise.app.table.words import STATIC
from sunwise.configs.machine import cores


def until(condition):
    deadline = time.monotonic() + 300  # a cold cache compiles
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_game_chosen_last_goes_first_and_the_other_goes_on_when_chosen_again():
    done, gate = [], threading.Event()

    def steps(name):
        for stage in STAGES[1:]:
            gate.wait()
            done.append(name)
            yield stage

    preparation = Preparation(steps)
    assert preparation.choose("first") == preparation.choose("second") == "deal"
    gate.set()
    until(lambda: preparation.choose("second") == "ready")
    assert done.count("first") <= 1 and done[-3:] == ["second"] * 3
    until(lambda: preparation.choose("first") == "ready")
    assert len(done) == 6


def test_a_failure_does_not_leave_the_page_waiting(caplog):
    preparation = Preparation(lambda _: (1 / 0 for _ in STAGES))
    until(lambda: preparation.choose("game") == "ready")
    assert "ZeroDivisionError" in caplog.text


def test_the_page_prepares_only_a_game_of_the_menu(caplog):
    client = TestClient(make_app(Lobby()), base_url="http://127.0.0.1:8765")

    def prepare(game):
        return client.post("/api/matches/prepare", json={"game": game})

    assert prepare("prigorok").json() == {"stage": "deal", "done": 0, "total": 3}
    until(lambda: prepare("prigorok").json() == {"stage": "ready", "done": 3, "total": 3})
    assert prepare("kuhn_poker:Kuhn").status_code == 422 and "failed" not in caplog.text


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_stage_has_words(language):
    words = json.loads((STATIC / "words" / f"{language}.json").read_text("utf-8"))
    assert {f"preparing.{stage}" for stage in STAGES[:-1]} <= set(words)


def loaded_by(program, **variables):
    check = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {program}"
    return set(
        subprocess.check_output([sys.executable, "-c", check], text=True, env=os.environ | variables).split()
    )


@pytest.mark.slow
def test_the_form_needs_no_compiling(tmp_path):
    assert "numba" in loaded_by(
        "from sunwise.app.table.lobby import Lobby; Lobby().catalogue", SUNWISE_CACHE_DIR=str(tmp_path)
    )
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.slow
@pytest.mark.skipif(cores() == 1, reason="there is no second core")
def test_a_second_process_compiles_the_opponent_even_beside_a_users_own_numpy(tmp_path, monkeypatch):
    empty = os.environ | {"SUNWISE_CACHE_DIR": str(tmp_path)}
    monkeypatch.chdir(tmp_path)
    (tmp_path / "numpy.py").write_text("raise SystemExit('ours was shadowed')")
    program = """
from sunwise.agents.warm_up import compiled_beside
from sunwise.envs import make_game
with compiled_beside(make_game("dovolno"), "greedy") as helper:
    print(helper and helper.wait())
"""
    said = [
        subprocess.check_output([sys.executable, "-P", "-c", program], text=True, env=empty) for _ in range(2)
    ]
    assert said == ["0\n", "None\n"]  # the second time there is nothing left to do
    assert list(tmp_path.rglob("*greedy.greedy*.nbc"))


@pytest.mark.slow
def test_a_small_tournament_loads_neither_the_compiler_nor_the_ratings():
    program = "from sunwise.app.cli import main; main('tournament dovolno greedy random --matches 2'.split())"
    if "numba.np.arraymath" in (loaded := loaded_by(program)):  # the cache was cold
        loaded = loaded_by(program)
    assert "pandas" in loaded and not {"numba.np.arraymath", "choix", "sunwise.app.commands.train"} & loaded
