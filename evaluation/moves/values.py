"""What every legal move of a view is worth, in points and in the chance of winning the match."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents.calls.policies import sample_keys
from sunwise.agents.search.rollouts import Move, view_keys
from sunwise.agents.search.valuation import Model, horizon_of, match_swing, sample_moves
from sunwise.agents.search.whole_moves import whole_moves
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold, whole_number
from sunwise.envs import View
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import check_reward
from sunwise.evaluation.moves.models import MATCH_SWING, MAX_SAMPLES, Basis, batches, model_of
from sunwise.evaluation.moves.reasons import Contrast, Reason, reasons_of
from sunwise.evaluation.reports.formatting import TextTable, interval, plain
from sunwise.evaluation.statistics import Estimate, after_selection, row_means

ROLLOUTS = 12_000  # for all of a view's moves by default; half as many where rounds are long
SAMPLES = 24, 2000  # the least and the most that each move then gets
MOST_MOVES = 200  # a large hand of Seasons may make thousands of plays; the policy's likeliest are kept
_KEPT = 1000  # rollouts of each move from which its reason is read


class MoveValue(NamedTuple):
    """One move and its value. Each `Estimate` has a 95% interval over the sampled deals.

    Losses are measured against the best move, on the same deals.
    """

    actions: Move
    name: str
    margin: Estimate  # of this round, as `reward="margin"` pays it
    match: Estimate  # the chance of winning the match; a win that k seats share counts 1/k
    loss: Estimate
    match_loss: Estimate
    clear: bool  # whether the loss is beyond noise; for the best move, whether the next one's is
    reason: Reason | None  # why it is worse than the best move; for that, why the next one is


class Valuation(NamedTuple):
    """The value of each legal move of one position, from `value_moves`."""

    moves: list[MoveValue]  # best first
    reward: str
    basis: Basis
    complete: bool  # whether these are all the legal moves
    question: str | None = None  # what a typed position leaves open, if that decides the best move

    def frame(self) -> pd.DataFrame:
        """A row for each move. An interval's ends are NAME_low and NAME_high."""
        return pd.DataFrame([flattened(move._asdict()) for move in self.moves])

    def summary(self) -> dict[str, Any]:
        """The valuation as plain data, ready for JSON."""
        moves = [
            move._asdict() | {"actions": list(move.actions), "reason": _told(move.reason)}
            for move in self.moves
        ]
        facts = {
            "reward": self.reward,
            "best": self.moves[0].name,
            "complete": self.complete,
            "question": self.question,
        }
        return plain({**self.basis._asdict(), **facts, "moves": moves})

    def verdict(self) -> str:
        """The conclusion in words."""
        best, goal = self.moves[0], "for points" if self.reward == "margin" else "to win the match"
        if len(self.moves) == 1:
            return f"The only legal move: {best.name}."
        if self.question:
            return f"The best move {goal}, on average: {best.name}. {self.question}"
        doubt = "" if best.clear else ", though the next best is too close to be sure"
        return f"The best move {goal}: {best.name}{doubt}. {best.reason}"

    def table(self) -> TextTable:
        def lost(move: MoveValue) -> str:
            loss = (
                interval(move.loss, "z.2f") if self.reward == "margin" else interval(move.match_loss, "z.1%")
            )
            return "" if move is self.moves[0] else loss + ("" if move.clear else " (noise)")

        rows = [[m.name, interval(m.margin, "+z.2f"), interval(m.match, "z.1%"), lost(m)] for m in self.moves]
        title = "Every legal move" if self.complete else f"The {len(rows)} likeliest moves"
        note = f"Brackets hold 95% intervals. In these figures {self.basis}"
        return TextTable(title, note, ["move", "margin this round", "chance of the match", "loss"], rows)


def _told(reason: Reason | str | None) -> str | None:
    return reason and str(reason)


def flattened(fields: dict[str, Any]) -> dict[str, Any]:
    """As columns: three for an estimate, and text for a reason."""
    row: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, Estimate):
            row |= dict(zip((name, f"{name}_low", f"{name}_high"), value, strict=True))
        else:
            row[name] = _told(value) if name == "reason" else value
    return row


class Trial:
    """Some moves of one view, tried on the same believed deals."""

    def __init__(self, view: View, moves: Sequence[Move], model: Model, samples: int, key: int) -> None:
        self.view, self.moves = view, moves
        keys, results, hands = view_keys(view.batch, key), [], []
        for batch in batches(samples, len(moves)):
            (margin, match, states), guesses = sample_moves(
                view.batch, moves, model, sample_keys(keys, batch)
            )
            if not batch.start:
                self._states = states[: _KEPT * len(moves)]
            results.append([margin[0].T, match[0].T])
            hands.append(guesses)
        self.margin, self.match = np.concatenate(results, axis=2)  # moves × samples
        self._hands = np.concatenate(hands, axis=1)
        self._swings = np.array(
            [odds_of(view.game).table.spread, min(2 * match_swing(view.batch), MATCH_SWING)]
        )

    def _estimates(self, margin: np.ndarray, match: np.ndarray, sure: bool) -> tuple[Estimate, Estimate]:
        """Unless `sure`, they allow for an ending that no sample showed."""
        means = row_means(np.array([margin, match]), self._swings * (not sure), self._hands)
        # The mean of many equal chances may be off in its last bit.
        points, chance = (Estimate(*row) for row in (np.round(means, 12).T + 0.0).tolist())
        return points, chance

    def endings(self, move: int) -> np.ndarray:
        return take_records(self._states, np.arange(move, len(self._states), len(self.moves)))

    def _is_sure(self, move: int) -> bool:
        return reasons_of(self.view.game).is_final(self.view, self.moves[move])

    def value(self, move: int) -> tuple[Estimate, Estimate]:
        margin, match = self._estimates(self.margin[move], self.match[move], self._is_sure(move))
        return margin, Estimate(*np.clip(match, 0, 1).tolist())

    def loss(self, move: int, best: int) -> tuple[Estimate, Estimate]:
        sure = move == best or (self._is_sure(move) and self._is_sure(best))
        gaps = self.margin[best] - self.margin[move], self.match[best] - self.match[move]
        margin, match = self._estimates(*gaps, sure)
        return margin, Estimate(*np.clip(match, -1, 1).tolist())

    def reason(self, worse: int, better: int, reward: str) -> Reason:
        both = [worse, better]
        means = (tuple(values[both].mean(axis=1).tolist()) for values in (self.margin, self.match))
        pair = self.moves[worse], self.moves[better]
        return reasons_of(self.view.game).explain(
            Contrast(self.view, reward, pair, (self.endings(worse), self.endings(better)), *means)
        )


def deciding_question(
    view: View, best: Move, other: Move, model: Model, samples: int, key: int, reward: str
) -> str | None:
    """What a typed position leaves open, if under some answer to that the best move is not the better one."""
    question, answers = reasons_of(view.game).left_open(view)
    for answer in answers:
        trial = Trial(answer, [best, other], model, max(samples // 2, 2), key)
        if trial.loss(0, 1)[reward == "win"].value > 0:
            return question
    return None


def value_moves(
    view: View,
    policy: Any = None,
    rivals: Any = None,
    samples: int | None = None,
    seed: int = 0,
    reward: str = "margin",
) -> Valuation:
    """Values every legal move from this view alone. In Seasons a move is a draw, a whole play or a discard.

    Args:
        view: the view of the seat that is to move.
        policy: who plays that seat in the rollouts: anything that `load_agent` takes. Default: `ppo`, or
            `hard` when playing to win. For an agent that searches, its rollout policy plays.
        rivals: who plays the other seats. Their hands are inferred from this agent's habits. Default:
            `policy`.
        samples: how many deals of the hidden cards. By default up to 2,000, and fewer for many moves.
        seed: the result depends only on this, the view and its history.
        reward: `margin` plays for this round's points, and `win` for the match. Points settle a tie.
    """
    return valued_trial(view, policy, rivals, samples, seed, reward)[0]


def valued_trial(
    view: View, policy: Any, rivals: Any, samples: int | None, seed: int, reward: str
) -> tuple[Valuation, Trial]:
    """What `value_moves` returns, and the rollouts behind it."""
    if not isinstance(view, View):
        raise InputError(f"value_moves takes a view, such as env.view(), not {type(view).__name__}")
    if not view.legal_actions:
        raise InputError("this view's seat is not to move, so it has no move to value")
    reward, key = check_reward(fold(str(reward))), seed_key(whole_number("seed", seed, 0), "values")
    model = model_of(view.game, policy, rivals, reward, lend=True)
    moves, _, complete = whole_moves(view.batch, model.agents[0], MOST_MOVES, every_single=True)
    if samples is None:
        samples = int(np.clip(ROLLOUTS // (2 if horizon_of(view.game) else 1) // len(moves), *SAMPLES))
    trial = Trial(view, moves, model, whole_number("samples", samples, 2, MAX_SAMPLES), key)
    values = [trial.value(move) for move in range(len(moves))]
    by_match = reward == "win"
    order = sorted(
        range(len(moves)), key=lambda at: (-round(values[at][1].value, 4) * by_match, -values[at][0].value)
    )

    plain_losses = {move: trial.loss(move, order[0]) for move in order[1:]}
    # The best was picked on these very samples, from all the moves that it does not clearly beat.
    contenders = 1 + sum(
        losses[by_match].low <= 0 < losses[by_match].high for losses in plain_losses.values()
    )
    margin, match = (after_selection(each, contenders) for each in values[order[0]])
    values[order[0]] = margin, match._replace(low=max(match.low, 0.0))

    def against_best(move: int) -> tuple[Estimate, Estimate, bool, Reason]:
        losses = [after_selection(each, contenders) for each in plain_losses[move]]
        tied = not by_match or not round(losses[1].value, 4)
        return (
            losses[0],
            losses[1],
            losses[not tied].low > 0,
            trial.reason(move, order[0], "margin" if tied else "win"),
        )

    names, rest = reasons_of(view.game), [against_best(move) for move in order[1:]]
    question = None
    if rest and rest[0][2]:
        question = deciding_question(view, moves[order[0]], moves[order[1]], model, samples, key, reward)
    if question:
        rest[0] = (*rest[0][:2], False, rest[0][3])
    first = (rest[0][2], rest[0][3]._replace(of_next=True)) if rest else (True, None)
    rows: list[Any] = [(*trial.loss(order[0], order[0]), *first), *rest]
    valued = [
        MoveValue(moves[at], names.name(view, moves[at]), *values[at], *row)
        for at, row in zip(order, rows, strict=True)
    ]
    basis = Basis(model.agents[0].name, model.agents[-1].name, samples, seed)
    return Valuation(valued, reward, basis, complete, question), trial
