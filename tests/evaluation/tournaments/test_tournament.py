"""Line-ups, replayed deals and what a tournament reports."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bots import Lowest
from playing import every_game, every_table, margin_of
from sunwise.envs import make_game
from sunwise.evaluation import tournament
from sunwise.evaluation.tournaments.results import Results
from sunwise.evaluation.tournaments.running import against_table
from sunwise.evaluation.tournaments.tally import Tally


def seated(matches, players):
    return [tuple(row) for row in matches[[f"agent_{seat}" for seat in range(players)]].to_numpy()]


@every_table
def test_a_mirror_match_cancels_exactly(game, players):
    results = tournament(game, ["greedy", "greedy"], 3 * players, players=players, rounds=2)
    assert results.table["agent"].tolist() == ["greedy", "greedy #2"]
    assert results.table["margin_per_round"].tolist() == [0, 0]
    assert results.table["margin_low"].tolist() == results.table["margin_high"].tolist() == [0, 0]
    assert results.table["win_rate"].tolist() == pytest.approx([1 / players] * 2)
    assert [row["agent"] for row in results.summary()["results"]] == ["greedy", "greedy"]
    assert results.verdicts() == ["The difference between greedy and greedy #2 is within noise."]


def test_a_tie_between_different_agents_is_not_taken_for_certain():
    results = tournament("dovolno", ["greedy", "greedy,calls=threshold-1"], 40, rounds=1)
    row, pair = results.table.iloc[0], results.head_to_head.iloc[0]
    assert row["margin_low"] < row["margin_per_round"] == 0 < row["margin_high"]
    assert row["win_rate_low"] < 0.5 < row["win_rate_high"]
    assert pair["margin_low"] < 0 < pair["margin_high"]
    assert results.differences["margin_difference_high"][0] == pytest.approx(2 * row["margin_high"])


@pytest.mark.parametrize(
    ("points", "wins", "verdict"),
    [
        (1, 1, "a is ahead of b on points and on matches won."),
        (-1, 1, "b is ahead of a on points, but behind on matches won."),
        (1, 0, "a is ahead of b on points; on matches won the difference is within noise."),
        (0, -1, "b is ahead of a on matches won; on points the difference is within noise."),
    ],
)
def test_a_verdict_names_its_measure(points, wins, verdict):
    tally = Tally(100, 2, 2, 0)
    tally.matches[:] = tally.rounds[:] = 2
    tally.margin[:], tally.wins[:] = [points, -points], [1 + wins, 1 - wins]
    assert Results(make_game("dovolno"), ["a", "b"], 0, 200, 1, tally).verdicts() == [verdict]


def test_results_say_what_they_were_measured_with():
    results = tournament("dovolno", ["ppo", Lowest], 4, rounds=1, doubling=True)
    assert "rounds=1" in results.heading and "doubling=true" in results.heading
    assert [bool(row["weights"]) for row in results.summary()["results"]] == [True, False]


@pytest.mark.slow
def test_shuffles_do_not_depend_on_the_agents():
    class Watcher(Lowest):
        def __init__(self):
            self.deals = set()

        def act(self, view):
            if view.hand_sizes[view.seat] == 10:
                self.deals.add((view.round, view.seat, view.dealer, *view.hand))
            return super().act(view)

    watchers = [Watcher() for _ in range(3)]
    for watcher, rival, seed in zip(watchers, ["random", "heuristic", "random"], [0, 0, 1], strict=True):
        tournament("prigorok", [watcher, rival], 10, seed, rounds=3)
    assert len(watchers[0].deals) == 10 * 3
    assert watchers[0].deals == watchers[1].deals
    assert not watchers[0].deals & watchers[2].deals


@pytest.mark.slow
@every_game
def test_the_seed_decides_the_result_and_workers_do_not(game):
    agents = ["random", "greedy", "ppo,temperature=1"]
    one, two, other = (
        tournament(game, agents, 140, seed, workers=workers, keep_matches=True, rounds=1)
        for seed, workers in [(0, 1), (0, 2), (1, 2)]
    )
    assert one.matches.equals(two.matches)
    assert one.table.equals(two.table)
    assert not one.matches.equals(other.matches)


def test_with_fewer_agents_than_seats_each_plays_alone_against_each_other():
    names = ["random", "greedy", "heuristic"]
    results = tournament("prigorok", names, 7, players=4, rounds=1, keep_matches=True)
    assert (results.matches_per_lineup, results.lineups) == (8, 6)
    assert results.table["matches"].tolist() == [16] * 3
    tables = seated(results.matches, 4)
    alone = [(lone, other, seat) for lone in names for other in names if lone != other for seat in range(4)]
    expected = [tuple(lone if s == seat else other for s in range(4)) for lone, other, seat in alone]
    assert sorted(tables) == sorted(expected * 2)


def test_with_more_agents_it_is_a_round_robin_in_every_order():
    names = ["random", "greedy", "heuristic", "ppo"]
    results = tournament("dovolno", names, 60, players=3, rounds=1, keep_matches=True)
    assert results.table["matches"].tolist() == [180] * 4
    assert len(set(seated(results.matches, 3))) == 4 * 3 * 2
    for _, rotation in results.matches.groupby(["lineup", "deal"]):
        first, *others = seated(rotation, 3)
        assert others == [first[2:] + first[:2], first[1:] + first[:1]]


def test_figures_follow_from_the_matches_with_intervals_over_rotations():
    results = tournament(
        "dovolno", ["heuristic", "greedy", "random"], 150, players=3, rounds=2, keep_matches=True
    )
    m = results.matches
    scores, wins = (m[[f"{what}_{seat}" for seat in range(3)]].to_numpy() for what in ("score", "win"))
    best = scores == scores.max(axis=1, keepdims=True)
    assert np.array_equal(wins, best / best.sum(axis=1, keepdims=True))
    assert (best.sum(axis=1) > 1).any()
    for row in results.table.itertuples():
        seats = [table.index(row.agent) for table in seated(m, 3)]
        by_deal = (
            np.reshape([margin_of(*pair) for pair in zip(seats, scores, strict=True)], (50, 3)).mean(axis=1)
            / 2
        )
        assert row.margin_per_round == pytest.approx(by_deal.mean())
        assert (row.margin_low, row.margin_high) == pytest.approx(
            stats.ttest_1samp(by_deal, 0).confidence_interval()
        )
        assert row.win_rate == pytest.approx(wins[np.arange(150), seats].mean())
    assert results.seats["win_rate"][0] == pytest.approx(wins[np.arange(150), m["first_seat"]].mean())
    lead = results.head_to_head.set_index(["agent", "rival"])["margin_per_round"]
    assert lead["greedy", "random"] == pytest.approx(-lead["random", "greedy"])
    assert lead["greedy"].mean() == pytest.approx(results.table["margin_per_round"][1])


def test_in_one_round_the_dealer_is_the_first_seat_and_reaping_is_as_rare_as_its_deal():
    results = tournament("dovolno", ["greedy", "greedy"], 40_000, rounds=1)
    assert results.turn_order["margin_per_round"].tolist() == pytest.approx(results.seats["margin_per_round"])
    assert results.turn_order["margin_low"][0] > 0
    reaping = results.combinations.set_index(["combination", "agent"]).loc["Reaping", "greedy"]
    assert reaping["rate"] == pytest.approx(12 * 135_751 / 377_348_994, rel=0.25)  # 12 C(44, 4) / C(48, 8)


def test_ratings_of_two_agents_are_the_elo_of_their_score():
    results = tournament("dovolno", ["heuristic", "greedy"], 1000, rounds=3)
    rate, (first, second) = results.table["win_rate"][0], results.ratings.itertuples()
    assert first.rating - second.rating == pytest.approx(400 * np.log10(rate / (1 - rate)), abs=1)
    assert 0 < first.rating_low < first.rating < first.rating_high


def test_truncated_matches_are_counted_apart_and_won_by_nobody():
    results = tournament("seasons", ["random", "random"], 8, max_steps=20)
    assert results.table["truncated"].tolist() == [8, 8]
    assert results.table["win_rate"].tolist() == [0, 0]
    assert (
        json.loads(json.dumps(results.summary(), allow_nan=False))["results"][0]["margin_per_round"] is None
    )


def test_precision_sizes_the_run():
    loose, tight = (tournament("dovolno", ["heuristic", "greedy"], precision=x, rounds=1) for x in (0.3, 0.1))
    row = tight.table.iloc[0]
    assert 0.06 < row["margin_high"] - row["margin_per_round"] <= 0.1
    assert tight.matches_per_lineup == pytest.approx(9 * loose.matches_per_lineup, rel=0.01)


def test_against_table_is_the_tournaments_first_row():
    game = make_game("prigorok", players=3, rounds=1)
    row = tournament(game, ["random", "greedy"], 30, 4).table.iloc[0, 1:].to_dict()
    assert against_table(game, "random", "greedy", 30, 4) == row


def test_the_output_folder_keeps_names_as_text_and_is_never_overwritten(tmp_path):
    bot, out = Lowest(), tmp_path / "отчёт 1"
    bot.name = "=1+<b>$x_$</b>"
    results = tournament("dovolno", [bot, "greedy"], 300, out=out, rounds=1)
    matches, page = pd.read_csv(out / "matches.csv"), (out / "report.html").read_text("utf-8")
    assert len(matches) == 300
    assert set(matches["agent_0"]) == {"'" + bot.name, "greedy"}
    assert json.loads((out / "summary.json").read_text("utf-8")) == results.summary()
    assert "=1+&lt;b&gt;" in page and "<b>" not in page
    assert page.count('src="data:image/png') == page.count("src=") == 3
    with pytest.raises(ValueError, match="already exists"):
        tournament("dovolno", ["random", "greedy"], 2, out=out)
    assert (out / "report.html").read_text("utf-8") == page


@pytest.mark.parametrize(
    ("agents", "arguments", "message"),
    [
        (["greedy"], {}, "2 to 32 agents"),
        (["greedy", "random"], {"matches": 0}, "matches"),
        (["greedy", "random"], {"matches": 4, "precision": 0.1}, "not both"),
        (["greedy", "random"], {"precision": 0}, "precision"),
        (["greedy", "random"], {"precision": 1e-9}, "would take over"),
        (["greedy", "bots:Broken"], {"seed": 7}, "seed 7"),
    ],
)
def test_mistakes_are_named(agents, arguments, message):
    with pytest.raises(ValueError, match=message):
        tournament("dovolno", agents, **arguments)


def test_a_lead_has_one_interval_from_either_side():
    results = tournament("dovolno", ["heuristic", "greedy", "random"], 10, 0, workers=1, rounds=3)
    meetings = results.head_to_head
    assert sorted(meetings["margin_low"]) == pytest.approx(sorted(-meetings["margin_high"]))
