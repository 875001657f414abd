"""Typed positions: every real call is accepted, and nothing else crashes the reader."""

import random
import unicodedata

import numpy as np
import pytest

from call_samples import real_calls, typed
from places import FIXTURES
from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs.fishing.calls import call_features
from sunwise.envs.fishing.positions import parse_position, read_position
from sunwise.evaluation.calls import value_call

FIXTURE = FIXTURES / "position-1.yaml"
TABLES = [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_real_calls_read_back(name, players):
    for view in real_calls(name, players, "random").views(np.arange(150)):
        read = parse_position(typed(view))
        assert typed(read) == typed(view)
        assert (read.phase, read.stock_size, read.trump_month) == (
            view.phase,
            view.stock_size,
            view.trump_month,
        )
        assert view.phase == "reaping" or read.dealer == (view.dealer - view.seat) % players
        assert call_features(read.batch)["points"] == call_features(view.batch)["points"]


def test_the_fixture_of_format_1():
    view = read_position(FIXTURE)
    assert (view.combinations[0], view.scores, view.trump_month) == ({"Harvest": 5}, [4, 9], 3)
    assert (view.dealer, view.hand_sizes, view.stock_size) == (1, [6, 6], 20)


def test_players_is_a_key_as_it_is_a_flag():
    data = read_yaml(FIXTURE)
    assert parse_position({**data, "players": "2"}) == read_position(FIXTURE)
    three = typed(real_calls("dovolno", 3, "random").views(np.arange(1))[0])
    assert parse_position({**three, "players": 3}).players == 3
    with pytest.raises(InputError, match="rival2 is given, but the table has 2"):
        parse_position({**three, "players": 2})
    with pytest.raises(InputError, match="players is given twice"):
        parse_position({**data, "players": 2, "rules": {"players": 3}})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_files_as_people_save_them(encoding, tmp_path):
    text = FIXTURE.read_text("utf-8").replace("Клён", "КЛЕН").replace("Hive,", "hive (Aug) ;")
    text = "Game: «Довольно!»\n" + text.replace("round: 3", 'ROUND:  "3" \n')
    text = text if encoding == "cp1251" else unicodedata.normalize("NFD", text)
    (path := tmp_path / "моя позиция.yaml").write_text(text, encoding, newline="\r\n")
    assert read_position(path) == read_position(FIXTURE)


@pytest.mark.parametrize(
    ("key", "old", "new", "cause"),
    [
        ("hand", "Кабан", "Кабанн", "hand: unknown card 'Кабанн'; did you mean 'Кабан'"),
        ("hand", "Кабан", "Улей", "Hive is named in both hand and captures"),
        ("hand", "Кабан", "Заяц", "Hare is named twice in hand"),
        ("hand", "Кабан", "First Snow", "no combination that First Snow does not spoil"),
        ("hand", "Кабан", "Кабан, Fox, Bee, Solstice", "at most 8 cards"),
        ("captures", "Hive", "Bee", "make no combination, so"),
        ("captures", "Birch 2", "Fox", "1 of birch .Apr., but cards are taken in pairs"),
        ("table", "Lilac 1, ", "", "hold 15 cards, but with 6 in your hand they hold 14 .* or 16"),
        ("table", "Lilac 1", "Snowdrop Letter", "two of snowdrop"),
        ("table", "Lilac 1, Sunflower 2, Oak 1", "Maslenitsa, Spruce Letter, Spruce 1", "all four of spruce"),
        ("new", "Oak 1", "Fox", "Fox is not on the table"),
        ("dealer", "", "you", "they hold 14 .dealer: you.;"),
        ("dealer", "", "rival2", "there is no rival2"),
        ("round", "3", "13", "has 12 rounds"),
        ("round", "3", "1", "everyone has 0 in round 1"),
        ("totals", ", 9", "", "give 2 numbers"),
        ("continued", "", "2, 0", "more than your earlier turns allow"),
        ("game", "", "prigorok", "prigorok has no call"),
        ("players", "", "4", "players"),
        ("format", "1", "3", "reads up to 2"),
        ("hnad", "", "Fox", "did you mean 'hand'"),
    ],
)
def test_an_impossible_position_is_refused_by_cause(key, old, new, cause):
    data = read_yaml(FIXTURE)
    with pytest.raises(InputError, match=cause):
        parse_position({**data, key: data.get(key, "").replace(old, new)})


@pytest.mark.slow
@pytest.mark.rules
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_fuzzed_positions_are_refused_or_can_be_played_out(name, players):
    rng, views, accepted = random.Random(players), real_calls(name, players).views(), 0
    deck = [card.name for card in views.game.deck.cards]
    junk = [
        None,
        "",
        "-1",
        "1,5",
        10**30,
        3,
        0.5,
        True,
        [],
        [[]],
        {"a": 1},
        {1: 1},
        "\0",
        [1, 1],
        [0, 200],
        "you",
    ]
    for _ in range(300):
        data = typed(views[rng.randrange(len(views))])
        for _ in range(rng.randint(1, 2)):
            key = rng.choice([*data, "hand", "table", "rules", "new", "dealer", "rival2"])
            if not (isinstance(cards := data.get(key), list) and cards) or rng.random() < 0.2:
                data[key] = rng.choice(junk)
            else:
                data[key] = cards[rng.randint(0, 2) :] + rng.sample(deck, rng.randint(0, 2))
        try:
            view = parse_position(data)
        except InputError:
            continue
        accepted += 1
        assert len(view.unseen) == view.stock_size + sum(view.hand_sizes[1:])
        assert view.stock_size >= sum(view.hand_sizes)
        value = value_call(view, "greedy", samples=2)
        assert value.points > 0
    assert 5 < accepted < 150
