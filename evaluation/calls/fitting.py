"""Fits a short rule for the call to trials."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sunwise.agents.call_rule import TERMS, CallRule, counts, is_open
from sunwise.evaluation.calls.sampling import Trials

PASSES = 2  # a call's worth depends on the later answers, so the second pass takes them from the first
LARGEST_WEIGHTS = range(8, 26)  # tried in turn, so that the others fall near whole numbers
_SMOOTHING = 1e-5  # the price of large weights, which keeps the objective's edge soft


def _best_direction(counted: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """The weights whose tally best picks out the calls of positive worth, by a smooth stand-in for that."""
    spread = np.maximum(counted.std(axis=0), 1e-9)
    inputs = np.column_stack([(counted - counted.mean(axis=0)) / spread, np.ones(len(worth))])
    shares = worth / max(np.abs(worth).sum(), 1e-9)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chance = expit(inputs @ weights)
        slope = 2 * _SMOOTHING * weights - (shares * chance * (1 - chance)) @ inputs
        return _SMOOTHING * weights @ weights - shares @ chance, slope

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B", tol=1e-10).x[:-1] / spread


def _rounded(direction: np.ndarray, counted: np.ndarray, worth: np.ndarray) -> CallRule:
    """The best of several roundings to whole weights, each with its best bar."""
    found = []
    for largest in LARGEST_WEIGHTS:
        weights = np.rint(largest * direction / max(np.abs(direction).max(), 1e-9)).astype(int)
        tallies = (counted @ weights).astype(int)
        least = int(tallies.min()) - 1
        lost = np.bincount(tallies - least, worth).cumsum()  # by stopping at and under each bar
        named = {term.feature: int(weight) for term, weight in zip(TERMS, weights, strict=True)}
        found.append((lost.min(), CallRule(named, least + int(lost.argmin()))))
    return min(found, key=lambda pair: pair[0])[1]


def fit_rule(trials: Trials) -> CallRule:
    """The rule that gains most on these trials, as nearly as a local search finds it."""
    calls, rule = trials.calls, CallRule({}, 0)
    continues = calls["own"].to_numpy()
    for _ in range(PASSES):
        if not (asked := trials.reached(continues) & is_open(calls)).any():
            break
        worth = (trials.follow(continues)[1] - calls["stop_margin"].to_numpy())[asked]
        counted = counts(calls)[asked]
        rule = _rounded(_best_direction(counted, worth), counted, worth)
        continues = rule.continues(calls)
    return rule


def below(trials: Trials, threshold: int, last_turn_stops: bool = False) -> np.ndarray:
    """Where `calls=threshold-N` continues."""
    calls = trials.calls
    return ((calls["points"] < threshold) & ((calls["turns"] > 0) | (not last_turn_stops))).to_numpy()


def fit_threshold(trials: Trials, last_turn_stops: bool = False) -> int:
    """The best threshold that ever continues: a threshold of 1 is `calls=stop`."""
    thresholds = [int(points) + 1 for points in np.unique(trials.calls["points"])[:16]]
    return max(thresholds, key=lambda n: trials.totals(below(trials, n, last_turn_stops)).sum())
