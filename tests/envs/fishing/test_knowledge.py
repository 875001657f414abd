"""What the Reaping question and First Snow let other seats know."""

import numpy as np
import pytest

from fishing_deals import play, start
from referee import SNOW

pytestmark = pytest.mark.rules


def known_to(env, agent):
    view = env.view(agent)
    arrays = np.concatenate([env.observe(agent)["observation"], view.observation("rich")])
    return view, view.legal_actions, arrays.tolist(), env.infos[agent], env.render(agent)


@pytest.mark.parametrize("dealer", [0, 1, 2])
def test_a_third_seat_cannot_tell_that_anyone_was_asked_about_reaping(dealer):
    watcher, table = "7a 7b 8a 8b 9a 9b 10a", "10b 11a 12a 12b Hive Boar"
    reapers = ["Titmouse letter1 1a 1b 5a 5b 6a", "Maslenitsa letter2 2a 2b 3a 3b 4a"]
    mixed = ["Titmouse letter1 2a 2b 5a 5b 6a", "Maslenitsa letter2 1a 1b 3a 3b 4a"]
    asked, unasked = (start("dovolno", [*hands, watcher], table, dealer=dealer) for hands in (reapers, mixed))
    for _ in range(2):
        assert asked.view().phase == "reaping"
        assert known_to(asked, "player_2") == known_to(unasked, "player_2")
        assert not asked.observe("player_2")["action_mask"].any()  # off turn, even as the dealer
        play(asked, "continue")
    assert known_to(asked, "player_2") == known_to(unasked, "player_2")


def harvest(last_card, moves="Hive 5a Sap", **options):
    """Seat 0 has just captured Hive and Birch Sap, and still holds `last_card`."""
    hands = [f"Hive Sap 1a 1b 2a 2b 3a {last_card}", "5a 5b 6a 6b 7a 7b 9a 9b"]
    table = "8a 4a Fox 10a Bullfinch 12a Thaw Titmouse"
    env = start("dovolno", hands, table, "blank5 Nightingale flowers", **options)
    play(env, moves)
    return env


def snow_in_hand(env, agent, holder="player_0"):
    """Over many resamplings for `agent`, the answers to whether `holder` has First Snow."""
    return {SNOW in env.resampled(agent, seed).view(holder).hand for seed in range(60)}


def test_others_are_shown_the_points_that_the_captures_give():
    env = harvest("Snow")
    own, other = env.view("player_0"), env.view("player_1")
    assert (own.points, own.combinations[0]) == ([0, 0], {})
    assert (other.points, other.combinations[0]) == ([5, 0], {"Harvest": 5})


def test_before_any_proof_first_snow_may_be_anywhere():
    env = harvest("Snow", "Hive 5a")
    view = env.view("player_1")
    assert (view.first_snow_holder, view.first_snow_ruled_out) == (None, [])
    assert snow_in_hand(env, "player_1") == {False, True}


def test_a_call_not_made_proves_who_holds_first_snow():
    env = harvest("Snow")
    assert env.view("player_1").first_snow_holder == 0
    assert snow_in_hand(env, "player_1") == {True}


def test_a_call_proves_that_the_caller_does_not_hold_first_snow():
    env = harvest("3b")
    for moves in ("", "continue", "6a"):
        play(env, moves)
        view = env.view("player_1")
        assert (view.first_snow_holder, view.first_snow_ruled_out) == (None, [0])
        assert snow_in_hand(env, "player_1") == {False}


def test_resampling_never_undoes_a_pending_call():
    env = harvest("3b")
    for agent in env.agents:
        for seed in range(30):
            assert play(env.resampled(agent, seed), "stop").scores == [5, 0]


def test_a_proof_ends_with_its_round():
    view = play(harvest("3b"), "stop")
    assert (view.round, view.first_snow_holder, view.first_snow_ruled_out) == (2, None, [])


@pytest.mark.parametrize("first_snow", ["captures", "never"])
def test_calls_prove_nothing_where_the_hand_does_not_matter(first_snow):
    env = harvest("Snow", first_snow=first_snow)
    assert env.view("player_1").first_snow_ruled_out == []
    assert snow_in_hand(env, "player_1") == {False, True}


def test_a_call_with_another_cause_proves_nothing():
    # Birch Sap takes the rest of April, which is trumps: Month comes with Harvest, or alone.
    others, table = "5a 5b 6a 6b 7a 7b 9a 9b", "8a 4a 4b blank4 Bullfinch 12a Thaw Titmouse"
    holding, free = (
        start(
            "dovolno", [f"Hive Sap 1a 1b 2a 2b 3a {card}", others], table, "blank5 Fox flowers", first_month=4
        )
        for card in ("Snow", "3b")
    )
    assert [play(env, "Hive 5a Sap").points[0] for env in (holding, free)] == [4, 9]
    assert known_to(holding, "player_1") == known_to(free, "player_1")
    assert {play(free.resampled("player_1", seed), "stop").scores[0] for seed in range(60)} == {4, 9}
