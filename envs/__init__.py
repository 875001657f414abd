"""The games as environments: `make` for one PettingZoo match, `make_batch` for many at once."""

from typing import Any

from numpy.typing import DTypeLike

from sunwise.envs.aec import CardEnv
from sunwise.envs.batch import BatchEnv, Step
from sunwise.envs.core.contract import check_game
from sunwise.envs.core.encoders import EncoderSpec
from sunwise.envs.core.events import Event
from sunwise.envs.core.game import Game
from sunwise.envs.core.registry import GAMES, game_class, import_game, register_for_gymnasium, register_game
from sunwise.envs.core.rewards import Ended, RewardSpec
from sunwise.envs.core.view import View, Views
from sunwise.envs.fishing.game import Dovolno, KoiKoi, Prigorok
from sunwise.envs.fishing.view import FishingView, FishingViews
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.view import SeasonsView, SeasonsViews

__all__ = [
    "GAMES",
    "BatchEnv",
    "CardEnv",
    "Ended",
    "Event",
    "FishingView",
    "FishingViews",
    "Game",
    "SeasonsView",
    "SeasonsViews",
    "Step",
    "View",
    "Views",
    "game_class",
    "import_game",
    "make",
    "make_batch",
    "make_game",
    "register_game",
]

_BUILT_IN = Dovolno, Prigorok, Seasons, KoiKoi
_CHECKED: set[type[Game]] = set(_BUILT_IN)


def make_game(name: str, /, **options: Any) -> Game:
    """Makes a `Game`: the rules of one game with some options, and no match.

    Args:
        name: `dovolno`, `prigorok`, `seasons`, `koikoi`, a registered name or `module:Class`.
        **options: rule options, such as `players=3` or `deck=PATH`. Each game's page lists them.
    """
    game = import_game(name)(**options)
    if type(game) not in _CHECKED:
        check_game(game)
        _CHECKED.add(type(game))
    return game


def make(
    game: str,
    *,
    encoder: EncoderSpec = "cards",
    reward: RewardSpec = "margin",
    render_mode: str | None = None,
    **options: Any,
) -> CardEnv:
    """Makes one match as a PettingZoo AEC environment. Call `reset` before stepping it.

    Args:
        game: `dovolno`, `prigorok`, `seasons`, `koikoi`, a registered name or `module:Class`.
        encoder: what makes the observations: `cards`, `rich`, `history`, or your own function from `Views` to
            an array.
        reward: `margin`, `win`, `equity`, or your own function from `Ended` to an array.
        render_mode: `ansi` for text, `rgb_array` for pixels, or `human` to show the table.
        **options: the game's rule options, such as `players=3`.
    """
    return CardEnv(make_game(game, **options), encoder, reward, render_mode)


def make_batch(
    game: str,
    size: int,
    seed: int | None = None,
    *,
    encoder: EncoderSpec = "cards",
    reward: RewardSpec = "margin",
    threads: int = 1,
    dtype: DTypeLike = "float32",
    **options: Any,
) -> BatchEnv:
    """Makes many matches that step together. A match that ends restarts in the same step.

    Args:
        game: the game's name, as for `make`.
        size: how many matches. Each row of the batch is called a lane.
        seed: decides the deals. By default they are random.
        encoder: what makes the observations, as for `make`.
        reward: what pays the rewards, as for `make`.
        threads: how many threads share a step. It never changes a result.
        dtype: the observations' type: `float32`, or `int8` with the `cards` encoder.
        **options: the game's rule options, such as `players=3`.
    """
    return BatchEnv(make_game(game, **options), size, seed, encoder, reward, threads, dtype)


for _game in _BUILT_IN:
    register_game(_game)
for _game in Dovolno, KoiKoi:
    register_for_gymnasium(f"{_game.name}-call", _game, "make_call_gym_env")
