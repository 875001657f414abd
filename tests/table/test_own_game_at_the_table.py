"""A game from outside the package with records, pictures and moves: the example Tricks."""

import io
import sys
from importlib import import_module
from pathlib import Path

import pytest
from PIL import Image

from sunwise.app.cli import main
from sunwise.app.table.lobby import Lobby
from sunwise.envs import GAMES, make, register_game
from sunwise.envs.records import read_records, write_records

pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment")


@pytest.fixture(autouse=True)
def tricks(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    monkeypatch.chdir(tmp_path)
    before = dict(GAMES)
    register_game(import_module("tricks").Tricks)
    yield
    GAMES.clear()
    GAMES.update(before)


def status_of(command):
    with pytest.raises(SystemExit) as ended:
        main(command.split())
    return ended.value.code


def dealt(*cards):
    env = make("tricks", rounds=1, render_mode="rgb_array")
    env.reset(seed=0, options={"cards": list(cards)})
    return env


def test_it_is_played_in_the_terminal_by_its_class(monkeypatch, capsys):
    del GAMES["tricks"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n" * 3))
    assert status_of("play tricks:Tricks random --terminal --rule rounds=1 --seed 0 --save new.jsonl") == 0
    (record,) = read_records("new.jsonl")
    assert record.names == ["human", "random"] and record.finished and sum(record.totals) == 3
    assert f"player_0 played {min(record.rounds[0].deal.cards[:3])}" in capsys.readouterr().out


def test_its_record_is_shown_as_a_gif_and_not_as_a_page(capsys):
    env = dealt(1, 5, 9, 2, 3, 4)
    for card in 9, 2, 5, 3, 1, 4:
        env.step(card)
    assert env.record().totals == [2, 1]
    write_records("match.jsonl", [env.record()])
    assert status_of("replay match.jsonl --gif match.gif") == 0
    with Image.open("match.gif") as gif:
        assert gif.n_frames == 1 + 6 + 1  # the deal, the cards and the score
    assert status_of("replay match.jsonl --port 0") == 2
    assert "cannot draw tricks; watch it with --gif" in capsys.readouterr().err


def test_its_picture_shows_one_hand_alone():
    own, other_rival, other_own = dealt(1, 5, 9, 2, 3, 4), dealt(1, 5, 9, 6, 7, 8), dealt(1, 5, 8, 2, 3, 4)
    assert (own.render() == other_rival.render()).all()
    assert (own.render() != other_own.render()).any()


def test_the_page_does_not_offer_what_it_cannot_draw(capsys):
    offered = {game["name"] for game in Lobby().catalogue["games"]}
    assert "dovolno" in offered and "tricks" not in offered
    assert status_of("play tricks:Tricks --port 0") == 2
    assert "cannot draw tricks; play it with --terminal" in capsys.readouterr().err


@pytest.mark.parametrize("cards", [(1, 2, 3), (1, 1, 2, 3, 4, 5), (1, 2, 3, 4, 5, 99)])
def test_an_impossible_deal_is_refused(cards):
    with pytest.raises(ValueError, match="6 different numbers"):
        dealt(*cards)
