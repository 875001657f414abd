"""The games as environments: `make` for one PettingZoo match, `make_batch` for many at once."""

from typing import Any

from numpy.typing import DTypeLike

from sunwise.configs.moved import released_names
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
    """A game with its rule options, such as `players=3` or `deck=PATH`. The name may be `module:Class`."""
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
    """One match as a PettingZoo AEC environment. Other keywords are the game's rule options."""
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
    """`size` matches stepped together. Other keywords are the game's rule options."""
    return BatchEnv(make_game(game, **options), size, seed, encoder, reward, threads, dtype)


for _game in _BUILT_IN:
    register_game(_game)
for _game in Dovolno, KoiKoi:
    register_for_gymnasium(f"{_game.name}-call", _game, "make_call_gym_env")

__getattr__ = released_names(__name__)
