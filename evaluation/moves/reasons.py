"""Why one move is better than another: of the facts that tell them apart, the one that explains most."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.envs import Game, View
from sunwise.evaluation.moves.wording import BETTER, WORSE, Fact, Reason, Share, Words

LEAST_SHARE = 0.3  # of the gap between two moves, that a fact must account for to be called its cause


class Tried(NamedTuple):
    """One move, and how its rollouts ended."""

    move: Move
    endings: Any  # what `Reasons.summary` makes of their last states
    margin: float
    chance: float  # of winning the match
    verdict: str | None  # "won", "shared" or "lost", if the move settles the match


class Cause(NamedTuple):
    """Facts about a pair of moves, with the points of their gap that the rollouts put down to them."""

    points: float
    facts: tuple[Fact, ...]
    figure: Fact | None = None


class Reasons:
    """The `reasons` hook of a game. This one knows nothing of the cards."""

    def kind(self, view: Any, move: Move) -> str:
        """Of the decision, in a word."""
        return "move"

    def name(self, view: Any, move: Move) -> str:
        return ", ".join(map(view.game.action_name, move))

    def gist(self, view: Any, move: Move) -> Fact:
        """What a sentence about another move calls this one."""
        return Fact("named_move", {"name": Words(*[self.name(view, move)] * 2)})  # type: ignore[arg-type]

    def is_final(self, view: Any, move: Move) -> bool:
        """Whether it ends the round with a result that no hidden card can change."""
        return False

    def ends_round(self, view: Any, move: Move) -> bool:
        """Whether it leaves the mover no further choice in this round, by its own doing."""
        return self.is_final(view, move)

    def continues(self, view: Any, move: Move) -> bool | None:
        """At a call, whether the move plays on."""
        return None

    def likeness(self, view: Any, move: Move) -> Hashable:
        """The same for near twins, of which a player needs to see one."""
        return move

    def appeal(self, view: Any, move: Move) -> float:
        """What the move seems to gain at once. The most appealing is worth explaining, even if it is bad."""
        return 0

    def oddness(self, view: Any, move: Move) -> int:
        """Above 0 for a move that would puzzle a player, if a level one would do."""
        return 0

    def stoppers(self, game: Game, states: np.ndarray) -> np.ndarray:
        """Lanes × seats, for rounds that are over: who won by stopping the round."""
        return np.zeros((len(states), game.players), bool)

    def left_open(self, view: Any) -> tuple[str, list[View]]:
        """A question that a typed position does not answer, and the position under each answer."""
        return "", []

    def summary(self, view: Any, move: Move, endings: np.ndarray) -> Any:
        """What `causes` needs to know of the states in which a move's rollouts ended."""
        return None

    def causes(self, view: Any, worse: Tried, better: Tried) -> Iterable[Cause]:
        """Each must be true, whatever its points. Of equal points, the first is told."""
        return ()


def reasons_of(game: Game) -> Reasons:
    return game.hook("reasons") if game.reasons else Reasons()


def _settling(worse: Tried, better: Tried, reward: str) -> tuple[Fact, ...]:
    """What either move does to the match for certain, if that decides between them."""
    if worse.verdict == better.verdict:
        return ()
    if worse.verdict == "lost":
        return (Fact("match_lost"),)
    if reward == "win" and better.verdict in ("won", "shared"):
        return (Fact(f"match_{better.verdict}"),)
    return (Fact("match_only_shared"),) if reward == "win" and worse.verdict == "shared" else ()


def _chances(worse: Tried, better: Tried) -> tuple[Fact, ...]:
    if worse.verdict and better.verdict:
        return ()
    if worse.verdict or better.verdict:
        open_side = BETTER if worse.verdict else WORSE
        return (Fact("match_open", {"chance": Share((worse, better)[open_side].chance)}),)
    return (Fact("match", pair=(Share(worse.chance), Share(better.chance))),)


def explain(view: View, worse: Tried, better: Tried, reward: str, is_clear: bool) -> Reason:
    """Told beside the worse move. A gap that may be noise gets no cause."""
    moves, gap = (worse.move, better.move), better.margin - worse.margin
    margins = (Fact("margin", pair=(worse.margin, better.margin)),)
    overall = _chances(worse, better) if reward == "win" else margins
    if facts := _settling(worse, better, reward):
        return Reason(facts, _chances(worse, better), moves)
    forgone = (Fact("match_forgone"),) if worse.verdict == "won" != better.verdict else ()
    if not is_clear:
        return Reason((Fact("level"), *forgone), overall, moves)
    best = max(reasons_of(view.game).causes(view, worse, better), key=lambda each: each.points, default=None)
    if best and best.points > max(LEAST_SHARE * gap, 0):
        figures = (best.figure,) if best.figure else ()
        return Reason((*best.facts, *forgone), (*figures, *overall), moves)
    if gap <= 0:
        return Reason((Fact("match_over_points"),), (*overall, *margins), moves)
    return Reason((Fact("unexplained"), *forgone), overall, moves)
