"""The shipped deck, and deck files that a user has corrected or mistyped."""

import pytest

from fishing_deals import play, start
from referee import BARKS, CREATURES, HIGH, PLAIN, SNOW, VALUE
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.fishing.deck import DEFAULT_DECK
from sunwise.envs.fishing.scorepad import score

pytestmark = pytest.mark.rules

SUITS = "клюква ель подснежник берёза сирень жасмин подсолнух гречиха каштан клён дуб рябина"
SPECIAL_CARDS = {
    (1, 0): ("Titmouse", "Синица"),
    (2, 0): ("Maslenitsa", "Масленица"),
    (3, 0): ("Thaw", "Капель"),
    (4, 0): ("Birch Sap", "Берёзовый сок"),
    (5, 0): ("Nightingale", "Соловей"),
    (6, 0): ("Solstice", "Солнцестояние"),
    (7, 0): ("Grasshopper", "Кузнечик"),
    (8, 0): ("Hive", "Улей"),
    (8, 1): ("Bee", "Пчела"),
    (9, 0): ("Boar", "Кабан"),
    (10, 0): ("Fox", "Лис"),
    (11, 0): ("First Snow", "Первый снег"),
    (11, 1): ("Hare", "Заяц"),
    (12, 0): ("Bullfinch", "Снегирь"),
}


def test_all_48_cards_match_the_referees_table():
    deck = make_game("prigorok").deck
    kinds = {"high": HIGH, "snow": {SNOW}, "creature": CREATURES, "bark": BARKS, "plain": PLAIN}
    assert [len(cards) for cards in kinds.values()] == [4, 1, 9, 10, 25]  # Birch Sap is in two
    assert {kind: set(deck.of_kind(kind)) for kind in kinds} == kinds
    assert [score(make_game("prigorok"), card.name)["Card values"] for card in deck.cards] == VALUE
    assert [month.ru for month in deck.months] == SUITS.split()
    for card_id, card in enumerate(deck.cards):
        month = deck.months[card_id // 4]
        if special := SPECIAL_CARDS.get((card_id // 4 + 1, card_id % 4)):
            assert (card.name, card.ru) == special
        else:
            assert (card.name.lower().split()[0], card.ru.lower().split()[0]) == (month.suit, month.ru)


@pytest.fixture
def edited(tmp_path):
    def edit(old, new, encoding="utf-8"):
        text = DEFAULT_DECK.read_text("utf-8")
        assert old in text
        path = tmp_path / "моя колода.yaml"
        path.write_text(text.replace(old, new, 1), encoding, errors="replace")
        return path

    return edit


def test_a_corrected_combination_changes_play(edited):
    deck = edited("cards: [Hive, Birch Sap], points: 5", "cards: [улей, ПЧЕЛА], points: 7")
    hands = ["Hive 1a 1b 2a 2b 3a 3b 4a", "5a 5b 6a 6b 7a 7b 9a 9b"]
    table = "Bee 4b 10a 10b 12a 12b Hare 11a"
    assert play(start("dovolno", hands, table), "Hive").phase == "play"
    assert play(start("dovolno", hands, table, deck=deck), "Hive stop").scores == [7, 0]


def test_without_their_group_the_high_combinations_add_up(edited):
    game = make_game("dovolno", deck=edited("points: 6, group: high", "points: 6"))
    assert score(game, "Maslenitsa, Thaw, Solstice, Hive") == {"High Time": 6, "Year": 10}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_corrected_value_is_read_in_any_usual_encoding(edited, encoding):
    deck = edited("Синица, kinds: [creature], value: 5", "Синица, kinds: [creature], value: 15", encoding)
    assert score(make_game("prigorok", deck=str(deck)), "Синица") == {"Card values": 15}


def test_a_deck_is_identified_by_what_bears_on_play(edited):
    shipped = make_game("dovolno").deck_id
    assert make_game("dovolno", deck=edited("name: Bee,", "name: Honeybee,")).deck_id == shipped
    assert make_game("dovolno", deck=edited("reaping: 6", "reaping: 7")).deck_id != shipped


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[Boar, Fox, Hare]", "[Boar, Fox, Hair]", "Autumn Trio: unknown card 'Hair'"),
        ("[Boar, Fox, Hare]", "[Boar, Fox, Лис]", "'Fox' appears twice"),
        ("name: Bee,", "name: Hive,", "'Hive' appears twice"),
        ("name: Revels", "name: Harvest", "'Harvest' appears twice"),
        ("      - {name: Bee, ru: Пчела, kinds: [creature], value: 5}\n", "", "buckwheat should have 4"),
        ("kinds: [creature]", "kinds: [animal]", "animal"),
        ("kinds: [creature]", "kinds: [snow]", "only one card"),
        ("value: 5", "value: five", "five"),
        ("value: 5", "value: -5", "-5"),
        ("value: 5", "value: 2.5", "2.5"),
        ("value: 5", "valeu: 5", "did you mean 'value'"),
        ("kind: high, need: 4", "kind: high, need: 5", "Year needs 5"),
        ("kind: plain, need: 10,", "kind: plain,", "Land"),
        ("trump: true, ", "", "Month needs"),
        ("  reaping: 6\n", "", "reaping"),
        ("  reaping: 6\n", "  reaping: 6\n  reaping: 7\n", "repeated"),
        ("[Boar, Fox, Hare]", "[Boar, Fox, Hare", "line"),
        ("format: 1", "format: 3", "upgrade"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_cause(edited, old, new, cause):
    with pytest.raises(InputError, match=f"моя колода.yaml.*{cause}"):
        make_game("dovolno", deck=edited(old, new))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.yaml"):
        make_game("prigorok", deck=tmp_path / "absent.yaml")
