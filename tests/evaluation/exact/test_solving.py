"""The solver, and its strategy as an agent."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from exact_reference import SMALL, TINY, true_exploitability
from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.agents.copies import weights_id
from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.solved.keys import alike_cards
from sunwise.agents.solved.strategy import Strategy
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.envs import make, make_game
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.state import REAPING
from sunwise.evaluation import tournament
from sunwise.evaluation.exact import exploitability, solve
from sunwise.evaluation.exact.cfr import equilibrium, plan_of
from sunwise.evaluation.exact.chances import known
from sunwise.evaluation.exact.deals import count_lines, deals_of, opening_tables
from sunwise.evaluation.exact.querying import AgentQueries
from sunwise.evaluation.exact.tree import Cuts, sequence_form
from sunwise.training import train

FIXTURE = FIXTURES / "solution-1.safetensors"
FLAGS = [
    word for rule in ("months=2,4,8", "hand_size=2", "table_size=4", "rounds=1") for word in ("--rule", rule)
]


@pytest.fixture(scope="module")
def solved():
    return solve("dovolno", **SMALL)


@pytest.fixture(scope="module")
def saved(solved, tmp_path_factory):
    return str(solved.save(tmp_path_factory.mktemp("solved") / "perfect.safetensors"))


def run(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main([str(word) for word in words])
    return stop.value.code, *capsys.readouterr()


@pytest.mark.slow
@pytest.mark.rules
def test_the_small_game_agrees_with_an_independent_linear_program(solved):
    assert solved.value == pytest.approx(0.25947, abs=3e-5)
    assert solved.exploitability <= 1e-5
    assert exploitability("random", "dovolno", **SMALL).gain == pytest.approx(2.41540, abs=5e-6)
    game, alike = solved.game, solved.strategy.alike
    tables = [table for task in opening_tables(game, alike) for table in task]
    dealer_stops = sequence_form(game.rules, deals_of(game, tables, alike), alike, Cuts(stops_with=(2, 0)))
    assert dealer_stops.ways == (495 - 3) * 28 * 15
    assert equilibrium(dealer_stops, 1e-6).value / dealer_stops.ways == pytest.approx(0.19650, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules", "table"),
    [
        ("dovolno", {"continue_bonus": 3, "doubling_from": 8, "penalty": 2}, (4, 13, 14, 28)),
        ("dovolno", {"months": [4, 8, 11], "max_continues": 1}, (12, 29, 30, 41)),  # First Snow is unseen
        ("prigorok", {"months": [1, 5, 12]}, (0, 2, 17, 46)),
        ("koikoi", {"months": [3, 8, 9]}, (8, 30, 33, 34)),
        ("koikoi", {"months": [8, 9, 11], "style": "nintendo"}, (28, 34, 41, 42)),
    ],
)
def test_nothing_beats_the_strategy_on_a_table_with_no_cards_merged(name, rules, table):
    solution = solve(name, **SMALL | rules)
    assert 0 <= true_exploitability(solution.game, solution.agent().chances, table=table) + 1e-9 < 3e-4


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("dovolno", {"months": [2, 4, 8, 11], "hand_size": 3, "table_size": 4}),
        ("dovolno", {"months": [2, 4, 8, 11], "hand_size": 4, "table_size": 0, "first_snow": "captures"}),
        ("dovolno", {"doubling": True}),
        ("prigorok", {"months": [2, 4, 6, 7, 8], "hand_size": 4, "table_size": 4}),
        ("koikoi", {"months": [3, 8, 9, 11], "hand_size": 3, "table_size": 4}),
        ("koikoi", {"style": "nintendo"}),
    ],
)
def test_swapping_cards_that_are_alike_changes_no_game(name, rules):
    game, random, lanes = make_game(name, rounds=1, **rules), np.random.default_rng(0), np.arange(500)
    swap = np.arange(50)
    for cards in map(members, set(alike_cards(game.rules).tolist())):
        swap[cards] = np.roll(cards, 1)
    assert (swap != np.arange(50)).any()
    one, other, setups = Tables.dealt(game, lanes), Tables(game, 500), np.zeros(500, game.setup_dtype)
    decks = swap[[game.dealt_cards(state) for state in one.states]]
    setups["deals"][:, 0, : decks.shape[1]], setups["deal_count"] = decks, 1
    other.begin(lanes, lanes, setups)
    while one.counts.any():
        actions = one.options[lanes, random.integers(one.counts.clip(1))].astype(np.int64)
        playing = one.counts > 0
        one.play(np.where(playing, actions, -1))
        other.play(np.where(playing, swap[actions], -1))
        assert (one.counts == other.counts).all() and (one.scores == other.scores).all()
    assert one.scores.any()


def test_first_snow_is_told_apart_only_where_it_spoils():
    snow, hare = 40, 41
    for rule, apart in ("hand", True), ("captures", True), ("never", False):
        game = make_game("dovolno", **SMALL | {"months": [4, 8, 11], "first_snow": rule})
        assert (hare not in members(alike_cards(game.rules)[snow])) == apart


@pytest.mark.rules
def test_a_declined_reaping_leaves_no_trace_and_the_agent_finds_every_state(solved):
    game = make_game("dovolno", months=[1, 5, 7, 10], hand_size=4, table_size=0, rounds=1)
    alike, (january, may) = alike_cards(game.rules), (to_bits(range(0, 4)), to_bits(range(16, 20)))
    deals = np.array([[january, may, 0, 1], [to_bits([0, 1, 24, 25]), may, 0, 1]])
    form = sequence_form(game.rules, deals, alike, Cuts(), with_lines=True)
    asked = form.decisions[form.decisions["phase"] == REAPING]
    assert asked["player"].tolist() == [
        0,
        1,
    ]  # one state for the second seat, whether the dealer was asked or not
    policy = np.random.default_rng(0).uniform(0.1, 1, len(form.actions))
    policy[2:] /= np.add.reduceat(policy, form.decisions["first"]).repeat(form.decisions["width"])
    order = form.move_keys().argsort()
    agent = SolvedAgent(
        game, Strategy(solved.strategy.facts, form.move_keys()[order], policy[2:][order], alike)
    )
    for dealer in 0, 1:
        found = AgentQueries(game, alike, agent, known, dealer).policy(
            form, np.ones(len(form.decisions), bool)
        )
        assert plan_of(form, found) == pytest.approx(plan_of(form, policy))


def test_the_size_is_counted_as_by_hand():
    game = make_game("dovolno", **SMALL)
    assert count_lines(game, 1 << np.arange(50)) == pytest.approx((492, 492 * 40320))


@pytest.mark.slow
def test_workers_change_no_result():
    rules = SMALL | {"months": [2, 4, 8, 12], "table_size": 1}
    one, two = (solve("dovolno", workers=workers, tolerance=0.01, **rules) for workers in (1, 2))
    assert weights_id(one.agent()) == weights_id(two.agent()) and one.value == two.value


@pytest.mark.slow
def test_the_file_plays_in_workers_rollouts_and_training(saved, tmp_path):
    results = tournament("dovolno", [saved, "greedy"], 8000, workers=2, **SMALL).table
    assert results.iloc[0]["margin_low"] > 0
    env = make("dovolno", **SMALL)
    env.reset(seed=0)
    for name in f"{saved},trust=true", f"{saved},calls=rollout-8", f"search,samples=8,policy={saved}":
        assert load_agent(name, env).act(env.view()) in env.view().legal_actions
    assert weights_id(load_agent(saved, env))
    settings = {"steps": 2000, "opponents": {saved: 1}, "evaluation.matches": 16, "imitation.steps": 0}
    assert train("dovolno-small", settings, out=tmp_path / "run").steps >= 2000


def test_its_draws_follow_its_chances_and_a_resampled_game_keeps_them(solved):
    agent, views = solved.agent(0), Tables.dealt(solved.game, np.arange(4000)).views()
    chances = agent.chances(views)[:, 0]
    first = agent.act_batch(views) == views.options[:, 0]
    assert chances.std() > 0 and abs((first - chances).sum()) < 4 * np.sqrt((chances * (1 - chances)).sum())
    assert (agent.chances(Tables.resampled(views, np.arange(4000)).views())[:, 0] == chances).all()


def test_a_position_with_no_history_is_played_as_heuristic_would(solved):
    tables = Tables.dealt(solved.game, np.arange(200))
    tables.forget_past()
    views = tables.views()
    assert (solved.agent().act_batch(views) == load_agent("heuristic", solved.game).act_batch(views)).all()


def test_other_rules_are_refused_by_cause(saved, tmp_path):
    deck = tmp_path / "deck.yaml"
    shipped = make_game("dovolno").deck.shipped.read_text("utf-8")
    deck.write_text(shipped.replace("trump: true, points: 4", "trump: true, points: 9"), "utf-8")
    for name, rules, cause in [
        ("dovolno", SMALL | {"penalty": 2}, "solved for penalty=1, not penalty=2; it plays with --rule"),
        ("dovolno", SMALL | {"rounds": 2}, "rounds=1, not rounds=2"),
        ("dovolno", SMALL | {"deck": deck}, "another deck"),
        ("dovolno", {"players": 3}, "players=2, .* not players=3"),
        ("prigorok", SMALL, "the game dovolno-v0, not prigorok-v0"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_agent(saved, make_game(name, **rules))
    load_agent(saved, make_game("dovolno", **SMALL | {"continue_bonus": 0}))  # the same rules in other words
    with pytest.raises(InputError, match="penalty=1, not penalty=3"):
        views = Tables.dealt(make_game("dovolno", **SMALL, penalty=3), np.arange(1)).views()
        load_agent(saved, make_game("dovolno", **SMALL)).act_batch(views)


def test_a_file_of_format_1_still_plays_perfectly():
    game = make_game("dovolno", **TINY)
    assert true_exploitability(game, load_agent(FIXTURE, game).chances) < 1e-4


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    arrays, facts, _ = read_arrays("solution", FIXTURE)
    for data, cause in [
        (FIXTURE.read_bytes()[:-1] + b"\x01", "damaged"),
        (encode_arrays("solution", arrays, facts | {"format": 2}), "format 2"),
        (encode_arrays("solution", arrays | {"alike": arrays["alike"][:3]}, facts), "a set for each card"),
        (encode_arrays("solution", {"moves": arrays["moves"]}, facts), "should hold the lists"),
    ]:
        (tmp_path / "file").write_bytes(data)
        with pytest.raises(InputError, match=cause):
            load_agent(tmp_path / "file", make_game("dovolno", **TINY))


def test_the_command_saves_an_agent_and_never_overwrites(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    found = [json.loads(run(capsys, "solve", "dovolno", *FLAGS, "--json")[1]) for _ in range(2)]
    assert found[0]["value"] == pytest.approx(0.25947, abs=1e-4) and found[0]["information_states"] > 1000
    assert [Path(each["file"]).name for each in found] == [
        "solved-dovolno.safetensors",
        "solved-dovolno-2.safetensors",
    ]
    status, _, error = run(capsys, "solve", "dovolno", *FLAGS, "--out", found[0]["file"])
    assert status == 2 and "already exists" in error
    gain = json.loads(run(capsys, "exploit", found[0]["file"], "--method", "exact", "--json")[1])
    assert gain["gain"] == pytest.approx(found[0]["exploitability"], abs=1e-6)
    assert gain["gain_ci"] == [gain["gain"]] * 2 and gain["exact"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["solve", "dovolno"], r"about \d\.\de\+\d\d lines"),
        (["solve", "seasons"], "seasons has no form"),
        (["solve", "prigorok", "--rule", "players=3"], "two players, not 3"),
        (["solve", "dovolno", *FLAGS[:-2]], "one round, not 12; add --rule rounds=1"),
        (["solve", "dovolno", *FLAGS, "--tolerance", "0"], "tolerance should be at least"),
        (["exploit", "ppo", "--method", "exact"], "too large"),
        (["exploit", "ppo", "--method", "exact", "--minutes", "1"], "--minutes is for --method train"),
        (["exploit", "ppo", "--draws", "4"], "--draws is for --method exact"),
    ],
)
def test_the_commands_refuse_by_cause(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, error = run(capsys, *words)
    assert status == 2 and re.search(cause, error) and not list(tmp_path.iterdir())
