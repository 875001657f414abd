"""How rounds and matches end, and what the next round's decks hold."""

import random
from itertools import chain

import pytest

from seasons_moves import SEASONS, allowed, at, deck, do, names
from sunwise.envs.seasons import actions

pytestmark = pytest.mark.rules

TWENTY = "C10 M10 P10 S10"  # a set worth 20 to spring or summer


def suns(count, back=""):
    return " ".join(f"S{number}{back}" for number in range(1, count + 1))


def ending(env):
    """How the match ended for everyone, and the last rewards."""
    (flags,) = {(env.terminations[agent], env.truncations[agent]) for agent in env.possible_agents}
    how = {(False, False): "playing", (True, False): "terminated", (False, True): "truncated"}[flags]
    return how, list(env.rewards.values())


def deck_of(env, seat):
    """At the start of a round."""
    view = env.view(f"player_{seat}")
    return names(view.hand + view.piles[seat] + view.unseen[seat])


def stall(env, turns, card="P1@spring"):
    for _ in range(turns):
        do(env, f"take {card}; discard {card}")
    return env.view()


def test_captured_cards_stay_with_their_captor():
    env = at("C5 M1@summer", "M2@spring", areas=[["C10@summer M10 P10 S10"], ["C1 C2 C3 C4"]])
    do(env, "on 1 C5; discard M1@summer")
    lost, won = ["C5@spring", "M2@spring"], ["C10@summer"]  # the discard went home
    assert deck_of(env, 0) == sorted([card for card in deck("spring") if card not in lost] + won)
    assert deck_of(env, 1) == sorted([card for card in deck("summer") if card not in won] + lost)


@pytest.mark.parametrize(
    ("hand", "stock", "pile", "active"),
    [
        pytest.param("C1", suns(11), "C2", [0, 1, 2], id="thirteen cards"),
        pytest.param("C1", suns(11), "", [0, 2], id="twelve cards"),
        pytest.param("C2@spring", suns(12, "@spring"), "", [0, 2], id="none of its own back"),
    ],
)
def test_elimination(hand, stock, pile, active):
    env = at("C1", hand, "C1", stocks=["...", stock, "..."], piles=["", pile, ""])
    view = do(env, "discard C1")
    assert (view.active, len(env.agents), ending(env)[0]) == (active, 3, "playing")
    assert view.hand_sizes == [12 * (seat in active) for seat in range(3)]


def test_an_eliminated_deck_leaves_the_game():
    env = at("C1", "C2@spring", "C1", stocks=["...", "C3@autumn S1", "..."])
    do(env, "discard C1")
    assert [len(deck_of(env, seat)) for seat in range(3)] == [54, 0, 54]


@pytest.mark.parametrize("seed", range(5))
def test_a_seat_with_one_card_of_its_back_shuffles_until_it_can_turn_it_up(seed):
    view = do(at("C1", "M7", stocks=["...", suns(12, "@spring")], seed=seed), "discard C1")
    assert (names(view.piles[1]), view.hand_backs[1]["spring"], view.stock_sizes[1]) == (["M7@summer"], 12, 0)


def test_an_eliminated_seat_is_skipped_and_its_pile_lasts_a_round():
    env = at("C1@summer C2", "", "C7@summer", eliminated=[1], areas=[[], [], ["C3 M3 P3 S3"]])
    view = do(env, "discard C1@summer")
    assert (view.player, names(view.piles[1])) == (2, ["C1@summer"])
    view = do(env, "take C1@summer; discard C7@summer; stock spring; discard C2")
    assert names(view.piles[1]) == ["C7@summer"]
    view = stall(env, 20, "C2@spring")
    assert (view.round, view.piles[1], view.scores[1]) == (2, [], 0)
    assert [card for seat in range(3) for card in deck_of(env, seat) if "summer" in card] == ["C1@summer"]


@pytest.mark.parametrize(("reward", "paid"), [("margin", [22.5, -7.5, -15]), ("win", [1, -0.5, -0.5])])
def test_an_eliminated_seat_counts_in_means_and_cannot_win(reward, paid):
    position = {"eliminated": [1], "areas": [[TWENTY], [], []], "scores": [0, 300, 0]}
    env = at("C1", "", "C1", rules={"rounds": 1}, reward=reward, **position)
    assert do(env, "discard C1").scores == [20, 300, -5]
    assert ending(env) == ("terminated", paid)


@pytest.mark.parametrize(
    ("stocks", "scores", "paid"),
    [
        pytest.param(["...", ""], [0, 300], [1, -1], id="the last player left"),
        pytest.param(["", ""], [0, 300], [-1, 1], id="nobody left: the highest total"),
        pytest.param(["...", ""], [0, 345], [-1, 1], id="365 comes before elimination"),
    ],
)
def test_winning_by_elimination(stocks, scores, paid):
    env = at("C1", "HB", stocks=stocks, scores=scores, areas=[[], [TWENTY]], reward="win")
    do(env, "discard C1")
    assert ending(env) == ("terminated", paid)


def test_when_nobody_is_left_a_seat_eliminated_earlier_still_cannot_win():
    env = at("C1", "", "C1", stocks=[""] * 3, eliminated=[1], scores=[0, 300, 0], reward="win")
    do(env, "discard C1")
    assert ending(env) == ("terminated", [1, -0.5, -0.5])


@pytest.mark.parametrize(
    ("rules", "totals", "expected"),
    [
        ({}, [364, 364, 0], ("playing", [0, 0, 0])),
        ({}, [365, 364, 0], ("terminated", [1, -0.5, -0.5])),
        ({}, [365, 366, 0], ("terminated", [-0.5, 1, -0.5])),
        ({}, [365, 365, 0], ("terminated", [0.25, 0.25, -0.5])),
        ({"leap_year": True}, [365, 365, 0], ("playing", [0, 0, 0])),
        ({"leap_year": True}, [366, 365, 0], ("terminated", [1, -0.5, -0.5])),
        ({"target_score": 100}, [99, 0, 0], ("playing", [0, 0, 0])),
        ({"target_score": 100}, [100, 0, 0], ("terminated", [1, -0.5, -0.5])),
    ],
)
def test_the_target(rules, totals, expected):
    scores = [totals[0] - 20, totals[1] - 20, totals[2]]
    env = at("C1", "HB", "HB", areas=[[TWENTY], [TWENTY], []], scores=scores, rules=rules, reward="win")
    assert do(env, "discard C1").scores == totals
    assert ending(env) == expected


@pytest.mark.parametrize(
    ("rules", "number", "score", "expected"),
    [
        ({}, 19, 0, ("playing", [0, 0])),
        ({}, 20, 0, ("truncated", [0, 0])),
        ({}, 20, 345, ("terminated", [1, -1])),
        ({"max_rounds": 2}, 2, 0, ("truncated", [0, 0])),
        ({"rounds": 3}, 2, 0, ("playing", [0, 0])),
        ({"rounds": 3}, 3, 0, ("terminated", [1, -1])),
        ({"rounds": 3}, 1, 345, ("terminated", [1, -1])),
        ({"rounds": 20}, 20, 0, ("terminated", [1, -1])),
    ],
)
def test_limits_on_rounds(rules, number, score, expected):
    env = at("C1", "HB", areas=[[TWENTY], []], scores=[score, 0], round=number, rules=rules, reward="win")
    assert do(env, "discard C1").scores == [score + 20, 0]
    assert ending(env) == expected
    assert env.infos["player_0"]["round"] == number + (expected[0] == "playing")


@pytest.mark.parametrize(("rules", "steps"), [({"stalemate_laps": 9999}, 10_000), ({"max_steps": 7}, 7)])
def test_the_step_limit_truncates_with_no_winner(rules, steps):
    env = at("C1", "C1", piles=["P1", ""], scores=[50, 0], drawn=False, rules=rules, reward="win")
    for step in range(steps):
        assert ending(env)[0] == "playing"
        env.step((actions.take, actions.discard)[step % 2]("P1@spring"))
    assert ending(env) == ("truncated", [0, 0])


def test_an_empty_stock_is_not_refilled():
    env = at("C1", "C1", stocks=["M7", "..."], piles=["P1 P5 P9", ""], drawn=False)
    view = do(env, "stock spring; discard M7; stock summer; discard C1")
    assert view.stock_sizes[0] == 0
    assert view.legal_actions == [actions.take("M7@spring"), actions.take("C1@summer")]


def test_a_foreign_card_on_top_of_a_stock_is_open_to_its_holder_and_to_its_own_season():
    stocks = ["M7@summer ...", "...", "..."]
    envs = [at("C1", "C1", "C1", stocks=stocks, player=seat, drawn=False) for seat in range(3)]
    assert [allowed(env, "stock spring") for env in envs] == [True, True, False]
    assert [allowed(env, "stock summer") for env in envs] == [False, True, False]
    assert names(do(envs[1], "stock spring").hand) == ["C1@summer", "M7@summer"]


@pytest.mark.parametrize(
    ("hands", "rules", "turns"),
    [
        (["C1", "C1"], {}, 20),
        (["C1", "C1", "C1"], {}, 30),
        (["C1", "C1", ""], {}, 20),
        (["C1", "C1"], {"stalemate_laps": 2}, 4),
    ],
)
def test_a_deadlock_is_scored_after_ten_laps_of_the_active_seats(hands, rules, turns):
    nothing, out = [""] * len(hands), [seat for seat, hand in enumerate(hands) if not hand]
    position = {"stocks": nothing, "piles": ["P1", *nothing[1:]], "areas": [[TWENTY], *nothing[1:]]}
    env = at(*hands, eliminated=out, rules=rules, drawn=False, **position)
    assert stall(env, turns - 1).scores[:2] == [0, 0]
    assert stall(env, 1).scores[:2] == [15, -5]


@pytest.mark.parametrize(
    "turn",
    [
        "stock spring; discard S12",
        "take P1@spring; on 0 M7; discard S12",
        "take P1@spring; steal W@summer M5; discard S12",
        "take P1@spring; set C9 M9 P9 S9; discard S12",
    ],
)
def test_a_stock_draw_or_any_play_restarts_the_stalemate_count(turn):
    position = {"piles": ["P1", ""], "areas": [[], ["M3 M4 W M6"]], "quiet_turns": 19}
    env = at("M5 M7 C9 M9 P9 S9 S12", "C1", drawn=False, **position)
    do(env, turn)
    assert stall(env, 19, "S12@spring").round == 1
    assert stall(env, 1, "S12@spring").round == 2


@pytest.mark.parametrize("where", ["hand", "stock"])
def test_a_deck_of_181_cards_is_dealt_and_played(where):
    hoard = deck("spring") + [card for season in SEASONS[1:] for card in deck(season)[13:]]
    hand, stock = (hoard, []) if where == "hand" else (hoard[:1], hoard[1:])
    env = at(hand, "C1", "C1", "C1", stocks=[stock, "...", "...", "..."], player=1, rules={"rounds": 2})
    view = do(env, "discard C1")
    # 153 naturals, 16 Holidays, 8 Wilds and 126 captured cards; or a single natural.
    assert view.scores[0] == (-765 - 160 - 200 + 126 if where == "hand" else -5)
    assert (view.stock_sizes, deck_of(env, 0)) == ([168, 0, 0, 0], sorted(hoard))
    rng = random.Random(0)
    while not view.over:
        tabled = [meld.cards for meld in view.melds]
        assert sum(view.hand_sizes + view.stock_sizes) + len(list(chain(*view.piles, *tabled))) == 220
        env.step(rng.choice(view.legal_actions))
        view = env.view()
    assert ending(env)[0] == "terminated"
