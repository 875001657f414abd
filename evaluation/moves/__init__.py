"""The value of any move, with its reason: for one view, and for every decision of recorded matches."""

from sunwise.evaluation.moves.action_values import ActionValues
from sunwise.evaluation.moves.matches import Decision, MatchReview, review_match
from sunwise.evaluation.moves.ranking import MoveValue
from sunwise.evaluation.moves.results import Review
from sunwise.evaluation.moves.reviews import review
from sunwise.evaluation.moves.values import Valuation, value_moves
from sunwise.evaluation.moves.wording import Reason

__all__ = [
    "ActionValues",
    "Decision",
    "MatchReview",
    "MoveValue",
    "Reason",
    "Review",
    "Valuation",
    "review",
    "review_match",
    "value_moves",
]
