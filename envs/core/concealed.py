"""The arrays behind a batch of views, and what compiled code works out from them."""

from collections.abc import MutableMapping, Sequence
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.core import lanes
from sunwise.envs.core.events import Told
from sunwise.envs.core.game import Game
from sunwise.envs.core.log import LANE, MATCH, Log, Past
from sunwise.envs.core.narration import NOTHING_TOLD, tell_past
from sunwise.envs.core.verbs import NOBODY

Indices = Sequence[int] | np.ndarray


class Features(NamedTuple):
    """Positions, and a row of `moves` for each legal action: view i owns `starts[i]:starts[i + 1]`."""

    positions: np.ndarray
    moves: np.ndarray
    starts: np.ndarray


class Concealed:
    """States with their hidden cards erased. `options[i, :counts[i]]` are the legal actions, ascending."""

    def __init__(
        self,
        game: Game,
        records: np.ndarray,
        options: np.ndarray,
        counts: np.ndarray,
        past: Past | Told | None = None,
    ) -> None:
        self.game = game
        self.records = records
        self.options = options
        self.counts = counts
        self._past = past
        self._told: dict[bool, Told] = {}

    def __len__(self) -> int:
        return len(self.records)

    def take(self, indices: Indices) -> Self:
        """A copy of the chosen views."""
        past = None if self._past is None else self._past.take(indices)
        records = take_records(self.records, indices)
        return type(self)(self.game, records, self.options[indices], self.counts[indices], past)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle holds each seat's own history, and not the log that it is read from."""
        told = None if (self.records["seat"] == NOBODY).any() else self.told()
        return _rebuilt, (type(self), self.game, self.records.tobytes(), self.options, self.counts, told)

    @property
    def action_mask(self) -> np.ndarray:
        masks = np.empty((len(self), self.game.num_actions), np.int8)
        lanes.fill_masks(self.options, self.counts, masks)
        return masks

    def features(self, widths: Sequence[int] | None = None) -> Features:
        """What the `rich` encoder adds, for legal actions only. Larger `widths` leave zeros to spare."""
        game = self.game
        least = game.position_layout.size, game.move_layout.size
        position_size, move_size = map(max, least, widths or least)
        starts = np.zeros(len(self) + 1, np.int64)
        np.cumsum(self.counts, out=starts[1:])
        positions = np.zeros((len(self), position_size), np.float32)
        moves = np.zeros((starts[-1], move_size), np.float32)
        describe = game.verbs.specialise(lanes.describe_views)
        describe(self.records, game.rules, self.options, starts, positions, moves)
        return Features(positions, moves, starts)

    def told(self, latest: bool = False) -> Told:
        """Each view's history as rows. With `latest`, rounds before the present one may be left out."""
        past = self._past
        if isinstance(past, Told):
            return past
        if latest not in self._told:
            if (self.records["seat"] == NOBODY).any():
                raise InputError("a view that shows every hand belongs to no seat, so it has no history")
            if past is None:
                log = Log(len(self), self.game.state_dtype)
                past = Past(log, log.tape, log.marks)
            origin = past.log.origin
            earlier = NOTHING_TOLD if origin is None else origin.told(latest)
            seats = (self if origin is None else origin).records["seat"].copy()
            self._told[latest] = tell_past(self.game, self.records, past, latest, earlier, seats)
        return self._told[latest]

    def matches(self) -> tuple[MutableMapping[Any, Any], list[tuple[int, int]]]:
        """Notes that last as long as the views' tables, and each view's lane and match there.

        A copied or typed view comes from no tables, so it is a match by itself.
        """
        if not isinstance(self._past, Past):
            return {}, [(lane, 0) for lane in range(len(self))]
        log = self._past.log
        if log.notes is None:
            log.notes = WeakKeyDictionary()
        return log.notes, [(row[LANE], row[MATCH]) for row in self._past.marks.tolist()]


def _rebuilt(kind: type[Concealed], game: Game, records: bytes, *rest: Any) -> Concealed:
    return kind(game, np.frombuffer(bytearray(records), game.state_dtype), *rest)


def new_records(count: int, dtype: np.dtype) -> np.ndarray:
    """`np.empty`, which would spend microseconds on looking through the fields."""
    return np.ndarray(count, dtype, np.empty(count * dtype.itemsize, np.uint8))


def take_records(records: np.ndarray, indices: Indices) -> np.ndarray:
    """A copy of whole records, or rows. Indexing would go field by field, and leave junk in the padding."""
    if records.dtype.names is None or not records.flags.c_contiguous:
        return records.take(indices, axis=0)
    rows = np.ndarray((len(records), records.itemsize), np.uint8, records).take(indices, axis=0)
    return np.ndarray(len(rows), records.dtype, rows)
