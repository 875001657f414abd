"""Each combination below, at and above its threshold. Cards have the referee's names."""

import pytest

from referee import cards
from sunwise.envs import make_game
from sunwise.envs.fishing.scorepad import score

pytestmark = pytest.mark.rules

NINE_PLAIN = "1a 1b 2a 2b 3a 3b 5a 5b 6a"
ALL_HIGH = "Maslenitsa Thaw Solstice Hive"


def lines(name, captures, hand="", month=None, **options):
    game = make_game(name, **options)
    taken, held = ([game.deck.cards[card].name for card in cards(typed)] for typed in (captures, hand))
    return score(game, taken, held, month)


@pytest.mark.parametrize(
    ("captures", "expected"),
    [
        (NINE_PLAIN, {}),
        (f"{NINE_PLAIN} Snow", {}),
        (f"{NINE_PLAIN} 6b", {"Land": 1}),
        (f"{NINE_PLAIN} Sap", {"Land": 1}),
        (f"{NINE_PLAIN} flowers", {"Land": 1}),
        (f"{NINE_PLAIN} 6b 7a", {"Land": 2}),
        (f"{NINE_PLAIN} 6b 7a 11a", {"Land": 3}),
        ("Titmouse Bee Boar Fox", {}),
        ("Titmouse Bee Boar Fox Snow", {}),
        ("Titmouse Bee Boar Fox Bullfinch", {"Creatures": 1}),
        ("Titmouse Bee Boar Fox Bullfinch Grasshopper", {"Creatures": 2}),
        (f"Titmouse Bee Boar Fox Sap {NINE_PLAIN}", {"Creatures": 1, "Land": 1}),
        ("Titmouse Bee Boar Fox Hare", {"Creatures": 1, "Autumn Trio": 5}),
        ("letter1 blank4 blank11 initial9", {}),
        ("letter1 blank4 blank11 initial9 flowers", {}),
        ("letter1 blank4 blank11 initial9 blank5", {"Bark": 1}),
        ("letter1 blank4 blank11 initial9 blank5 blank7", {"Bark": 2}),
        ("letter1 letter2 letter3 initial9 initial10 initial12", {"Bark": 2, "Letters": 6, "Cyrillic": 6}),
        ("Thaw Solstice", {}),
        ("Thaw Solstice Snow", {}),
        ("Thaw Solstice Hive", {"High Time": 6}),
        ("Thaw Solstice Maslenitsa", {"High Time": 6}),
        ("Thaw Solstice Hive Snow", {"Summer": 8}),
        (ALL_HIGH, {"Year": 10}),
        (f"{ALL_HIGH} Snow", {"Sunwise": 15}),
        (f"{ALL_HIGH} Snow Sap", {"Sunwise": 15, "Harvest": 5, "Revels": 5}),
    ],
)
def test_counted_combinations(captures, expected):
    assert lines("dovolno", captures) == expected


@pytest.mark.parametrize(
    ("game", "name", "needed", "points"),
    [
        ("dovolno", "Autumn Trio", "Boar Fox Hare", 5),
        ("dovolno", "Letters", "letter1 letter2 letter3", 6),
        ("dovolno", "Cyrillic", "initial9 initial10 initial12", 6),
        ("dovolno", "Harvest", "Hive Sap", 5),
        ("dovolno", "Revels", "Maslenitsa Sap", 5),
        ("prigorok", "Expanse", "Solstice Grasshopper Hive", 50),
        ("prigorok", "Spring", "Thaw Sap Nightingale", 50),
        ("prigorok", "Autumn", "Boar Fox Snow", 50),
        ("prigorok", "Cyrillic", "initial9 initial10 initial12", 50),
        ("prigorok", "Letters", "letter1 letter2 letter3", 50),
        ("prigorok", "Bark", "blank4 blank5 blank7", 50),
        ("prigorok", "Gathering", "Maslenitsa Hive Sap", 50),
        ("prigorok", "Chirping", "Titmouse Nightingale Bullfinch", 50),
        ("prigorok", "Beasts", "Boar Fox Hare", 50),
    ],
)
def test_named_combinations_need_each_of_their_cards(game, name, needed, points):
    spare = "Bee blank11 flowers"
    assert lines(game, needed)[name] == lines(game, f"{needed} {spare}")[name] == points
    for card in needed.split():
        assert name not in lines(game, f"{needed.replace(card, '')} {spare}")


@pytest.mark.parametrize(
    ("captures", "month", "expected"),
    [
        ("Bullfinch initial12 12a", 12, {}),
        ("Bullfinch initial12 12a 12b", 12, {"Month": 4}),
        ("Bullfinch initial12 12a 12b", 11, {}),
        ("Titmouse letter1 1a 1b", None, {}),
        (f"Titmouse letter1 {NINE_PLAIN} 6b", 1, {"Month": 4, "Land": 1}),
    ],
)
def test_month_is_the_whole_trump_month(captures, month, expected):
    assert lines("dovolno", captures, month=month) == expected


@pytest.mark.parametrize(
    ("first_snow", "in_hand", "captured"), [("hand", 0, 10), ("captures", 10, 0), ("never", 10, 10)]
)
def test_first_snow_switches_off_harvest_and_revels_alone(first_snow, in_hand, captured):
    made = "Hive Maslenitsa Sap letter1 letter2 letter3"
    assert sum(lines("dovolno", made, "Snow", first_snow=first_snow).values()) == 6 + in_hand
    assert sum(lines("dovolno", f"{made} Snow", first_snow=first_snow).values()) == 6 + captured


@pytest.mark.parametrize(
    ("captures", "total"),
    [(f"Thaw Solstice Hive {NINE_PLAIN} 6b", 7), ("Thaw Solstice Hive Snow", 16), (ALL_HIGH, 20)],
)
def test_doubling_starts_at_eight(captures, total):
    assert sum(lines("dovolno", captures, doubling=True).values()) == total


@pytest.mark.parametrize(
    ("captures", "hand", "expected"),
    [
        ("", "Titmouse letter1 1a 2a", {}),
        ("", "Titmouse letter1 1a 1b 2a", {"Reaping": 6}),
        ("", "Titmouse letter1 1a 1b Hive Bee 8a 8b", {"Long Reaping": 13}),
        ("2a 2b", "Titmouse letter1 1a 1b", {}),  # play has begun
    ],
)
def test_reaping_is_in_the_dealt_hand(captures, hand, expected):
    assert lines("dovolno", captures, hand) == expected


def test_the_whole_deck():
    everything = [card.name for card in make_game("dovolno").deck.cards]
    # Land 16, Creatures 5, Bark 6, the trio 5, two of 6, two of 5, Sunwise 15 and Month 4.
    assert sum(score(make_game("dovolno"), everything, month=7).values()) == 73
    assert sum(score(make_game("prigorok"), everything).values()) == 240 + 9 * 50


def test_prigorok_takes_no_hand_or_trump_month():
    for given in ({"hand": "Snow"}, {"month": 1}):
        with pytest.raises(ValueError, match="captures alone"):
            lines("prigorok", "Hive", **given)
