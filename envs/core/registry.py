"""The games that can be asked for by name."""

import re
from typing import TypeVar

import gymnasium
import numpy as np
import pettingzoo

from sunwise.configs.code.parts import import_part, names_code, part_name
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold
from sunwise.envs.core.game import Game
from sunwise.envs.core.verbs import Verbs, common_fields

GAMES: dict[str, type[Game]] = {}
MOST_SEATS = 7  # `winners` has a bit for each
MOST_ACTIONS = 2**15 - 1  # they are kept as int16

G = TypeVar("G", bound=Game)


def register_game(cls: type[G]) -> type[G]:
    """Adds a game under its `name`, also to PettingZoo's and Gymnasium's registries. Works as a decorator."""
    _check(cls)
    earlier = GAMES.get(cls.name)
    # A class may replace its own earlier version, as when a notebook's cell runs again.
    if earlier is not None and (
        earlier.__qualname__ != cls.__qualname__ or earlier.__module__.startswith("sunwise.")
    ):
        if earlier is cls:
            return cls
        raise InputError(f"the name {cls.name!r} is taken by the game {part_name(earlier)}")
    GAMES[cls.name] = cls
    if earlier is None or earlier.version != cls.version:
        register_for_gymnasium(cls.name, cls, "make_gym_env")
        pettingzoo.register(
            "aec",
            f"sunwise/{cls.name}-v{cls.version}",
            entry_point="sunwise.envs:make",
            kwargs={"game": cls.name},
        )
    return cls


def register_for_gymnasium(name: str, game: type[Game], maker: str) -> None:
    """Without Gymnasium's default wrappers, which would hide `action_masks()`. `maker` loads on first use."""
    gymnasium.register(
        f"sunwise/{name}-v{game.version}",
        f"sunwise.training:{maker}",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"game": game.name},
    )


def _check(cls: object) -> None:
    """Compiled code checks nothing, so what it will rely on is checked here."""
    if not (isinstance(cls, type) and issubclass(cls, Game)):
        raise InputError(f"a game should be a subclass of sunwise.envs.Game, not {cls!r:.80}")
    who = f"the game {part_name(cls)}"
    for name, kind in ("name", str), ("verbs", Verbs), ("state_dtype", np.dtype), ("num_actions", int):
        if not isinstance(getattr(cls, name, None), kind):
            raise InputError(f"{who} should set `{name}` to a {kind.__name__}")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", cls.name):
        raise InputError(f"{who}: `name` should be lower-case letters, digits and _, not {cls.name!r}")
    if not 1 <= cls.num_actions <= MOST_ACTIONS:
        raise InputError(f"{who}: `num_actions` should be from 1 to {MOST_ACTIONS:,}")
    if not (cls.table_sizes and 2 <= cls.table_sizes[0] <= cls.table_sizes[-1] <= MOST_SEATS):
        raise InputError(f"{who}: `table_sizes` should be a range within 2 to {MOST_SEATS}")
    fields = [(name, cls.state_dtype[name]) for name in cls.state_dtype.names or ()]
    common = [np.dtype(common_fields(seats)) for seats in range(cls.table_sizes[-1], MOST_SEATS + 1)]
    if not any(np.dtype(fields[: len(each.names or ())]) == each for each in common):
        raise InputError(f"{who}: `state_dtype` should begin with common_fields({cls.table_sizes[-1]})")


def game_class(name: str) -> type[Game]:
    """The class of the game with this name or title, in any letter case. It imports nothing."""
    for game in GAMES.values():
        if fold(str(name)) in (game.name, fold(game.title)):
            return game
    raise InputError(unknown("game", name, GAMES))


def import_game(name: str) -> type[Game]:
    """Like `game_class`, but the name may be `module:Class`, which is imported and registered."""
    return register_game(import_part(name, "game")) if names_code(name) else game_class(name)
