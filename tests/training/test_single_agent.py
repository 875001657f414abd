"""The Gymnasium environment and the VecEnv, on every game."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy

from playing import every_game, every_table, margin_of
from sunwise.agents import load_agent
from sunwise.training import make_gym_env, make_vec_env


@every_table
def test_from_every_seat_the_return_is_the_payoff(game, players):
    env, seats = make_gym_env(game, "greedy", players=players, rounds=3, seed=0), []
    bot = load_agent("heuristic", env)
    for _ in range(players):
        observation, info = env.reset()
        total, done = 0.0, False
        while not done:
            assert env.observation_space.contains(observation)
            assert env.action_masks().nonzero()[0].tolist() == env.view().legal_actions
            observation, reward, done, _, info = env.step(bot.act(env.view()))
            total += reward
        assert total == pytest.approx(margin_of(info["seat"], info["scores"]))
        seats.append(info["seat"])
    assert sorted(seats) == list(range(players))
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


@every_table
def test_the_vec_env_pays_each_lane_and_hands_over_its_last_observation(game, players):
    env = make_vec_env(game, 2 * players, ["greedy", "heuristic"], players=players, rounds=2, seed=0)
    bot, totals, ends = load_agent("greedy", env), np.zeros(env.num_envs), np.zeros(env.num_envs)
    env.reset()
    seats = [info["seat"] for info in env.reset_infos]
    assert sorted(seats) == sorted([*range(players)] * 2)
    while ends.min() < 2:
        observations, rewards, dones, infos = env.step(bot.act_batch(env.views()))
        assert np.array_equal(observations, env.views().observation())
        assert np.stack(env.env_method("action_masks")).any(axis=1).all()
        totals += rewards
        for lane in np.flatnonzero(dones):
            info = infos[lane]
            assert info["seat"] == (seats[lane] + ends[lane]) % players
            assert totals[lane] == pytest.approx(margin_of(info["seat"], info["scores"]), abs=1e-3)
            assert info["episode"]["r"] == pytest.approx(totals[lane], abs=1e-3)
            assert not np.array_equal(info["terminal_observation"], observations[lane])
            assert info["TimeLimit.truncated"] is False
            totals[lane] = 0
        ends += dones


def test_a_round_that_a_rival_wins_before_the_first_move_is_still_paid():
    deal = [0, 1, 2, 3, *(4 * (1 + index % 11) + index // 11 for index in range(44))]  # seat 0 has Reaping
    env = make_gym_env("dovolno", "greedy", seat=1, rounds=2)
    _, info = env.reset(seed=0, options={"dealer": 0, "deals": [deal]})
    assert (info["scores"], info["round"]) == ([6, 0], 2)
    _, reward, *_, info = env.step(env.view().legal_actions[0])
    assert reward == info["scores"][1] - info["scores"][0]


def test_a_truncated_match_reaches_the_learner_as_truncated():
    env = make_vec_env("seasons", 2, "random", max_steps=30, seed=0)
    bot, dones = load_agent("random", env, seed=0), [False]
    env.reset()
    while not dones[0]:
        _, _, dones, infos = env.step(bot.act_batch(env.views()))
    assert infos[0]["TimeLimit.truncated"] is True
    assert infos[0]["terminal_observation"].any()


@every_game
def test_seeds_repeat_and_neighbouring_seeds_share_no_deal(game):
    env, seen = make_vec_env(game, 8, "random"), []
    for seed in 0, 1, 0:
        env.seed(seed)
        seen.append([row.tobytes() for row in env.reset()])
    assert seen[0] == seen[2]
    assert len({*seen[0], *seen[1]}) == 16


@every_game
def test_an_illegal_action_raises_and_changes_nothing(game):
    env = make_gym_env(game)
    env.reset(seed=0)
    view = env.view()
    with pytest.raises(ValueError, match="the legal ones are"):
        env.step(env.action_masks().argmin())
    assert env.view() == view


@every_game
@pytest.mark.parametrize("vectorised", [False, True])
@pytest.mark.filterwarnings("ignore:Evaluation environment is not wrapped")
def test_stock_maskable_ppo_trains_and_evaluates(game, vectorised):
    env = make_vec_env(game, 4, rounds=1) if vectorised else make_gym_env(game, rounds=1)
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0)
    before = model.policy.parameters_to_vector()
    model.learn(128)  # an illegal action would raise
    assert not np.array_equal(model.policy.parameters_to_vector(), before)
    returns, _ = evaluate_policy(model, env, n_eval_episodes=4, return_episode_rewards=True)
    assert len(returns) == 4
