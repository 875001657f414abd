"""The deck file, the options and fixed decks."""

import pytest

from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.envs import make, make_game
from sunwise.envs.seasons.cards import CARDS, FACE_NAMES, card_name, card_names, parse_card, parse_cards
from sunwise.envs.seasons.scorepad import scorepad

pytestmark = pytest.mark.rules

WHOLE = [*FACE_NAMES, "W"]


def edited(tmp_path, old, new):
    text = (DECKS / "seasons.yaml").read_text()
    assert old in text
    path = tmp_path / "deck.yaml"
    path.write_text(text.replace(old, new))
    return path


def test_every_card_has_a_name_that_reads_back():
    assert [parse_card(card_name(card)) for card in range(CARDS)] == list(range(CARDS))
    assert parse_cards(" c7 , M12 @ Winter,w", 1) == [54 + 6, 3 * 54 + 23, 54 + 53]


def test_a_deck_file_changes_points(tmp_path):
    game = make_game("seasons", deck=edited(tmp_path, "area_months: 5", "area_months: 7"))
    assert sum(scorepad(game, "spring", sets=["C8 M8 P8 S8"]).values()) == 28
    assert game.deck_id != make_game("seasons").deck_id == make_game("seasons", players=4).deck_id


def test_a_deck_file_moves_a_holiday(tmp_path):
    game = make_game("seasons", deck=edited(tmp_path, "[9, 10], season: autumn", "[7, 8], season: spring"))
    assert sum(scorepad(game, "spring", runs=["C7 HM C8 C9"]).values()) == 15 + 10 + 2
    with pytest.raises(InputError, match="only between 7 and 8"):
        scorepad(game, "spring", runs=["C9 HM C10 C11"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", "format 2"),
        ("[3, 4]", "[3, 5]", "a month and the next"),
        ("[3, 4]", "[6, 7]", "two Holidays sit between 6 and 7"),
        ("[12, 1]", "[12, 13]", "between"),
        ("season: winter", "season: monsoon", "monsoon"),
        ("  HM:", "  #HM:", "hm: this key is required"),
        ("full_years: 30", "full_year: 30", "did you mean 'full_years'"),
        ("full_years: 30", "full_years: 2.5", "full_years"),
        ("full_years: 30", "full_years: 30000", "full_years"),
    ],
)
def test_a_bad_deck_file_is_refused_by_cause(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        make_game("seasons", deck=edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 5}, "players"),
        ({"seasons": "winter winter"}, "a different season for each"),
        ({"seasons": ["winter"]}, "each of the 2 players"),
        ({"seasons_in_year": 2}, "3, 0 or 4"),
        ({"leap_year": True, "target_score": 500}, "366"),
        ({"rounds": 0}, "rounds"),
        ({"deck": "no-such-deck.yaml"}, "cannot read"),
    ],
)
def test_a_bad_option_is_refused_by_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        make_game("seasons", **options)


def test_fixed_decks_are_dealt_from_the_top():
    env = make("seasons", seasons="Winter, summer")
    env.reset(seed=0, options={"decks": [WHOLE, WHOLE[::-1]]})
    view = env.view("player_0")
    assert card_names(view.hand, 3) == "C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12"
    assert [card_names(pile) for pile in view.piles] == ["M1@winter", "S7@summer"]
    assert (view.player, view.stock_sizes) == (0, [42, 42])
    env.reset(seed=0, options={"decks": [WHOLE, WHOLE[::-1]], "first": 1})
    assert env.agent_selection == "player_1"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"decks": [WHOLE]}, "list of 2 decks"),
        ({"decks": [WHOLE, WHOLE[1:]]}, "lack C1@summer"),
        ({"decks": [WHOLE, [*WHOLE, "C1@spring"]]}, "only one C1@spring"),
        ({"decks": [WHOLE, [*WHOLE, "C1@winter"]]}, "nobody plays winter"),
        ({"decks": [WHOLE, ["C13", *WHOLE[1:]]]}, "unknown card 'C13'"),
        ({"decks": [WHOLE, list(range(55))]}, "by name"),
        (
            {"decks": [WHOLE[:12], WHOLE + [f"{name}@spring" for name in WHOLE[12:]]]},
            "no spring card to turn up",
        ),
        ({"first": 2}, "first"),
    ],
)
def test_bad_fixed_decks_are_refused_by_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        make("seasons").reset(options=options)
