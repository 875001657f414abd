"""What agents are given: one seat's knowledge, singly or in a batch."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.configs.schema import whole_number
from sunwise.envs.core import lanes
from sunwise.envs.core.game import Game
from sunwise.envs.core.verbs import TERMINATED


class Features(NamedTuple):
    """Positions, and a row of `moves` for each legal action: view i owns `starts[i]:starts[i + 1]`."""

    positions: np.ndarray
    moves: np.ndarray
    starts: np.ndarray


class Views:
    """Many views of one game. Index or iterate it for single views.

    `options[i, :counts[i]]` are the legal actions of view i, in ascending order.
    """

    def __init__(self, game: Game, records: np.ndarray, options: np.ndarray, counts: np.ndarray) -> None:
        self.game = game
        self.records = records
        self.options = options
        self.counts = counts

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> "View":
        if isinstance(index, slice):
            raise TypeError("index views with one number, or choose several with take(indices)")
        index = range(len(self))[index]
        return self.game.view_class(self.take([index]))

    def __iter__(self) -> Iterator["View"]:
        return (self[index] for index in range(len(self)))

    def take(self, indices: Sequence[int] | np.ndarray) -> "Views":
        """A copy of the chosen views."""
        return Views(
            self.game, take_records(self.records, indices), self.options[indices], self.counts[indices]
        )

    @property
    def action_mask(self) -> np.ndarray:
        masks = np.empty((len(self), self.game.num_actions), np.int8)
        lanes.fill_masks(self.options, self.counts, masks)
        return masks

    def observation(self, encoder: str = "cards") -> np.ndarray:
        """The array that an environment with this encoder would give for each view."""
        from sunwise.envs.core.encoders import make_encoder  # encoders are built on views

        return make_encoder(encoder, self.game).encode(self)

    def features(self) -> Features:
        """What the `rich` encoder adds, for legal actions only."""
        game = self.game
        starts = np.zeros(len(self) + 1, np.int64)
        np.cumsum(self.counts, out=starts[1:])
        positions = np.zeros((len(self), game.position_layout.size), np.float32)
        moves = np.zeros((starts[-1], game.move_layout.size), np.float32)
        describe = game.verbs.specialise(lanes.describe_views)
        describe(self.records, game.rules, self.options, starts, positions, moves)
        return Features(positions, moves, starts)


class View:
    """What one seat knows. Each game's subclass adds its cards as readable fields."""

    def __init__(self, batch: Views) -> None:
        self.batch = batch  # of this view alone
        self.game: Any = batch.game
        self.record = batch.records[0]

    @property
    def legal_actions(self) -> list[int]:
        """Ascending; empty unless this seat is to move."""
        return self.batch.options[0, : self.batch.counts[0]].tolist()

    @property
    def action_mask(self) -> np.ndarray:
        return self.batch.action_mask[0]

    @property
    def seat(self) -> int:
        return int(self.record["seat"])

    @property
    def player(self) -> int:
        """The seat to move."""
        return int(self.record["player"])

    @property
    def players(self) -> int:
        return self.game.players

    @property
    def round(self) -> int:
        return int(self.record["round"])

    @property
    def scores(self) -> list[int]:
        """Running totals, by seat."""
        return self.record["scores"][: self.players].tolist()

    @property
    def over(self) -> bool:
        return bool(self.record["status"] >= TERMINATED)

    def observation(self, encoder: str = "cards") -> np.ndarray:
        """The array that an environment with this encoder would give."""
        return self.batch.observation(encoder)[0]

    def action_name(self, action: int) -> str:
        return self.game.action_name(whole_number("action", action, 0, self.game.num_actions - 1))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, View)
            and self.game.rules.tobytes() == other.game.rules.tobytes()
            and self.batch.records.tobytes() == other.batch.records.tobytes()
        )

    def __hash__(self) -> int:
        return hash(self.batch.records.tobytes())

    def __str__(self) -> str:
        return self.game.render(self.record)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seat {self.seat}, round {self.round}>"


def take_records(records: np.ndarray, indices: Sequence[int] | np.ndarray) -> np.ndarray:
    """A copy of whole records. Indexing would go field by field, and leave junk in the padding."""
    return records.take(indices, axis=0)
