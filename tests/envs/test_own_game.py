"""A game from outside the package: Kuhn poker, as the example has it."""

import dataclasses
import json
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test

from own_games import example_game
from places import FIXTURES
from playing import random_steps
from sunwise.agents import load_agent
from sunwise.envs import Game, make, make_batch, make_game, register_game
from sunwise.envs.authoring import kernel
from sunwise.envs.records import read_records
from sunwise.evaluation import tournament

PASS, BET = 0, 1


@pytest.fixture
def kuhn(monkeypatch):
    with example_game(monkeypatch, "kuhn_poker", "Kuhn") as game:
        yield game


pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment", "ignore::UserWarning:pettingzoo")


@pytest.mark.slow
def test_its_rules_alone_give_every_environment(kuhn):
    api_test(pettingzoo.make("aec", "sunwise/kuhn-v0"), num_cycles=30)
    for encoder in "cards", "rich", "history":
        batch = make_batch("Kuhn poker", 8, 0, encoder=encoder, rounds=1)
        batch.reset()
        batch.step(np.full(8, BET))
        step = batch.step(np.full(8, PASS))
        assert step.terminated.all() and step.rewards.tolist() == [[1, -1]] * 8
        assert all(map(batch.single_observation_space.contains, step.observation))
    assert gymnasium.make("sunwise/kuhn-v0", opponent="random").reset(seed=0)[0].shape == (
        kuhn().cards_layout.size,
    )


def test_it_has_the_twelve_information_states_of_the_literature(kuhn):
    env, states, features = make("kuhn", rounds=1), set(), set()
    for seed in range(150):
        env.reset(seed=seed)
        for _ in random_steps(env, seed):
            states.add(env.view().information_state), features.add(env.view().observation().tobytes())
    assert len(states) == len(features) == 12


def test_search_calls_with_the_king_and_folds_the_jack(kuhn):
    env, answers = make("kuhn", rounds=1), {}
    search = load_agent("search,samples=16", env, 0)
    for seed in range(20):
        env.reset(seed=seed)
        env.step(BET)
        view = env.view()
        assert view.as_json()["cards"][0] == 0
        answers[view.as_json()["cards"][1]] = search.act(view)
    assert (answers[1], answers[3]) == (PASS, BET)


@pytest.mark.slow
def test_it_plays_tournaments_by_its_class_and_says_what_it_lacks(kuhn, tmp_path):
    results = tournament("kuhn_poker:Kuhn", ["search,samples=8", "random"], 20, out=tmp_path / "out")
    assert results.table["matches"].tolist() == [20, 20]
    with pytest.raises(ValueError, match="kuhn has no agent greedy; its baselines are random"):
        load_agent("greedy", make_game("kuhn"))
    env = make("kuhn", render_mode="rgb_array")
    env.reset()
    with pytest.raises(ValueError, match="kuhn has no art"):
        env.render()
    with pytest.raises(ValueError, match="kuhn has no records"):
        env.record()


def test_a_baseline_is_a_hook(kuhn):
    @kernel
    def always_bets(view, rules, actions, key):
        return BET

    bold = register_game(type("Bold", (kuhn,), {"name": "bold", "baselines": {"bettor": always_bets}}))
    env = make(bold.name)
    env.reset()
    assert load_agent("bettor", env).act(env.view()) == BET
    assert make_game("kuhn").name == "kuhn" and make_game("Kuhn poker").name == "kuhn"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "dovolno"}, "taken by the game sunwise"),
        ({"name": "My game"}, "lower-case"),
        ({"num_actions": None}, "should set `num_actions`"),
        ({"state_dtype": np.dtype([("cards", "i1")])}, r"begin with common_fields\(2\)"),
        ({"table_sizes": range(2, 4)}, r"begin with common_fields\(3\)"),
        ({"max_legal": 1}, "`legal` should count 1 to 1 actions"),
        ({"num_actions": 1, "max_legal": 2}, "an action is not below `num_actions`"),
    ],
)
def test_a_faulty_class_is_named(kuhn, changes, message):
    with pytest.raises(ValueError, match=message):
        make_game(register_game(type("Faulty", (kuhn,), {"name": "faulty", **changes})).name)


def test_a_view_that_keeps_the_key_is_refused(kuhn):
    def conceal(state, rules, seat):
        state.cards[1 - seat], state.seat = 0, seat

    verbs = dataclasses.replace(kuhn.verbs, conceal=conceal)
    register_game(type("Leaky", (kuhn,), {"name": "leaky", "verbs": verbs}))
    with pytest.raises(ValueError, match="`conceal` should erase `key`"):
        make("leaky")
    with pytest.raises(ValueError, match="subclass of sunwise"):
        register_game(dict)
    with pytest.raises(ValueError, match="should set `name`"):
        register_game(Game)


def test_a_record_cannot_name_a_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("marks.py").write_text("open('imported', 'w')")
    line = json.loads((FIXTURES / "records-1.jsonl").read_text("utf-8").splitlines()[0])
    Path("records.jsonl").write_text(json.dumps(line | {"game": "marks:Game"}))
    with pytest.raises(ValueError, match="unknown game"):
        list(read_records("records.jsonl"))
    assert not Path("imported").exists()


def test_its_observations_fit_in_bytes(kuhn):
    floats, small = (make_batch("kuhn", 8, 0, dtype=dtype) for dtype in ("float32", "int8"))
    expected = np.rint(floats.reset().observation * small.encoder.scale)
    assert expected.any() and np.array_equal(small.reset().observation, expected)
