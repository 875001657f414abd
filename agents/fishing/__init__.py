"""Strategies for the fishing games."""
