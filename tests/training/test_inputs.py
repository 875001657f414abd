"""Further inputs, other rules, equity and bfloat16 in training, and which weights `ppo` stands for."""

import json
import shutil

import numpy as np
import pytest
import torch

from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.agents.fishing.inputs import paired
from sunwise.agents.networks.agent_file import read_agent
from sunwise.agents.networks.shipped import weights_as_in
from sunwise.configs.errors import InputError
from sunwise.envs import make_batch, make_game
from sunwise.evaluation import tournament
from sunwise.training import SelfPlay, load_config, train
from sunwise.training.selfplay.rollout import ragged_inputs
from tiny_runs import TINY, no_pictures  # noqa: F401

WIDER = {"width": 128, "head": 64, "inputs": ["months", "cards", "rules", "equity"]}


def some_views(game="dovolno"):
    batch = make_batch(game, 64, seed=0)
    batch.reset()
    for _ in range(40):
        batch.step(batch.sample_actions())
    return batch.views()


def test_paired_cards_are_those_that_share_a_month():
    for month in range(16):
        assert paired(month << 20 | 1) == (month << 20 if month.bit_count() > 1 else 0)


@pytest.mark.rules
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.02)])
def test_a_wider_network_with_more_inputs_starts_out_as_the_agent_that_it_grew_from(precision, tolerance):
    network = WIDER | {"precision": precision}
    model, views = (
        SelfPlay(load_config(TINY | {"start_from": "ppo,version=1", "network": network})),
        some_views(),
    )
    old, new = load_agent("ppo,version=1", views.game).network, model.agent().network
    scores, features = old.scores(old.describe(views)), new.describe(views)
    assert new.scores(features) == pytest.approx(scores, abs=1e-3)
    assert features.positions[:, len(old.weights["position_weight"]) :].any(axis=0).mean() > 0.7
    with torch.no_grad():
        trained = model.policy.move_scores(ragged_inputs(*features[:2], views.counts)).numpy()
    assert trained == pytest.approx(scores, abs=tolerance * float(np.abs(scores).max()))


def test_a_run_for_equity_over_several_rules_saves_an_agent_that_knows_their_decks(tmp_path, caplog):
    changes = {
        "game": "koikoi",
        "reward": "equity",
        "other_rules": [{"style": "nintendo"}],
        "network": {"inputs": ["rules", "equity"]},
    }
    run = train(TINY | changes, out=tmp_path)
    assert read_agent(tmp_path).metadata["format"] == 3
    arenas = SelfPlay(run.config).arenas
    assert [(len(each.tables), each.tables.game.options.penalty) for each in arenas] == [(12, 1), (4, 2)]
    tournament("koikoi", [f"{tmp_path},guard=true", "greedy"], 2, style="nintendo")
    assert "another deck" not in caplog.text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": {"inputs": ["month"]}}, "months"),
        ({"network": {"inputs": ["rules", "rules"]}}, "named twice"),
        ({"other_rules": [{"penalti": 2}]}, "penalty"),
        ({"other_rules": [{"players": 3}]}, "top level"),
    ],
)
def test_mistakes_are_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_config(TINY | changes)


def test_an_agent_file_of_format_3():
    agent = load_agent(FIXTURES / "agent-3.safetensors", make_game("dovolno"))
    assert agent.network.inputs == ("months", "rules", "equity")
    views = some_views()
    assert views.action_mask[np.arange(len(views)), agent.act_batch(views)].all()


def test_a_tournament_that_began_with_the_released_ppo_resumes_with_it(tmp_path):
    def play(name, **settings):
        return tournament("dovolno", [name, "greedy"], 256, rounds=1, workers=1, **settings)

    out = shutil.copytree(FIXTURES / "tournament-1-ppo-interrupted", tmp_path / "out")
    resumed, released = play("ppo", out=out, resume=True), play("ppo,version=1")
    assert resumed.weights == released.weights != play("ppo").weights
    assert resumed.table.drop(columns="agent").equals(released.table.drop(columns="agent"))


def test_so_does_a_run(tmp_path):
    config, first = (
        TINY | {"opponents": {"ppo": 1}},
        read_agent(FIXTURES.parents[1] / "agents/networks/weights/dovolno-2.safetensors"),
    )

    def stop(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with weights_as_in(first.metadata["sha256"]), pytest.raises(KeyboardInterrupt):
        train(config, out=tmp_path, progress=stop)
    train(config, out=tmp_path, resume=True)
    record = json.loads((tmp_path / "run.json").read_text("utf-8"))
    assert (record["status"], record["made_for"]["weights"]) == (
        "finished",
        {"ppo at 2": first.metadata["sha256"][:16]},
    )
