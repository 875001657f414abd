"""Seasons, the calendar rummy game."""
