"""Each ruling on turns, calls and rounds. Cards have the referee's names: `5a` is May's first plain card."""

import pytest

from fishing_deals import names, play, start, typed_deal
from referee import CONTINUE, NAME, STOP, cards
from sunwise.envs import make, make_batch

pytestmark = pytest.mark.rules

# Titmouse matches no table card, Maslenitsa one, Thaw two and Birch Sap three.
HANDS = ["Titmouse Maslenitsa Thaw Sap 5a 5b 6a 6b", "7a 7b 9a 9b 10a 10b 12a 12b"]
TABLE = "letter2 letter3 3a blank4 4a 4b Hive Hare"


@pytest.mark.parametrize(
    ("moves", "stock", "captured", "laid"),
    [
        ("Titmouse", "Fox", "", "Titmouse Fox"),
        ("Maslenitsa", "Fox", "Maslenitsa letter2", "Fox"),
        ("Thaw 3a", "Fox", "Thaw 3a", "Fox"),
        ("Thaw letter3", "Fox", "Thaw letter3", "Fox"),
        ("Sap", "Fox", "Sap blank4 4a 4b", "Fox"),
        ("Titmouse", "Bee", "Bee Hive", "Titmouse"),
        ("Titmouse letter3", "3b", "3b letter3", "Titmouse"),
        pytest.param("Titmouse", "1a", "Titmouse 1a", "", id="the stock takes the card just laid"),
        pytest.param("Maslenitsa", "2a", "Maslenitsa letter2", "2a", id="a covered pair is out of reach"),
        pytest.param("Thaw 3a", "3b", "Thaw 3a 3b letter3", "", id="the stock takes the other of two"),
    ],
)
def test_a_turn(moves, stock, captured, laid):
    view = play(start("dovolno", HANDS, TABLE, stock), moves)
    assert (view.player, view.phase, view.stock_size) == (1, "play", 23)
    assert view.captures == [sorted(cards(captured)), []]
    assert view.table == sorted(set(cards(f"{TABLE} {laid}")) - set(cards(captured)))


def test_a_stock_card_takes_all_three():
    hands = [HANDS[0].replace("Sap", "Fox"), HANDS[1]]
    view = play(start("dovolno", hands, TABLE, "Sap"), "Titmouse")
    assert (view.player, names(view.captures[0])) == (1, {"Sap", "blank4", "4a", "4b"})


def test_two_matches_are_a_choice_made_before_the_stock_is_turned():
    view = play(start("dovolno", HANDS, TABLE, "Fox"), "Thaw")
    assert (view.player, view.phase, NAME[view.pending]) == (0, "take", "Thaw")
    assert (view.legal_actions, view.stock_size) == (cards("letter3 3a"), 24)


@pytest.mark.parametrize(
    ("game", "players", "hand", "table"),
    [
        *[("dovolno", *sizes) for sizes in [(2, 8, 8), (3, 7, 6)]],
        *[
            ("prigorok", *sizes)
            for sizes in [(2, 10, 8), (3, 7, 6), (4, 5, 8), (5, 4, 8), (6, 3, 12), (7, 3, 6)]
        ],
    ],
)
def test_shuffled_deals_have_the_right_sizes_and_no_whole_month_on_the_table(game, players, hand, table):
    batch = make_batch(game, 3000, seed=0, players=players)  # unchecked, 3 to 90 tables would hold a month
    batch.reset()
    dealers = set()
    for view in batch.views():
        assert (view.hand_sizes, len(view.table)) == ([hand] * players, table)
        months = [card // 4 for card in view.table]
        assert max(map(months.count, months)) < 4
        dealers.add(view.dealer)
    assert dealers == set(range(players))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *[("dovolno", {"players": players}) for players in (1, 4)],
        *[("prigorok", {"players": players}) for players in (1, 8)],
        *[("dovolno", {key: value}) for key in ("rounds", "first_month") for value in (0, 13)],
        ("dovolno", {"first_snow": "table"}),
        ("dovolno", {"next_dealer": "loser"}),
        ("prigorok", {"doubling": True}),
    ],
)
def test_options_outside_the_rules_are_refused(game, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make(game, **options)


# Each card played is taken back by the stock, until seat 1 makes Harvest with the round's last card.
QUIET = {
    "hands": ["Titmouse letter1 Maslenitsa letter2 Nightingale blank5 Solstice flowers",
              "Thaw letter3 Grasshopper blank7 Boar initial9 Hive Sap"],
    "table": "8a 4a Fox 10a Hare 11a Bullfinch 12a",
    "stock": "1a 3a 1b 3b 2a 7a 2b 7b 5a 9a 5b 9b 6a 8b 6b 4b",
    "first_month": 11,
}  # fmt: skip
TO_THE_LAST_CARD = (
    "Titmouse Thaw letter1 letter3 Maslenitsa Grasshopper letter2 blank7 "
    "Nightingale Boar blank5 initial9 Solstice Hive flowers"
)


def test_the_last_card_is_played_by_a_step_and_brings_a_call():
    env = start("dovolno", **QUIET)
    assert play(env, TO_THE_LAST_CARD).legal_actions == cards("Sap")
    view = play(env, "Sap")
    assert (view.player, view.phase, view.legal_actions) == (1, "call", [STOP, CONTINUE])


@pytest.mark.parametrize(
    ("call", "next_dealer", "scores", "dealer"),
    [
        ("stop", "rotate", [0, 5], 1),
        ("stop", "winner", [0, 5], 1),
        ("continue", "rotate", [0, 0], 1),
        ("continue", "winner", [0, 0], 0),
    ],
)
def test_stopping_scores_and_continuing_to_empty_hands_draws(call, next_dealer, scores, dealer):
    view = play(start("dovolno", **QUIET, next_dealer=next_dealer), f"{TO_THE_LAST_CARD} Sap {call}")
    assert (view.round, view.scores, view.dealer, view.player) == (2, scores, dealer, dealer)


def test_equal_totals_share_the_win():
    env = start("dovolno", **QUIET, rounds=1, reward="win")
    assert play(env, f"{TO_THE_LAST_CARD} Sap continue").phase == "over"
    assert list(env.rewards.values()) == [0, 0]
    assert all(env.terminations.values())


# Seat 0 makes Harvest on its second turn, and seat 1 Letters on its own second.
RACE = {
    "hands": ["Hive Sap Maslenitsa 6a 6b 7a 7b 9a", "letter1 letter3 10a 10b 12a 12b 5a 5b"],
    "table": "8a 4a 1a 3a letter2 2a Hare 11a",
    "stock": "Boar Fox Bullfinch 2b Nightingale Grasshopper Solstice",
}
BOTH_CALL = "Hive letter1 Sap continue letter3 letter2"


def test_only_the_seat_that_stops_scores():
    env = start("dovolno", **RACE)
    assert play(env, BOTH_CALL).points == [5, 6]
    assert play(env, "stop").scores == [0, 6]


def test_no_second_call_without_growth():
    view = play(start("dovolno", **RACE), f"{BOTH_CALL} continue 6a")
    assert (view.player, view.phase) == (1, "play")


@pytest.mark.parametrize(("doubling", "points"), [(False, 10), (True, 20)])
def test_a_second_call_scores_old_and_new_with_no_bonus(doubling, points):
    view = play(start("dovolno", **RACE, doubling=doubling), f"{BOTH_CALL} continue Maslenitsa stop")
    assert view.scores == [points, 0]  # Harvest 5 + Revels 5


@pytest.mark.parametrize(("first_snow", "phase"), [("hand", "play"), ("captures", "call"), ("never", "call")])
def test_first_snow_in_hand(first_snow, phase):
    hands = [RACE["hands"][0].replace("9a", "Snow"), RACE["hands"][1]]
    view = play(start("dovolno", **RACE | {"hands": hands}, first_snow=first_snow), "Hive letter1 Sap")
    assert view.phase == phase


@pytest.mark.parametrize(("first_snow", "phase"), [("hand", "call"), ("captures", "play"), ("never", "call")])
def test_first_snow_among_the_captures(first_snow, phase):
    env = start("dovolno", **RACE | {"stock": "Snow Fox Bullfinch"}, first_snow=first_snow)
    assert play(env, "Hive 11a letter1 Sap").phase == phase


def test_playing_first_snow_frees_harvest_for_a_call():
    hands = [RACE["hands"][0].replace("9a", "Snow"), RACE["hands"][1]]
    env = start("dovolno", **RACE | {"hands": hands})
    assert play(env, "Hive letter1 Sap 10a 2a Snow 11a stop").scores == [5, 0]


REAPERS = ["Titmouse letter1 1a 1b 5a 5b 6a 6b", "Maslenitsa letter2 2a 2b Thaw letter3 3a 3b"]
REAPERS_TABLE = "7a 7b 8a 8b 9a 9b 10a 10b"


@pytest.mark.parametrize(
    ("dealer", "moves", "doubling", "scores"),
    [
        (0, "stop", False, [6, 0]),  # January is trumps, but Month is not added
        (0, "stop", True, [6, 0]),
        (0, "continue stop", False, [0, 13]),
        (0, "continue stop", True, [0, 26]),
        (1, "stop", False, [0, 13]),
        (1, "continue stop", False, [6, 0]),
    ],
)
def test_reaping_is_asked_from_the_dealer_and_wins_at_once(dealer, moves, doubling, scores):
    view = play(start("dovolno", REAPERS, REAPERS_TABLE, dealer=dealer, doubling=doubling), moves)
    assert (view.round, view.scores) == (2, scores)


def test_after_reaping_is_declined_the_dealer_plays():
    view = play(start("dovolno", REAPERS, REAPERS_TABLE), "continue continue")
    assert (view.round, view.player, view.phase, view.scores) == (1, 0, "play", [0, 0])


def test_the_trump_month_follows_the_rounds_and_wraps():
    env = start("dovolno", REAPERS, REAPERS_TABLE, first_month=11)
    assert [env.view().trump_month] + [play(env, "stop").trump_month for _ in range(3)] == [11, 12, 1, 2]


def test_a_round_of_prigorok():
    first = "Titmouse Maslenitsa Thaw Sap Nightingale Solstice Grasshopper Hive"
    second = "letter1 letter2 letter3 blank4 blank5 flowers blank7 Bee"
    stock = " ".join(f"{month}a {month}b" for month in range(1, 9)) + " initial9 initial10 Hare initial12"
    hands = [f"{first} Boar Snow", f"{second} Fox Bullfinch"]
    env = start("prigorok", hands, "9a 9b 10a 10b blank11 11a 12a 12b", stock, next_dealer="winner")
    for moves in zip(first.split(), second.split(), strict=True):
        play(env, " ".join(moves))
    view = play(env, "Boar 9a Fox 10a Snow 11a Bullfinch 12a")
    # Cards 135 with Expanse, Spring and Gathering; cards 105 with Letters and Bark.
    assert (view.round, view.scores, view.dealer) == (2, [285, 205], 0)
    assert list(env.rewards.values()) == [80, -80]


def test_prigorok_has_no_reaping():
    hands = [f"{REAPERS[0]} 4a 4b", f"{REAPERS[1]} 12a 12b"]
    assert start("prigorok", hands, REAPERS_TABLE).view().legal_actions == sorted(cards(hands[0]))


GOOD = typed_deal("dovolno", HANDS, TABLE)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"deals": [GOOD[:-1]]}, "48"),
        ({"deals": [[*GOOD[:-1], GOOD[0]]]}, "deal"),
        ({"deals": [[*GOOD[:-1], 48]]}, "deal"),
        ({"deals": [[*GOOD[:-1], -1]]}, "deal"),
        ({"deals": [[card + 0.5 for card in GOOD]]}, "deal"),
        ({"deals": GOOD}, "deal"),
        ({"deals": 5}, "deal"),
        ({"deals": [GOOD, list(range(48))]}, "table"),
        ({"dealer": 2}, "dealer"),
        ({"dealer": -1}, "dealer"),
    ],
)
def test_a_bad_fixed_deal_is_refused_and_changes_nothing(options, cause):
    env = start("dovolno", HANDS, TABLE)
    before = play(env, "Titmouse")
    with pytest.raises(ValueError, match=cause):
        env.reset(options=options)
    assert env.view() == before


def test_rounds_after_the_fixed_deals_are_shuffled():
    env, hands = make("dovolno"), set()
    for seed in range(3):
        env.reset(seed, {"dealer": 0, "deals": [typed_deal("dovolno", REAPERS, REAPERS_TABLE)]})
        hands.add(tuple(play(env, "stop").hand))
    assert len(hands) == 3
