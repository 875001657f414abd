"""The worked examples of the rules, on the scorepad and at the table."""

import pytest

from seasons_moves import allowed, at, do, names
from sunwise.envs import make_game
from sunwise.envs.seasons.scorepad import scorepad

pytestmark = pytest.mark.rules

EXAMPLES = [
    ("summer", [], [], "W NY@winter C3 M7@spring P11 HB", -48),
    ("autumn", ["C3@spring C4 C5 C6 C7 C8@spring"], [], "", 42),
    ("winter", ["C3 C4 C5 C6"], ["C2 M2 P2 S2"], "C1", 55),
    ("summer", ["M9 M10 M11 M12 NY"], [], "", 42),
    ("summer", ["M11 M12 M1 M2"], [], "NY", 10),
    ("winter", [], ["HB C2 M2 P2", "C3 M3 P3 S3"], "HB@summer", 56),
    ("summer", ["S6 SV S7 W S9@autumn"], [], "", 44),
    ("spring", ["P1 P2 P3 P4 W P6 P7 P8 P9 P10 P11 P12"], [], "", 121),
    ("autumn", ["M8 M9 M10@winter M11"], ["C10 M10 P10 S10 C10@winter W HB HB@winter"], "", 88),
    ("winter", ["C11 C12 NY C1"], [], "", 31),
]


@pytest.mark.parametrize(("season", "runs", "sets", "hand", "points"), EXAMPLES)
def test_on_the_scorepad(season, runs, sets, hand, points):
    assert sum(scorepad(make_game("seasons"), season, runs, sets, hand).values()) == points


@pytest.mark.parametrize(("season", "runs", "sets", "hand", "points"), EXAMPLES)
def test_melded_and_scored_in_a_match(season, runs, sets, hand, points):
    rivals = [other for other in ("spring", "summer", "autumn", "winter") if other != season]
    env = at(" ".join([*runs, *sets, hand, "S12"]), *["S12"] * 3, rules={"seasons": [season, *rivals]})
    view = do(
        env, ";".join([*(f"run {run}" for run in runs), *(f"set {each}" for each in sets), "discard S12"])
    )
    if hand:  # the next seat draws the discard, and throws it back, as do the rest until the stalemate
        while view.round == 1:
            view = do(env, f"take S12@{season}; discard S12@{season}")
    assert (view.round, view.scores[0]) == (2, points)


def test_a_closed_gap_takes_no_holiday():
    env = at("NY@summer S5", "S5", areas=[["M11 M12 M1 M2"], []])
    assert not allowed(env, "on 0 NY@summer")
    assert not allowed(env, "on 0 <NY@summer")


def test_a_second_happy_birthday_fits_neither_set():
    env = at("HB@summer S5", "S5", areas=[["HB C2 M2 P2", "C3 M3 P3 S3"], []])
    assert not allowed(env, "on 0 HB@summer")
    assert not allowed(env, "on 1 HB@summer")


def test_a_steal_raises_the_owners_score():
    env = at("HB", "M5 C5", areas=[["M3 M4 W M6"], []], player=1)
    assert env.view().points[0] == 31
    assert not allowed(env, "steal W@spring C5")
    view = do(env, "steal W@spring M5")
    assert (view.points[0], names(view.hand)) == (39, ["C5@summer", "W@spring"])


@pytest.mark.parametrize(("player", "with_a_natural"), [(1, True), (0, False)])
def test_laying_off_a_wild(player, with_a_natural):
    env = at("W C9 S1", "W C9 S1", areas=[["C4 C5 C6 C7"], []], player=player)
    assert allowed(env, "on 0 W C9") == with_a_natural
    assert not allowed(env, "on 0 W")


def test_digging_and_going_out():
    env = at("S1", "C8 M8 P8", piles=["", "S8 C2"], player=1, drawn=False)
    assert do(env, "take S8@summer; set C8 M8 P8 S8; discard C2").scores == [-5, 28]


def test_no_dig_that_leaves_nothing_to_discard():
    assert not allowed(at("S1", "C8 M8", piles=["", "S8 P8"], player=1, drawn=False), "take S8@summer")
