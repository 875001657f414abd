"""95% intervals for ratios of sums over independent groups of deals."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, stdtrit

LEVEL = 0.95
ENOUGH = 30  # groups that must differ before their spread alone is trusted
_IMAGINED = 4  # about z², as in Wilson's interval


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


def _around(value: float, errors: np.ndarray, unseen: float) -> Estimate:
    half = _quantile(len(errors)) * (_variance(errors) + unseen) ** 0.5
    return Estimate(value, value - half, value + half)


def unseen_variance(differs: np.ndarray, size: float, counts: np.ndarray) -> float:
    """What to add to the variance of a ratio when few groups differ from an exact tie.

    Agents that seldom choose differently tie on most replayed deals, and the few others understate the
    spread. So a few more are imagined, which differ by `size`. They fade out as real ones come.
    """
    imagined = _IMAGINED * (1 - differs.mean()) * max(1 - differs.sum() / ENOUGH, 0)
    return float(imagined * (size / counts.sum()) ** 2) if counts.sum() else 0.0


def ratio(totals: np.ndarray, counts: np.ndarray, unseen: float = 0.0) -> Estimate:
    """Σ totals / Σ counts, with Student's interval by the delta method. `unseen` is more variance."""
    return _around(*_linearised(totals, counts), unseen)


def mean(values: np.ndarray) -> Estimate:
    """The mean of independent measurements."""
    return ratio(values, np.ones(len(values)))


def row_means(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`mean` for each row of two or more columns: the values, the low ends and the high ends."""
    count, centres = values.shape[1], values.mean(axis=1)
    half = _quantile(count) * values.std(axis=1, ddof=1) / count**0.5
    return centres, centres - half, centres + half


def ratio_difference(
    first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray], unseen: float = 0.0
) -> Estimate:
    """One `ratio` minus another that was measured on the same groups."""
    (a, a_errors), (b, b_errors) = _linearised(*first), _linearised(*second)
    return _around(a - b, a_errors - b_errors, unseen)


def proportion(successes: np.ndarray, trials: np.ndarray, unseen: float = 0.0) -> Estimate:
    """A rate with Wilson's interval, at the sample size that the spread between groups is worth."""
    value, errors = _linearised(successes, trials)
    groups, variance = len(errors), _variance(errors) + unseen
    if np.isnan(variance):
        return Estimate(value, np.nan, np.nan)
    if variance < 1e-20 or value in (0, 1):  # every group agreed: allow for the share that could yet differ
        rest = 1 - ((1 - LEVEL) / 2) ** (1 / groups)
        return Estimate(value, value * (1 - rest), value + (1 - value) * rest)
    spread = _quantile(groups) ** 2 * variance / (value * (1 - value))  # z² / n
    centre = (value + spread / 2) / (1 + spread)
    half = np.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Estimate(value, max(float(centre - half), 0.0), min(float(centre + half), 1.0))


def groups_needed(pilot: Estimate, groups: int, half_width: float) -> int:
    """How many groups give this half-width, allowing for a pilot that understated the spread."""
    inflation = (groups - 1) / chdtri(groups - 1, 0.99)  # the variance's upper 99% limit
    return int(np.ceil(groups * inflation * (pilot.half_width / half_width) ** 2))
