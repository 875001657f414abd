"""Fits a lookup table, a short rule and a threshold for the call to trials."""

import math
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sunwise.agents.calls.rule import TERMS, CallRule, counts, is_open
from sunwise.agents.calls.table import AXES, MOST_CELLS, Bands, CallTable, cells_of
from sunwise.evaluation.calls.sampling import Trials

PASSES = 2  # a call's worth depends on the later answers, so the second pass takes them from the first
LARGEST_WEIGHTS = range(8, 26)  # tried in turn, so that the others fall near whole numbers
MOST_BANDS = 4  # on one axis of a table
FINALISTS = 12  # tables that are played out on the trials, of those that seem best
_SMOOTHING = 1e-5  # the price of large weights, which keeps the objective's edge soft


def _at_stake(trials: Trials, continues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The open calls that a policy comes to, and what continuing gains at each if it answers the rest."""
    asked = trials.reached(continues) & is_open(trials.calls)
    return asked, (trials.follow(continues)[1] - trials.calls["stop_margin"].to_numpy())[asked]


def _layouts() -> Iterator[Bands]:
    """Every way to cut two or three axes into bands that makes no more than MOST_CELLS."""
    cuts = {
        name: [
            (axis.starts[0], *more) for n in range(1, MOST_BANDS) for more in combinations(axis.starts[1:], n)
        ]
        for name, axis in AXES.items()
    }
    for names in *combinations(AXES, 2), *combinations(AXES, 3):
        for starts in product(*(cuts[name] for name in names)):
            if math.prod(map(len, starts)) <= MOST_CELLS:
                yield dict(zip(names, starts, strict=True))


def _by_cell(bands: Bands, levels: dict[str, np.ndarray], worth: np.ndarray) -> np.ndarray:
    return np.bincount(cells_of(bands, levels), worth, math.prod(map(len, bands.values())))


def _best_layouts(levels: dict[str, np.ndarray], worth: np.ndarray) -> list[Bands]:
    """Those whose cells best pick out the calls of positive worth. Of equals, the smaller comes first."""
    finest = {name: axis.starts for name, axis in AXES.items()}
    sums = _by_cell(finest, levels, worth)
    corners = dict(zip(finest, np.array(list(product(*finest.values()))).T, strict=True))

    def rank(bands: Bands) -> tuple[float, int]:
        cells = _by_cell(bands, corners, sums)
        return -round(cells.clip(0).sum(), 6), len(cells)

    return sorted(_layouts(), key=rank)[:FINALISTS]


def fit_table(trials: Trials) -> CallTable:
    """The axes, bands and answers that gain most on these trials. A cell in which no call fell says stop."""
    levels = {name: axis.levels(trials.calls) for name, axis in AXES.items()}

    def at_stake(continues: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        asked, worth = _at_stake(trials, continues)
        return {name: each[asked] for name, each in levels.items()}, worth

    def answered(bands: Bands) -> CallTable:
        table = CallTable(bands, tuple((_by_cell(bands, *by_own) > 0).tolist()))
        for _ in range(PASSES - 1):
            gains = _by_cell(bands, *at_stake(table.continues(trials.calls)))
            table = CallTable(bands, tuple((gains > 0).tolist()))
        return table

    by_own = at_stake(trials.calls["own"].to_numpy())
    tables = map(answered, _best_layouts(*by_own))
    return max(
        tables, key=lambda table: (trials.totals(table.continues(trials.calls)).sum(), -len(table.answers))
    )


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
        asked, worth = _at_stake(trials, continues)
        if not asked.any():
            break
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
