"""The games in examples/, registered for the length of one test."""

from contextlib import contextmanager
from importlib import import_module

from places import ROOT
from sunwise.envs import GAMES, register_game


@contextmanager
def example_game(monkeypatch, module, name):
    monkeypatch.syspath_prepend(ROOT / "examples")
    before = dict(GAMES)
    yield register_game(getattr(import_module(module), name))
    GAMES.clear()
    GAMES.update(before)
