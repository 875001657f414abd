"""The AEC contract, on every game."""

import copy
import pickle
import random

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from playing import every_game, every_table, is_over, margin_of, random_steps, started, transcript
from sunwise.envs import GAMES, CardEnv, make

pytestmark = pytest.mark.rules


@every_table
@pytest.mark.parametrize("encoder", ["cards", "rich"])
@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against dictionaries, which masks need
def test_pettingzoo_api(game, players, encoder):
    api_test(make(game, players=players, rounds=1, encoder=encoder), num_cycles=60)


@pytest.mark.slow
@every_game
def test_pettingzoo_seed_and_render(game, capsys):
    seed_test(lambda: make(game, rounds=1), num_cycles=50)
    render_test(lambda **options: make(game, rounds=1, **options))
    assert "player_0" in capsys.readouterr().out  # the human mode prints


@every_game
def test_registered_with_options(game):
    players = GAMES[game].table_sizes[-1]
    env = pettingzoo.make("aec", f"sunwise/{game}-v0", players=players, rounds=1)
    env.reset(seed=0, options={"unknown": 1})
    assert env.agents == [f"player_{seat}" for seat in range(players)]
    assert env.game.options.rounds == 1


@every_table
@pytest.mark.parametrize("encoder", ["cards", "rich"])
def test_observations_fit_their_space_and_only_the_mover_has_a_mask(game, players, encoder):
    env = started(game, players=players, encoder=encoder)
    for _ in random_steps(env, limit=150):
        assert env.state_space.contains(env.state())
        for name in env.agents:
            seen, view = env.observe(name), env.view(name)
            assert env.observation_space(name).contains(seen)
            assert np.array_equal(seen["observation"], view.observation(encoder))
            legal = seen["action_mask"].nonzero()[0].tolist()
            assert bool(legal) == (name == env.agent_selection)
            assert not legal or legal == view.legal_actions


@every_table
def test_encoders_fill_exactly_their_layouts(game, players):
    env = started(game, players=players)
    verbs, rules, room = env.game.verbs, env.game.rules[0], np.zeros(100_000, np.float32)
    assert verbs.encode(env.view().record, rules, room) == env.game.cards_layout.size
    assert verbs.encode_state(env._tables.states[0], rules, room) == env.game.state_layout.size


@every_game
def test_rich_describes_the_legal_actions_and_no_others(game):
    env = started(game, encoder="rich")
    for _ in random_steps(env, limit=150):
        seen = env.observe(env.agent_selection)
        moves = seen["observation"][env.layout["moves"]].reshape(env.game.num_actions, -1)
        assert np.array_equal(moves.any(axis=1), seen["action_mask"].astype(bool))


@every_table
def test_hidden_cards_change_nothing_that_a_seat_gets(game, players):
    env, moved = started(game, players=players, encoder="rich"), 0
    for step, _ in enumerate(random_steps(env, limit=100)):
        name = env.agents[step % players]
        twin = env.resampled(name, seed=step)
        moved += not np.array_equal(twin.state(), env.state())
        assert twin.view(name) == env.view(name)
        assert str(twin.view(name)) == str(env.view(name))
        assert np.array_equal(twin.view(name).batch.options, env.view(name).batch.options)
        assert twin.infos[name] == env.infos[name]
        for part, array in env.observe(name).items():
            assert np.array_equal(twin.observe(name)[part], array)
    assert moved > step / 2


@every_table
def test_resampling_depends_on_the_view_and_its_seed_alone(game, players):
    env = started(game, players=players)
    transcript(env, limit=5)
    name = env.agent_selection
    other_truth = env.resampled(name, seed=1)
    assert transcript(other_truth.resampled(name, seed=7)) == transcript(env.resampled(name, seed=7))
    states = {env.resampled(name, seed=seed).state().tobytes() for seed in range(10)}
    assert len(states | {env.state().tobytes()}) == 11


@every_game
def test_seeds_decide_deals_and_global_generators_are_left_alone(game):
    random.seed(1)
    np.random.seed(1)  # noqa: NPY002
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    first = transcript(started(game, seed=0))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002
    random.seed(2)
    np.random.seed(2)  # noqa: NPY002
    assert transcript(started(game, seed=0)) == first
    assert transcript(started(game, seed=1)) != first


@every_game
def test_reset_without_a_seed_goes_on_to_the_seeds_next_match(game):
    env, twin = started(game), started(game)
    first = env.state()
    transcript(env, limit=9)
    env.reset()
    twin.reset()
    assert np.array_equal(env.state(), twin.state())
    assert not np.array_equal(env.state(), first)


@every_game
def test_options_survive_use_reset_and_pickling(game):
    players = GAMES[game].table_sizes[-1]
    options = {"players": players, "rounds": 1, "reward": "win"}
    used = started(game, seed=9, **options)
    transcript(used)
    used = pickle.loads(pickle.dumps(used))
    used.reset(seed=3)
    fresh = started(game, seed=3, **options)
    assert transcript(used) == transcript(fresh)
    assert used.rewards == fresh.rewards
    assert used.infos[f"player_{players - 1}"]["round"] == 1


@every_game
@pytest.mark.parametrize("clone", [CardEnv.clone, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copies_have_the_same_future_independently(game, clone):
    env = started(game)
    transcript(env, limit=7)
    twin, before = clone(env), env.state()
    assert twin.view() == env.view()
    history, totals = env.view().history, copy.deepcopy((env.infos, env._cumulative_rewards, env.agents))
    future = copy.deepcopy(transcript(twin, seed=1))
    twin.step(None)
    assert np.array_equal(env.state(), before)
    assert (env.view().history, (env.infos, env._cumulative_rewards, env.agents)) == (history, totals)
    assert transcript(env, seed=1) == future
    assert env.view("player_0").history == twin.view("player_0").history
    assert env.record().rounds == twin.record().rounds


@every_table
@pytest.mark.parametrize("reward", ["margin", "win"])
def test_rewards_and_last_both_add_up_to_the_payoff(game, players, reward):
    for seed in range(3):
        env, chance = started(game, seed, players=players, reward=reward), random.Random(seed)
        by_last, by_rewards = dict.fromkeys(env.agents, 0.0), dict.fromkeys(env.agents, 0.0)
        for name in env.agent_iter():
            seen, paid, terminated, truncated, info = env.last()
            assert (type(terminated), truncated) == (bool, False)
            by_last[name] += paid
            env.step(None if terminated else chance.choice(seen["action_mask"].nonzero()[0]))
            for other, gained in env.rewards.items():
                by_rewards[other] += gained
        gains = info["scores"]
        if reward == "win":
            gains = [(score == max(gains)) / gains.count(max(gains)) for score in gains]
        payoffs = [margin_of(seat, gains) for seat in range(players)]
        assert list(by_last.values()) == pytest.approx(payoffs)
        assert list(by_rewards.values()) == pytest.approx(payoffs)


@every_game
def test_an_illegal_action_names_the_legal_ones_and_changes_nothing(game):
    env = started(game)
    legal, before = env.view().legal_actions, env.state()
    illegal = next(action for action in range(env.game.num_actions) if action not in legal)
    for action in illegal, -1, env.game.num_actions, 2**70, None, "3", float(legal[0]), True, legal[:1]:
        with pytest.raises(ValueError, match=f"legal ones are {legal[0]} "):
            env.step(action)
    assert np.array_equal(env.state(), before)
    env.step(np.array(legal[0], np.int16))
    assert not np.array_equal(env.state(), before)


@every_game
def test_what_was_returned_never_changes(game):
    env = started(game)
    seen, *_, info = env.last()
    view = env.view()
    kept = copy.deepcopy((seen, info, str(view)))
    transcript(env)
    assert is_over(env)
    np.testing.assert_equal((seen, info, str(view)), kept)


@every_game
def test_the_picture_follows_the_game_and_hides_hands_unless_asked(game):
    env = started(game, render_mode="ansi")
    first = env.render()
    assert len({first, env.render(reveal=True), *map(env.render, env.agents)}) == 3
    transcript(env, limit=1)
    assert env.render() != first


@every_game
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"round": 3}, "did you mean 'rounds'"),
        ({"players": 1}, "players"),
        ({"players": 8}, "players"),
        ({"rounds": 0}, "rounds"),
        ({"rounds": 1.5}, "rounds"),
        ({"rounds": True}, "rounds"),
        ({"encoder": "ritch"}, "did you mean 'rich'"),
        ({"reward": "points"}, "margin, win"),
        ({"deck": "no-such.yaml"}, "no-such.yaml"),
    ],
)
def test_bad_options_are_refused_by_name(game, options, message):
    with pytest.raises(ValueError, match=message):
        make(game, **options)


def test_games_are_found_by_name_or_title():
    assert make("Довольно").game.name == make("DOVOLNO").game.name == "dovolno"
    with pytest.raises(ValueError, match=", ".join(GAMES)):
        make("chess")


def test_playing_before_reset_is_refused():
    env = make("dovolno")
    for call in lambda: env.step(0), lambda: env.observe("player_0"), env.state, env.view:
        with pytest.raises(RuntimeError, match="reset"):
            call()


@every_game
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("flagged", [1, 2])
def test_a_wrapper_ends_a_match_by_setting_the_flags(game, flags, flagged):
    env = started(game)
    transcript(env, limit=3)
    ended = sorted(env.agents, key=lambda name: name != env.agent_selection)[:flagged]
    getattr(env, flags).update(dict.fromkeys(ended, True))
    before, asked = env.state(), []
    for name in env.agent_iter(10):
        assert any(env.last()[2:4])
        asked.append(name)
        env.step(None)
    assert sorted(asked) == env.possible_agents
    assert np.array_equal(env.state(), before)
    env.reset(seed=0)
    assert transcript(env) == transcript(started(game))
