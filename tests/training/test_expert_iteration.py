"""Search as a teacher, the callback of a run, and rules that are drawn at random."""

import numpy as np
import pytest

from places import FIXTURES
from sunwise import load_agent, tournament, train
from sunwise.agents.networks.agent_file import read_agent
from sunwise.agents.networks.forecast import read_forecast
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.core.house_rules import random_rules
from tiny_runs import TINY, no_pictures  # noqa: F401

TAUGHT = {"algorithm": "expert-iteration", "opponents": {"current": 1, "greedy": 1}, "network.gated": True}


def weights(run):
    return read_agent(run.folder).metadata["sha256"]


@pytest.mark.slow
def test_search_teaches_a_new_network_to_beat_random_play_by_far(tmp_path):
    sizes = {"steps": 60_000, "ppo.games": 512, "ppo.rollout": 3000, "ppo.batch_size": 256}
    run = train(TINY, TAUGHT | sizes | {"evaluation.matches": 600}, out=tmp_path / "run")
    assert run.results.at[0, "margin_low"] > 0  # over greedy, which a new network loses to
    assert read_forecast(run.folder / "value-function.safetensors", make_game("dovolno")).facts.format == 2


@pytest.mark.slow
def test_a_run_that_its_callback_stopped_resumes_to_the_same_weights_on_any_threads(tmp_path):
    heard = []
    stopped = train(
        TINY, TAUGHT, out=tmp_path / ("a"), callback=lambda metrics: heard.append(metrics) or len(heard) < 2
    )
    assert stopped.steps == heard[-1]["steps"] < TINY["steps"] and "loss" in heard[0]["losses"]
    assert [row["baseline"] for metrics in heard for row in metrics["curve"]] == ["greedy"]
    resumed = train(TINY, TAUGHT, out=tmp_path / "a", resume=True)
    assert weights(resumed) == weights(train(TINY, TAUGHT | {"threads": 2}, out=tmp_path / "b"))


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ppo", "expert-iteration"])
def test_a_run_from_the_shipped_network_begins_by_playing_as_it_does(tmp_path, algorithm):
    evaluation = {"baselines": ["ppo"], "matches": 2, "curve_matches": 40, "curve_points": 1}
    config = {
        "game": "dovolno",
        ("start_from"): "ppo",
        "algorithm": algorithm,
        "steps": 300,
        "evaluation": evaluation,
    }
    run = train(config | {"ppo": TINY["ppo"]}, out=tmp_path / "run")
    assert abs(run.curve.at[0, "margin_per_round"]) < 0.05


def test_only_expert_iteration_takes_ray(tmp_path):
    with pytest.raises(InputError, match="only the algorithm expert-iteration"):
        train(TINY, out=tmp_path / "run", ray="127.0.0.1:1")
    assert not (tmp_path / "run").exists()


def test_each_house_rule_is_drawn_by_itself():
    drawn = [random_rules(make_game("dovolno"), key) for key in range(300)]
    bonus, penalty = (np.array([name in rules for rules in drawn]) for name in ("continue_bonus", "penalty"))
    assert (bonus & ~penalty).sum() > 20 and (penalty & ~bonus).sum() > 20


@pytest.mark.slow
def test_expert_searches_on_top_of_any_network_and_of_nothing_else():
    file = FIXTURES / "agent-4.safetensors"
    table = tournament(
        "dovolno", [(f"expert,policy={file},budget=256"), str(file)], 40, rounds=1, workers=1
    ).table
    assert table.at[0, "margin_low"] > 0
    with pytest.raises(InputError, match="greedy is not a network"):
        load_agent("expert,policy=greedy", make_game("dovolno"))
