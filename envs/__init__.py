"""The games as environments: `make` for one PettingZoo match, `make_batch` for many at once."""

from functools import partial
from typing import Any

import gymnasium
import pettingzoo

from sunwise.configs.errors import InputError, unknown
from sunwise.configs.moved import released_names
from sunwise.configs.schema import fold
from sunwise.envs.aec import CardEnv
from sunwise.envs.batch import BatchEnv, Step
from sunwise.envs.core.game import Game
from sunwise.envs.core.view import View, Views
from sunwise.envs.fishing.game import Dovolno, KoiKoi, Prigorok
from sunwise.envs.seasons.game import Seasons

__all__ = ["GAMES", "BatchEnv", "CardEnv", "Game", "Step", "View", "Views", "make", "make_batch", "make_game"]

GAMES: dict[str, type[Game]] = {game.name: game for game in (Dovolno, Prigorok, Seasons, KoiKoi)}


def game_class(name: str) -> type[Game]:
    """Looks a game up by its name or title, in any letter case."""
    for game in GAMES.values():
        if fold(str(name)) in (game.name, fold(game.title)):
            return game
    raise InputError(unknown("game", name, GAMES))


def make_game(name: str, /, **options: Any) -> Game:
    """A game with its rule options, such as `players=3` or `deck=PATH`."""
    return game_class(name)(**options)


def make(
    game: str,
    *,
    encoder: str = "cards",
    reward: str = "margin",
    render_mode: str | None = None,
    **options: Any,
) -> CardEnv:
    """One match as a PettingZoo AEC environment. Other keywords are the game's rule options."""
    return CardEnv(make_game(game, **options), encoder, reward, render_mode)


def make_batch(
    game: str,
    size: int,
    seed: int | None = None,
    *,
    encoder: str = "cards",
    reward: str = "margin",
    threads: int = 1,
    **options: Any,
) -> BatchEnv:
    """`size` matches stepped together. Other keywords are the game's rule options."""
    return BatchEnv(make_game(game, **options), size, seed, encoder, reward, threads)


def _register_for_gymnasium(name: str, game: type[Game], maker: str) -> None:
    """Without Gymnasium's default wrappers, which would hide `action_masks()`. `maker` loads on first use."""
    gymnasium.register(
        f"sunwise/{name}-v{game.version}",
        f"sunwise.training:{maker}",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"game": game.name},
    )


for _game in GAMES.values():
    _register_for_gymnasium(_game.name, _game, "make_gym_env")
    pettingzoo.register(
        "aec", f"sunwise/{_game.name}-v{_game.version}", entry_point=partial(make, _game.name)
    )
for _game in Dovolno, KoiKoi:
    _register_for_gymnasium(f"{_game.name}-call", _game, "make_call_gym_env")

__getattr__ = released_names(__name__)
