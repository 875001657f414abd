"""Best responses and equilibria of a game in sequence form. Nothing here knows any rules.

A *policy* gives each sequence the chance of its last move. A *plan* gives it the chance that its seat
makes all of its moves. One array serves both seats. Margins are summed over the form's deals.
"""

from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array
from sunwise.evaluation.exact.tree import SequenceForm
from sunwise.evaluation.jobs.runner import stop_if_abandoned

SEATS = (0, 1)
_RARE = 1e-3  # the average policy keeps traces of its first guesses, which are dropped up to this chance


class Equilibrium(NamedTuple):
    policy: np.ndarray
    value: float  # the dealer's margin when both seats play the policy
    exploitability: float


def plan_of(form: SequenceForm, policy: np.ndarray) -> np.ndarray:
    plan = np.ones(len(policy))
    _fill_plan(form.decisions, policy, plan)
    return plan


def margin_between(form: SequenceForm, seat: int, plan: np.ndarray, rivals_plan: np.ndarray) -> float:
    gains = np.zeros(len(plan))
    _add_gains(form.payoffs, seat, rivals_plan, gains)
    return float((gains * plan).sum())


def best_response(form: SequenceForm, seat: int, rivals_plan: np.ndarray) -> tuple[float, np.ndarray]:
    """A seat's best margin, and a policy that wins it."""
    gains, policy = np.zeros((2, len(rivals_plan)))
    _add_gains(form.payoffs, seat, rivals_plan, gains)
    _respond(form.decisions, seat, gains, policy)
    return float(gains[seat]), policy


def equilibrium(form: SequenceForm, tolerance: float) -> Equilibrium:
    """Predictive CFR+ with quadratic averaging, until the exploitability is at most `tolerance` a deal."""
    own = [form.decisions[form.decisions["player"] == seat] for seat in SEATS]
    regrets, gains, total = np.zeros((3, len(form.actions)))
    policy = np.ones(len(form.actions))
    _normalise(form.decisions, policy, 0.0)
    plan = plan_of(form, policy)
    done, due = 0, 16
    while True:
        for done in range(done + 1, due + 1):  # noqa: B020
            stop_if_abandoned()
            for seat in SEATS:
                _add_gains(form.payoffs, seat, plan, gains)
                _learn(own[seat], gains, regrets, policy)
                _fill_plan(own[seat], policy, plan)
                _add_plan(own[seat], plan, float(done) ** 2, total)
        # Where the average hardly ever arrives, it has learnt nothing, and the latest policy stands.
        average = total / done**3 + _RARE**2 * policy
        _normalise(form.decisions, average, min(_RARE, 1 / done))
        played = plan_of(form, average)
        exploitability = sum(best_response(form, seat, played)[0] for seat in SEATS) / 2
        if exploitability <= tolerance * form.ways:
            return Equilibrium(average, margin_between(form, 0, played, played), max(exploitability, 0.0))
        due += max(due // 4, 16)


@kernel
def _fill_plan(decisions: Array, policy: Array, plan: Array) -> None:
    for decision in decisions:
        for move in range(decision.first, decision.first + decision.width):
            plan[move] = plan[decision.parent] * policy[move]


@kernel
def _add_plan(decisions: Array, plan: Array, weight: float, total: Array) -> None:
    for decision in decisions:
        for move in range(decision.first, decision.first + decision.width):
            total[move] += weight * plan[move]


@kernel
def _add_gains(payoffs: Array, seat: int, plan: Array, gains: Array) -> None:
    """Adds what each of a seat's sequences earns by itself, against the other's plan."""
    for payoff in payoffs:
        gains[payoff.sequences[seat]] += (1 - 2 * seat) * payoff.margin * plan[payoff.sequences[1 - seat]]


@kernel
def _respond(decisions: Array, seat: int, gains: Array, policy: Array) -> None:
    for index in range(len(decisions) - 1, -1, -1):
        decision = decisions[index]
        if decision.player == seat:
            best = decision.first + 0
            for move in range(decision.first, decision.first + decision.width):
                best = move if gains[move] > gains[best] else best
            policy[best] = 1
            gains[decision.parent] += gains[best]


@kernel
def _learn(decisions: Array, gains: Array, regrets: Array, policy: Array) -> None:
    """One seat's step. It expects the latest regrets once more, and leaves its `gains` zeroed."""
    for index in range(len(decisions) - 1, -1, -1):
        decision = decisions[index]
        moves, value, total = range(decision.first, decision.first + decision.width), 0.0, 0.0
        for move in moves:
            value += policy[move] * gains[move]
        gains[decision.parent] += value
        for move in moves:
            regrets[move] = max(regrets[move] + gains[move] - value, 0.0)
            gains[move] = max(regrets[move] + gains[move] - value, 0.0)
            total += gains[move]
        for move in moves:
            if total > 0:
                policy[move] = gains[move] / total
            gains[move] = 0


@kernel
def _normalise(decisions: Array, weights: Array, least: float) -> None:
    """Turns weights into a policy, without the moves that have less than the share `least`."""
    for decision in decisions:
        own = weights[decision.first : decision.first + decision.width]
        total = kept = 0.0
        for weight in own:
            total += weight
        for move in range(len(own)):
            own[move] *= own[move] >= least * total
            kept += own[move]
        for move in range(len(own)):
            own[move] /= kept
