"""A 95% interval holds the truth at least 93% of the time. benchmarks/intervals.py tries many more tables."""

import json
from functools import partial

import numpy as np
import pytest
from scipy import stats

import intervals
from sunwise.envs import make_game
from sunwise.evaluation import Results, tournament
from sunwise.evaluation.statistics import proportion, row_means, share, skewed_ratio
from sunwise.evaluation.tournaments import tables
from sunwise.evaluation.tournaments.ratings import ratings
from sunwise.evaluation.tournaments.tally import MAX_GROUPS, Tally
from sunwise.training.sweeps.results import across_seeds

GAME = make_game("dovolno")


def duel(both, split, neither):
    """Two agents, by how many deals the first won from both seats, from one and from neither."""
    wins = np.repeat([2.0, 1.0, 0.0], [both, split, neither])
    tally = Tally(len(wins), 2, 2, len(GAME.lines))
    tally.matches[:] = tally.rounds[:] = tally.meetings[:, 0, 1] = tally.meetings[:, 1, 0] = 2
    tally.wins[:] = np.column_stack([wins, 2 - wins])
    tally.above[:, 0, 1], tally.above[:, 1, 0] = wins, 2 - wins
    return Results(GAME, ["a", "b"], 0, 2 * len(wins), 1, tally)


def exact_coverage(rate, matches, interval, truth):
    """Over every outcome of independent matches that is not vanishingly rare."""
    deals, chances = matches // 2, [rate**2, 2 * rate * (1 - rate), (1 - rate) ** 2]
    outcomes = [(deals - a - b, a, b) for a in range(deals + 1) for b in range(deals + 1 - a)]
    weights = stats.multinomial.pmf(outcomes, deals, chances)
    likely = [
        (interval(duel(*each)), weight)
        for each, weight in zip(outcomes, weights, strict=True)
        if weight > 5e-4
    ]
    return sum(weight for (low, high), weight in likely if low <= truth <= high)


@pytest.mark.parametrize(
    ("rate", "matches"), [(0.5, 4), (0.95, 4), (0.5, 20), (0.95, 20), (0.99, 100), (0.99, 200)]
)
def test_ratings_cover(rate, matches):
    truth = 200 * np.log10(rate / (1 - rate))  # half of the gap in Elo, since the mean is 0
    assert exact_coverage(rate, matches, lambda found: ratings(found.tally)[0][1:], truth) >= 0.93


@pytest.mark.parametrize("rate", [0.002, 0.008, 0.02, 0.05, 0.2])
def test_rare_rates_cover(rate):
    ends = [proportion(1.0 * (np.arange(20) < count), np.ones(20)) for count in range(21)]
    held = [low <= rate <= high for _, low, high in ends]
    assert stats.binom.pmf(range(21), 20, rate) @ held >= 0.95


def test_an_unbeaten_agent_has_a_floor_below_its_rating_and_no_ceiling():
    results = duel(5, 0, 0)
    first, second = ratings(results.tally)
    assert first.low < 100 < first.value and first.high == np.inf
    assert second == pytest.approx((-first.value, -np.inf, -first.low))
    assert json.loads(json.dumps(results.summary(), allow_nan=False))["results"][0]["rating_ci"][1] is None
    assert "nothing limits the gap" in tables.ratings(results).note


def test_agents_that_split_every_deal_are_not_known_to_be_equal():
    _, low, high = ratings(duel(0, 10, 0).tally)[0]
    assert low < -30 and high > 30


def test_agents_that_never_met_have_no_ratings():
    assert np.isnan(ratings(Tally(5, 3, 2, 0))).all()


@pytest.mark.parametrize("deals", [(2, 0, 0), (10, 0, 0), (0, 10, 0), (6, 3, 1), (60, 30, 10)])
def test_the_difference_of_two_win_rates_agrees_with_them(deals):
    results = duel(*deals)
    rate, gap = results.table.iloc[0], results.differences.iloc[0]
    for end in "low", "high":
        assert gap[f"win_difference_{end}"] == pytest.approx(2 * rate[f"win_rate_{end}"] - 1)


def test_a_lead_that_every_deal_repeats_is_not_taken_for_certain():
    results = duel(50, 0, 0)
    results.tally.margin[:], results.tally.margin_squares[:] = [2, -2], 2
    row = results.table.iloc[0]  # 4 deals in 100 could go the other way unseen, and make it 0.92
    assert row["margin_per_round"] == 1 and 0.8 < row["margin_low"] < 0.95


def test_four_wins_of_four_are_within_noise():
    assert duel(2, 0, 0).verdicts() == ["The difference between a and b is within noise."]


def test_a_difference_of_margins_stands_beside_the_lead_that_is_half_of_it():
    results = tournament("dovolno", ["heuristic", "greedy"], 100, rounds=1)
    row, lead = results.summary()["differences"][0], results.head_to_head["margin_per_round"][0]
    assert row["head_to_head_lead"] == lead != 0
    assert row["margin_difference"] == pytest.approx(2 * lead)


@pytest.mark.slow
@pytest.mark.parametrize("matches", intervals.SIZES)
def test_every_figure_of_a_real_tournament_covers(matches):
    """With 400 trials, the worst of two dozen figures that cover 95% is seldom under 91%."""
    tally = intervals.pool("dovolno", 2, 1, "heuristic random")
    case = intervals.Case("", partial(intervals.table_figures, tally), MAX_GROUPS, 2)
    assert min(intervals.coverage(case, matches, 400).values()) >= 0.91


def test_the_simulation_would_notice_intervals_that_are_too_narrow():
    values = np.random.default_rng(0).normal(size=5000)

    def figures(drawn):
        centre, half = values[drawn].mean(), len(drawn) ** -0.5  # one standard error
        return {"mean": [(centre, centre - half, centre + half)]}

    found = intervals.coverage(intervals.Case("", figures, len(values)), 20, 1000)
    assert found["mean"] == pytest.approx(0.68, abs=0.05)


@pytest.mark.parametrize("size", intervals.SIZES)
@pytest.mark.parametrize("chance", [0.01, 0.1])
def test_means_of_rare_large_costs_cover(size, chance):
    random = np.random.default_rng(0)
    costs = 5.0 * (random.random((1000, size)) < chance) + random.normal(0, 0.1, (1000, size))
    _, low, high = row_means(costs, 5)
    assert ((low <= 5 * chance) & (5 * chance <= high)).mean() >= 0.93
    assert skewed_ratio(costs[0], np.ones(size), 5)[1:] == pytest.approx((low[0], high[0]))


def test_a_share_of_an_uncertain_gain_has_no_interval_from_few_groups():
    gains = np.random.default_rng(0).normal(1, 1, (2, 100))
    assert np.isnan(share(*gains[:, :10]).low) and share(*gains).low < 1 < share(*gains).high


def test_seeds_that_agree_do_not_make_a_sweep_certain():
    row = across_seeds(np.ones(3), np.full(3, 2.0), 4)
    assert row["win_rate_low"] < 0.9 and row["win_rate_high"] == 1
    assert row["margin_per_round"] == 2 and np.isnan(row["margin_low"])
