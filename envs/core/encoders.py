"""An environment's encoder: its observations, and their layout. All work on views alone."""

from collections.abc import Callable

import numpy as np
from gymnasium.spaces import Box

from sunwise.configs.errors import InputError
from sunwise.envs.core import observations
from sunwise.envs.core.game import Game
from sunwise.envs.core.layout import Layout, Part
from sunwise.envs.core.observations import FEATURE_LIMIT, UsersEncoding
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.view import Views


class Encoder:
    name: str
    layout: Layout

    def __init__(self, game: Game) -> None:
        self.game = game

    def space(self) -> Box:
        return self.layout.space()

    def encode(self, views: Views) -> np.ndarray:
        """Float32, views × `layout.size`."""
        return observations.BUILT_IN[self.name](views)

    def __call__(self, views: Views) -> np.ndarray:
        return self.encode(views)

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        """Writes each lane's observation for its seat into `out`."""
        out[:] = self.encode(tables.views(seats=seats))

    def observer(self, tables: Tables) -> Callable[[int, int, np.ndarray, np.ndarray], None]:
        """For one lane: writes a seat's observation and a mask of so many of the options, into zeros."""

        def observe(seat: int, count: int, observation: np.ndarray, mask: np.ndarray) -> None:
            self.observe(tables, np.array([seat]), observation[None])
            mask[tables.options[0, :count]] = 1

        return observe


class CardsEncoder(Encoder):
    """Card planes and counters."""

    name = "cards"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.layout = game.cards_layout

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        tables.observe_cards(seats, out)

    def observer(self, tables: Tables) -> Callable[[int, int, np.ndarray, np.ndarray], None]:
        return tables.observer()


class ByteEncoder(Encoder):
    """`cards` in one byte a feature: each is multiplied by its entry of `scale`, and rounded."""

    name = "cards"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.layout = game.cards_layout
        space = self.layout.space()
        limits = np.maximum(-space.low, space.high)
        if not limits.max() <= 127:
            raise InputError(f"{game.name} has features past ±127, which do not fit in a byte")
        self.scale = (127 // np.maximum(limits, 1)).astype(
            np.int8
        )  # whole, so that planes and counts lose nothing

    def space(self) -> Box:
        space = self.layout.space()
        return Box(
            *(np.rint(bound * self.scale).astype(np.int8) for bound in (space.low, space.high)), dtype=np.int8
        )

    def encode(self, views: Views) -> np.ndarray:
        return np.rint(super().encode(views) * self.scale).astype(np.int8)

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        if hasattr(self.game.verbs.encode, "takes_bytes"):
            tables.observe_bytes(seats, self.scale, out)
        else:
            super().observe(tables, seats, out)


class RichEncoder(Encoder):
    """`cards`, then features of the position, then a row for each action id (zeros where illegal)."""

    name = "rich"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        added = [(f"position.{part.name}", part.length) for part in game.position_layout.parts]
        added.append(("moves", game.num_actions * game.move_layout.size))
        self.layout = Layout(
            [*game.cards_layout.parts, *(Part(*part, -FEATURE_LIMIT, FEATURE_LIMIT) for part in added)]
        )

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        observations.rich(tables.views(seats=seats), out)


class HistoryEncoder(Encoder):
    """The round so far as token ids below `vocabulary`, oldest first and padded with zeros."""

    name = "history"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.vocabulary = 1 + game.players * observations.symbols(game)
        self.layout = Layout([Part("tokens", game.history_length, 0, self.vocabulary - 1)])

    def token_name(self, token: int) -> str:
        """A token in words. Seats count on from the viewer, which is +0."""
        if not token:
            return "padding"
        game = self.game
        seat, symbol = divmod(int(token) - 1, observations.symbols(game))
        if symbol < game.num_actions:
            return f"+{seat} {game.action_name(symbol)}"
        kind, card = divmod(symbol - game.num_actions, 1 + game.num_cards)
        return f"+{seat} {game.event_kinds[kind]}" + (f" {card - 1}" if card else "")


class UsersEncoder(Encoder):
    """A user's function. It is tried on a few deals first, which gives its size."""

    def __init__(self, game: Game, encoder: "EncoderSpec") -> None:
        super().__init__(game)
        self._encoding = UsersEncoding(encoder)
        self.name, self.function = self._encoding.name, self._encoding.function
        size = self.encode(Tables.dealt(game, np.arange(3)).views()).shape[1]
        self.layout = Layout([Part("features", size, -np.inf, np.inf)])

    def encode(self, views: Views) -> np.ndarray:
        return self._encoding(views)


EncoderSpec = str | Callable[[Views], np.ndarray]  # a name, `module:attribute`, or a function
ENCODERS = {encoder.name: encoder for encoder in (CardsEncoder, RichEncoder, HistoryEncoder)}


def make_encoder(name: EncoderSpec, game: Game) -> Encoder:
    if isinstance(name, Encoder):
        if name.game is game:
            return name
        name = name.function if isinstance(name, UsersEncoder) else name.name
    return ENCODERS[name](game) if isinstance(name, str) and name in ENCODERS else UsersEncoder(game, name)
