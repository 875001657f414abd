"""What earlier releases stored still opens. Fixtures never change; a new format gets new ones.

Records, call positions, run folders and agent files are opened beside the other tests of their kind.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from places import FIXTURES
from sunwise.agents.networks.forecast import read_forecast
from sunwise.app.cli import main
from sunwise.envs import make_game
from sunwise.evaluation import tournament
from sunwise.evaluation.calls.tasks import _read
from sunwise.training import sweep, train


@pytest.mark.parametrize(
    ("game", "deck"),
    [
        ("dovolno", "colours-of-the-year"),
        ("prigorok", "colours-of-the-year"),
        ("koikoi", "hanafuda"),
        ("seasons", "seasons"),
    ],
)
def test_decks_of_format_1(game, deck):
    assert make_game(game, deck=FIXTURES / "decks-1" / f"{deck}.yaml").deck_id == make_game(game).deck_id


def test_a_value_function_of_format_2():
    forecast = read_forecast(FIXTURES / "forecast-2.safetensors", game := make_game("dovolno"))
    assert forecast.facts.format == 2 and forecast.knows_deck(game)


def play(**arguments):
    return tournament("dovolno", ["greedy", "random"], 256, rounds=1, workers=1, **arguments)


def test_an_interrupted_tournament_of_format_1(tmp_path):
    out, told = shutil.copytree(FIXTURES / "tournament-1-interrupted", tmp_path / "out"), []
    resumed = play(out=out, resume=True, progress=lambda _, done, total: told.append(done))
    assert told[0] == 128
    assert resumed.table.equals(play().table)
    assert len(pd.read_csv(out / "matches.csv")) == 256


@pytest.mark.parametrize(("format", "dropped"), [(1, {"difference", "difference_ci"}), (2, set())])
def test_a_summary_keeps_the_keys_of_each_format(format, dropped):
    stored, fresh = json.loads((FIXTURES / f"summary-{format}.json").read_text("utf-8")), play().summary()
    assert stored.keys() <= fresh.keys()
    for section, rows in stored.items():
        if isinstance(rows, list) and rows:
            assert rows[0].keys() - dropped <= fresh[section][0].keys()


@pytest.mark.slow
def test_a_sweep_file_of_format_1(tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["sweep", str(FIXTURES / "sweep-1.yaml"), "--out", str(tmp_path), "--workers", "1", "--json"])
    assert len(json.loads(capsys.readouterr().out)["runs"]) == 2


def test_a_sweep_folder_of_format_1(tmp_path):
    out = shutil.copytree(FIXTURES / "sweep-1-finished", tmp_path / "out")
    stored, run = json.loads((out / "summary.json").read_text("utf-8")), out / "ppo.gamma=0.9" / "seed-0"
    record = (run / "run.json").read_bytes()
    fresh = sweep(run, {"ppo.gamma": [0.9]}, 1, out=out, workers=1).summary()
    assert (run / "run.json").read_bytes() == record
    assert stored.keys() <= fresh.keys()
    for section in "results", "runs", "curves":
        assert stored[section][0].items() <= fresh[section][0].items()


def test_a_studys_task_files_of_format_1():
    values, trials = (_read(FIXTURES / "study-1-tasks" / f"{number}.safetensors") for number in (0, 1))
    assert len(values) == 4 and {"match", "gain", "actual_margin"} <= set(values)
    assert trials.calls["trial"].nunique() == len(trials.final) == len(trials.group) > 0


@pytest.mark.parametrize("place", ["runs/dovolno-quick", "runs/sweep-dovolno-quick/base/seed-0"])
def test_the_command_that_began_a_run_resumes_it_though_its_preset_has_changed(place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path(shutil.copytree(FIXTURES / "run-1-quick-interrupted", place))
    changes = {
        "steps": 600,
        "rules.rounds": 2,
        "ppo": {"games": 16, "rollout": 200, "batch_size": 100},
        "network": {"width": 4, "head": 4, "critic_width": 4},
        "evaluation": {"baselines": ["greedy"], "matches": 4, "curve_matches": 4, "curve_points": 1},
    }
    if "sweep" in place:
        shutil.copy(FIXTURES / "sweep-1-finished" / "sweep.json", folder.parents[1])
        sweep("dovolno-quick", {}, 1, changes, workers=1)
    else:
        assert train("dovolno-quick", changes, resume=True).folder == folder
    record = json.loads((folder / "run.json").read_text("utf-8"))
    assert (record["status"], record["started"]) == ("finished", "2026-12-26T07:46:19+00:00")
