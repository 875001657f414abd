"""What a player is told: why a play is refused, what a combination is worth, and why a round ended."""

import json
import re
from itertools import pairwise

import pytest

from fishing_deals import play, start
from referee import cards as fishing_cards
from serving import played
from sunwise.app.table.moves import Gesture
from sunwise.app.table.replays import Replay
from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import STATIC, phrase
from sunwise.envs import make_game
from sunwise.envs.art.boards import read_board
from sunwise.envs.seasons.cards import parse_cards
from sunwise.envs.seasons.positions import env_at

RUN, WILD_RUN = "S3 S4 S5 S6", "M3 M4 W M6"


@pytest.mark.parametrize(
    ("selected", "own", "target", "rules", "code"),
    [
        ("W S8", RUN, None, {}, "own_wild"),
        ("W S8", RUN, 0, {}, "own_wild"),
        ("W S9", RUN, 0, {}, "lay"),
        ("W S8", RUN, 1, {}, "lay"),
        ("M5", WILD_RUN, None, {"steal_own_wild": False}, "own_steal"),
        ("C5", RUN, None, {}, "steal_suit"),
        ("C9", RUN, 1, {}, "lay_or_steal"),
        ("C9", RUN, None, {}, "no_fit"),
        ("W", RUN, None, {}, "lone_wild"),
        ("NY", RUN, None, {}, "holiday_end"),
        ("HB", RUN, None, {}, "birthday"),
    ],
)
def test_a_card_that_makes_no_play_is_told_why(selected, own, target, rules, code):
    game, rival = make_game("seasons", **rules), RUN if own == WILD_RUN else WILD_RUN
    view = env_at(game, [f"{selected} P1", "C1 C2"], areas=[[own], [rival]], drawn=True).view()
    cards, moves = parse_cards(selected, 0), moves_of(game)
    assert not moves.plays(view, cards)
    assert (
        moves.why_not(view, Gesture(kind="meld" if target is None else "lay", cards=cards, target=target))
        == code
    )
    assert phrase(f"no.{code}")


def revels(env, viewer):
    board = read_board(env.view(f"player_{viewer}"))
    return board["seats"][0]["points"], board["seats"][0]["progress"][env.game.lines.index("Revels")]


def with_revels(third, **rules):
    """Seat 0 has just captured Maslenitsa and Birch Sap, and holds this card."""
    hands = [f"Maslenitsa Sap {third} 1a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    env = start("dovolno", hands, "8a 4a 1b Titmouse 2b 3b 5b 11a", "Boar Fox Bullfinch", **rules)
    play(env, "Maslenitsa 9a Sap")
    return env


@pytest.mark.parametrize("viewer", [0, 1])
def test_revels_that_first_snow_spoils_are_shown_so_to_both_seats(viewer):
    (snow,) = fishing_cards("Snow")  # the rival knows of it, since no call came
    assert revels(with_revels("Snow"), viewer) == (
        0,
        {"have": 2, "need": 2, "open": True, "points": 0, "spoiled": snow},
    )
    assert revels(with_revels("Hare"), viewer) == (5, {"have": 2, "need": 2, "open": True, "points": 5})


def test_a_rivals_revels_are_in_doubt_where_its_call_proves_nothing():
    hands = ["Maslenitsa Sap Snow 1a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    env = start("dovolno", hands, "8a 4a 1b 8b 2b 3b 5b 11a", "blank4 Fox 4b", first_month=4)
    play(env, "Maslenitsa 9a Sap")
    assert env.view().phase == "call"  # for the whole trump month
    assert revels(env, 1)[1]["unsure"] == revels(env, 0)[1]["spoiled"] == fishing_cards("Snow")[0]


def pads(game, seeds, **rules):
    for seed in range(seeds):
        record = played(game, agent="random", seed=seed, **rules).record()
        scenes = Replay(record, None).scenes
        for before, (board, pad) in pairwise(scenes):
            if "totals" in pad:
                yield (
                    before.event["verb"],
                    board,
                    pad,
                    {each["topic"]: each.get("seat") for each in pad["endings"]},
                )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "topics"),
    [
        ("dovolno", {"max_continues": 1, "rounds": 6}, {"exhausted", "limit"}),
        ("koikoi", {"starting_points": 6, "rounds": 8}, {"last_turn", "loser_pays"}),
        ("koikoi", {"hand_size": 1}, {"dealer_point", "last_turn"}),
    ],
)
def test_a_round_that_nobody_chose_to_end_says_why(game, rules, topics):
    seen = set()
    for verb, board, pad, endings in pads(game, 4, **rules):
        seen |= set(endings)
        assert (verb in ("stop", "reap")) == (not set(endings) - {"loser_pays"})
        assert ("exhausted" in endings) == (not any(pad["points"]))
        assert ("loser_pays" in endings) == (game == "koikoi" and min(pad["totals"]) <= 0)
        if "last_turn" in endings:
            assert not board["seats"][endings["last_turn"]]["hand"]
        if "limit" in endings:
            assert board["seats"][endings["limit"]]["continued"] == 1
    assert seen == topics


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_topic_has_words_for_all_its_figures(language):
    words, found = json.loads((STATIC / "words" / f"rules-{language}.json").read_bytes()), set()
    for game, rules in [
        ("dovolno", {"continue_bonus": 2}),
        ("dovolno", {"first_snow": "captures"}),
        ("prigorok", {}),
        ("koikoi", {}),
        ("koikoi", {"style": "nintendo"}),
        ("seasons", {}),
        ("seasons", {"rounds": 2, "wild_on_own_melds": True, "steal_own_wild": False}),
    ]:
        for topic, figures in moves_of(made := make_game(game, **rules)).topics(made).items():
            text = words.get(f"learn.{topic}@{game}", words[f"learn.{topic}"])
            assert set(re.findall(r"{(\w+)}", text)) == set(figures), topic
            found.add(f"topic.{topic}")
    assert found | {"topic.holding"} == {name for name in words if name.startswith("topic.")}
