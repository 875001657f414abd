"""What every legal move of a view is worth, in points and in the chance of winning the match."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents.search.network_rollouts import can_play
from sunwise.agents.search.valuation import has_long_rounds
from sunwise.agents.search.whole_moves import whole_moves
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold, whole_number
from sunwise.configs.machine import cores
from sunwise.envs import Game, View
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.rewards import check_reward
from sunwise.evaluation.moves.models import MAX_SAMPLES, Basis, model_of
from sunwise.evaluation.moves.ranking import MoveValue, Ranking
from sunwise.evaluation.moves.trials import Trial, deciding_question
from sunwise.evaluation.moves.wording import Share
from sunwise.evaluation.reports.formatting import TextTable, flatten, interval, plain

ROLLOUTS = 12_000  # for all of a view's moves by default; half as many where rounds are long
SAMPLES = 24, 2000  # the least and the most that each move then gets
MOST_MOVES = 200  # a large hand of Seasons may make thousands of plays; the policy's likeliest are kept
# Where rounds are long, rougher figures can come first: their rollouts, and the plays that they cover.
DRAFTS = (800, 12), (2400, 40)


def with_text_reason(row: Any) -> dict[str, Any]:
    """The fields of a move or a decision, with its reason in English."""
    return row._asdict() | {"reason": row.reason and str(row.reason)}


class Valuation(NamedTuple):
    """The value of each legal move of one position, from `value_moves`."""

    moves: list[MoveValue]  # best first
    reward: str
    basis: Basis
    complete: bool  # whether these are all the legal moves
    question: str | None = None  # what a typed position leaves open, if that decides the best move
    shortlist: Sequence[
        list[int]
    ] = ()  # the best move and its real alternatives: near twins, by place in `moves`

    def frame(self) -> pd.DataFrame:
        """A row for each move. An interval's ends are NAME_low and NAME_high."""
        return pd.DataFrame([flatten(with_text_reason(move)) for move in self.moves])

    def summary(self) -> dict[str, Any]:
        """The valuation as plain data, ready for JSON."""
        moves = [with_text_reason(move) | {"actions": list(move.actions)} for move in self.moves]
        facts = {"reward": self.reward, "best": self.moves[0].name, "complete": self.complete}
        return plain(
            {
                **self.basis._asdict(),
                **facts,
                "question": self.question,
                "shortlist": list(self.shortlist),
                "moves": moves,
            }
        )

    def verdict(self) -> str:
        """The conclusion in words."""
        best, goal = self.moves[0], "for points" if self.reward == "margin" else "to win the match"
        if len(self.moves) == 1:
            return f"The only legal move: {best.name}."
        if self.question:
            return f"The best move {goal}, on average: {best.name}. {self.question}"
        return f"The best move {goal}: {best.name}. {best.reason}"

    def table(self) -> TextTable:
        def lost(move: MoveValue) -> str:
            if move is self.moves[0]:
                return ""
            loss, style = (move.loss, "z.2f") if self.reward == "margin" else (move.match_loss, "z.1%")
            return interval(loss, style) + ("" if move.clear else " (noise)")

        def chance(move: MoveValue) -> str:
            if move.verdict:
                return {"won": "a sure win", "shared": "a shared win", "lost": "a sure loss"}[move.verdict]
            return f"{Share(move.match.value):1} [{move.match.low:z.1%}, {move.match.high:z.1%}]"

        rows = [[m.name, interval(m.margin, "+z.2f"), chance(m), lost(m)] for m in self.moves]
        title = "Every legal move" if self.complete else f"The {len(rows)} likeliest moves"
        note = f"Brackets hold 95% intervals. In these figures {self.basis}"
        return TextTable(title, note, ["move", "margin this round", "chance of the match", "loss"], rows)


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
        reward: `margin` plays for this round's points, and `win` for the match. Points settle a tie,
            and for either, a sure loss of the match comes last.
    """
    return valued_trial(view, policy, rivals, samples, seed, reward)[0]


def drafts_for(game: Game) -> int:
    """How many rougher valuations are worth showing to someone who waits for the full one."""
    return len(DRAFTS) if has_long_rounds(game) else 0


def valued_trial(
    view: View,
    policy: Any,
    rivals: Any,
    samples: int | None,
    seed: int,
    reward: str,
    draft: int | None = None,
) -> tuple[Valuation, Trial]:
    """What `value_moves` returns, and the rollouts behind it. `draft` numbers a rougher one, from 0."""
    if not isinstance(view, View):
        raise InputError(f"value_moves takes a view, such as env.view(), not {type(view).__name__}")
    if not view.legal_actions:
        raise InputError("this view's seat is not to move, so it has no move to value")
    reward, key = check_reward(fold(str(reward))), seed_key(whole_number("seed", seed, 0), "values")
    model = model_of(view.game, policy, rivals, reward, lend=True)
    if can_play(view.game, model.agents):
        model = model._replace(threads=cores())
    in_full = ROLLOUTS // 2 if has_long_rounds(view.game) else ROLLOUTS, MOST_MOVES
    rollouts, most_moves = in_full if draft is None else DRAFTS[draft]
    moves, _, complete = whole_moves(view.batch, model.agents[0], most_moves, every_single=True)
    if samples is None:
        samples = int(np.clip(rollouts // len(moves), *SAMPLES))
    trial = Trial(view, moves, model, whole_number("samples", samples, 2, MAX_SAMPLES), key)
    ranking = Ranking(trial, reward)
    ranked, question = ranking.rows(), None
    if (
        len(ranked) > 1
        and ranked[0].clear
        and not (ranked[1].verdict == "lost" or ranked[0].verdict == "won")
    ):
        question = deciding_question(view, [move.actions for move in ranked[:2]], model, samples, key, reward)
    if question:
        ranked[:2] = [move._replace(clear=False) for move in ranked[:2]]
    basis = Basis(model.agents[0].name, model.agents[-1].name, samples, seed)
    return Valuation(ranked, reward, basis, complete, question, ranking.shortlist(ranked)), trial
