"""A user's own bot: any object with `act(view)`, named as `module:attribute`."""

import inspect
import sys
from collections.abc import Mapping
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.agents.base import Agent
from sunwise.configs.errors import InputError
from sunwise.envs import Game, View, Views
from sunwise.envs.core.tables import IllegalActionError, checked_actions


class BotError(InputError):
    """A user's bot raised, or chose an illegal action."""

    view: View | None = None  # the one that it failed on, where that is known
    results: Any = None  # in a tournament, those of the matches that were finished before

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args


class UserBot(Agent):
    """Checks what a bot answers before compiled code sees it. A bot with `act_batch` gets whole batches."""

    threadsafe = False
    lanes = 128

    def __init__(self, game: Game, bot: Any, name: str) -> None:
        super().__init__(game)
        if not callable(getattr(bot, "act", None)):
            raise InputError(f"{name} is not an agent: it has no act(view) method")
        self.bot = bot
        self.name = name

    def decide(self, views: Views) -> np.ndarray:
        if not hasattr(self.bot, "act_batch"):
            return np.array([self._ask(view) for view in views], np.int64)
        try:
            # It gets a copy, so that it cannot change what its answer is checked against.
            return checked_actions(self.bot.act_batch(views.take(np.arange(len(views)))), views)
        except Exception as error:
            at = (
                views[error.lane]
                if isinstance(error, IllegalActionError) and error.lane is not None
                else None
            )
            raise self._failure(error, at) from error

    def _ask(self, view: View) -> int:
        legal = view.legal_actions
        try:
            action = self.bot.act(view)
            given = np.asarray(action)
            if given.shape != () or given.dtype.kind not in "iu" or int(action) not in legal:
                raise IllegalActionError(view.game, action, legal)
        except Exception as error:
            raise self._failure(error, view) from error
        return int(action)

    def _failure(self, error: Exception, view: View | None) -> BotError:
        cause = str(error) if isinstance(error, InputError) else _describe(error)
        failure = BotError(
            f"the bot {self.name} failed: {cause}" + (f"\nIts view was:\n{view}" if view else "")
        )
        failure.view = view
        return failure


def _describe(error: Exception) -> str:
    """An exception and the line that raised it, without a traceback."""
    trace = inspect.getinnerframes(error.__traceback__) if error.__traceback__ else []
    where = ""
    if trace:  # code that came to a worker by value has lost its file name, but its module has not
        file = trace[-1].frame.f_globals.get("__file__", trace[-1].filename)
        where = f" ({Path(file).name}, line {trace[-1].lineno})"
    return f"{type(error).__name__}: {error}{where}"


def import_bot(name: str, game: Game, seed: int | None, settings: Mapping[str, Any]) -> UserBot:
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:  # as `python -m` would have it, but shadowing nothing
        sys.path.append(str(Path.cwd()))
    try:
        found = attrgetter(attribute)(import_module(module))
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"cannot load the bot {name}: {error}") from error
    except Exception as error:
        raise InputError(f"cannot load the bot {name}: {_describe(error)}") from error
    return made_bot(found, name, game, seed, settings)


def made_bot(found: Any, name: str, game: Game, seed: int | None, settings: Mapping[str, Any]) -> UserBot:
    """`found` is a bot, or a class or function that makes one.

    A maker is passed `game` and `seed` if it has such parameters, and the settings as keywords.
    """
    if inspect.isclass(found) or (callable(found) and not hasattr(found, "act")):
        try:
            wanted = inspect.signature(found).parameters
            offered = {key: value for key, value in (("game", game), ("seed", seed)) if key in wanted}
            found = found(**offered | {key: _typed(value) for key, value in settings.items()})
        except Exception as error:
            raise InputError(f"cannot make the bot {name}: {type(error).__name__}: {error}") from error
    elif settings:
        raise InputError(f"{name} is a ready-made bot, so it takes no settings")
    return UserBot(game, found, name)


def _typed(text: str) -> Any:
    """A setting as the number or truth value that it spells, or else as text."""
    for convert in int, float, lambda word: {"true": True, "false": False}[word.lower()]:
        try:
            return convert(text)
        except (ValueError, KeyError):
            continue
    return text
