"""Call policies as settings of agents, and the environments that start at a call."""

import numpy as np
import pytest
from pettingzoo.test import api_test

from call_samples import real_calls
from sunwise.agents import load_agent
from sunwise.agents.calls.rule import TERMS, CallRule, shipped_rule
from sunwise.agents.networks.shipped import shipped_weights
from sunwise.configs.errors import InputError
from sunwise.envs import make_batch, make_game
from sunwise.envs.fishing.calls import at_call, call_features
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import make_call_batch, make_call_env, value_calls

BOT = """
class Lowest:
    def __init__(self, step=0):
        self.step = step
    def act(self, view):
        return view.legal_actions[self.step]
"""


@pytest.mark.slow
@pytest.mark.parametrize("base", ["heuristic", "ppo", "search,samples=2", "PATH", "lowest:Lowest,step=-1"])
def test_any_agent_takes_any_policy_and_keeps_its_cards(base, tmp_path, monkeypatch):
    (tmp_path / "lowest.py").write_text(BOT)
    monkeypatch.syspath_prepend(tmp_path)
    batch = make_batch("dovolno", 200, seed=0)
    batch.reset()
    for _ in range(34):
        batch.step(batch.sample_actions())
    views, base = batch.views(), base.replace("PATH", str(shipped_weights(batch.game)))
    calling, own = at_call(views), load_agent(base, batch, 0).act_batch(views)
    points = call_features(views.take(np.flatnonzero(calling)))["points"]
    assert points.min() < 4 <= points.max()
    answers = {
        "stop": STOP,
        "Continue": CONTINUE,
        "threshold-4": np.where(points < 4, CONTINUE, STOP),
        "own": own[calling],
    }
    for policy, expected in answers.items():
        actions = load_agent(f"{base}, CALLS={policy}", batch, 0).act_batch(views)
        assert (actions[calling] == expected).all()
        assert (actions[~calling] == own[~calling]).all()
    actions = load_agent(f"{base},calls=rollout-4", batch, 0).act_batch(views)
    assert set(actions[calling]) == {STOP, CONTINUE}


def test_rollouts_give_the_answer_that_the_values_do():
    views = real_calls().views(np.arange(150))
    values = value_calls(views, "heuristic", samples=400)
    clear = values["gain"].abs() > 0.8
    answers = load_agent("heuristic,calls=rollout", views.game, 0).act_batch(views) == CONTINUE
    assert 0.1 < answers[clear].mean() < 0.9
    assert (answers == (values["gain"] > 0))[clear].mean() > 0.97


@pytest.mark.parametrize(("name", "players"), [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)])
def test_the_shipped_rule_has_five_lines_and_is_what_the_agent_plays(name, players):
    views = real_calls(name, players).views()
    rule = shipped_rule(views.game)
    continues = load_agent("greedy,calls=rule", views.game).act_batch(views) == CONTINUE
    assert len(rule.in_words()) <= 5
    assert 0.05 < continues.mean() < 0.7
    assert (continues == rule.continues(call_features(views))).all()


def test_the_shipped_rule_beats_always_stopping():
    results = tournament("dovolno", ["heuristic,calls=rule", "heuristic,calls=stop"], 2000, seed=0)
    assert results.table["margin_low"][0] > 0


def test_a_rule_counts_up_to_its_caps_and_speaks():
    rule = CallRule({"prospects": 1, "points": -3}, 2)
    features = {term.feature: [0] * 6 for term in TERMS} | {
        "prospects": [5, 6, 32, 33, 50, 50],
        "points": [1, 1, 15, 15, 1, 1],
        "turns": [1, 1, 1, 1, 0, 1],
        "reaping": [0, 0, 0, 0, 0, 1],
    }
    assert rule.continues(features).tolist() == [False, True, False, True, False, False]
    assert rule.in_words()[1:] == [
        "Take off 3 for each point that stopping pays, up to 30 in all.",
        "Continue if the total is above 2 and you hold a card. Otherwise stop.",
    ]


@pytest.mark.parametrize(
    ("game", "name", "cause"),
    [
        ("dovolno", "greedy,calls=rolout", "did you mean 'rollout'"),
        ("dovolno", "greedy,calls=threshold", "threshold-5"),
        ("dovolno", "greedy,calls=rollout-0", "from 1 to"),
        ("dovolno", "greedy,calls=stop,Calls=own", "twice"),
        ("prigorok", "greedy,calls=stop", "prigorok has no call"),
        ("seasons", "greedy,calls=own", "seasons has no call"),
    ],
)
def test_bad_policies_are_named(game, name, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(name, make_game(game))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("name", "players", "reward"), [("dovolno", 3, "margin"), ("koikoi", 2, "win")])
def test_the_aec_environment_offers_only_calls(name, players, reward):
    env = make_call_env(name, players=players, pool=100, reward=reward)
    api_test(env, 20)
    starts = []
    for seed in 0, 0, *range(1, 12):
        env.reset(seed=seed)
        starts.append(env.view())
        while not env.terminations["player_0"]:
            assert (env.agent_selection, env.view().legal_actions) == ("player_0", [STOP, CONTINUE])
            env.step(STOP if seed % 2 else CONTINUE)
        assert sum(env.rewards.values()) == pytest.approx(0)
        if reward == "win":
            assert env.infos["player_0"]["round"] == 8 or min(env.infos["player_0"]["scores"]) <= 0
        else:
            assert env.infos["player_0"]["round"] == starts[-1].round
    assert starts[0] == starts[1]
    assert len(set(starts)) > 8
    with pytest.raises(InputError, match="cannot be fixed"):
        env.reset(options={"dealer": 1})


@pytest.mark.slow
@pytest.mark.rules
def test_the_batch_pays_what_the_values_say():
    batch = make_call_batch("dovolno", 3000, seed=0, pool=1000)
    batch.reset()
    values = value_calls(batch.views(), "heuristic", samples=2)
    step = batch.step(np.full(3000, STOP))
    assert step.terminated.all()
    assert (step.rewards[:, 0] == values["stop_margin"]).all()

    values = value_calls(batch.views(), "heuristic", samples=8)
    agent, actions = load_agent("heuristic", batch), np.full(3000, CONTINUE)
    paid, going = np.zeros(3000), np.ones(3000, bool)
    while going.any():
        step = batch.step(actions)
        paid, going = paid + going * step.rewards[:, 0], going & ~step.terminated
        actions = agent.act_batch(batch.views())
    assert paid.mean() == pytest.approx(values["continue_margin"].mean(), abs=0.5)


def test_the_single_agent_forms_start_at_a_call():
    from sunwise.training import make_call_gym_env, make_call_vec_env

    env = make_call_gym_env(pool=50, seed=0)
    env.reset(seed=1)
    points = env.view().points[0] or 6
    assert env.step(STOP)[1:3] == (points, True)
    many = make_call_vec_env("dovolno", 16, pool=50, seed=0)
    many.reset()
    for _ in range(3):
        assert many.action_masks().nonzero()[1].tolist() == [STOP, CONTINUE] * 16
        _, rewards, done, _ = many.step(np.full(16, CONTINUE))
        assert (rewards <= 0).all()
        assert done.any()
