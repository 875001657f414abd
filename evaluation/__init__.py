"""Tournaments, their statistics and their reports."""

from sunwise.evaluation.tournaments.results import Results
from sunwise.evaluation.tournaments.running import tournament

__all__ = ["Results", "tournament"]
