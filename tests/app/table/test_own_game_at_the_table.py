"""A game from outside the package with records, pictures and moves: the example Tricks."""

import pytest
from PIL import Image

from own_games import example_game
from sunwise.app.table.lobby import Lobby
from sunwise.envs import GAMES, make
from sunwise.envs.records import read_records, write_records

pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment")


@pytest.fixture(autouse=True)
def tricks(monkeypatch):
    with example_game(monkeypatch, "tricks", "Tricks"):
        yield


def dealt(*cards):
    env = make("tricks", rounds=1, render_mode="rgb_array")
    env.reset(seed=0, options={"cards": list(cards)})
    return env


@pytest.mark.slow
def test_it_is_played_in_the_terminal_by_its_class(sunwise):
    del GAMES["tricks"]
    command = "play tricks:Tricks random --terminal --rule rounds=1 --seed 0 --save new.jsonl"
    printed = sunwise(command, "1\n" * 3, status=0)
    (record,) = read_records("new.jsonl")
    assert record.names == ["human", "random"] and record.finished and sum(record.totals) == 3
    assert f"player_0 played {min(record.rounds[0].deal.cards[:3])}" in printed


def test_its_record_is_shown_as_a_gif_and_not_as_a_page(sunwise):
    env = dealt(1, 5, 9, 2, 3, 4)
    for card in 9, 2, 5, 3, 1, 4:
        env.step(card)
    assert env.record().totals == [2, 1]
    write_records("match.jsonl", [env.record()])
    sunwise("replay match.jsonl --gif match.gif", status=0)
    with Image.open("match.gif") as gif:
        assert gif.n_frames == 1 + 6 + 1  # the deal, the cards and the score
    assert "cannot draw tricks; watch it with --gif" in sunwise("replay match.jsonl --port 0", status=2)


def test_its_picture_shows_one_hand_alone():
    own, other_rival, other_own = dealt(1, 5, 9, 2, 3, 4), dealt(1, 5, 9, 6, 7, 8), dealt(1, 5, 8, 2, 3, 4)
    assert (own.render() == other_rival.render()).all()
    assert (own.render() != other_own.render()).any()


def test_the_page_does_not_offer_what_it_cannot_draw(sunwise):
    offered = {game["name"] for game in Lobby().catalogue["games"]}
    assert "dovolno" in offered and "tricks" not in offered
    assert "cannot draw tricks; play it with --terminal" in sunwise("play tricks:Tricks --port 0", status=2)


@pytest.mark.parametrize("cards", [(1, 2, 3), (1, 1, 2, 3, 4, 5), (1, 2, 3, 4, 5, 99)])
def test_an_impossible_deal_is_refused(cards):
    with pytest.raises(ValueError, match="6 different numbers"):
        dealt(*cards)
