"""The two observation encoders. Both work on views alone."""

import numpy as np

from sunwise.configs.errors import InputError, unknown
from sunwise.envs.core import lanes
from sunwise.envs.core.game import Game
from sunwise.envs.core.layout import Layout, Part
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.view import Views

FEATURE_LIMIT = 8.0  # `rich` clips its added features to this; they are mostly within ±1


class CardsEncoder:
    """Card planes and counters."""

    name = "cards"

    def __init__(self, game: Game) -> None:
        self.game = game
        self.layout = game.cards_layout

    def encode(self, views: Views) -> np.ndarray:
        out = np.zeros((len(views), self.game.cards_layout.size), np.float32)
        self.game.verbs.specialise(lanes.encode_views)(views.records, self.game.rules, out)
        return out

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        """Writes each lane's observation for its seat into `out`."""
        tables.observe_cards(seats, out)


class RichEncoder(CardsEncoder):
    """`cards`, then features of the position, then a row for each action id (zeros where illegal)."""

    name = "rich"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        added = [(part.name, part.length) for part in game.position_layout.parts]
        added = [(f"position.{name}", length) for name, length in added]
        added.append(("moves", game.num_actions * game.move_layout.size))
        self.layout = Layout(
            [*game.cards_layout.parts, *(Part(*part, -FEATURE_LIMIT, FEATURE_LIMIT) for part in added)]
        )

    def encode(self, views: Views) -> np.ndarray:
        out = np.empty((len(views), self.layout.size), np.float32)
        self._fill(views, out)
        return out

    def observe(self, tables: Tables, seats: np.ndarray, out: np.ndarray) -> None:
        self._fill(tables.views(seats=seats), out)

    def _fill(self, views: Views, out: np.ndarray) -> None:
        features = views.features()
        cards_end, moves_start = self.game.cards_layout.size, self.layout["moves"].start
        out[:, :cards_end] = super().encode(views)
        out[:, cards_end:moves_start] = features.positions.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
        moves = out[:, moves_start:].reshape(len(views), self.game.num_actions, self.game.move_layout.size)
        moves[:] = 0
        moves[views.action_mask.view(bool)] = features.moves.clip(-FEATURE_LIMIT, FEATURE_LIMIT)


ENCODERS = {encoder.name: encoder for encoder in (CardsEncoder, RichEncoder)}


def make_encoder(name: str, game: Game) -> CardsEncoder:
    if not isinstance(name, str) or name not in ENCODERS:
        raise InputError(unknown("encoder", name, ENCODERS))
    return ENCODERS[name](game)
