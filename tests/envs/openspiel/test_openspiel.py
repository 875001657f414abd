"""The games in OpenSpiel, checked by its own tests and algorithms."""

import pickle
from copy import deepcopy

import numpy as np
import pytest

from exact_reference import SMALL, TINIEST, every_deal
from sunwise.agents import load_agent
from sunwise.configs.errors import InputError
from sunwise.evaluation import tournament
from sunwise.evaluation.exact import exploitability, solve

pyspiel = pytest.importorskip("pyspiel")

from spiel_cfr import native  # noqa: E402
from sunwise.envs.openspiel import load_game  # noqa: E402


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules", "games"),
    [
        ("dovolno", {"rounds": 2}, 2),
        ("dovolno", {"players": 3, "rounds": 1}, 1),
        (
            "dovolno",
            {"months": [4, 8, 11, 12], "hand_size": 4, "table_size": 0, "rounds": 1, "penalty": 2},
            3,
        ),
        ("prigorok", {"players": 5, "rounds": 1}, 1),
        ("koikoi", {"rounds": 2}, 1),
        ("koikoi", {"style": "nintendo", "rounds": 2}, 1),
        ("seasons", {"rounds": 2, "max_steps": 60}, 1),
    ],
)
def test_its_own_consistency_test(name, rules, games):
    pyspiel.random_sim_test(load_game(name, **rules), num_sims=games, serialize=True, verbose=False)


def test_a_game_keeps_its_rules_in_its_string():
    for name, rules in [
        ("dovolno", SMALL | {"doubling": True, "first_snow": "never", "dealer": 1}),
        ("dovolno", {"months": [4], "hand_size": 1, "table_size": 0}),
        ("koikoi", {"style": "nintendo", "loser_pays": True, "starting_points": 5, "max_continues": None}),
        ("seasons", {"seasons": ["summer", "winter"], "steal_own_wild": False}),
    ]:
        game = load_game(name, **rules)
        for again in pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game)):
            assert again.game.rules.tobytes() == game.game.rules.tobytes() and again.starter == game.starter
    with pytest.raises(InputError, match="hand_size"):
        pyspiel.load_game("sunwise_dovolno(hand_size=13)")


def deals(state, chance=1.0):
    if not state.is_chance_node():
        yield state, chance
        return
    for outcome, share in state.chance_outcomes():
        yield from deals(state.child(outcome), chance * share)


@pytest.mark.slow
def test_chance_gives_each_deal_once_and_equally_often():
    game = load_game("dovolno", dealer=0, **TINIEST)
    found = list(deals(game.new_initial_state()))
    assert len({str(state) + str(state.history()) for state, _ in found}) == len(every_deal(game.game, 0))
    assert [chance for _, chance in found] == pytest.approx([1 / len(found)] * len(found))


def test_seasons_deals_its_second_round_from_the_cards_that_the_first_left():
    state, random = load_game("seasons", rounds=2).new_initial_state(), np.random.default_rng(0)
    greedy = load_agent("greedy", state.get_game().game)
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(random.choice(outcomes, p=chances))
        else:
            state.apply_action(greedy.act(state.view()))
    scores = state.view(0).scores
    assert state.view(0).round == 2 and state.returns() == [scores[0] - scores[1], scores[1] - scores[0]]


@pytest.mark.slow
def test_its_cfr_and_exploitability_agree_with_ours():
    game = native(load_game("dovolno", dealer=0, **TINIEST))
    uniform = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    assert uniform == pytest.approx(exploitability("random", "dovolno", **TINIEST).gain)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]
    assert pyspiel.exploitability(game, solver.average_policy()) < 2e-3
    assert value == pytest.approx(solve("dovolno", **TINIEST).value, abs=4e-3)


def test_a_resampled_state_looks_the_same_to_its_seat_alone():
    state, random = load_game("prigorok").new_initial_state(), np.random.default_rng(0)
    while len(state.history()) < 54:
        state.apply_action(random.choice(state.legal_actions()))
    seat = state.current_player()
    other = state.resample_from_infostate(seat, random.random)
    assert other.information_state_string(seat) == state.information_state_string(seat)
    assert other.view(1 - seat).hand != state.view(1 - seat).hand
    for twin in pickle.loads(pickle.dumps(state)), deepcopy(state):
        assert twin.child(twin.legal_actions()[0]).history()[:-1] == state.history()
        assert twin.information_state_string(seat) == state.information_state_string(seat)
    with pytest.raises(InputError, match="illegal action"):
        state.apply_action(state.view(1 - seat).hand[0])


def test_its_ismcts_plays_in_a_tournament_by_its_seed():
    first, again = (
        tournament("dovolno", ["ismcts,simulations=4", "random"], 2, rounds=2, workers=1).table
        for _ in range(2)
    )
    assert first.equals(again) and first["matches"].iloc[0] == 2
