"""95% intervals for ratios of sums over independent groups of deals."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, stdtrit

LEVEL = 0.95


class Estimate(NamedTuple):
    """With fewer than two groups there is no interval, and its ends are NaN."""

    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def _linearised(totals: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
    """A ratio of sums, and each group's first-order share of its error."""
    if not counts.sum():
        return np.nan, np.full(len(counts), np.nan)
    value = totals.sum() / counts.sum()
    return float(value), (totals - value * counts) / counts.sum()


def _variance(errors: np.ndarray) -> float:
    return float((errors**2).sum() * len(errors) / (len(errors) - 1)) if len(errors) > 1 else np.nan


def _quantile(groups: int) -> float:
    return float(stdtrit(groups - 1, (1 + LEVEL) / 2)) if groups > 1 else np.nan


def _around(value: float, errors: np.ndarray) -> Estimate:
    half = _quantile(len(errors)) * _variance(errors) ** 0.5
    return Estimate(value, value - half, value + half)


def ratio(totals: np.ndarray, counts: np.ndarray) -> Estimate:
    """Σ totals / Σ counts, with Student's interval by the delta method."""
    return _around(*_linearised(totals, counts))


def mean(values: np.ndarray) -> Estimate:
    """The mean of independent measurements."""
    return ratio(values, np.ones(len(values)))


def row_means(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`mean` for each row of two or more columns: the values, the low ends and the high ends."""
    count, centres = values.shape[1], values.mean(axis=1)
    half = _quantile(count) * values.std(axis=1, ddof=1) / count**0.5
    return centres, centres - half, centres + half


def ratio_difference(first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray]) -> Estimate:
    """One `ratio` minus another that was measured on the same groups."""
    (a, a_errors), (b, b_errors) = _linearised(*first), _linearised(*second)
    return _around(a - b, a_errors - b_errors)


def proportion(successes: np.ndarray, trials: np.ndarray) -> Estimate:
    """A rate with Wilson's interval, at the sample size that the spread between groups is worth."""
    value, errors = _linearised(successes, trials)
    groups, variance = len(errors), _variance(errors)
    if np.isnan(variance):
        return Estimate(value, np.nan, np.nan)
    if variance < 1e-20:  # every group agreed: allow for the share of groups that could yet differ
        unseen = 1 - ((1 - LEVEL) / 2) ** (1 / groups)
        return Estimate(value, value * (1 - unseen), value + (1 - value) * unseen)
    spread = _quantile(groups) ** 2 * variance / (value * (1 - value))  # z² / n
    centre = (value + spread / 2) / (1 + spread)
    half = np.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Estimate(value, max(float(centre - half), 0.0), min(float(centre + half), 1.0))


def groups_needed(pilot: Estimate, groups: int, half_width: float) -> int:
    """How many groups give this half-width, allowing for a pilot that understated the spread."""
    inflation = (groups - 1) / chdtri(groups - 1, 0.99)  # the variance's upper 99% limit
    return int(np.ceil(groups * inflation * (pilot.half_width / half_width) ** 2))
