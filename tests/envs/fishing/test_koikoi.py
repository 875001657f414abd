"""Koi-Koi. A card is typed as month/rank, as in 9/1. Expected numbers are worked out from the rules."""

import json
import random

import numpy as np
import pytest

from koikoi_deals import TO_THE_CALL, VIEWINGS, deal, ids, lines, play, start
from playing import is_over, random_steps
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.envs import make, make_batch, make_game
from sunwise.envs.core.tables import Tables
from sunwise.evaluation import tournament

pytestmark = pytest.mark.rules

STOP, CONTINUE = 48, 49
LIGHTS = "1/1 3/1 8/1 11/1 12/1"
ANIMALS = "2/1 4/1 5/1 8/2 11/2 9/1 6/1 7/1 10/1"
RIBBONS = "4/2 5/2 7/2 11/3 1/2 6/2 2/2 9/2 3/2 10/2"
PLAINS = "1/3 1/4 2/3 2/4 3/3 3/4 4/3 4/4 5/3 5/4 6/3 6/4"


def first(count, cards):
    return " ".join(cards.split()[:count])


def test_all_cards_have_their_kinds():
    deck = make_game("koikoi").deck
    assert deck.of_kind("rain") == ids("11/1")
    assert sorted(deck.of_kind("light") + deck.of_kind("rain")) == sorted(ids(LIGHTS))
    assert deck.of_kind("animal") == sorted(ids(ANIMALS))
    assert deck.of_kind("ribbon") == sorted(ids(RIBBONS))
    others = set(range(48)) - set(ids(f"{LIGHTS} {ANIMALS} {RIBBONS}"))
    assert deck.of_kind("plain") == sorted(others | set(ids("9/1")))


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("1/1 3/1", {}),
        ("1/1 3/1 11/1", {}),
        ("1/1 3/1 12/1", {"Three Lights": 5}),
        ("1/1 3/1 12/1 11/1", {"Rainy Four Lights": 7}),
        ("1/1 3/1 12/1 8/1", {"Four Lights": 8}),
        (LIGHTS, {"Five Lights": 10}),
        ("7/1 10/1", {}),
        ("7/1 10/1 6/1", {"Boar-Deer-Butterflies": 5}),
        ("3/1 9/1", {"Flower Viewing": 1}),
        ("8/1 9/1 11/1", {"Moon Viewing": 1}),
        ("1/2 2/2 3/2", {"Red Ribbons": 5}),
        ("6/2 9/2 10/2", {"Blue Ribbons": 5}),
        (
            "1/2 2/2 3/2 6/2 9/2 10/2",
            {"Red Ribbons": 5, "Blue Ribbons": 5, "Red and Blue Ribbons": 10, "Ribbons": 2},
        ),
        (first(4, ANIMALS), {}),
        (first(5, ANIMALS), {"Animals": 1}),
        (first(7, ANIMALS), {"Animals": 3}),
        (first(4, RIBBONS), {}),
        (first(5, RIBBONS), {"Ribbons": 1}),
        (first(8, RIBBONS), {"Ribbons": 4}),
        (first(9, PLAINS), {}),
        (first(9, PLAINS) + " 9/1", {"Plains": 1}),
        (PLAINS, {"Plains": 3}),
    ],
)
def test_combinations_below_at_and_above_their_thresholds(cards, expected):
    assert lines(cards) == expected


@pytest.mark.parametrize(("continued", "total"), list(enumerate([6, 9, 10, 11, 16, 24, 32, 40])))
def test_three_calls_add_and_more_multiply(continued, total):
    assert sum(lines("7/1 10/1 6/1 3/1 9/1", continued).values()) == total  # 5 + 1, or 5 + 3 once continued


def test_the_loser_pays_and_the_winner_deals():
    env = start(VIEWINGS, dealer=1)
    view = play(env, "5/1 3/1 6/1 9/1 stop")
    assert (view.scores, view.round, view.dealer) == ([31, 29], 2, 0)
    assert list(env.rewards.values()) == [2, -2]


def test_continuing_raises_the_viewings_but_earns_no_call_by_itself():
    env = start(VIEWINGS)
    view = play(env, f"{TO_THE_CALL} koi-koi")
    assert (view.combinations[0], view.stakes) == ({"Flower Viewing": 3}, [4, 0])
    assert "3 in captures (Flower Viewing 3), 4 with 1 koi-koi" in env.render()
    assert play(env, "6/1 4/3").player == 1
    assert play(env, "10/1 8/1 stop").scores == [37, 23]  # 3 + 3, and 1 for the call


@pytest.mark.parametrize(
    ("points", "scores", "over"), [(8, [15, 1], False), (7, [14, 0], True), (2, [9, -5], True)]
)
def test_the_match_ends_when_a_player_has_nothing_left(points, scores, over):
    env = start(VIEWINGS, starting_points=points, reward="win")
    view = play(env, f"{TO_THE_CALL} koi-koi 6/1 8/1 stop")
    assert (view.scores, view.over, env.rewards["player_0"]) == (scores, over, over)


def test_endings_of_rounds_in_which_every_call_is_koi_koi():
    """Then a round is won only by a combination that grows on a last turn, or by the dealer."""
    seen = set()
    for seed in range(60):
        env, chance = make("koikoi", rounds=1), random.Random(seed)
        env.reset(seed=seed)
        while not (view := env.view()).over:
            assert view.phase != "call" or view.hand
            if view.phase == "play":
                before = view
            env.step(CONTINUE if view.phase == "call" else chance.choice(view.legal_actions))
        seat = before.seat
        if view.points[seat] > before.points[seat]:
            calls, points = view.continued[seat], view.points[seat]
            assert len(before.hand) == 1
            assert view.scores[seat] == 30 + (points + calls if calls <= 3 else points * (calls - 2))
            seen.add("dealer stops" if seat == view.dealer else "rival stops")
        else:
            assert (view.hand_sizes, view.scores[view.dealer]) == ([0, 0], 31)
            seen.add("nobody stops")
        assert sum(view.scores) == 60
    assert len(seen) == 3


def test_a_match_lasts_eight_rounds():
    env = make("koikoi", starting_points=1000)
    env.reset(seed=0)
    list(random_steps(env))
    assert is_over(env)
    assert env.view().round == 8


def has_whole_month(sets):
    return np.any([(sets >> 4 * month) & 15 == 15 for month in range(12)])


def test_a_whole_month_in_a_hand_is_never_dealt():
    batch = make_batch("koikoi", 2000, seed=0)  # one hand in 230 would hold one
    batch.reset()
    assert not has_whole_month(batch.tables.states["hands"])
    hands = "1/1 2/1 3/1 4/1 5/1 6/1 7/1 8/1", "9/1 9/2 9/3 9/4 1/2 2/2 3/2 4/2"
    with pytest.raises(InputError, match="all of month 9 is in seat 1's hand"):
        start(deal(*hands))


def test_resampling_never_implies_such_a_hand():
    view = play(start(VIEWINGS), "3/1 5/1")  # the other three of May are unseen
    tables = Tables.resampled(view.batch.take([0] * 2000), np.arange(2000))
    assert not has_whole_month(tables.states["hands"] | tables.states["played"])
    assert len(set(tables.states["hands"][:, 1].tolist())) > 1900


def test_features_show_what_stopping_would_pay_and_the_calls_so_far():
    env = start(VIEWINGS)
    layout = env.game.position_layout
    early = play(env, TO_THE_CALL).batch.features().positions[0]
    late = play(env, "koi-koi 6/1 8/1").batch.features().positions[0]
    assert late[layout["points"]][1] == pytest.approx(7 * early[layout["points"]][1])
    assert late[layout["continued"]][0] > early[layout["continued"]][0] == 0


def test_the_heuristic_plays_on_for_a_sure_bonus_where_greedy_stops():
    env = start(VIEWINGS)
    view = play(env, TO_THE_CALL)  # 1 now, or 7 next turn
    assert [load_agent(name, env).act(view) for name in ("greedy", "heuristic")] == [STOP, CONTINUE]


def test_starting_points_do_not_count_as_margin():
    def result(points):
        summary = tournament(
            "koikoi", ["heuristic", "greedy"], 400, rounds=1, starting_points=points
        ).summary()
        return summary["results"][0]

    assert result(30) == result(1000)
    assert result(30)["margin_ci"][0] > 0


@pytest.fixture
def edited(tmp_path):
    def edit(old, new):
        text = (DECKS / "hanafuda.yaml").read_text("utf-8")
        assert old in text
        (tmp_path / "deck.yaml").write_text(text.replace(old, new), "utf-8")
        return tmp_path / "deck.yaml"

    return edit


@pytest.mark.parametrize(
    ("old", "new", "total"),
    [("once_continued: 3", "once_continued: 5", 7), ("adding_calls: 3", "adding_calls: 0", 9)],
)
def test_a_deck_file_changes_the_bonuses(edited, old, new, total):
    deck = edited(old, new)
    assert sum(lines("3/1 9/1", 2, deck=deck).values()) == total
    assert make_game("koikoi", deck=deck).deck_id != make_game("koikoi").deck_id


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("kinds: [light]", "kinds: [high]", "Crane: unknown kind 'high'"),
        ("kind: animal", "kind: animals", "did you mean 'animal'"),
        ("once_continued: 3", "spoiled_by_snow: true", "`spoiled_by_snow` has no meaning"),
        ("once_continued: 3", "once_continued: 3, group: sake", "takes no `group`"),
    ],
)
def test_a_mistake_in_the_deck_is_named(edited, old, new, cause):
    with pytest.raises(InputError, match=cause):
        make_game("koikoi", deck=edited(old, new))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"players": 3}, "should be 2, not 3"), ({"starting_points": 0}, "starting_points")],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        make("koikoi", **options)


def test_the_score_command(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["score", "koikoi", "moon", "чашка сакэ", "--continued", "2", "--json"])
    assert json.loads(capsys.readouterr().out) == {
        "total": 5,
        "lines": {"Moon Viewing": 3, "Koi-Koi Bonus": 2},
    }
    with pytest.raises(SystemExit, match="2"):
        main(["score", "koikoi", "moon", "--continued", "1"])
    assert "cannot have continued" in capsys.readouterr().err


def test_greedy_counts_the_rain_man_as_a_creature():
    env = make("koikoi")
    env.reset(seed=0)
    crane, rain_man, swallow = 0, 40, 41
    assert [env.view().card_worth(card) for card in (crane, rain_man, swallow)] == [20, 10, 10]
