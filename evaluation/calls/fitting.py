"""Fits a short rule for the call to trials."""

import numpy as np

from sunwise.agents.call_rule import CallRule, Condition, Line
from sunwise.envs.bits import lowest, without_lowest
from sunwise.envs.jit import kernel
from sunwise.envs.verbs import Array
from sunwise.evaluation.calls.sampling import Trials

LINES = 4  # reasons to continue; "otherwise stop" is the fifth line
PASSES = 3
PRICE = 0.002  # the points a round that a condition must earn, or it is not worth remembering

# Each in the direction that favours continuing.
CONDITIONS = (
    *(Condition("points", True, limit) for limit in (1, 2, 3, 4, 5, 6, 7, 8, 10, 12)),
    *(Condition("turns", False, limit) for limit in range(1, 7)),
    *(Condition("need", True, limit) for limit in (1, 2)),
    *(Condition(name, False, limit) for name in ("useful", "ready") for limit in (1, 2)),
    *(Condition("helpers", False, limit) for limit in (2, 3, 5)),
    *(Condition("rival_need", False, limit) for limit in (2, 3, 4)),
    *(Condition("rival_outs", True, limit) for limit in (0, 1, 2, 3)),
    Condition("rival_new_outs", True, 0),
)


@kernel
def _add_to_lines(kinds: Array, worth: Array, sums: Array) -> None:
    """Adds each kind of call's worth to every line a ≤ b ≤ c whose conditions are among the kind's bits."""
    for row in range(len(kinds)):
        firsts = kinds[row]
        while firsts:
            seconds = firsts
            while seconds:
                thirds = seconds
                while thirds:
                    sums[lowest(firsts), lowest(seconds), lowest(thirds)] += worth[row]
                    thirds = without_lowest(thirds)
                seconds = without_lowest(seconds)
            firsts = without_lowest(firsts)


def _best_line(kinds: np.ndarray, worth: np.ndarray, price: float) -> Line | None:
    """The one to three conditions whose calls are worth most, less their price."""
    sums = np.zeros((len(CONDITIONS),) * 3)
    _add_to_lines(kinds, worth, sums)
    a, b, c = np.indices(sums.shape)
    merit = sums - price * (1 + (a != b) + (b != c))
    best = sorted(set(np.unravel_index(merit.argmax(), merit.shape)))
    return tuple(CONDITIONS[index] for index in best) if merit.max() > 0 else None


def fit_rule(trials: Trials) -> CallRule:
    """Improves one line at a time, and keeps a change only if the whole rule then gains more."""
    calls, price = trials.calls, PRICE * trials.rounds.sum()
    holds = np.column_stack([condition.holds(calls) for condition in CONDITIONS])
    kinds, kind = np.unique(holds @ (1 << np.arange(len(CONDITIONS))), return_inverse=True)
    reaping, stop_margin = calls["reaping"].to_numpy() > 0, calls["stop_margin"].to_numpy()

    def merit(rule: CallRule) -> float:
        return trials.totals(rule.continues(calls)).sum() - price * sum(map(len, rule.lines))

    rule, most = CallRule(()), 0.0
    for attempt in range(PASSES * LINES):
        slot = attempt % LINES
        rest = CallRule(rule.lines[:slot] + rule.lines[slot + 1 :])
        continues = rule.continues(calls)
        open_calls = trials.reached(continues) & ~rest.continues(calls) & ~reaping
        worth = np.bincount(kind, (trials.follow(continues)[1] - stop_margin) * open_calls)
        line = _best_line(kinds, worth, price)
        changed = rest if line is None else CallRule((*rest.lines[:slot], line, *rest.lines[slot:]))
        if (found := merit(changed)) > most:
            rule, most = changed, found
    return rule


def below(trials: Trials, threshold: int, last_turn_stops: bool = False) -> np.ndarray:
    """Where `calls=threshold-N` continues."""
    calls = trials.calls
    return ((calls["points"] < threshold) & ((calls["turns"] > 0) | (not last_turn_stops))).to_numpy()


def fit_threshold(trials: Trials, last_turn_stops: bool = False) -> int:
    """The best threshold that ever continues: a threshold of 1 is `calls=stop`."""
    thresholds = [int(points) + 1 for points in np.unique(trials.calls["points"])[:16]]
    return max(thresholds, key=lambda n: trials.totals(below(trials, n, last_turn_stops)).sum())
