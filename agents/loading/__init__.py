"""Turns names and files into agents."""
