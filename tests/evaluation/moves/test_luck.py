"""Luck is zero on average, by enumeration, and taking it out changes no plain figure."""

import json

import numpy as np
import pandas as pd
import pytest

from luck import SMALL_GAME, layouts, mean_luck_of_draws
from places import FIXTURES
from playing import every_table, random_steps, started
from sunwise.agents.networks.forecast import read_forecast, shipped_forecast
from sunwise.app.cli import main
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.envs import make_game
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.positions import tables_at
from sunwise.evaluation import tournament
from sunwise.evaluation.tournaments.luck import _deal_each, luck_in

FIXTURE = FIXTURES / "forecast-1.safetensors"


@pytest.mark.slow
@pytest.mark.rules
@pytest.mark.parametrize("agents", [["greedy", "heuristic"], ["ppo", "greedy,calls=continue"]])
def test_draws_bring_no_luck_over_all_stock_orders_of_the_twelve_card_game(agents):
    game = make_game("dovolno", **SMALL_GAME, penalty=2)
    deals = layouts(game)
    assert len(deals) == (495 - 3) * 28 * 15  # no table of a whole month; then two hands of two
    assert np.abs(mean_luck_of_draws(game, deals[::1000], agents)).max() < 1e-5


@pytest.mark.slow
@pytest.mark.rules
def test_a_draw_in_seasons_brings_no_luck_over_the_cards_that_it_might_be():
    game, stock = make_game("seasons"), ["C4", "M9", "W", "W", "S12"]
    found = []
    for top in range(len(stock)):
        cards = " ".join([*stock[top:], *stock[:top]])
        tables = tables_at(game, ["C1 C2 C3 P7", "S5 S6"], stocks=[f"{cards} P1@summer", "..."])
        found.append(luck_in(game, True).of_moves(tables.states, np.array([actions.stock("spring")]))[:, 0])
    assert np.abs(np.mean(found, axis=0)).max() < 1e-5
    # The C4 makes a run and lets the player go out. The M9 does nothing.
    assert found[0][0, 0] > 0 > found[1][0, 0]


@pytest.mark.rules
@every_table
def test_the_other_deals_come_from_the_games_own_shuffler(game, players):
    table, keys = make_game(game, players=players), np.arange(20)
    others = np.zeros(len(keys), table.state_dtype)
    table.verbs.specialise(_deal_each)(others, table.rules, np.zeros(1, table.setup_dtype), keys)
    assert others.tobytes() == Tables.dealt(table, keys).states.tobytes()


@pytest.mark.rules
@every_table
def test_a_forecast_sees_no_stocks_order_and_its_chances_add_up(game, players):
    env = started(game, players=players)
    for _ in random_steps(env, limit=7):
        pass
    table, states = env.game, take_records(env.snapshot().states, [0, 0])
    table.hook("insight").reshuffle(states[1], table.rules[0], 5)
    assert states[0].tobytes() != states[1].tobytes()
    totals, chances, _ = shipped_forecast(table)(table, states)
    assert totals[0].tolist() == totals[1].tolist()
    assert chances.sum(axis=1) == pytest.approx(1)


def test_a_deal_that_wins_at_once_is_lucky():
    hand = "Titmouse CranberryLetter Cranberry1 Cranberry2"
    env = started("dovolno", rounds=1)
    names = [card.name.replace(" ", "") for card in env.game.deck.cards]
    mine = [*range(8)]  # two whole months: Long Reaping, for 13
    assert set(hand.split()) < {names[card] for card in mine}
    env.reset(options={"dealer": 0, "deals": [mine + list(range(8, 48, 2)) + list(range(9, 48, 2))]})
    states = env.snapshot().states
    in_margin, in_wins = luck_in(env.game, True).of_deals(np.zeros_like(states), states, np.array([0]))[:, 0]
    assert in_margin[0] == -in_margin[1] > 4
    assert 0.2 < in_wins[0] < 0.6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options", "matches"),
    [
        ("dovolno", {"players": 3, "rounds": 2}, 300),
        ("prigorok", {"players": 4, "rounds": 1}, 300),
        ("prigorok", {"players": 5, "rounds": 1}, 1500),  # its many line-ups leave few deals
        ("koikoi", {"style": "nintendo", "rounds": 2}, 300),
        ("seasons", {"rounds": 1}, 300),
    ],
)
def test_adjusting_narrows_the_margin_and_leaves_plain_figures_alone(game, options, matches):
    agents = ["heuristic", "ppo"]
    plain, both = (
        tournament(game, agents, matches, 3, adjust_luck=flag, **options).table for flag in (False, True)
    )
    assert both[plain.columns].equals(plain)
    row = both.iloc[0]
    half = (row["margin_high"] - row["margin_low"]) / 2
    assert row["adjusted_margin_high"] - row["adjusted_margin_low"] < 1.8 * half
    assert row["adjusted_margin_per_round"] == pytest.approx(row["margin_per_round"], abs=1.5 * half)


def test_a_deck_with_other_combinations_is_adjusted_too(tmp_path):
    lines = (DECKS / "colours-of-the-year.yaml").read_text("utf-8").splitlines()
    (deck := tmp_path / "deck.yaml").write_text(
        "\n".join(x for x in lines if "name: Autumn Trio" not in x), "utf-8"
    )
    row = tournament(
        "dovolno", ["heuristic", "greedy"], 400, adjust_luck=True, deck=deck, rounds=1
    ).table.iloc[0]
    assert row["adjusted_margin_high"] - row["adjusted_margin_low"] < row["margin_high"] - row["margin_low"]


@pytest.mark.slow
def test_the_command_writes_adjusted_figures_alike_on_any_workers_and_resumes_only_with_them(
    tmp_path, capsys
):
    def run(*more, status="0"):
        with pytest.raises(SystemExit, match=status):
            main(
                [
                    "tournament",
                    "dovolno",
                    "heuristic",
                    "greedy",
                    "--matches=260",
                    "--rule=rounds=1",
                    *map(str, more),
                ]
            )
        return capsys.readouterr()

    first, second = (
        json.loads(run("--adjust-luck", "--json", *more).out)
        for more in (["--workers=1"], ["--out", tmp_path])
    )
    assert first == second
    row, matches = first["results"][0], pd.read_csv(tmp_path / "matches.csv")
    own = np.where(matches["agent_0"] == "heuristic", 1, -1)
    adjusted = own * (matches["score_0"] - matches["score_1"] - matches["margin_luck_0"])
    assert row["adjusted_margin_per_round"] == pytest.approx(adjusted.mean(), abs=1e-3)
    for value, ends in (
        ("adjusted_margin_per_round", "adjusted_margin_ci"),
        ("adjusted_win_rate", "adjusted_win_rate_ci"),
    ):
        assert row[ends][0] < row[value] < row[ends][1]
    assert "With luck taken out" in (tmp_path / "report.html").read_text("utf-8")
    assert "luck was" in run("--out", tmp_path, "--resume", status="2").err


def test_an_agent_against_itself_is_exactly_level():
    row = tournament("dovolno", ["greedy", "greedy"], 20, adjust_luck=True, rounds=2).table.iloc[0]
    assert [row[f"adjusted_margin_{end}"] for end in ("low", "high")] == [0, 0]


@pytest.mark.slow
def test_one_command_fits_a_value_function_that_another_uses(tmp_path, capsys):
    path = tmp_path / "luck.safetensors"
    command = ["fit-luck", "koikoi", "--players=2", "--agent=greedy", "--positions=60000", f"--out={path}"]
    with pytest.raises(SystemExit, match="0"):
        main(command)
    row = tournament("koikoi", ["greedy", "random"], 600, adjust_luck=path, rounds=1).table.iloc[0]
    assert row["adjusted_margin_high"] - row["adjusted_margin_low"] < row["margin_high"] - row["margin_low"]
    with pytest.raises(SystemExit, match="2"):
        main(command)
    assert "already exists" in capsys.readouterr().err


def test_a_value_function_of_format_1_opens_and_bad_ones_are_named(tmp_path):
    game = make_game("dovolno")
    assert (
        tournament(game, ["greedy", "random"], 4, adjust_luck=FIXTURE).luck
        == read_forecast(FIXTURE, game).digest
    )
    weights, facts, _ = read_arrays("forecast", FIXTURE)
    for name, data, cause in [
        (
            "short",
            encode_arrays("forecast", weights | {"move_weight": weights["move_weight"][:3]}, facts),
            "damaged",
        ),
        ("newer", encode_arrays("forecast", weights, facts | {"format": 3}), "format 3"),
        ("other", encode_arrays("forecast", weights, facts | {"game": "koikoi"}), "fitted for koikoi"),
        ("agent", FIXTURE.with_name("agent-2.safetensors").read_bytes(), "not a value function"),
        ("cut", FIXTURE.read_bytes()[:100], "damaged"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match=cause):
            read_forecast(tmp_path / name, game)
