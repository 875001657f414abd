"""Self-play: the collector's bookkeeping, the league, and a run from start to finish."""

import json
import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import torch
from sb3_contrib import MaskablePPO
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from playing import every_game, margin_of
from sunwise.agents import load_agent
from sunwise.envs import make_batch
from sunwise.envs.core.view import Features
from sunwise.evaluation import tournament
from sunwise.training import SelfPlayPPO, exploit, load_config, train
from sunwise.training.selfplay.league import LEARNER
from sunwise.training.selfplay.rollout import CUT_OFF, ENDED, OPEN, Rollout, ragged_inputs

SMALL = {
    "steps": 4000,
    "imitation.steps": 0,
    "ppo.games": 64,
    "ppo.rollout": 2000,
    "ppo.batch_size": 500,
    "evaluation.matches": 20,
    "evaluation.curve_matches": 20,
    "evaluation.curve_points": 1,
}


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def model_of(game, **changes):
    return SelfPlayPPO(
        load_config(f"{game}-quick", SMALL | {k.replace("__", "."): v for k, v in changes.items()})
    )


def test_advantages_follow_each_seats_own_decisions_and_open_ones_carry_over():
    rollout = Rollout(2, 1, np.random.default_rng(0))
    numbers = np.arange(5, dtype=np.float32)[:, None]
    rollout.add(
        Features(numbers, numbers.repeat(2, axis=0), np.arange(0, 11, 2)), None, np.zeros(5), np.zeros(5)
    )
    rollout.decisions["following"][:5] = 2, 3, ENDED, OPEN, CUT_OFF
    rollout.decisions["reward"][:5] = 1, 0, 4, 7, 2
    carried = rollout.finish(np.array([1, 2, 3, 5, 8], np.float32), gamma=0.5, gae_lambda=0.5)
    # Row 2: 4 - 3. Row 0: 1 + 0.5 × (3 + 0.5 × 1) - 1. Row 1: 0.5 × 5 - 2. Row 4: 2 + 0.5 × 8 - 8.
    [batch] = rollout.get(100)
    assert batch.advantages.tolist() == [1.75, 0.5, 1, -2]
    assert batch.returns.tolist() == [2.75, 2.5, 4, 6]
    assert batch.observations.moves.ravel().tolist() == [0, 0, 1, 1, 2, 2, 4, 4]
    rollout.reset()
    assert (carried.tolist(), rollout.size) == ([3], 1)
    assert (rollout.situations[0, 0], rollout.decisions["reward"][0]) == (3, 7)


@every_game
def test_every_seat_is_credited_with_its_own_margin(game):
    model = model_of(game, opponents={"current": 1}, ppo__games=1, ppo__horizon="match", rules={"rounds": 3})
    [arena], rollout, bot = model.arenas, model.rollout_buffer, load_agent("heuristic", model.games[0])
    seats, finals, begin = [], [], arena._begin
    arena._begin = lambda lanes: (finals.append((len(seats), arena.tables.scores[0].tolist())), begin(lanes))

    def choose(views):
        seats.append(views[0].seat)
        return views.features(), (views.options == bot.decide(views)[:, None]).argmax(axis=1), np.zeros(1)

    while len(finals) < 4:
        arena.step(choose, rollout)
    for (start, _), (stop, scores) in pairwise(finals):
        for seat in 0, 1:
            rows = [row for row in range(start, stop) if seats[row] == seat]
            assert rollout.decisions["following"][rows].tolist() == [*rows[1:], ENDED]
            paid = rollout.decisions["reward"][rows].sum() * model.config.ppo.reward_scale
            assert paid == pytest.approx(margin_of(seat, scores), abs=1e-3)
    assert rollout.decisions["count"][: rollout.size].min() > 1


@every_game
def test_torch_and_the_compiled_network_agree(game):
    model = model_of(game, network__critic_sees_hidden=True, network__width=70, network__head=9).learn()
    batch = make_batch(game, 40, seed=0, encoder="rich")
    step = batch.reset()
    for _ in range(15):
        step = batch.step(batch.sample_actions())
    views, agent = batch.views(), model.agent()
    features = views.features()
    chances = model.policy.log_probs(ragged_inputs(features.positions, features.moves, views.counts)).exp()
    assert chances.tolist() == pytest.approx(
        [p for v in views for p in agent.preferences(v).values()], abs=1e-5
    )
    actions, _ = model.predict(step.observation, action_masks=step.action_mask, deterministic=True)
    assert actions.tolist() == agent.act_batch(views).tolist()
    assert isinstance(model, MaskablePPO)


def test_a_run_of_one_update_learns():
    model = model_of("dovolno", steps=1)
    before = model.policy.frozen().weights["move_weight"]
    assert not np.array_equal(model.learn().policy.frozen().weights["move_weight"], before)


def test_a_snapshot_never_changes_and_sits_for_a_whole_match():
    model = model_of(
        "dovolno", opponents={"snapshots": 1}, league__snapshot_every=1, league__size=2, steps=30_000
    )
    [arena], first = model.arenas, model.league.agents[1]
    weights = {name: array.copy() for name, array in first.network.weights.items()}
    for _ in model.updates():
        assert set(arena.opponent) <= set(model.league.agents)
        keys, opponents = arena.tables.states["key"].copy(), arena.opponent.copy()
        model.collect_rollouts()
        same_match = keys == arena.tables.states["key"]
        assert np.array_equal(arena.opponent[same_match], opponents[same_match])
    np.testing.assert_equal(first.network.weights, weights)
    assert not np.array_equal(model.policy.frozen().weights["move_weight"], weights["move_weight"])
    assert len(model.league.snapshots) == 2 and arena.opponent.max() > 2


def test_the_league_keeps_its_mix_and_prefers_hard_snapshots():
    model = model_of("dovolno", opponents={"current": 2, "snapshots": 1, "greedy": 1}, league__pick="hardest")
    league = model.league
    league.add_snapshot(model.policy.frozen())
    easy, hard = (snapshot.id for snapshot in league.snapshots)
    league.record(np.repeat([easy, hard], 5000), np.repeat([0.75, 0.5], 5000))
    # (1 - score)² is 1/16 and 1/4, so the snapshots split their quarter 1 : 4.
    assert league.chances() == pytest.approx({LEARNER: 0.5, 1: 0.25, easy: 0.05, hard: 0.2}, abs=0.001)


def test_a_seed_gives_one_result_and_leaves_global_generators_alone():
    before = random.getstate(), torch.get_rng_state().tolist()
    first, again, other = (
        model_of("dovolno", seed=seed).learn().policy.frozen().weights for seed in (0, 0, 1)
    )
    assert (random.getstate(), torch.get_rng_state().tolist()) == before
    np.testing.assert_equal(first, again)
    assert not np.array_equal(first["move_weight"], other["move_weight"])


def test_learning_in_parts_does_not_restart_the_schedules():
    whole, parts = model_of("dovolno", steps=8000).learn(), model_of("dovolno", steps=8000)
    parts.learn(1).learn(1).learn()
    np.testing.assert_equal(parts.policy.frozen().weights, whole.policy.frozen().weights)


def test_imitation_learns_the_teachers_moves():
    model = model_of("prigorok", imitation__steps=30_000, imitation__agent="greedy", steps=1).learn()
    batch = make_batch("prigorok", 500, seed=0)
    batch.reset()
    same = model.agent().act_batch(batch.views()) == load_agent("greedy", batch).act_batch(batch.views())
    assert same.mean() > 0.6  # one in ten by chance


@pytest.mark.slow
def test_a_short_run_beats_random_and_fills_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = SMALL | {"steps": 60_000, "seed": 3, "evaluation.matches": 200, "evaluation.curve_points": 2}
    run = train("dovolno-quick", settings)
    assert run.results.set_index("baseline")["margin_low"]["random"] > 1
    assert load_config(run.folder / "config.yaml") == run.config
    facts = json.loads((run.folder / "run.json").read_text("utf-8"))
    assert (facts["seed"], facts["status"], facts["versions"]["torch"]) == (3, "finished", torch.__version__)
    curve = pd.read_csv(run.folder / "curve.csv")
    assert curve.groupby("baseline").size().to_dict() == {"random": 3, "greedy": 3, "heuristic": 3}
    assert (run.folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert "train/approx_kl" in EventAccumulator(str(run.folder / "tensorboard")).Reload().Tags()["scalars"]
    replayed = tournament("dovolno", [run.folder, "random"], 200, run.config.evaluation.seed)
    assert replayed.table["margin_per_round"][0] == run.results["margin_per_round"][0]

    agent = (run.folder / "agent.safetensors").read_bytes()
    with pytest.raises(ValueError, match="already"):
        train("dovolno-quick", SMALL, out=run.folder)
    assert train("dovolno-quick", SMALL).folder.name == "dovolno-quick-2"
    assert (run.folder / "agent.safetensors").read_bytes() == agent


@pytest.mark.slow
def test_one_network_trains_at_several_table_sizes_against_a_users_bot_for_the_win(tmp_path):
    changes = {"players": [2, 5], "reward": "win", "ppo.horizon": "match", "opponents": {"bots:Lowest": 1}}
    run = train("prigorok-quick", SMALL | changes | {"rules.rounds": 1}, out=tmp_path)
    assert run.results["players"].tolist() == [2, 2, 2, 5, 5, 5]


@pytest.mark.slow
def test_the_exploiter_finds_the_holes_in_greedy(tmp_path):
    settings = {key: value for key, value in SMALL.items() if key not in ("steps", "evaluation.matches")}
    run = exploit("greedy", steps=150_000, matches=1000, overrides=settings, out=tmp_path)
    assert run.results["baseline"].tolist() == ["greedy"]
    assert run.results["margin_low"][0] > 0


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "reward"), [("ppo", "margin"), ("ppo,reward=win,version=1", "win")])
def test_the_exploiter_of_a_trained_agent_starts_as_its_copy(agent, reward, tmp_path):
    settings = {key: value for key, value in SMALL.items() if key != "steps"}
    run = exploit(agent, minutes=0.001, overrides=settings, out=tmp_path)
    assert (run.config.start_from, run.config.reward) == (agent, reward)
    assert (run.curve["margin_per_round"][0], run.curve["win_rate"][0]) == (0, 0.5)
    assert 0 < run.steps < 10**6


def test_the_exploiter_starts_from_the_network_under_a_call_policy_and_may_be_given_a_reward(tmp_path):
    run = exploit("ppo,calls=stop,reward=win", overrides=SMALL | {"reward": "margin"}, out=tmp_path)
    assert (run.config.start_from, run.config.ppo.horizon) == ("ppo,reward=win", "round")
