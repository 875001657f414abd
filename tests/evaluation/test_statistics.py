"""Intervals against known answers, and their coverage on simulated data."""

import numpy as np
import pytest
from scipy import stats

from sunwise.evaluation.statistics import (
    groups_needed,
    mean,
    proportion,
    ratio,
    ratio_difference,
    repeated_proportion,
    unseen_variance,
)


def coverage(estimate, truth):
    random = np.random.default_rng(0)
    return np.mean([low <= truth <= high for _, low, high in (estimate(random) for _ in range(2000))])


def test_ratios_cover_when_groups_differ_in_length():
    def estimate(random):
        rounds = random.integers(2, 20, size=60)
        return ratio(random.normal(0.7 * rounds, 4 * rounds**0.5), rounds)

    assert coverage(estimate, 0.7) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_proportions_cover_when_matches_in_a_group_go_together(rate):
    def estimate(random):
        wins = random.binomial(4, random.beta(2 * rate, 2 * (1 - rate), size=80))
        return proportion(wins.astype(float), np.full(80, 4.0))

    assert coverage(estimate, rate) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("chance", [0.003, 0.01, 0.03, 0.1, 0.3])
def test_ratios_cover_when_few_groups_differ(chance):
    def estimate(random):
        totals, ones = random.binomial(1, chance, 100) * random.exponential(5, 100), np.ones(100)
        return ratio(totals, ones, unseen_variance(totals != 0, 7, ones))

    assert coverage(estimate, 5 * chance) > 0.92


def test_a_clean_sweep_still_has_an_interval():
    exact = stats.binomtest(50, 50).proportion_ci()
    assert proportion(np.full(50, 2.0), np.full(50, 2.0)) == pytest.approx((1, exact.low, 1))


@pytest.mark.parametrize("repeats", [1, 3, 30])
def test_a_rate_that_was_never_seen_has_an_interval_just_under_one_seen_once(repeats):
    def high(seen):
        return repeated_proportion(1.0 * (np.arange(20) < seen), np.full(20, 24.0 * repeats), repeats).high

    exact = stats.binomtest(0, 480).proportion_ci().high  # the repeats add nothing to 480 trials
    assert exact < high(0) < 1.5 * exact
    assert high(0) < high(1) < 1.4 * high(0) and high(1) < high(2) < high(10)


@pytest.mark.parametrize("repeats", [1, 6])
@pytest.mark.parametrize("rate", [0.002, 0.006, 0.012, 0.05, 0.5, 0.994])
def test_rates_of_repeated_trials_cover(rate, repeats):
    def estimate(random):
        return repeated_proportion(
            repeats * random.binomial(24, rate, 20), np.full(20, 24 * repeats), repeats
        )

    assert coverage(estimate, rate) >= 0.94


def test_differences_are_paired():
    random, ones = np.random.default_rng(0), np.ones(30)
    first = random.normal(size=30)
    second = first + random.normal(0, 0.1, size=30)
    _, *ends = ratio_difference((first, ones), (second, ones))
    assert ends == pytest.approx(stats.ttest_rel(first, second).confidence_interval())


def test_one_group_gives_no_interval():
    value, low, high = mean(np.array([3.0]))
    assert value == 3 and np.isnan([low, high]).all()


def test_a_run_sized_by_a_pilot_nearly_always_reaches_its_precision():
    random = np.random.default_rng(0)
    sizes = [groups_needed(mean(random.normal(size=200)), 200, 0.05) for _ in range(500)]
    assert np.mean([mean(random.normal(size=size)).half_width <= 0.05 for size in sizes]) >= 0.97
    assert np.mean(sizes) < 1.4 * (1.96 / 0.05) ** 2
