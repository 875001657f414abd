"""Compiled strategies for Seasons."""
