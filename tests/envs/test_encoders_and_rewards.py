"""Users' encoders and rewards in the environments."""

import pickle

import numpy as np
import pytest

from fishing_deals import play, start
from playing import every_game, random_steps, started
from sunwise.envs import make, make_batch
from sunwise.training import make_gym_env, make_vec_env


def hand_and_round(views):
    return np.column_stack([views.hand, views.round])


def own_points(ended):
    return ended.points


@every_game
@pytest.mark.parametrize("encoder", [hand_and_round, f"{__name__}:hand_and_round"], ids=["object", "name"])
def test_an_encoder_serves_every_form(game, encoder):
    env = pickle.loads(pickle.dumps(started(game, encoder=encoder)))
    observation, view = env.last()[0], env.view()
    assert env.observation_space(env.agent_selection).contains(observation)
    cards = observation["observation"][:-1].astype(int)
    assert np.repeat(np.arange(len(cards)), cards).tolist() == sorted(view.hand)
    assert np.array_equal(env.resampled().last()[0]["observation"], view.observation(encoder))
    assert np.array_equal(
        make_batch(game, 2, 0, encoder=encoder).reset().observation[0], view.observation(encoder)
    )
    single = make_gym_env(game, encoder=encoder)
    assert np.array_equal(single.reset(seed=0)[0], single.view().observation(encoder))


def test_a_reward_is_told_the_points_the_totals_the_rounds_left_and_the_winners():
    told = []

    def listening(ended):
        told.append([each.tolist() for each in ended])
        return -ended.points

    hands = ["Hive Sap 1a 1b 2a 2b 3a 3b", "5a 5b 6a 6b 7a 7b 9a 9b"]
    table, stock = "8a 4a Fox 10a Bullfinch 12a Thaw Titmouse", "blank5 Nightingale flowers"
    env = start("dovolno", hands, table, stock, rounds=2, next_dealer="winner", reward=listening)
    play(env, "Hive 5a Sap stop Hive 5a Sap stop")  # Harvest, twice
    assert told[-2:] == [
        [[[5, 0]], [[5, 0]], [1], [[False, False]]],
        [[[5, 0]], [[10, 0]], [0], [[True, False]]],
    ]
    assert env.rewards == {"player_0": -5, "player_1": 0}


@every_game
def test_a_reward_pays_alike_in_every_form(game):
    env, batch = started(game, reward=own_points), make_batch(game, 1, 0, reward=own_points, rounds=2)
    batch.reset()
    paid = sum(batch.step([action]).rewards[0] for action in random_steps(env))
    gained = np.array(env.view().scores) - env.game.starting_points
    assert paid.tolist() == gained.tolist()
    single, total = make_gym_env(game, reward=own_points, rounds=2, opponent="random"), 0
    single.reset(seed=0)
    over = False
    while not over:
        _, reward, terminated, truncated, info = single.step(single.action_masks().argmax())
        total, over = total + reward, terminated or truncated
    assert total == info["scores"][info["seat"]] - env.game.starting_points


@pytest.mark.parametrize("maker", [make, lambda game, **parts: make_vec_env(game, 2, **parts)])
@pytest.mark.parametrize(
    ("part", "function", "message"),
    [
        ("encoder", lambda views: views.hand[0], r"encoder .*3 views × features, but gave the shape \(48,\)"),
        ("encoder", lambda views: views.hand * np.nan, r"encoder .*gave NaN at \[0, 0\]"),
        ("encoder", lambda views: views.hands, r"encoder .*failed: AttributeError.*hands.*line"),
        ("encoder", lambda views: None, "encoder .*should return numbers.* but gave None"),
        ("encoder", lambda views: views.phase[:, None], "encoder .*should return numbers"),
        ("encoder", "nowhere:encode", "cannot load the encoder nowhere:encode"),
        ("encoder", "histroy", "did you mean 'history'"),
        ("reward", lambda ended: ended.points.T, r"reward .*3 lanes × 2 seats, but gave the shape \(2, 3\)"),
        ("reward", lambda ended: ended.points + np.inf, "reward .*gave infinity"),
        ("reward", lambda ended: exit(), "reward .*failed: SystemExit"),
        ("reward", f"{__name__}:missing", "cannot load the reward .*missing"),
    ],
)
def test_a_faulty_part_is_named_before_play(maker, part, function, message):
    with pytest.raises(ValueError, match=message):
        maker("dovolno", **{part: function})


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"encoder": lambda views: np.where(views.round > 1, np.nan, 0)[:, None]}, "encoder .*NaN"),
        (
            {"encoder": lambda views: np.zeros((len(views), views.round.max()))},
            r"2 views × 1 features.*\(2, 2\)",
        ),
        ({"reward": lambda ended: np.where(ended.winners, np.nan, 0)}, "reward .*NaN"),
    ],
)
def test_a_later_fault_is_named_at_its_step(parts, message):
    batch = make_batch("dovolno", 2, 0, rounds=2, **parts)
    batch.reset()
    with pytest.raises(ValueError, match=message):
        for _ in range(100):
            batch.step(batch.sample_actions())
