"""Reasons talk about the cards and are true, and moves come in an order that a player can follow."""

import re
from itertools import islice
from string import Formatter

import pytest

from reason_checker import false_facts
from reasons import positions
from serving import a_win_thrown_away, before_a_call
from sunwise.agents import load_agent
from sunwise.envs import make_game
from sunwise.envs.positions import typed_view
from sunwise.evaluation.calls import advise
from sunwise.evaluation.moves import review_match, value_moves
from sunwise.evaluation.moves.wording import Count, Fact, Share, phrases

pytestmark = pytest.mark.slow
A_CALL = {
    "hand": "Titmouse, Thaw, Nightingale, Grasshopper, Boar, Fox, Hare",
    "captures": "Hive, Bee, Birch Sap, Birch 1",  # Harvest, which pays 5
    "table": "Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1",
    "round": 12,
}
A_THREAT = {
    "hand": "Buckwheat 1, Cranberry 1, Snowdrop 1, Chestnut 1, Jasmine 2, Sunflower 1, Rowan 2",
    "table": (
        "Hive, Spruce 1, Lilac 1, Maple 1, Oak 1, Rowan 1, Jasmine 1, Sunflower 2, Chestnut 2, Cranberry 2"
    ),
    "rival": "Birch Sap, Birch 1",
}


def test_both_languages_name_the_same_things_and_never_say_you():
    for key, entry in phrases().items():
        for words in (entry[side] for side in ("for", "against")) if "for" in entry else [entry]:
            english, russian = (
                {name for _, name, *_ in Formatter().parse(words[each]) if name} for each in ("en", "ru")
            )
            assert english == russian, key
            assert not re.search(
                r"\b(your?|вы|ваш\w*|вас|вам)\b", f"{words['en']} {words['ru']}", re.IGNORECASE
            ), key


def test_counts_take_their_nouns_and_a_sampled_chance_is_never_none_or_all():
    told = [f"{Count(count):очко/очка/очков}" for count in (1, 2, 5, 11, 21, 24)]
    assert told == ["1 очко", "2 очка", "5 очков", "11 очков", "21 очко", "24 очка"]
    assert [f"{Count(count):card/cards}" for count in (1, 2)] == ["1 card", "2 cards"]
    assert [f"{Share(chance)}" for chance in (0, 0.0025, 0.25, 1)] == ["<1%", "<1%", "25%", ">99%"]


@pytest.mark.parametrize(
    ("game", "count"), [("dovolno", 20), ("prigorok", 12), ("koikoi", 20), ("seasons", 10)]
)
def test_every_stated_fact_is_true_by_the_rules(game, count):
    keys = set()
    for view in islice(positions(game, 3), count):
        for move in value_moves(view, "greedy", samples=150, reward="win").moves:
            if move.reason:
                assert false_facts(view, move.reason) == [] and move.reason.text("ru") != move.reason.text()
                keys.add(move.reason.facts[0].key)
    assert len(keys) > 4


def test_the_best_move_is_praised_for_what_it_does_and_the_checker_would_catch_a_lie():
    view = typed_view("dovolno", A_THREAT)
    best, *others = value_moves(view).moves
    assert best.name == "take Hive with Buckwheat 1" and all(move.clear for move in others)
    assert best.reason.plain() == (
        "This move takes Hive before a rival can: it would count towards a rival's Harvest. "
        "A rival already has Birch Sap."
    )
    assert all(str(move.reason).startswith("This move leaves Hive on the table") for move in others)
    assert "карту «Улей»" in others[0].reason.text("ru")
    assert false_facts(view, best.reason._replace(moves=best.reason.moves[::-1])) == ["blocks"]
    assert false_facts(view, best.reason._replace(facts=(Fact("match_won"),))) == ["match_won"]


@pytest.mark.parametrize("reward", ["win", "margin"])
def test_a_sure_loss_comes_last_even_where_no_sample_wins(reward):
    view = typed_view("dovolno", A_CALL | {"totals": "0, 90"})
    playing, stopping = value_moves(view, samples=50, reward=reward).moves
    assert (playing.name, playing.match.value, playing.clear) == ("continue", 0, True)
    assert (stopping.verdict, stopping.reason.plain()) == ("lost", "This move ends the match, and loses it.")
    assert "<0.1% of the time" in str(playing.reason)
    assert advise(view, samples=50, reward=reward).choice == "continue"


def test_a_sure_win_is_clear_and_a_tie_is_called_shared():
    won, shared = (
        value_moves(typed_view("dovolno", A_CALL | {"totals": each}), samples=50, reward="win")
        for each in ("90, 0", "0, 5")
    )
    assert won.verdict().startswith("The best move to win the match: stop. This move wins the match at once.")
    assert won.moves[0].clear
    assert [row[2] for row in shared.table().rows if row[0] == "stop"] == ["a shared win"]


def test_a_review_by_points_forgives_a_stop_that_won():
    env = before_a_call(make_game("dovolno", rounds=1, continue_bonus=40))
    own = [28, 12, 48]  # Hive, Birch Sap, «Довольно!»
    while own:
        env.step(load_agent("greedy", env).act(env.view()) if env.view().seat else own.pop(0))
    call = review_match(env.record(["Anna", "Boris"]), [0], "greedy").decisions[-1]
    assert (call.best_name, call.grade) == ("continue", "fine") and call.loss.low > 0
    assert "But it wins the match at once." in call.reason.plain()
    thrown = review_match(a_win_thrown_away(), [0], reward="win").costliest(1)[0]
    assert thrown.reason.plain() == "The move made plays on, although the match could be won at once."


def test_of_level_moves_the_natural_one_is_first_whatever_the_seed():
    position = {"phase": "play", "hand": "C1 M1 P1 S5 C9", "rival": "P9 S9 M9 C9@summer", "holds": 9}
    found = [
        value_moves(typed_view("seasons", position), "heuristic", samples=4, seed=seed) for seed in range(6)
    ]
    level = [each.moves for each in found if not any(move.clear for move in each.moves)]
    assert len(level) > 2 and {moves[0].name for moves in level} <= {"discard S5", "discard C9"}
    assert all("about as good" in moves[0].reason.plain() for moves in level)


def test_a_hand_of_many_plays_has_a_short_list_with_the_tempting_meld_in_it():
    position = {"phase": "play", "hand": "C1 C2 C3 C4 C5 C6 C7 M9 P9 S9 C9 W W"}
    found = value_moves(typed_view("seasons", position), "heuristic", samples=8)
    names = [[found.moves[at].name for at in group] for group in found.shortlist]
    assert len(found.moves) > 50 and len(names) <= 4 and found.shortlist[0][0] == 0
    assert any("C1 C2 C3 C4 C5 C6 C7" in name for group in names for name in group)
