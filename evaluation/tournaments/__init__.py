"""Tournaments: their schedule, their tally and their results."""
