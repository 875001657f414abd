"""A position that someone has typed, in any game, as the view of the player who is to move."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs.core.registry import game_class
from sunwise.envs.core.view import View


def typed_view(game: str, position: str | Path | Mapping[str, Any]) -> View:
    """From a position file, or from its keys. An InputError says why the position cannot arise in play."""
    kind = game_class(game)
    if kind.typed_view is None:
        raise InputError(f"{kind.name} has no typed positions: its class sets no `typed_view`")
    data, source = (
        (position, "the position")
        if isinstance(position, Mapping)
        else (read_yaml(Path(position)), str(position))
    )
    named = {key: value for key, value in data.items() if fold(str(key)) == "game" and value is not None}
    for name in named.values():
        try:
            other = game_class(str(name))
        except InputError as error:
            raise InputError(f"{source}: game: {error}") from None
        if other is not kind:
            raise InputError(f"{source} is of {name}, not of {kind.name}")
    read = resolve_name(kind.typed_view) if isinstance(kind.typed_view, str) else kind.typed_view
    return read(
        {key: value for key, value in data.items() if fold(str(key)) != "game"} | {"game": kind.name}, source
    )
