"""95% intervals for ratios of sums over independent groups of deals."""

from typing import Any, NamedTuple

import numpy as np
import scipy  # which loads `special` on first use

LEVEL = 0.95
ENOUGH = 30  # groups that must differ before their spread alone is trusted
_IMAGINED = 4  # about z², as in Wilson's interval


class Estimate(NamedTuple):
    """A figure and its 95% interval. With fewer than two groups of samples, the ends are NaN."""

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


def quantile(groups: int) -> float:
    """Student's, for an interval over that many groups."""
    return float(scipy.special.stdtrit(groups - 1, (1 + LEVEL) / 2)) if groups > 1 else np.nan


def _around(value: float, errors: np.ndarray, unseen: float) -> Estimate:
    half = quantile(len(errors)) * (_variance(errors) + unseen) ** 0.5
    return Estimate(value, value - half, value + half)


def _scarcity(count: Any) -> Any:
    """From 1 with no observations to 0 with ENOUGH."""
    return np.maximum(1 - count / ENOUGH, 0)


def unseen_variance(differs: np.ndarray, size: float, counts: np.ndarray) -> float:
    """What to add to the variance of a ratio when few groups differ from an exact tie.

    A few groups may agree by chance, and agents that seldom choose differently tie on most replayed deals.
    So one to four more groups are imagined, which differ by `size`. They fade out as real ones come.
    """
    if not counts.sum():
        return 0.0
    imagined = (1 + (_IMAGINED - 1) * (1 - differs.mean())) * _scarcity(differs.sum())
    return float(imagined * (size / counts.sum()) ** 2)


def ratio(totals: np.ndarray, counts: np.ndarray, unseen: float = 0.0) -> Estimate:
    """Σ totals / Σ counts, with Student's interval by the delta method. `unseen` is more variance."""
    return _around(*_linearised(totals, counts), unseen)


def mean(values: np.ndarray) -> Estimate:
    """The mean of independent measurements."""
    return ratio(values, np.ones(len(values)))


def seed_mean(values: np.ndarray) -> Estimate:
    """`mean` with one more value's worth of variance: Student's interval alone covers too little of three."""
    value, errors = _linearised(values, np.ones(len(values)))
    return _around(value, errors, _variance(errors) / len(values))


def _rare_outcomes(deviations: np.ndarray, least: float | np.ndarray) -> Any:
    """What to add to the sum of squares of each row, when a few of its values hold most of that sum.

    Such a row has probably missed others as large. So a few are imagined, of at least the size `least`.
    """
    squares, fourths = ((deviations**power).sum(axis=-1) for power in (2, 4))
    size = np.maximum(fourths / (squares + 1e-30), np.square(least))  # the square of a large one
    return _IMAGINED * _scarcity(squares / (size + 1e-30)) * size


def skew_variance(totals: np.ndarray, counts: np.ndarray) -> float:
    """What to add to the variance of a ratio when a few groups hold most of it."""
    return float(_rare_outcomes(_linearised(totals, counts)[1], 0))


def skewed_ratio(totals: np.ndarray, counts: np.ndarray, least: float) -> Estimate:
    """`ratio` for totals that are seldom large, such as the costs of mistakes. One can be `least` or more."""
    value, errors = _linearised(totals, counts)
    return _around(value, errors, _rare_outcomes(errors, least / max(counts.sum(), 1)))


def share(parts: np.ndarray, wholes: np.ndarray) -> Estimate:
    """`ratio` of two uncertain gains. Few groups give no interval, since the divisor may be near 0."""
    found = skewed_ratio(parts, wholes, 0)
    return found if len(parts) >= ENOUGH else Estimate(found.value, np.nan, np.nan)


def row_means(
    values: np.ndarray, least: float | np.ndarray = 0.0, clusters: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`skewed_ratio` for the mean of each row of two or more columns: the values, low ends and high ends.

    Neighbouring values with equal `clusters` need not be independent.
    """
    count, centres = values.shape[1], values.mean(axis=1)
    unseen = _rare_outcomes(values - centres[:, None], least) / count**2
    variance = values.var(axis=1, ddof=1) / count
    if clusters is not None:
        firsts = np.flatnonzero(np.broadcast_to(np.diff(clusters, prepend=-1) != 0, values.shape))
        sums = np.add.reduceat((values - centres[:, None]).ravel(), firsts)
        variance = np.maximum(variance, np.bincount(firsts // count, sums**2) / (count * (count - 1)))
    half = quantile(count) * (variance + unseen) ** 0.5
    return centres, centres - half, centres + half


def after_selection(estimate: Estimate, contenders: int) -> Estimate:
    """For the highest of several estimates, or for its lead. Luck helped it there, so its low end is lower.

    That end holds for all the contenders at once, by Bonferroni's bound, and so for whichever was picked.
    """
    wider = scipy.special.ndtri(1 - (1 - LEVEL) / 2 / contenders) / scipy.special.ndtri((1 + LEVEL) / 2)
    return estimate._replace(low=float(estimate.value - wider * (estimate.value - estimate.low)))


def ratio_difference(
    first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray], unseen: float = 0.0
) -> Estimate:
    """One `ratio` minus another that was measured on the same groups."""
    (a, a_errors), (b, b_errors) = _linearised(*first), _linearised(*second)
    return _around(a - b, a_errors - b_errors, unseen)


def _wilson_low(rate: float, spread: float) -> float:
    """`spread` is z² / n."""
    if rate <= 0:
        return 0.0
    return float((rate + spread / 2 - (spread * rate * (1 - rate) + spread**2 / 4) ** 0.5) / (1 + spread))


def _wilson(value: float, size: float, groups: int) -> Estimate:
    """At an effective sample `size`."""
    step, spread = _scarcity(size * min(value, 1 - value)) / (2 * size), quantile(groups) ** 2 / size
    return Estimate(value, _wilson_low(value - step, spread), 1 - _wilson_low(1 - value - step, spread))


def proportion(successes: np.ndarray, trials: np.ndarray, unseen: float = 0.0) -> Estimate:
    """A rate with Wilson's interval, at the effective sample size of correlated trials.

    Wilson's alone covers as little as 84% of rare rates, so it has a continuity correction, which fades
    out as the rarer outcome is seen more often.
    """
    value, errors = _linearised(successes, trials)
    groups, variance = len(errors), _variance(errors) + unseen
    if np.isnan(variance):
        return Estimate(value, np.nan, np.nan)
    if variance < 1e-20 or value in (0, 1):  # every group agreed: allow for the share that could yet differ
        rest = 1 - ((1 - LEVEL) / 2) ** (1 / groups)
        return Estimate(value, value * (1 - rest), value + (1 - value) * rest)
    return _wilson(value, value * (1 - value) / variance, groups)


def repeated_proportion(successes: np.ndarray, trials: np.ndarray, repeats: int) -> Estimate:
    """`proportion` for groups of many trials, each of which is made `repeats` times over.

    A rate that was never seen says nothing of how its successes cluster, and one seen once says little. So
    a few more are imagined, each in all its repeats, and real ones outweigh them as they come.
    """
    value, errors = _linearised(successes, trials)
    count, variance = trials.sum(), _variance(errors)
    if np.isnan(variance):
        return Estimate(value, np.nan, np.nan)
    clustered = variance * count**2 + _IMAGINED * repeats**2
    independent = value * (1 - value) * count + _IMAGINED * repeats
    return _wilson(value, count * independent / clustered, len(errors))


def proportion_difference(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """One `proportion` minus another, with ends that are built from theirs, by Newcombe's method."""

    def side(a: float, b: float) -> float:
        return float(np.sqrt(np.maximum(a**2 + b**2 - 2 * correlation * a * b, 0)))

    value = first.value - second.value
    below = side(first.value - first.low, second.high - second.value)
    above = side(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def correlation(
    first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray], unseen: float = 0.0
) -> float:
    """Of the errors of two ratios. What is `unseen`, or cannot be told, is taken to part them."""
    a, b = _linearised(*first)[1], _linearised(*second)[1]
    scale = ((a @ a + unseen) * (b @ b + unseen)) ** 0.5
    return float((a @ b - unseen) / scale) if scale > 1e-20 else -1.0


def groups_needed(pilot: Estimate, groups: int, half_width: float) -> int:
    """How many groups give this half-width, allowing for a pilot that understated the spread."""
    inflation = (groups - 1) / scipy.special.chdtri(groups - 1, 0.99)  # the variance's upper 99% limit
    return int(np.ceil(groups * inflation * (pilot.half_width / half_width) ** 2))


def columns(name: str, estimate: Estimate, stem: str | None = None) -> dict[str, Any]:
    stem = stem or name
    return {name: estimate.value, f"{stem}_low": estimate.low, f"{stem}_high": estimate.high}


Distribution = list[tuple[float, float]]  # each value in ascending order, with its probability


def distribution(samples: np.ndarray) -> Distribution:
    values, counts = np.unique(samples.round(6) + 0.0, return_counts=True)
    return list(zip(values.tolist(), (counts / len(samples)).tolist(), strict=True))
