"""Bradley–Terry ratings on the Elo scale, fitted by choix, with bootstrap intervals."""

import choix
import numpy as np

from sunwise.evaluation.statistics import LEVEL, Estimate
from sunwise.evaluation.tally import Tally

RESAMPLES = 1000
ELO = 400 / np.log(10)


def _fit(wins: np.ndarray, met: np.ndarray) -> np.ndarray:
    # One imagined tie for each pair that met keeps an unbeaten agent's rating finite.
    return ELO * choix.ilsr_pairwise_dense(wins + 0.5 * met, max_iter=10_000, tol=1e-6)


def ratings(tally: Tally, seed: int) -> list[Estimate]:
    """For each agent, from who finished above whom; the mean is 0. Whole groups of deals are resampled."""
    wins = (tally.above + (tally.meetings - tally.above).transpose(0, 2, 1)) / 2
    met = (wins + wins.transpose(0, 2, 1)).sum(axis=0) > 0
    fitted = _fit(wins.sum(axis=0), met)
    if tally.groups < 2:
        return [Estimate(float(rating), np.nan, np.nan) for rating in fitted]
    random = np.random.default_rng(seed)
    draws = (random.integers(tally.groups, size=tally.groups) for _ in range(RESAMPLES))
    resampled = [_fit(wins[draw].sum(axis=0), met) for draw in draws]
    lows, highs = np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    # A resample of an agent that never won or never lost is the same every time, and bounds nothing.
    highs[wins.sum(axis=(0, 1)) == 0] = np.inf
    lows[wins.sum(axis=(0, 2)) == 0] = -np.inf
    return [Estimate(*map(float, triple)) for triple in zip(fitted, lows, highs, strict=True)]
