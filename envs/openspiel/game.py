"""Each game's OpenSpiel type, with its rule options as parameters."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, NoReturn

import pyspiel

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import GAMES, Game, make_game
from sunwise.envs.openspiel.dealing import DEALINGS
from sunwise.envs.openspiel.state import NO_TENSOR, Observer, SpielState

_NONE = -2  # a parameter that is set to None, as for no limit
_MOST_MARGIN = 2.0**31  # totals are int32


@cache
def _parameters(name: str) -> dict[str, int | str]:
    """OpenSpiel fills in every parameter with one fixed type, so -1 and "" stand for an option left out."""
    parameters: dict[str, int | str] = {"dealer": -1}
    for key, field in GAMES[name].options_schema.model_json_schema()["properties"].items():
        kind = field.get("anyOf", [field])[0].get("type")
        parameters[key] = -1 if kind in ("integer", "boolean") else ""
    return parameters


@cache
def _game_type(name: str) -> pyspiel.GameType:
    kinds, sizes = pyspiel.GameType, GAMES[name].table_sizes
    return kinds(
        short_name=f"sunwise_{name}",
        long_name=f"Sunwise {GAMES[name].title}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=sizes[-1],
        min_num_players=sizes[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(name),
    )


class SpielGame(pyspiel.Game):
    """A Sunwise game as an OpenSpiel game. Its attribute `game` is the Sunwise `Game`."""

    name: ClassVar[str]  # of the game that a registered subclass makes

    def __init__(self, parameters: Mapping[str, Any], game: Game | None = None) -> None:
        given = {key: value for key, value in parameters.items() if value not in (-1, "")}
        options = {key: None if value == _NONE else value for key, value in given.items() if key != "dealer"}
        self.game = game = game or make_game(self.name, **options)
        self.starter = (
            whole_number("dealer", given["dealer"], 0, game.players - 1) if "dealer" in given else None
        )
        dealing = DEALINGS[game.engine]
        facts = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=dealing.outcomes,
            num_players=game.players,
            min_utility=-_MOST_MARGIN,
            max_utility=_MOST_MARGIN,
            utility_sum=0.0,
            max_game_length=dealing.most_moves(game),
        )
        super().__init__(_game_type(game.name), facts, given)

    def __reduce__(self) -> tuple[Any, ...]:
        return as_spiel_game, (self.game, self.starter)

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(
        self, kind: Any = None, parameters: Mapping[str, Any] | None = None
    ) -> Observer | None:
        """None for a kind that sees more or less than one seat does, as OpenSpiel asks."""
        if isinstance(kind, Mapping):  # OpenSpiel passes the parameters alone for the default kind
            kind, parameters = None, kind
        own = kind is None or (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if parameters:
            raise InputError("a Sunwise observer takes no parameters")
        return Observer(self.game, kind is not None and kind.perfect_recall) if own else None

    def information_state_tensor_shape(self) -> NoReturn:
        """OpenSpiel would say 0, and an algorithm would train on that without a word."""
        raise InputError(NO_TENSOR)

    information_state_tensor_size = information_state_tensor_shape


def as_spiel_game(game: Game, dealer: int | None = None) -> SpielGame:
    """Wraps a `Game` for OpenSpiel. `dealer` moves first in the first round; by default chance picks."""
    if game.engine not in DEALINGS:
        raise InputError(f"only the games that ship with Sunwise load in OpenSpiel, not {game.name}")
    parameters: dict[str, Any] = {} if dealer is None else {"dealer": whole_number("dealer", dealer, 0)}
    for key, value in (game.changed_rules() | {"players": game.players}).items():
        if isinstance(value, list):  # in a game's string, commas part parameters and a lone 4 is a number
            value = " ".join(map(str, value)).ljust(3)
        parameters[key] = int(value) if isinstance(value, bool) else _NONE if value is None else value
    return SpielGame(parameters, game)


def load_game(name: str, /, dealer: int | None = None, **options: Any) -> SpielGame:
    """Makes an OpenSpiel game from a name and rule options. `dealer` is as for `as_spiel_game`."""
    return as_spiel_game(make_game(name, **options), dealer)


for _name, _game in GAMES.items():
    if _game.engine in DEALINGS:
        # It must be a class: OpenSpiel frees any other maker after Python has shut down, and crashes.
        pyspiel.register_game(_game_type(_name), type(_name, (SpielGame,), {"name": _name}))
