"""House rules, case by case. `test_referee.py` plays whole matches under random ones."""

import json
from collections import Counter

import numpy as np
import pytest
from typer.testing import CliRunner

from fishing_deals import SMALL
from koikoi_deals import CONTINUE, STOP, TO_THE_CALL, VIEWINGS, deal, ids, lines, play, start
from places import FIXTURES
from playing import is_over, random_steps, started
from sunwise.agents import load_agent
from sunwise.agents.fishing.reading import CLASSES, guessed
from sunwise.app.commands.score import app
from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import parse_assignments, parse_yaml
from sunwise.envs import BatchEnv, make, make_game
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.calls import at_call
from sunwise.envs.fishing.game import Dovolno
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.records import read_records, write_records
from sunwise.evaluation import tournament

pytestmark = pytest.mark.rules

SETTINGS = [
    ("dovolno", SMALL),
    ("dovolno", {"hand_size": 1, "table_size": 0}),  # the largest stock
    ("dovolno", {"hand_size": 12, "table_size": 0, "continue_bonus": 10_000, "penalty": 1000}),
    ("dovolno", {"players": 3, "hand_size": 5, "penalty": 3, "doubling_from": 5, "max_continues": 1}),
    ("prigorok", {"players": 7, "months": [1, 3, 5, 7, 9], "hand_size": 1, "table_size": 6}),
    ("prigorok", {"hand_size": 3, "table_size": 30}),
    ("koikoi", {"style": "nintendo"}),
    ("koikoi", {"months": [3, 8, 9, 11], "hand_size": 4, "table_size": 0, "lucky_hand": 6}),
]
every_setting = pytest.mark.parametrize(("game", "options"), SETTINGS, ids=str)


def scored(*words):
    result = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
    return json.loads(result.stdout)["lines"]


@pytest.mark.parametrize(
    ("typed", "extras"),
    [
        ("--continued 2", {}),
        ("--continued 2 --rule continue_bonus=3", {"Continue Bonus": 6}),
        ("--rule doubling_from=6", {}),
        ("--rule doubling_from=5", {"Doubling": 5}),
        ("--rule doubling=true --rule doubling_from=5", {"Doubling": 5}),
        ("--rule doubling=true --continued 1 --rule continue_bonus=3", {"Continue Bonus": 3, "Doubling": 8}),
        ("--rule penalty=3 --continued 1", {}),
        ("--rule penalty=2 --rival-continued --rule doubling=true", {"Penalty": 5}),  # 10 is not doubled
        (
            "--continued 1 --rival-continued --rule continue_bonus=2 --rule doubling_from=7 --rule penalty=3",
            {"Continue Bonus": 2, "Doubling": 7, "Penalty": 28},
        ),
    ],
)
def test_a_score_takes_its_bonus_then_doubling_then_the_penalty(typed, extras):
    assert scored("dovolno", "Hive", "Birch Sap", *typed.split()) == {"Harvest": 5, **extras}


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("3/1 9/1", {"Flower Viewing": 5}),
        ("3/1 8/1 9/1 11/1", {"Flower Viewing": 5, "Moon Viewing": 5, "Doubling": 10}),
        ("7/1 10/1 2/1 4/1", {}),
        ("7/1 10/1 6/1", {"Boar-Deer-Butterflies": 5}),
        ("7/1 10/1 6/1 2/1", {"Boar-Deer-Butterflies": 6}),
        ("7/1 10/1 6/1 2/1 4/1", {"Boar-Deer-Butterflies": 7, "Doubling": 7}),
        ("7/1 10/1 2/1 4/1 5/1 8/2", {"Animals": 2}),
        ("1/2 2/2 3/2 6/2", {"Red Ribbons": 6}),
        ("6/2 9/2 10/2 4/2 5/2", {"Blue Ribbons": 7, "Doubling": 7}),
        ("1/2 2/2 3/2 6/2 9/2 10/2", {"Red and Blue Ribbons": 10, "Doubling": 10}),
        ("1/2 2/2 3/2 6/2 9/2 10/2 11/3", {"Red and Blue Ribbons": 11, "Doubling": 11}),
        ("1/1 3/1 12/1 11/1", {"Rainy Four Lights": 7, "Doubling": 7}),
    ],
)
def test_nintendo_combinations(cards, expected):
    for continued in range(2 if expected else 1):
        assert lines(cards, continued, style="nintendo") == expected


def test_a_deck_of_format_2_spoils_viewings_and_scores_the_month():
    deck = FIXTURES / "decks-2" / "hanafuda.yaml"
    assert lines("3/1 8/1 9/1 11/1", style="nintendo", deck=deck) == {}
    assert lines("3/1 8/1 9/1 11/4", style="nintendo", deck=deck) == {"Flower Viewing": 5}
    pine = ["koikoi", "Crane,Pine Ribbon,Pine 1,Pine 2", "--rule", "style=nintendo", "--rule", f"deck={deck}"]
    assert scored(*pine, "--month", "1") == {"Cards of the Month": 4}
    assert scored(*pine, "--month", "2") == {}
    assert started("koikoi", style="nintendo", deck=deck, first_month=5).view().trump_month == 5


def test_the_second_combination_stops_a_nintendo_round():
    env = start(VIEWINGS, style="nintendo", lucky_hand=0)  # seat 1 has four pairs
    assert play(env, f"{TO_THE_CALL} koi-koi").stakes == [5, 0]
    view = play(env, "6/1 8/1")
    assert (view.scores, view.round, view.dealer) == ([20, 0], 2, 0)  # 5 + 5, doubled
    assert list(env.rewards.values()) == [20, -20]


FOUR_PAIRS, FOUR_PINES = "1/1 1/2 2/1 2/2 3/1 3/2 4/1 4/2", "1/1 1/2 1/3 1/4 2/1 3/1 4/1 5/4"
THREE_PAIRS, TABLE = "5/1 5/2 5/3 6/1 6/2 7/1 7/2 8/1", "9/1 9/2 10/1 10/2 11/1 11/2 12/1 12/2"


@pytest.mark.parametrize(("hand", "line"), [(FOUR_PAIRS, "Four Pairs"), (FOUR_PINES, "Four of a Month")])
def test_a_lucky_hand_is_one_forced_move_that_wins(hand, line):
    env = start(deal(THREE_PAIRS, hand, TABLE), style="nintendo")
    view = env.view()
    assert (view.seat, view.phase, view.legal_actions) == (1, "reaping", [STOP])
    assert not at_call(view.batch)[0]
    assert "Reaping" not in env.render()
    env.step(STOP)
    assert (env.view().scores, env.view().dealer) == ([0, 6], 1)
    names = ",".join(view.card_name(card) for card in ids(hand))
    assert scored("koikoi", "--hand", names, "--rule", "style=nintendo") == {line: 6}


def test_two_lucky_hands_are_dealt_again():
    with pytest.raises(InputError, match="dealt again: both hands"):
        start(deal(FOUR_PAIRS, THREE_PAIRS.replace("5/3", "8/2"), TABLE), style="nintendo")
    # With eight months, lucky hands are common.
    tables = Tables(make_game("koikoi", style="nintendo", months=range(1, 9), table_size=0), 2000)
    tables.begin(np.arange(2000), np.arange(2000))

    def is_lucky(hand):
        counts = Counter(card // 4 for card in range(48) if hand >> card & 1).values()
        return max(counts) == 4 or sum(count > 1 for count in counts) >= 4

    assert {sum(map(is_lucky, hands[:2])) for hands in tables.states["hands"].tolist()} == {0, 1}
    guesses = Tables.resampled(tables.views(), np.arange(2000))
    rivals = guesses.states["hands"][np.arange(2000), 1 - tables.player]
    assert not any(map(is_lucky, rivals.tolist()))


def test_three_whole_months_are_a_long_reaping():
    env = make("dovolno", hand_size=12, table_size=0, rounds=1)
    env.reset(options={"dealer": 0, "deals": [list(range(48))]})
    env.step(CONTINUE)
    env.step(STOP)
    assert env.view().scores == [0, 13]


@pytest.mark.parametrize(("first", "trumps"), [(1, [2, 4, 8, 2]), (4, [4, 8, 2, 4]), (9, [2, 4, 8, 2])])
def test_the_trump_moves_through_the_listed_months(first, trumps):
    env = started("dovolno", **SMALL, first_month=first, rounds=4)
    assert list({env.view().round: env.view().trump_month for _ in random_steps(env)}.values()) == trumps


@pytest.mark.parametrize(
    "typed", ["[2,4,8]", "[2, 4, 8]", "2,4,8", "8 2 4", "[02,04,08]", "2;4;8", "(2,4,8)"]
)
def test_months_as_people_type_them(typed):
    for options in parse_assignments([f"months={typed}"], "--rule"), parse_yaml(f"months: {typed}", "file"):
        assert make_game("dovolno", **SMALL | options).options.months == [2, 4, 8]


def test_a_list_that_the_shell_has_split_is_told_to_use_quotes():
    with pytest.raises(InputError, match="put quotes around"):
        parse_assignments(["months=[2,"], "--rule")


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("dovolno", {"months": [2, 4, 8]}, "take 40 cards, but 3 months have only 12"),
        ("dovolno", SMALL | {"table_size": 5}, "take 13 cards"),
        ("dovolno", {"hand_size": 11}, "take 52 cards"),
        ("prigorok", {"players": 7, "hand_size": 4, "table_size": 0}, "take 56 cards"),
        ("dovolno", {"hand_size": 0}, "hand_size"),
        ("dovolno", {"hand_size": 13, "table_size": 0}, "hand_size"),
        ("dovolno", {"table_size": -1}, "table_size"),
        ("dovolno", {"hand_size": 1, "table_size": 36}, "nearly always include a whole month"),
        ("dovolno", {"months": range(1, 7), "hand_size": 1, "table_size": 19}, "cards always include"),
        ("dovolno", {"months": []}, "at least one month"),
        ("dovolno", {"months": [2, 2, 4]}, "month 2 is listed twice"),
        ("dovolno", {"months": [0, 13]}, "months"),
        ("dovolno", {"months": "Feb"}, "should be a number"),
        ("dovolno", {"penalty": 0}, "penalty"),
        ("dovolno", {"penalty": 1.5}, "penalty"),
        ("dovolno", {"continue_bonus": -1}, "continue_bonus"),
        ("dovolno", {"doubling_from": 0}, "doubling_from"),
        ("dovolno", {"max_continues": -1}, "max_continues"),
        ("dovolno", {"continue_bonus": 10_000, "penalty": 1000, "doubling": True}, "totals must stay within"),
        ("prigorok", {"penalty": 2}, "unknown key 'penalty'"),
        ("koikoi", {"style": "nintendo", "loser_pays": True}, "starting_points"),
        ("koikoi", {"first_month": 3}, "no combination of this deck scores the cards of the month"),
        ("koikoi", {"style": "nintendo", "deck": FIXTURES / "decks-1" / "hanafuda.yaml"}, "no section"),
    ],
)
def test_a_setting_that_cannot_be_played_is_refused_by_cause(game, options, cause):
    with pytest.raises(InputError, match=cause):
        make_game(game, **{"rounds": 12} | options)


def test_cards_that_are_not_in_play_are_refused():
    env, cards = make("dovolno", **SMALL), [4, 12, 5, 13, 6, 14, 28, 29, 7, 15, 30, 31]
    for wrong, cause in (list(range(48)), "12 card ids"), ([0, *cards[1:]], r"lacks \[4\]"):
        with pytest.raises(InputError, match=cause):
            env.reset(options={"deals": [wrong]})
    rules = [word for rule in ("months=2,4,8", "hand_size=2", "table_size=4") for word in ("--rule", rule)]
    with pytest.raises(InputError, match="Boar is of month 9"):
        scored("dovolno", "Boar", *rules)
    with pytest.raises(InputError, match="month 9 is not in play"):
        scored("dovolno", "Hive", "--month", "9", *rules)


def test_a_typed_call_keeps_to_the_house_rules():
    position = {
        "rules": SMALL | {"penalty": 3, "max_continues": 1},
        "hand": "Spruce 1",
        "table": "Maslenitsa, Spruce 2",
        "captures": "Hive, Bee, Birch Sap, Birch 1",
    }
    view = parse_position(position)
    assert (view.stock_size, view.hand_sizes, view.trump_month, view.stakes) == (3, [1, 2], 2, [5, 0])
    with pytest.raises(InputError, match="just stops the round"):
        parse_position(position | {"rules": SMALL | {"max_continues": 0}})
    with pytest.raises(InputError, match="Boar is of month 9"):
        parse_position(position | {"hand": "Boar"})


def test_unused_house_rules_are_not_stored_and_used_ones_come_back():
    released = ["players", "rounds", "next_dealer", "deck", "first_month", "first_snow", "doubling"]
    assert make_game("dovolno", penalty=1, months=range(1, 13)).options.model_dump().keys() == set(released)
    game = make_game("koikoi", style="Nintendo", max_continues="none", penalty=1, rounds=8)
    assert game.changed_rules() == {"style": "nintendo", "max_continues": None, "penalty": 1, "rounds": 8}
    for stored in game.changed_rules(), game.options.model_dump(mode="json"):
        assert make_game("koikoi", **stored).rules.tobytes() == game.rules.tobytes()


@every_setting
def test_observations_keep_their_bounds_and_resampling_keeps_the_view(game, options):
    batch = BatchEnv(make_game(game, rounds=2, **options), 32, 0, "rich")
    step, in_play = batch.reset(), sorted(batch.game.rules["deck"][0, : 4 * len(batch.game.months)])
    space, leaning = batch.layout.space(), np.linspace(0.2, 5, CLASSES)
    for move in range(40):
        assert ((space.low <= step.observation) & (step.observation <= space.high)).all()
        views = batch.views()
        tables = guessed(views, np.arange(32) + 32 * move, leaning if move % 2 else None)
        assert tables.views().records.tobytes() == views.records.tobytes()
        states, layout = tables.encoded_states(), batch.game.state_layout
        assert all(row in layout.space() for row in states[:4])
        parts = [states[:, layout[part]] for part in ("hands", "stock_order", "table", "captures", "pending")]
        places = (np.hstack(parts) > 0).reshape(32, -1, 48).sum(axis=1)
        assert (places == np.isin(range(48), in_play)).all()
        assert np.isfinite(tables.hidden_features(np.arange(32))).all()
        step = batch.step(batch.sample_actions())


def test_any_unseen_card_is_as_likely_to_be_drawn_from_a_long_stock():
    view, samples = started("dovolno", hand_size=2, table_size=0).view(), 9200
    tables = Tables.resampled(view.batch.take(np.zeros(samples, int)), np.arange(samples))
    tables.play(np.full(samples, view.hand[0]))
    counts = Counter(tables.states["drawn_card"].tolist())
    assert sorted(counts) == view.unseen
    assert all(140 < count < 260 for count in counts.values())  # 200 each, with a deviation of 14


@every_setting
def test_a_match_is_stored_and_replayed(game, options, tmp_path):
    env = started(game, **options, render_mode="rgb_array")
    for _ in random_steps(env):
        assert str(env.view())
    assert is_over(env) and env.render().any()
    write_records(tmp_path / "match.jsonl", [env.record()])
    (read,) = read_records(tmp_path / "match.jsonl")
    assert read.game.rules.tobytes() == env.game.rules.tobytes()
    assert read.rounds == env.record().rounds


@every_setting
def test_every_agent_plays(game, options):
    agents = ["ppo", "heuristic", "greedy", "search,samples=2"]
    env = started(game, **options | {"rounds": 1})
    seated = [load_agent(name, env, 0) for name in agents]
    for move in range(120):
        if is_over(env):
            env.reset(seed=move)
        view = env.view()
        action = seated[move % len(seated)].act(view)
        assert action in view.legal_actions
        env.step(action)


def test_the_heuristic_continues_less_under_a_penalty_and_more_with_a_bonus():
    batch = BatchEnv(Dovolno(), 1024, 0)
    batch.reset()
    plain = load_agent("heuristic", batch, 0)
    for _ in range(10):
        batch.step(plain.act_batch(batch.views()))
    calls = batch.views().take(np.flatnonzero(at_call(batch.views())))

    def continues(**options):
        calls.game = Dovolno(**options)
        return int((load_agent("heuristic", calls.game, 0).act_batch(calls) == CONTINUE).sum())

    assert continues(penalty=3) < continues() < continues(continue_bonus=3)


def test_a_tournament_counts_the_lines_of_a_style():
    results = tournament("koikoi", ["greedy", "random"], 400, workers=1, rounds=3, style="nintendo")
    assert results.summary()["rules"]["style"] == "nintendo"
    assert {"Four of a Month", "Four Pairs"} <= set(results.combinations.to_numpy().flat)


def test_history_tells_a_forced_stop_by_its_score_and_no_hand_of_a_lucky_rival():
    env = start(VIEWINGS, max_continues=0, rounds=1)
    told = [(event.kind, event.seat) for event in play(env, TO_THE_CALL).history]
    assert ("line", 0) in told and not {"asked", "stop"} & {kind for kind, _ in told}

    plain = start(deal(THREE_PAIRS, FOUR_PAIRS.replace("4/2", "8/2"), TABLE), style="nintendo", rounds=1)
    pairs, pines = (
        start(deal(THREE_PAIRS, hand, TABLE), style="nintendo", rounds=1) for hand in (FOUR_PAIRS, FOUR_PINES)
    )
    assert len({env.view("player_0").information_state for env in (plain, pairs, pines)}) == 1
    pairs.step(STOP)
    history = pairs.view("player_0").history
    assert ("declare", 1, STOP) in [event[:3] for event in history]
    assert not {card for event in history for card in event.cards} & set(ids(FOUR_PAIRS))
