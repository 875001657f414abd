"""The games as OpenSpiel games. Importing this registers `sunwise_dovolno` and the others with `pyspiel`."""

from importlib.util import find_spec

from sunwise.configs.errors import InputError

if not find_spec("pyspiel"):
    raise InputError("OpenSpiel is not installed; install Sunwise with its extra: pip install '.[openspiel]'")

from sunwise.envs.openspiel.game import SpielGame, as_spiel_game, load_game
from sunwise.envs.openspiel.state import SpielState

__all__ = ["SpielGame", "SpielState", "as_spiel_game", "load_game"]
