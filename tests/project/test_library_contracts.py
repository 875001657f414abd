"""What Gymnasium and Stable-Baselines3 promise of any environment, on every game and on the call alone."""

import copy
import hashlib

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, check_reset_seed_determinism
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker, env_util

from sunwise.envs import GAMES
from sunwise.training import make_call_vec_env, make_gym_env, make_vec_env

every_id = pytest.mark.parametrize("name", [*GAMES, "dovolno-call", "koikoi-call"])


def single(name, **keywords):
    more = {"pool": 50} if name.endswith("-call") else {}
    return gymnasium.make(f"sunwise/{name}-v0", **more, **keywords)


def vectorised(name, **keywords):
    if name.endswith("-call"):
        return make_call_vec_env(name.removesuffix("-call"), 3, pool=50, **keywords)
    return make_vec_env(name, 3, **keywords)


def starts(env, count=3, **keywords):
    return [env.reset(**keywords)[0].tobytes(), *(env.reset()[0].tobytes() for _ in range(count - 1))]


@every_id
def test_a_registered_environment_plays_by_sampling_under_its_mask(name):
    env, done = single(name, rounds=1, render_mode="ansi"), False
    env.reset(seed=0)
    env.action_space.seed(0)
    assert env.render() == str(env.view())
    while not done:
        mask = env.action_masks()
        assert np.arange(env.action_space.n)[mask].tolist() == env.view().legal_actions
        done = any(env.step(env.action_space.sample(mask))[2:4])
    assert env.action_space == gymnasium.spaces.Discrete(env.game.num_actions)


@every_id
def test_gymnasiums_generator_decides_the_matches(name):
    env, other = single(name), single(name)
    check_reset_seed_determinism(single(name))
    assert starts(env) == starts(other, seed=env.np_random_seed)
    assert single(name, seed=5).np_random.random() == np.random.default_rng(5).random()
    seen = []
    for each, seed in (env, 1), (other, 1), (env, 2), (env, 1):
        each.np_random = np.random.default_rng(seed)
        seen.append(starts(each))
    assert seen[0] == seen[1] == seen[3] != seen[2]


@pytest.mark.parametrize(
    ("game", "released"), [("dovolno", "3644c78d2292a6a9"), ("koikoi", "96a67ae238018466")]
)
def test_seeds_give_the_deals_of_the_first_release(game, released):
    env, many = make_gym_env(game, "random", seed=7), make_vec_env(game, 3, "random", seed=7)
    rows = [*starts(env, 2), *starts(env, 2, seed=8), many.reset().tobytes()]
    many.seed(8)
    rows += [many.reset().tobytes(), many.reset().tobytes()]
    assert hashlib.sha256(b"".join(rows)).hexdigest()[:16] == released


@every_id
def test_env_method_resets_and_renders_the_chosen_lanes_alone(name):
    env = vectorised(name, seed=0, render_mode="ansi")
    before = env.reset()
    [(observation, info)] = env.env_method("reset", seed=9, indices=[1])
    after = env.views().observation()
    assert np.array_equal(after[[0, 2]], before[[0, 2]])
    expected, expected_info = single(name).reset(seed=9)
    assert observation.tolist() == after[1].tolist() == expected.tolist() != before[1].tolist()
    assert info == env.reset_infos[1] == expected_info
    assert env.env_method("render") == [str(view) for view in env.views()]
    assert env.env_method("view", indices=2) == [env.views()[2]]
    assert env.get_attr("action_masks")[2]().tolist() == env.action_masks()[2].tolist()
    assert len(env.env_method("reset")) == 3
    env.step([env.action_space.sample(mask) for mask in env.action_masks()])


def test_a_lane_that_is_reset_begins_a_new_episode_with_its_fixed_deal():
    env = make_vec_env("dovolno", 2, seat=0, rounds=1, seed=0)
    env.reset()
    env.step(env.action_masks().argmax(axis=1))
    deal = [4 * (index % 12) + index // 12 for index in range(48)]
    env.env_method("reset", options={"dealer": 0, "deals": [deal]}, indices=[0])
    assert env.views()[0].legal_actions == deal[:8]
    steps, dones = 0, [False]
    while not dones[0]:
        _, _, dones, infos = env.step(env.action_masks().argmax(axis=1))
        steps += 1
    assert infos[0]["episode"]["l"] == steps


def test_attributes_are_set_for_chosen_lanes_or_for_all():
    env = vectorised("dovolno")
    env.set_attr("level", 1)
    env.set_attr("level", 2, indices=[1])
    assert copy.deepcopy(env).get_attr("level") == [1, 2, 1]
    env.set_attr("level", 3)
    assert env.get_attr("level", [1, -1]) == [3, 3]
    assert not env.has_attr("height")
    with pytest.raises(ValueError, match="step together"):
        env.env_method("step", 0)


def test_seeding_with_none_picks_a_fresh_seed_that_repeats():
    env, twin = vectorised("dovolno", seed=0), vectorised("dovolno", seed=0)
    seed = env.seed(None)[0]
    first = env.reset()
    assert not np.array_equal(first, twin.reset())
    twin.seed(seed)
    assert np.array_equal(first, twin.reset())


@pytest.mark.parametrize(
    "use",
    [
        lambda name: PPO("MlpPolicy", single(name), seed=0).learn(64),
        lambda name: PPO("MlpPolicy", vectorised(name), seed=0).learn(64),
        lambda name: env_checker.check_env(single(name)),
        lambda name: [check_env(single(name), skip_render_check=True) for _ in range(20)],
    ],
)
@pytest.mark.parametrize("name", ["dovolno", "dovolno-call"])
def test_a_library_that_ignores_the_mask_is_told_what_to_use(use, name):
    with pytest.raises(ValueError, match=r"illegal action.*action_masks\(\).*MaskablePPO"):
        use(name)


@pytest.mark.slow
def test_maskable_ppo_trains_on_an_id_and_loads_again(tmp_path):
    env = env_util.make_vec_env("sunwise/dovolno-call-v0", 2, seed=0, env_kwargs={"pool": 50})
    MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1).learn(64).save(tmp_path / "model")
    assert MaskablePPO.load(tmp_path / "model", env).learn(64).num_timesteps == 64


@pytest.mark.parametrize("game", ["dovolno", "koikoi"])
def test_a_call_environment_takes_a_users_encoder_and_tells_their_reward_of_the_real_match(game):
    def reward(ended):
        return ended.rounds_left[:, None] + 100.0 * ended.winners

    def encoder(views):
        return views.round[:, None].astype(np.float32)

    env = make_call_vec_env(game, 200, seed=0, pool=200, rounds=3, reward=reward, encoder=encoder)
    rounds = env.reset()[:, 0]
    _, paid, _, infos = env.step(np.full(200, 48))
    own, rival = np.array([info["scores"] for info in infos]).T
    over = (rounds == 3) | ((rival <= 0) & (game == "koikoi"))
    assert 0 < over.mean() < 1
    assert paid.tolist() == np.where(over, 100 * (own >= rival), 3 - rounds).tolist()
