"""Bradley–Terry ratings on the Elo scale, fitted by choix, with empirical-likelihood intervals.

An end of an interval is the rating after the groups of deals are reweighted, as far towards that end as
their likelihood allows. One imagined group is among them, in which every meeting goes that way. Like the
Clopper–Pearson interval's imagined trial, it allows for results that are too rare to have been seen.
"""

import choix
import numpy as np
from scipy.optimize import brentq
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from sunwise.evaluation.statistics import LEVEL, Estimate
from sunwise.evaluation.tournaments.tally import Tally

ELO = 400 / np.log(10)
_DEVIANCE = ndtri((1 + LEVEL) / 2) ** 2


def _fit(wins: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    return choix.ilsr_pairwise_dense(wins, initial_params=start, max_iter=10_000, tol=1e-6)


def _tilt(pulls: np.ndarray) -> np.ndarray:
    """The weights with the largest mean of `pulls` that a likelihood-ratio test would not reject."""
    gaps = (pulls.max() - pulls) / max(np.ptp(pulls), 1e-300)

    def weights(power: float) -> np.ndarray:
        shares = 1 / (1 + np.exp(power) * gaps)
        return shares / shares.mean()

    if not gaps.any():
        return np.ones(len(pulls))
    return weights(brentq(lambda power: -2 * np.log(weights(power)).sum() - _DEVIANCE, -12, 40, xtol=1e-4))


def _reach(wins: np.ndarray, strengths: np.ndarray, leverage: np.ndarray) -> np.ndarray | None:
    """The strengths at one end of an interval, or None where nothing bounds that end.

    A win of i over j moves the rating towards the end by `leverage[i] - leverage[j]`.
    """
    effects = leverage[:, None] - leverage
    meetings = wins.mean(axis=0) + wins.mean(axis=0).T
    groups = np.concatenate([wins, [meetings * (1 + np.sign(effects.round(12))) / 2]])
    surprise = effects * expit(strengths - strengths[:, None])
    tilted = np.tensordot(_tilt(np.tensordot(groups, surprise)), groups, 1)
    if not tilted[meetings > 0].all() and connected_components(tilted, connection="strong")[0] > 1:
        return None  # some agents never lost to the rest, and may be any distance above them
    return _fit(tilted, strengths)


def ratings(tally: Tally) -> list[Estimate]:
    """For each agent, from who finished above whom; the mean is 0."""
    wins = (tally.above + (tally.meetings - tally.above).transpose(0, 2, 1)) / 2
    total = wins.sum(axis=0)
    np.fill_diagonal(total, 0)
    if connected_components(total)[0] > 1:  # as when a tournament ends early
        return [Estimate(np.nan, np.nan, np.nan)] * len(total)
    total += 0.5 * (total + total.T > 0)  # one imagined tie for each pair keeps an unbeaten agent's finite
    strengths = _fit(total)
    if tally.groups < 2:
        return [Estimate(float(ELO * strength), np.nan, np.nan) for strength in strengths]
    chances = expit(strengths[:, None] - strengths)
    information = (total + total.T) * chances * chances.T
    leverages = np.linalg.pinv(np.diag(information.sum(axis=1)) - information, 1e-12, hermitian=True)

    def end(agent: int, sign: int) -> float:
        reached = _reach(wins, strengths, sign * leverages[agent])
        return sign * (
            np.inf if reached is None else float(ELO * max(sign * reached[agent], sign * strengths[agent]))
        )

    return [Estimate(float(ELO * strength), end(a, -1), end(a, 1)) for a, strength in enumerate(strengths)]
