"""`sunwise calls stakes`: its figures on planted trials, and the whole command at a tiny size."""

import json

import numpy as np
import pandas as pd
import pytest

from mishaps import contents
from places import FIXTURES
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.stakes import ALL, CONTINUES, NO_OUT, break_even, findings, first_calls, measure
from sunwise.training import stakes
from sunwise.training.sweeps.grid import load_grid

TINY = "steps=256 ppo.games=16 ppo.rollout=256 ppo.batch_size=128"
TINY += " evaluation.matches=2 evaluation.curve_matches=2"


def planted(even):
    """Continuing gains `even` less the points, or 4 less than that where the rival has an out."""
    points, outs = np.tile(np.arange(1, 9), 100), np.arange(800) // 400
    gain = even - points - 4 * outs
    columns = {"points": points, "stop_margin": points, "rival_outs": outs, "own": gain > 0}
    calls = pd.DataFrame(columns).assign(trial=np.arange(800), depth=0, continued=0, reaping=0, turns=3)
    return Trials(
        calls, np.arange(800) // 8, (points + gain).astype(float), np.zeros(800, bool), np.full(100, 8)
    )


def test_the_figures_of_planted_trials():
    found = measure(planted(6))
    assert found["break_even"] == pytest.approx({ALL: 4, NO_OUT: 6})
    assert found["gains_with_no_out"]["3–4"] == 2.5
    assert found["play"][CONTINUES] == (5 + 1) / 16
    assert found["play"]["its calls gain, a round"] == (5 + 4 + 3 + 2 + 1 + 1) / 16


def test_later_calls_last_turns_and_reaping_are_left_out():
    for column, value in ("continued", 1), ("turns", 0), ("reaping", 1):
        trials = planted(6)
        trials.calls.loc[trials.calls["rival_outs"] == 1, column] = value
        assert measure(trials)["break_even"][ALL] == pytest.approx(6)


def test_the_break_even_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    calls = first_calls(planted(6)).query("rival_outs == 0")

    def agent():
        even = break_even(calls.assign(gain=calls["gain"] + rng.normal(0, 4, len(calls))))
        return {"play": {}, "gains": {}, "gains_with_no_out": {}, "break_even": {NO_OUT: even}}

    measured = {str(n): [agent() for _ in range(3)] for n in range(400)}
    found = [row[NO_OUT] for row in findings(measured)["break_even"].cells.values()]
    assert np.mean([each.low < 6 < each.high for each in found]) >= 0.93
    assert np.median([each.half_width for each in found]) < 0.6


@pytest.mark.slow
def test_the_command_trains_each_setting_and_does_nothing_twice(tmp_path, capsys):
    def run(*settings):
        words = ["calls", "stakes", *settings, "--seeds=2", "--rounds=500", "--workers=1", "--json"]
        with pytest.raises(SystemExit, match="0"):
            main(
                [*words, "--rule=rounds=2", f"--out={tmp_path}", *(f"--set={each}" for each in TINY.split())]
            )
        return json.loads(capsys.readouterr().out)

    printed = run("penalty=1", "Penalty=20, hand_size=7")
    assert list(printed["rules"]) == ["base", "penalty=20, hand_size=7"]
    plain, harsh = (row["gain from continuing"]["value"] for row in printed["findings"]["play"].values())
    assert harsh < plain - 10
    assert (tmp_path / "stakes.png").read_bytes().startswith(b"\x89PNG")
    table = pd.read_csv(tmp_path / "stakes.csv").set_index(["setting", "table", "column"])
    assert table.loc["base", "play", "gain from continuing"]["value"] == round(plain, 4)

    stored = json.loads((FIXTURES / "stakes-1.json").read_bytes())
    assert set(stored) <= set(printed)
    for name, rows in stored["findings"].items():
        assert list(rows["base"]) == list(printed["findings"][name]["base"])

    before, lost = contents(tmp_path / "base"), next(tmp_path.glob("hand*/seed-1/trials/*"))
    lost.write_bytes(b"cut off")
    assert run("penalty=20,hand_size=7") == printed
    assert contents(tmp_path / "base") == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"settings": ["penalty=1"]}, "at least one setting that changes the rules"),
        ({"settings": ["penalti=2"]}, "the setting penalti=2: .*did you mean 'penalty'"),
        ({"settings": ["penalty=2,3"]}, "the setting penalty=2,3: .*comma"),
        ({"settings": ["months=[2,4],hand_size=8"]}, "the setting months"),
        ({"settings": ["max_continues=0"]}, "max_continues=0 allows none"),
        ({"settings": ["hand_size=5"], "game": "prigorok"}, "prigorok has no call"),
        ({"settings": ["penalty=2"], "overrides": {"rules.penalty": 3}}, "cannot be set for training"),
    ],
)
def test_a_bad_setting_is_named_before_any_training(arguments, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        stakes(**arguments, out=tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_sweep_names_a_house_rule_at_its_default():
    grid = load_grid("dovolno-quick", {"rules.penalty": "1,2"}, 1, {})
    assert [setting.label for setting in grid.settings] == ["rules.penalty=1", "rules.penalty=2"]
