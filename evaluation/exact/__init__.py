"""Exact answers for one round of a small two-player fishing game: equilibria and exploitability."""

from sunwise.evaluation.exact.exploiting import Exploitability, exploitability
from sunwise.evaluation.exact.solving import Solution, solve

__all__ = ["Exploitability", "Solution", "exploitability", "solve"]
