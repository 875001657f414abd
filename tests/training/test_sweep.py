"""Sweeps: their grids, their statistics, and picking up where one stopped."""

import json
import os
import signal
import threading
import time

import pandas as pd
import pytest
import yaml
from scipy import stats

from mishaps import TINY, contents, signal_at, weights
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.evaluation.jobs.checkpoints import Checkpoints
from sunwise.training import load_config, sweep, train
from sunwise.training.runs.run_folder import read_record
from sunwise.training.sweeps.grid import load_grid, read_seeds

BRIEF = TINY | {"players": 2, "steps": 1000}
GRID = {"ppo.gae_lambda": [0.5, 0.9]}


def run(out, grid=GRID, seeds=2, workers=1, **arguments):
    return sweep("dovolno-quick", grid, seeds, BRIEF, out=out, workers=workers, **arguments)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"))


@pytest.mark.slow
def test_each_run_is_what_train_gives_and_intervals_are_across_seeds(whole, tmp_path):
    alone = train("dovolno-quick", BRIEF | {"ppo.gae_lambda": 0.9, "seed": 1}, out=tmp_path)
    assert weights(whole.folder / "ppo.gae_lambda=0.9" / "seed-1") == weights(tmp_path)
    assert len({weights(whole.folder / folder) for folder in whole.runs["folder"]}) == 4
    assert whole.runs["margin_per_round"][3] == alone.results["margin_per_round"][0]
    for row in whole.table.itertuples():
        own = whole.runs[whole.runs["setting"] == row.setting]
        margins = own["margin_per_round"]
        assert (row.seeds, row.margin_per_round) == (2, pytest.approx(margins.mean()))
        interval = stats.t.interval(0.95, 1, margins.mean(), margins.sem() * (3 / 2) ** 0.5)
        assert (row.margin_low, row.margin_high) == pytest.approx(interval)
        starts = [
            pd.read_csv(whole.folder / each / "curve.csv")["margin_per_round"][0] for each in own["folder"]
        ]
        curve = whole.curves[whole.curves["setting"] == row.setting]
        assert curve["margin_per_round"].iloc[0] == pytest.approx(sum(starts) / 2)
        assert curve["steps"].tolist() == [0, own["steps"].min()]
    assert json.loads((whole.folder / "summary.json").read_bytes()) == whole.summary()
    assert (whole.folder / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert len(pd.read_csv(whole.folder / "summary.csv")) == 2


@pytest.mark.slow
def test_a_difference_pairs_the_runs_of_each_seed_and_figures_come_as_vectors(whole):
    (row,) = whole.differences[whole.differences["baseline"] == whole.runs["baseline"][0]].to_dict("records")
    runs = whole.runs[whole.runs["baseline"] == row["baseline"]].pivot(index="seed", columns="setting")
    gains = runs["margin_per_round"][row["setting"]] - runs["margin_per_round"][row["other"]]
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    assert row["margin_per_round"] == pytest.approx(gains.mean())
    assert row["margin_high"] - row["margin_low"] == pytest.approx((high - low) * (1 + 1 / len(gains)) ** 0.5)
    assert b"<svg" in (whole.folder / "curves.svg").read_bytes()
    assert (whole.folder / "curves.pdf").read_bytes().startswith(b"%PDF")


def test_the_default_network_has_a_name_and_keeps_the_folder_that_it_had_without(tmp_path):
    scorer, mlp = load_grid("dovolno-quick", {"network.model": "Scorer,mlp"}, 1, {}).settings
    assert (scorer.label, mlp.label) == ("network.model=scorer", "network.model=mlp")
    assert scorer.config.network == load_config("dovolno-quick").network
    assert scorer.run_folder(tmp_path, 0).parent.name == "network.model=scorer"
    (tmp_path / "network.model=null").mkdir()
    assert scorer.run_folder(tmp_path, 0).parent.name == "network.model=null"


def test_it_skips_finished_runs_resumes_others_and_can_grow(whole, tmp_path):
    run(tmp_path, {"PPO.gae_lambda": "5e-1"}, [0])
    first = contents(tmp_path / "ppo.gae_lambda=0.5" / "seed-0")
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, progress=signal_at(8))
    assert Checkpoints(tmp_path / "ppo.gae_lambda=0.9" / "seed-0").load().facts["steps"] > 0
    assert run(tmp_path, workers=2).summary() == whole.summary()
    assert contents(tmp_path / "ppo.gae_lambda=0.5" / "seed-0") == first
    with pytest.raises(InputError, match="steps was 1000 and is now 2000"):
        sweep("dovolno-quick", GRID, 2, BRIEF | {"steps": 2000}, out=tmp_path)


@pytest.mark.slow
def test_a_sweep_that_leaves_out_finished_runs_is_refused(whole):
    before = contents(whole.folder)
    for grid, seeds, named in [
        ({"ppo.gae_lambda": [0.9, 0.7]}, 2, "ppo.gae_lambda=0.5/seed-0, ppo.gae_lambda=0.5/seed-1. "),
        (GRID, "1-2", "ppo.gae_lambda=0.5/seed-0, ppo.gae_lambda=0.9/seed-0. "),
    ]:
        with pytest.raises(InputError, match=f"leaves out: {named}"):
            run(whole.folder, grid, seeds)
    assert contents(whole.folder) == before


@pytest.mark.slow
def test_sweeps_of_other_keys_have_other_default_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [run(None, {key: [0.5]}, 1).folder.as_posix() for key in ("ppo.gamma", "ppo.clip_range")]
    assert folders == ["runs/sweep-dovolno-quick-ppo.gamma", "runs/sweep-dovolno-quick-ppo.clip_range"]


@pytest.mark.slow
def test_sigterm_reaches_the_workers_which_save_their_runs(tmp_path):
    folders = [tmp_path / "base" / f"seed-{seed}" for seed in (0, 1)]

    def terminate_once_both_train():
        deadline = time.monotonic() + 200
        while time.monotonic() < deadline and not all((folder / "curve.png").exists() for folder in folders):
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=terminate_once_both_train, daemon=True).start()
    with pytest.raises(SystemExit):
        sweep("dovolno-quick", {}, 2, BRIEF | {"steps": 10**9}, out=tmp_path, workers=2)
    assert [read_record(folder)["status"] for folder in folders] == ["interrupted"] * 2


def test_a_failing_run_does_not_stop_the_others(tmp_path):
    with pytest.raises(InputError, match=r"1 of 2 runs failed.* bots:Broken failed"):
        run(tmp_path, {"imitation.agent": "bots:Broken,greedy"}, 1)
    assert read_record(tmp_path / "imitation.agent=greedy" / "seed-0")["status"] == "finished"


@pytest.mark.slow
def test_the_command_takes_a_sweep_file(whole, tmp_path, capsys):
    (tmp_path / "base.yaml").write_text(load_config("dovolno-quick", BRIEF | {"steps": 7}).to_yaml(), "utf-8")
    file = {"base": "base.yaml", "set": {"steps": 1000}, "grid": {"ppo.gae_lambda": [0.1]}, "seeds": 2}
    (tmp_path / "s.yaml").write_text(yaml.dump(file))
    with pytest.raises(SystemExit) as ended:
        main(
            [
                "sweep",
                str(tmp_path / "s.yaml"),
                "--grid=ppo.gae_lambda=.5, .9",
                f"--out={whole.folder}",
                "--json",
            ]
        )
    assert ended.value.code == 0
    assert json.loads(capsys.readouterr().out)["results"] == whole.summary()["results"]


def test_a_grid_is_every_combination_with_lists_in_brackets():
    grid = load_grid(
        "dovolno-quick", {"ppo.learning_rate": "[1e-3,0],2e-3", "rules.doubling": "no,yes"}, 1, {}
    )
    found = [(each.config.ppo.learning_rate, each.config.rules["doubling"]) for each in grid.settings]
    assert found == [([0.001, 0], False), ([0.001, 0], True), ([0.002], False), ([0.002], True)]
    assert grid.settings[3].folder_name == "ppo.learning_rate=0.002+rules.doubling=true"
    assert "," not in grid.settings[0].folder_name


def test_whole_numbers_need_no_spaces_and_real_ones_need_a_point(tmp_path):
    (tmp_path / "s.yaml").write_text("base: dovolno-quick\nset:\nseeds: [0,1]")
    grid = load_grid(
        tmp_path / "s.yaml", {"imitation.steps": "0,100000", "ppo.gae_lambda": "0.0,1"}, None, {}
    )
    found = [(each.config.imitation.steps, each.config.ppo.gae_lambda) for each in grid.settings]
    assert (found, grid.seeds) == ([(0, 0), (0, 1), (100_000, 0), (100_000, 1)], [0, 1])


@pytest.mark.parametrize("line", ["Format: 2", "format: 2.0"])
def test_a_newer_sweep_file_is_refused(line, tmp_path):
    (tmp_path / "s.yaml").write_text(f"{line}\nbase: dovolno-quick")
    with pytest.raises(InputError, match="has format 2"):
        load_grid(tmp_path / "s.yaml", {}, None, {})


@pytest.mark.parametrize(("typed", "seeds"), [("3", [0, 1, 2]), ("7, 2", [7, 2]), ("1-3,9", [1, 2, 3, 9])])
def test_seeds_are_counted_or_listed(typed, seeds):
    assert read_seeds(typed) == seeds


@pytest.mark.parametrize(
    ("grid", "seeds", "message"),
    [
        ({"ppo.gama": "1"}, 1, "did you mean 'gamma'"),
        ({"ppo.gamma": "0.5,2"}, 1, "gamma"),
        ({"ppo.gamma": "0.5,5e-1"}, 1, "comes up 2 times"),
        ({"ppo.entropy": "0,01"}, 1, "write decimals as 0.5"),
        ({"ppo.entropy": "0,1"}, 1, "write 0.1 for one, or 0.0,1 for two"),
        ({"ppo.learning_rate": "1,5e-3"}, 1, "write 1.5e-3 for one"),
        ({"imitation.steps": "10,000"}, 1, "thousands as 1_000"),
        ({"imitation.steps": "1,5e6"}, 1, "write 1.5e6 for one"),
        ({"ppo.gamma": ""}, 1, "no values"),
        ({"seed": "0,1"}, 1, "--seeds"),
        ({"steps": "1,2"}, 1, "both set and in the grid"),
        ({"ppo.gamma": "0.5,1"}, 9000, "18,000 runs"),
        ({}, "1,1", "once"),
        ({}, "0-99999999999", "range"),
        ({}, "0", "number of seeds"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(grid, seeds, message, tmp_path):
    with pytest.raises(InputError, match=message):
        run(tmp_path / "out", grid, seeds)
    assert not (tmp_path / "out").exists()
