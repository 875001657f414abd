"""Every kind of agent, on every game."""

import json
import pickle
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from playing import every_game, every_table, is_over, random_steps, started, transcript
from sunwise.agents import load_agent
from sunwise.agents.networks.agent_file import read_agent, save_agent
from sunwise.agents.networks.scorer import actor_shapes
from sunwise.agents.networks.shipped import shipped_weights
from sunwise.configs import DECKS, presets
from sunwise.envs import GAMES, make, make_batch, make_game
from sunwise.training import Config, load_config


@pytest.mark.rules
@every_table
@pytest.mark.parametrize("name", ["random", "greedy", "heuristic", "ppo", "ppo,temperature=1", "bots:Seeded"])
def test_agents_finish_a_match_with_legal_moves(game, players, name):
    env = started(game, players=players)
    bot = load_agent(name, env, seed=0)
    while not is_over(env):
        env.step(bot.act(env.view()))
    assert env.terminations[env.agent_selection]


@every_game
@pytest.mark.parametrize("name", ["greedy", "heuristic", "ppo", "search,samples=2", "bots:LowestInBatches"])
def test_a_batch_gets_the_moves_of_its_single_views(game, name):
    batch = make_batch(game, 8, seed=0)
    batch.reset()
    for _ in range(9):
        batch.step(batch.sample_actions())
    bot, views = load_agent(name, batch, seed=0), batch.views()
    assert bot.act_batch(views).tolist() == [bot.act(view) for view in views]


@pytest.mark.slow
@pytest.mark.rules
@every_table
@pytest.mark.parametrize("name", ["search,samples=3", "search,samples=3,policy=ppo"])
def test_search_gives_one_move_for_one_view(game, players, name):
    env = started(game, players=players)
    for step, _ in enumerate(random_steps(env, limit=6)):
        twin = env.resampled(seed=step)
        assert not np.array_equal(twin.state(), env.state())
        here, there = load_agent(name, env, seed=1), load_agent(f"{name},threads=1", twin, seed=1)
        assert here.act(env.view()) == there.act(twin.view())
        assert np.array_equal(
            here.sample_margins(env.view().batch, 2), there.sample_margins(twin.view().batch)
        )


@pytest.mark.slow
@every_game
def test_compiled_and_batched_rollouts_agree(game):
    class Wrapped:
        def __init__(self, agent):
            self.act, self.act_batch = agent.act, agent.act_batch

    env = started(game)
    transcript(env, limit=4)
    compiled, batched = (load_agent("search,samples=5,policy=greedy", env, seed=0) for _ in range(2))
    batched.policy = load_agent(Wrapped(compiled.policy), env)
    assert np.array_equal(compiled.sample_margins(env.view().batch), batched.sample_margins(env.view().batch))


def test_search_values_a_declared_reaping_at_its_six_points():
    env = make("dovolno")
    deal = [0, 1, 2, 3, *(4 * (1 + index % 11) + index // 11 for index in range(44))]
    env.reset(seed=0, options={"dealer": 0, "deals": [deal]})
    declare, decline = load_agent("search,samples=200", env, seed=0).sample_margins(env.view().batch).T
    assert set(declare) == {6}
    assert decline.min() < 0 < decline.max()


def test_random_agents_follow_their_seed():
    view = started("prigorok").view()
    bots = [load_agent("random", view.game, seed=seed) for seed in (0, 0, 1)]
    first, again, other = ([bot.act(view) for _ in range(100)] for bot in bots)
    assert first == again != other
    assert sorted(set(first)) == view.legal_actions


def test_agents_refuse_a_view_that_is_off_turn_or_of_another_game():
    env = started("dovolno")
    bot = load_agent("greedy", env)
    with pytest.raises(ValueError, match="not to move"):
        bot.act(env.view(next(name for name in env.agents if name != env.agent_selection)))
    with pytest.raises(ValueError, match="another game"):
        bot.act(started("seasons").view())
    with pytest.raises(ValueError, match="another game"):
        load_agent(bot, make("seasons"))
    with pytest.raises(ValueError, match="takes a view"):
        bot.act(env.observe("player_0"))


@pytest.mark.parametrize("name", ["bots:Lowest", "bots:ready_made", "bots:Seeded,skip=99"])
def test_a_users_bot_is_a_class_or_an_object(name):
    env = started("dovolno")
    assert load_agent(name, env, seed=0).act(env.view()) in env.view().legal_actions


def test_settings_and_seed_reach_a_users_bot():
    env = started("prigorok")
    bot = load_agent("bots:Seeded,skip=9", env, seed=0)
    assert {bot.act(env.view()) for _ in range(20)} == {env.view().legal_actions[9]}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bots:Cheat", "illegal action"),
        ("bots:CheatInBatches", "illegal action 9999"),
        ("bots:Broken", "ZeroDivision"),
    ],
)
def test_a_failing_bot_is_named_with_its_position(name, cause):
    env = started("dovolno")
    with pytest.raises(ValueError, match=f"{name}.*{cause}") as caught:
        load_agent(name, env).act(env.view())
    assert str(env.view()) in str(caught.value)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("greedy,samples=3", "samples"),
        ("search,sample=3", "did you mean 'samples'"),
        ("search,samples=0", "samples"),
        ("search,samples", "KEY=VALUE"),
        ("runs/nothing", "no run folder or agent file"),
        ("no_such_module:Bot", "no_such_module"),
        ("bots:Missing", "Missing"),
        ("bots:random", r"no act\(view\)"),
        ("bots:Lowest,depth=2", "cannot make the bot"),
    ],
)
def test_bad_names_are_refused(name, message):
    with pytest.raises(ValueError, match=message):
        load_agent(name, make("dovolno"))


@pytest.fixture
def saved(tmp_path):
    game, random = make_game("dovolno"), np.random.default_rng(0)
    shapes = actor_shapes(game.position_layout.size, game.move_layout.size, 6, 5)
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    path = tmp_path / "мой агент, первый.safetensors"
    save_agent(path, weights, game, {"seed": 0})
    return path


def rewritten(path, **changes):
    weights, metadata = read_agent(path)
    safetensors.numpy.save_file(weights, path, {"sunwise": json.dumps(metadata | changes)})
    return path


def test_an_agent_file_plays_at_other_tables_without_unpickling(saved, monkeypatch):
    env = started("dovolno", players=3, doubling=True, encoder="rich")
    load_agent(saved, env).act(env.view())  # Numba's own cache is a pickle, so load that first
    for name in "load", "loads", "Unpickler":
        monkeypatch.setattr(pickle, name, None)
    bot = load_agent(f"{saved},temperature=0", env)
    preferences = bot.preferences(env.view())
    assert list(preferences) == env.view().legal_actions
    assert sum(preferences.values()) == pytest.approx(1)
    assert bot.act(env.view()) == max(preferences, key=preferences.get)


def test_an_agent_for_another_game_or_encoder_is_refused_by_name(saved, tmp_path):
    with pytest.raises(ValueError, match="game 'dovolno', not 'prigorok'"):
        load_agent(saved, make("prigorok"))
    deck, text = tmp_path / "deck.yaml", (DECKS / "colours-of-the-year.yaml").read_text("utf-8")
    deck.write_text(text.replace("Titmouse", "Great Tit"), "utf-8")
    load_agent(saved, make("dovolno", deck=deck))  # a name is no other deck
    with pytest.raises(ValueError, match="encoder 'cards-v1', not 'rich-v1'"):
        load_agent(rewritten(saved, encoder="cards-v1"), make("dovolno"))


def test_damaged_foreign_and_newer_files_are_refused(saved, tmp_path):
    env, good, other = make("dovolno"), saved.read_bytes(), tmp_path / "other"
    for content in good[:-10], good[:-1] + bytes([good[-1] ^ 1]), b"", pickle.dumps({}):
        other.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            load_agent(other, env)
    save_agent(other, read_agent(saved).weights | {"move_weight": np.zeros((2, 6), np.float32)}, env.game, {})
    with pytest.raises(ValueError, match="move_weight"):
        load_agent(other, env)
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("policy.pth", "")
    with pytest.raises(ValueError, match="Stable-Baselines3"):
        load_agent(other, env)
    with pytest.raises(ValueError, match="has no agent"):
        load_agent(tmp_path, env)
    with pytest.raises(ValueError, match="format 2"):
        load_agent(rewritten(saved, format=2), env)


@pytest.mark.slow
@every_game
def test_shipped_agents_cover_every_table_and_match_their_presets(game):
    for players, (reward, version) in product(
        GAMES[game].table_sizes, [("margin", 1), ("margin", 2), ("win", 2), ("margin", 3), ("win", 3)]
    ):
        path = shipped_weights(make_game(game, players=players), reward, version)
        metadata = read_agent(path).metadata
        assert path.stat().st_size <= 2_000_000
        assert players in metadata["players"]
        assert metadata["preset"] == path.stem and path.stem in presets()
        assert path.stem.startswith("hard-") == (reward == "win")
        assert version == 3 or len(metadata["commit"]) == 12
        preset, made = load_config(path.stem), Config.parse(metadata["config"], "its config")
        assert metadata["steps"] >= preset.steps
        if str(preset.start_from).endswith(".safetensors"):  # it may have had another name then
            digest = read_agent(Path(preset.start_from)).metadata["sha256"][:16]
            assert digest in metadata["made_for"]["weights"].values()
        else:
            assert made.start_from in (preset.start_from, str(preset.start_from).replace(",version=2", ""))
        idle = {"start_from": True}
        if version == 3:  # PPO's rates play no part, and a preset may be the first steps of a longer schedule
            idle |= {"ppo": {"learning_rate", "entropy"}, "expert_iteration": {"learning_rate"}}
            idle |= {"steps": True, "evaluation": {"curve_points"}}
            first, last = made.expert_iteration.learning_rate
            reached = first + (last - first) * preset.steps / made.steps
            assert preset.expert_iteration.learning_rate == pytest.approx([first, reached], abs=1e-6)
        assert preset.model_dump(exclude=idle) == made.model_dump(exclude=idle)
