"""A failed run says so, other libraries' contracts hold, and an agent says when a deck is not its own."""

import csv
import io
import json
import shutil
import sys

import numpy as np
import pytest
import yaml
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.logger import Logger

from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.envs import make_batch, make_game
from sunwise.evaluation import tournament
from sunwise.training import SelfPlayPPO, load_config, make_vec_env, sweep, train
from sunwise.training.runs.events import EventFile
from tiny_runs import TINY, no_pictures  # noqa: F401


def record(folder):
    return json.loads((folder / "run.json").read_bytes())


@pytest.mark.parametrize(
    "changes",
    [
        {"ppo.learning_rate": 1e20},
        {"ppo.learning_rate": 1e20, "ppo.batch_size": 200, "steps": 1},  # one step leaves finite weights
        {"ppo.learning_rate": 1e20, "algorithm": "mmd"},
        {"ppo.learning_rate": 1e20, "algorithm": "dmc", "encoder": "cards"},
        {"imitation": {"agent": "greedy", "steps": 400, "learning_rate": 1e20}},
    ],
    ids=["ppo", "the last step", "mmd", "dmc with a module", "imitation"],
)
def test_diverged_training_stops_with_the_cause_and_keeps_a_good_agent(changes, tmp_path):
    rate = "imitation" if "imitation" in changes else "ppo"
    with pytest.raises(InputError, match=rf"diverged at step .* {rate}\.learning_rate") as failure:
        train(TINY, changes, out=tmp_path)
    assert "last good checkpoint" in failure.value.__notes__[0]
    assert record(tmp_path)["status"] == "failed" and "diverged" in record(tmp_path)["error"]
    weights = load_agent(tmp_path, make_game("dovolno")).network.weights
    assert all(np.abs(array).max() < 10 for array in weights.values())


def test_a_sweep_finishes_its_other_runs_and_lists_no_diverged_one(tmp_path):
    with pytest.raises(InputError, match=r"1 of 2 runs failed.*diverged"):
        sweep("dovolno-quick", {"ppo.learning_rate": [1e20, 1e-3]}, 1, TINY, out=tmp_path, workers=1)
    assert sorted(record(run)["status"] for run in tmp_path.glob("*/seed-0")) == ["failed", "finished"]
    assert not (tmp_path / "runs.csv").exists()


class Exits:
    def act(self, view):
        return sys.exit() if view.round == 2 else view.legal_actions[0]


@pytest.mark.parametrize("role", ["opponents", "evaluation.baselines", "imitation.agent"])
def test_a_bot_that_exits_fails_the_run_by_name(role, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "careless", sys.modules[__name__])
    (tmp_path / "tiny.yaml").write_text(load_config(TINY, {"imitation.steps": 200}).to_yaml())
    setting = f"{role}={{'careless:Exits': 1}}" if role == "opponents" else f"{role}=careless:Exits"
    with pytest.raises(SystemExit, match="2"):
        main(["train", str(tmp_path / "tiny.yaml"), "--set", setting, "--out", str(tmp_path / "run")])
    said = capsys.readouterr().err
    assert "careless:Exits" in said and "SystemExit" in said and "Its view was" in said
    assert record(tmp_path / "run")["status"] == "failed"


def test_a_baselines_name_stays_text_in_the_curve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = shutil.copy(FIXTURES / "run-1-finished" / "agent.safetensors", "=1+1.safetensors")
    run = train(TINY, {"evaluation.baselines": [name]})
    rows = csv.DictReader((run.folder / "curve.csv").read_text("utf-8").splitlines())
    assert {row["baseline"] for row in rows} == {f"'{name}"}
    assert set(run.curve["baseline"]) == {name}


def test_a_saved_model_loads_and_goes_on_as_an_unbroken_one(tmp_path):
    whole, part, memory = *(SelfPlayPPO(load_config(TINY)) for _ in range(2)), io.BytesIO()
    part.learn(300).save(tmp_path / "model")
    part.save(memory)
    for source in tmp_path / "model.zip", memory:
        loaded = SelfPlayPPO.load(source)
        assert loaded.num_timesteps == part.num_timesteps
        np.testing.assert_equal(loaded.learn().policy.arrays(), whole.learn().policy.arrays())
    with pytest.raises(InputError, match="cannot read the model"):
        SelfPlayPPO.load(tmp_path / "missing")


def test_stable_baselines_callbacks_save_evaluate_and_stop(tmp_path):
    env = make_vec_env("dovolno", 2, opponent="random", encoder="rich", rounds=1)
    evaluating = MaskableEvalCallback(env, n_eval_episodes=2, eval_freq=30, verbose=0, warn=False)
    model = SelfPlayPPO(load_config(TINY)).learn(callback=[CheckpointCallback(7, str(tmp_path)), evaluating])
    assert np.isfinite(evaluating.best_mean_reward)
    np.testing.assert_equal(model.policy.arrays(), SelfPlayPPO(load_config(TINY)).learn().policy.arrays())
    first = min(tmp_path.iterdir(), key=lambda path: int(path.name.split("_")[2]))  # in mid-rollout
    assert 0 < (loaded := SelfPlayPPO.load(first)).num_timesteps < 200
    assert loaded.learn().progress >= 1

    stopped = SelfPlayPPO(load_config(TINY))
    stopped.learn(callback=lambda *_: stopped.num_timesteps < 300)
    assert 300 <= stopped.num_timesteps < 316
    assert stopped.learn().progress >= 1


def test_tensorboard_still_reads_what_we_write_through_its_internals(tmp_path):
    moved = "TensorBoard's RecordWriter or protos have changed: mend training/runs/events.py, then its bound"
    try:
        from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

        logger = Logger(None, [events := EventFile(tmp_path / "events.out.tfevents.test")])
        logger.record("loss", 0.5)
        logger.dump(7)
        events.flush()
        [event] = EventAccumulator(str(tmp_path)).Reload().Scalars("loss")
    except (ImportError, AttributeError, KeyError, TypeError, ValueError) as error:
        pytest.fail(f"{moved}. {error!r}")
    assert (event.step, event.value) == (7, 0.5), moved


def deck_with(tmp_path, change):
    deck = yaml.safe_load((DECKS / "colours-of-the-year.yaml").read_bytes())
    change(deck["dovolno"]["combinations"])
    (tmp_path / "deck.yaml").write_text(yaml.safe_dump(deck))
    return tmp_path / "deck.yaml"


def test_an_agent_plays_and_starts_a_run_on_a_deck_of_the_same_layout_and_says_so(tmp_path, caplog):
    deck = deck_with(tmp_path, lambda combinations: combinations[0].update(points=17))
    found = tournament("dovolno", ["ppo", "random"], 40, 0, workers=1, deck=deck)
    assert found.table["margin_low"][0] > 0
    assert found.summary()["remarks"] == ["ppo was trained on another deck, so it may play this one badly."]
    start = str(FIXTURES / "run-1-finished")
    train(
        TINY,
        {"rules.deck": str(deck), "start_from": start, "network": {"width": 4, "head": 4}},
        out=tmp_path / "run",
    )
    for name in "ppo", start:
        assert caplog.text.count(f"{name} was trained on another deck") == 1


def test_an_agent_for_a_deck_of_another_layout_is_refused_with_the_way_out(tmp_path):
    deck = deck_with(tmp_path, list.pop)
    run = train(TINY, {"rules.deck": str(deck)}, out=tmp_path / "run")
    other = make_batch("dovolno", 1, deck=deck)
    with pytest.raises(
        InputError, match=r"reads \d+ features of a position.* standard deck.*--set rules.deck="
    ):
        load_agent("ppo", other)
    with pytest.raises(InputError, match=r"combinations give \d+.* --rule deck=.*run.deck\.yaml"):
        load_agent(run.folder, make_game("dovolno"))
    other.reset()
    with pytest.raises(
        InputError, match="cannot play this dovolno"
    ):  # compiled code would read past its arrays
        load_agent("ppo", make_game("dovolno")).act_batch(other.views())
