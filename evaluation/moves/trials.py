"""The rollouts behind every printed value: some moves, each played out on the same believed deals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sunwise.agents.search.rollouts import Move, view_keys
from sunwise.agents.search.valuation import LANES, Model, match_swing, sample_keys, sample_moves
from sunwise.envs import View, Views
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.verbs import TERMINATED
from sunwise.evaluation.moves.reasons import Tried, explain, reasons_of
from sunwise.evaluation.moves.wording import Reason
from sunwise.evaluation.statistics import Distribution, Estimate, distribution, row_means

MATCH_SWING = 0.5  # by how much an ending that no sample showed might move the chance of winning the match
_VERDICT_SAMPLES = 64
_REASON_SAMPLES = 2000  # rollouts of each move from which its reason is read


class Outcomes(NamedTuple):
    """How the mover's rounds ended. The first four are views × samples × moves."""

    margin: np.ndarray
    match: np.ndarray  # the chance of winning it
    own_stop: np.ndarray  # whether the mover won the round by stopping it
    any_stop: np.ndarray
    hands: np.ndarray  # views × samples: equal for neighbouring samples that share a guess at the hands
    states: np.ndarray  # where the rollouts of the first samples ended

    def stop_chances(self, move: int) -> np.ndarray:
        """Three rows, by view: how often the mover stops the round, a rival does, and nobody does."""
        mover, anyone = self.own_stop[..., move], self.any_stop[..., move]
        return np.mean([mover, anyone & ~mover, ~anyone], axis=2)


def outcomes_of(views: Views, moves: Sequence[Move], model: Model, samples: int, key: int) -> Outcomes:
    """Plays the samples in batches that fit in cache. A view's deals depend on it and `key` alone."""
    keys, step, batches = view_keys(views, key), max(LANES // len(moves), 1), []
    for start in range(0, samples, step):
        batch = range(start, min(start + step, samples))
        (margin, match, states), hands = sample_moves(views, moves, model, sample_keys(keys, batch))
        if start == 0:
            first_states = states
        stoppers = reasons_of(views.game).stoppers(views.game, states).reshape(*margin.shape, -1)
        own_stop = stoppers[np.arange(len(views)), ..., views.seat]
        batches.append((margin, match, own_stop, stoppers.any(axis=-1), hands))
    joined = [np.concatenate(parts, axis=1) for parts in zip(*batches, strict=True)]
    return Outcomes._make([*joined, first_states])


class Figures(NamedTuple):
    """A value or a loss, in points of margin and in the chance of winning the match."""

    margin: Estimate
    match: Estimate

    def of(self, reward: str) -> Estimate:
        return self.margin if reward == "margin" else self.match


class Trial:
    """The outcomes of some moves of one view, as values, losses and reasons. A move goes by its index."""

    def __init__(self, view: View, moves: Sequence[Move], model: Model, samples: int, key: int) -> None:
        self.view, self.moves = view, moves
        self.outcomes = outcomes_of(view.batch, moves, model, samples, key)
        self._results = np.array([self.outcomes.margin[0].T, self.outcomes.match[0].T])  # 2 × moves × samples
        self._reasons = reasons_of(view.game)
        self._tried: dict[int, Tried] = {}
        margin_swing = odds_of(view.game).table.spread
        self._swings = np.array([margin_swing, min(2 * match_swing(view.batch), MATCH_SWING)])

    def _figures(self, results: np.ndarray, is_certain: bool, least_chance: float) -> Figures:
        """Unless the result is certain, they allow for an ending that no sample showed."""
        means = row_means(results, 0.0 if is_certain else self._swings, self.outcomes.hands)
        margin, match = np.round(means, 12).T + 0.0  # the mean of equal chances may be off in its last bit
        return Figures(Estimate(*margin.tolist()), Estimate(*match.clip(least_chance, 1).tolist()))

    def _is_final(self, move: int) -> bool:
        return self._reasons.is_final(self.view, self.moves[move])

    def endings(self, move: int) -> np.ndarray:
        lanes = np.arange(move, len(self.outcomes.states), len(self.moves))
        return take_records(self.outcomes.states, lanes[:_REASON_SAMPLES])

    def stop_chances(self, move: int) -> list[float]:
        return self.outcomes.stop_chances(move)[:, 0].tolist()

    def value(self, move: int) -> Figures:
        return self._figures(self._results[:, move], self._is_final(move), least_chance=0)

    def distribution(self, move: int) -> Distribution:
        return distribution(self._results[0, move])

    def loss(self, move: int, best: int) -> Figures:
        is_certain = move == best or (self._is_final(move) and self._is_final(best))
        return self._figures(self._results[:, best] - self._results[:, move], is_certain, least_chance=-1)

    def verdict(self, move: int) -> str | None:
        return self.tried(move).verdict

    def tried(self, move: int) -> Tried:
        if move not in self._tried:
            actions, endings = self.moves[move], self.endings(move)
            margin, chance = self._results[:, move].mean(axis=1).tolist()
            verdict = _verdict(self.view, endings) if self._reasons.ends_round(self.view, actions) else None
            self._tried[move] = Tried(
                actions, self._reasons.summary(self.view, actions, endings), margin, chance, verdict
            )
        return self._tried[move]

    def reason(self, worse: int, better: int, reward: str, is_clear: bool) -> Reason:
        return explain(self.view, self.tried(worse), self.tried(better), reward, is_clear)


def _verdict(view: View, endings: np.ndarray) -> str | None:
    """How the match has ended for the view's seat, if it has done so alike in all of these states."""
    if (endings["status"] != TERMINATED).any():
        return None
    winners = endings["winners"].astype(np.int64)
    verdicts = np.where(
        winners == 1 << view.seat, "won", np.where(winners >> view.seat & 1, "shared", "lost")
    )
    return str(verdicts[0]) if (verdicts == verdicts[0]).all() else None


def deciding_question(
    view: View, best_and_next: Sequence[Move], model: Model, samples: int, key: int, reward: str
) -> str | None:
    """What a typed position leaves open, if under some answer to that the best move is not the better one."""
    question, answers = reasons_of(view.game).left_open(view)
    for answer in answers:
        trial = Trial(answer, best_and_next, model, max(samples // 2, 2), key)
        if trial.loss(0, 1).of(reward).value > 0:
            return question
    return None


def is_sure_loss(view: View, move: Move, model: Model, key: int) -> bool:
    """Whether the move ends the match and loses it, on every deal that is tried."""
    is_last = reasons_of(view.game).ends_round(view, move)
    return is_last and Trial(view, [move], model, _VERDICT_SAMPLES, key).verdict(0) == "lost"
