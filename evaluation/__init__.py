"""Tournaments, their statistics and their reports."""

from sunwise.evaluation.results import Results
from sunwise.evaluation.tournaments import tournament

__all__ = ["Results", "tournament"]
