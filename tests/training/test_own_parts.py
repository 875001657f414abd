"""Users' networks, encoders, rewards and algorithms get all that the built-in ones do."""

import json
import pickle
import random
import shutil

import numpy as np
import pytest
import torch

import own_parts
from mishaps import signal_at, weights
from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.app.table.lobby import Lobby
from sunwise.configs.errors import InputError
from sunwise.envs import make_batch
from sunwise.envs.core.view import Features
from sunwise.evaluation import tournament
from sunwise.evaluation.jobs.checkpoints import Checkpoints
from sunwise.training import Rollout, SelfPlay, exploit, load_config, sweep, train
from sunwise.training.runs import state
from sunwise.training.selfplay.rollout import ENDED, OPEN
from tiny_runs import TINY, no_pictures  # noqa: F401

MINE = {
    "encoder": "own_parts:encode",
    "reward": "own_parts:cautious",
    "network": {"model": "own_parts:Net", "hidden": "6"},
    "algorithm": "own_parts:Reinforce",
    "algorithm_settings": {"entropy": "1e-2"},
}


def model_of(changes):
    return SelfPlay(load_config(TINY, changes))


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return train(TINY, MINE, out=tmp_path_factory.mktemp("mine"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"algorithm": "mmd"},
        {"algorithm": "dmc", "ppo.horizon": "match"},
        {"algorithm": own_parts.Remembering},
        {"network.model": own_parts.Restless, "imitation": {"agent": "greedy", "steps": 200}},
        {"network.model": own_parts.Restless, "algorithm": own_parts.Remembering()},
        {"encoder": "history", "algorithm": "dmc"},
        MINE,
    ],
    ids=["mmd", "dmc", "stateful algorithm", "restless network", "both", "history", "all by name"],
)
def test_a_model_restored_after_every_update_ends_as_an_unbroken_one(changes, tmp_path):
    before = random.getstate(), torch.get_rng_state().tolist()
    model, store, first = model_of(changes), Checkpoints(tmp_path), model_of(changes).policy.arrays()
    while model.progress < 1:
        model.imitate() if model.is_imitating else model.update()
        store.save(state.capture(model))
        state.restore(model := model_of(changes), store.load())
    np.testing.assert_equal(state.capture(model).arrays, state.capture(model_of(changes).learn()).arrays)
    assert any(not np.array_equal(array, first[name]) for name, array in model.policy.arrays().items())
    assert len(model.league.snapshots) == 2
    assert (random.getstate(), torch.get_rng_state().tolist()) == before


def test_whole_returns_keep_back_every_decision_of_an_unfinished_chain():
    rollout, numbers = Rollout(1, 1, np.random.default_rng(0)), np.arange(6, dtype=np.float32)[:, None]
    rollout.add(Features(numbers, numbers, np.arange(7)), None, np.zeros(6), np.zeros(6))
    rollout.decisions["following"][:6] = 2, 3, 4, 5, ENDED, OPEN  # two seats take turns
    rollout.decisions["reward"][:6] = 1, 10, 2, 20, 4, 40
    assert rollout.finish(np.zeros(6, np.float32), 1.0, 1.0, whole_returns=True).tolist() == [1, 3, 5]
    assert rollout.returns.tolist() == [7, 6, 4]
    rollout.reset()
    rollout.decisions["following"][2] = ENDED
    rollout.finish(np.zeros(3, np.float32), 1.0, 1.0, whole_returns=True)
    assert rollout.returns.tolist() == [70, 60, 40]


def test_epsilon_spreads_its_share_evenly_over_the_legal_actions():
    batch = make_batch("dovolno", 1, seed=0)
    batch.reset()
    network, views = model_of({}).policy.frozen(), batch.views().take(np.zeros(8000, int))
    features, count = network.describe(views), views.counts[0]
    slots, log_probs = network.choose(features, 0.0, 1, epsilon=0.4)
    expected = 0.4 / count + 0.6 * (np.arange(count) == network.choose(features, 0.0, 1)[0][0])
    assert np.bincount(slots) / 8000 == pytest.approx(expected, abs=0.02)
    assert np.exp(log_probs) == pytest.approx(expected[slots])


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["mmd", "dmc"])
def test_each_algorithm_learns_to_beat_random(algorithm):
    settings = {
        "algorithm": algorithm,
        "steps": 40_000,
        "ppo": {"games": 128, "rollout": 4000, "batch_size": 250},
    }
    model = SelfPlay(load_config({"game": "dovolno"} | settings)).learn()
    assert tournament("dovolno", [model.agent(), "random"], 100, 0, workers=1).table["margin_low"][0] > 1.5


def test_every_seat_is_paid_its_own_share_of_a_users_reward():
    changes = {"reward": own_parts.dealt_one_each, "algorithm": "dmc", "ppo.reward_scale": 1}
    model = model_of(changes | {"encoder": lambda views: views.seat[:, None].astype(np.float32)})
    model.collect_rollouts()
    rollout = model.rollout_buffer
    seats = rollout.situations[: rollout.size, 0]
    assert set(seats) == {0, 1} and rollout.returns.tolist() == (seats + 1).tolist()


def test_the_logits_that_an_algorithm_sees_are_the_modules_own_for_the_legal_actions():
    model = model_of({"network.model": own_parts.Net, "encoder": own_parts.encode})
    model.collect_rollouts()
    inputs = model.rollout_buffer.inputs(slice(50))
    (logits, values), (own, own_values) = model.policy(inputs), model.policy.module(inputs.situations)
    assert torch.equal(values, own_values)
    for row, seen in enumerate(inputs.situations):
        legal = own[row, seen[:-1] == 1]  # this encoder begins with the mask
        assert torch.equal(logits[row, : len(legal)], legal)
        assert logits[row].softmax(0)[: len(legal)].sum().item() == pytest.approx(1)


def test_a_stored_agent_plays_as_it_did_in_training_also_once_pickled_for_a_worker(mine):
    assert mine.config.network.hidden == 6 and len(mine.curve) == 2
    sent = pickle.loads(pickle.dumps(mine.agent()))
    for agent in f"{mine.folder},trust=true", sent:
        found = tournament("dovolno", [agent, "greedy"], 12, mine.config.evaluation.seed, workers=1, rounds=2)
        assert found.table["margin_per_round"][0] == mine.results["margin_per_round"][0]


def test_a_restless_network_is_stored_whole_and_a_seed_fixes_its_play(tmp_path):
    run = train(TINY, {"network.model": "own_parts:Restless"}, out=tmp_path)
    stored = load_agent(f"{tmp_path},trust=true", run.config.games()[0])
    assert stored.network.module.second.weight is stored.network.module.first.weight
    assert stored.network.module.passes > 0
    found = tournament("dovolno", [stored, "greedy"], 12, run.config.evaluation.seed, workers=1, rounds=2)
    assert found.table["margin_per_round"][0] == run.results["margin_per_round"][0]


def test_an_interrupted_run_resumes_by_the_advised_name(mine, tmp_path):
    with pytest.raises(KeyboardInterrupt) as stop:
        train(TINY, MINE, out=tmp_path, progress=signal_at(2))
    assert f"{tmp_path},trust=true --resume" in stop.value.__notes__[0]
    assert weights(train(f"{tmp_path},trust=true", resume=True).folder) == weights(mine.folder)


def test_parts_defined_in_a_function_train_resume_and_play_but_say_that_they_have_no_name(tmp_path, caplog):
    class Local(own_parts.Net):
        pass

    parts = {"network.model": Local, "reward": lambda ended: ended.points}
    with pytest.raises(KeyboardInterrupt) as stop:
        train(TINY, parts, out=tmp_path, progress=signal_at(2))
    assert "resume=True" in stop.value.__notes__[0] and "run.agent()" in caplog.text
    run = train(tmp_path, parts, resume=True)  # objects in place of the stored names need no trust
    batch = make_batch("dovolno", 20, seed=0)
    batch.reset()
    with pytest.raises(InputError, match=r"defined in a script, a notebook or a function.*model=MODULE"):
        load_agent(f"{tmp_path},trust=true", batch)
    moved = load_agent(f"{tmp_path},model=own_parts:Net", batch)
    assert moved.act_batch(batch.views()).tolist() == run.agent().act_batch(batch.views()).tolist()


@pytest.mark.slow
def test_a_sweep_takes_objects_to_other_processes(tmp_path):
    class Local(own_parts.Reinforce):
        pass

    found = sweep(
        "dovolno-quick",
        {"algorithm": [Local, "mmd"]},
        1,
        TINY | {"network": own_parts.Net},
        out=tmp_path,
        workers=2,
    )
    assert [setting.split(".")[-1] for setting in found.table["setting"]] == ["Local", "algorithm=mmd"]


def test_search_rolls_out_a_users_network(mine):
    batch = make_batch("dovolno", 1, seed=0)
    batch.reset()
    search = load_agent(f"search,samples=2,policy={mine.folder},trust=true", batch)
    assert search.policy.network.spec.model is own_parts.Net
    assert search.act(batch.views()[0]) in batch.views()[0].legal_actions


def test_the_exploiter_starts_as_a_copy_of_a_users_network(mine, tmp_path):
    small = {"ppo": TINY["ppo"], "evaluation.curve_matches": 6, "evaluation.curve_points": 1}
    run = exploit(f"{mine.folder},trust=true", steps=200, matches=6, overrides=small, out=tmp_path)
    assert (run.config.encoder, run.config.reward, run.config.algorithm) == (
        "own_parts:encode",
        "margin",
        "ppo",
    )
    assert run.curve["margin_per_round"][0] == 0


def test_the_table_seats_an_agent_from_the_command_line_but_no_request_can_grant_trust(mine):
    trusted = f"{mine.folder},trust=true"
    lobby = Lobby([trusted], mine.config.games()[0], trusted)
    assert lobby.new_match("dovolno", [trusted], 1, {}).hint()["choices"]
    with pytest.raises(InputError, match="unknown opponent"):
        lobby.new_match("dovolno", [f"{trusted},model=own_parts:Exits"], 1, {})


def test_a_presets_scorer_settings_reach_only_a_model_that_has_them():
    config = load_config("dovolno-2", {"network.model": "mlp"})
    assert SelfPlay(config).policy.module.value.in_features == 96
    assert load_config("dovolno-2", {"network.model": own_parts.Net}).network.model is own_parts.Net


def test_an_agent_file_of_format_2_opens_with_no_trust_if_its_parts_are_built_in(tmp_path):
    path = shutil.copy(FIXTURES / "agent-2.safetensors", tmp_path)
    assert tournament("dovolno", [path, "random"], 4, 0, workers=1, rounds=1).table["matches"][0] == 4
    with pytest.raises(
        InputError, match=r"the encoder cards gives \d+ here. It was trained with --players 2"
    ):
        load_agent(path, make_batch("dovolno", 1, players=3))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"network.model": "own_parts:ShortOfLogits"},
            r"ShortOfLogits gave logits of shape \(3, 7\), not \(3, 50\)",
        ),
        ({"network.model": "own_parts:WideValue"}, r"WideValue gave a value of shape \(3, 50\), not \(3,\)"),
        (
            {"network.model": "own_parts:NoValue"},
            "NoValue should return two tensors, logits and value, not one",
        ),
        ({"network.model": "own_parts:NoForward"}, 'NoForward failed: .*missing the required "forward"'),
        ({"network.model": "own_parts:Exits"}, r"Exits failed: SystemExit.*own_parts.py, line \d+"),
        ({"network.model": "own_parts:NaNAtOnce"}, "NaNAtOnce gave NaN as the logit of a legal action"),
        ({"network.model": "own_parts:Nett"}, "cannot load the network own_parts:Nett"),
        ({"network.model": "resnet"}, "network.model: unknown network 'resnet'"),
        ({"network": {"model": "own_parts:Net", "hiden": 3}}, "Net cannot be made: .*'hiden'"),
        ({"network": {"model": "own_parts:Net", "hidden": "x"}}, r"cannot be made: .*own_parts.py, line"),
        ({"network": {"model": "own_parts:Net", "hidden": "1,5"}}, "'1,5' has a comma"),
        ({"network": {"model": "mlp", "depth": torch.nn.ReLU}}, "a keyword should be a number"),
        ({"network.model": "mlp", "players": [2, 3]}, "one network cannot learn all these table sizes"),
        ({"network.model": "mlp", "start_from": "ppo"}, "start_from plays by the built-in scorer"),
        ({"encoder": "own_parts:cautious"}, "the encoder own_parts:cautious"),
        ({"reward": "own_parts:encode"}, "the reward own_parts:encode"),
        ({"network.model": "mlp", "encoder": "rich", "ppo.rollout": 10**6}, "GiB, and the most is 8"),
        ({"algorithm": "mdm"}, "unknown algorithm 'mdm'"),
        ({"algorithm": "own_parts:Idle"}, "Idle has neither a loss"),
        ({"algorithm": "own_parts:Net"}, "should be a subclass of sunwise.training.Algorithm"),
        ({"algorithm": "own_parts:Reinforce", "algorithm_settings.beta": 1}, "cannot be made: .*'beta'"),
        ({"algorithm": "mmd", "algorithm_settings.magnet": 1}, "go under mmd"),
        ({"dmc.epsilon": 2}, "dmc.epsilon: should be from 0 to 1"),
    ],
)
def test_a_faulty_part_is_named_before_training(changes, message, tmp_path):
    with pytest.raises(InputError, match=message):
        train(TINY, changes, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"network.model": "own_parts:NaNWhenLearning"},
            "the network own_parts:NaNWhenLearning gave NaN as its value",
        ),
        (
            {"algorithm": "own_parts:LossForEachRow"},
            "the loss of own_parts:LossForEachRow should be a tensor of one",
        ),
        (
            {"algorithm": "own_parts:Misspelt"},
            "the algorithm own_parts:Misspelt failed: AttributeError.*'advantage'",
        ),
    ],
)
def test_a_fault_that_shows_later_is_named_with_its_step(changes, message, tmp_path):
    with pytest.raises(InputError, match=rf"at step 2\d\d, {message}"):
        train(TINY, changes, out=tmp_path)
    assert json.loads((tmp_path / "run.json").read_bytes())["status"] == "failed"
