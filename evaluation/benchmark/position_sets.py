"""The suite's positions as they are stored: each is a shuffle and the moves up to it, with its values."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.configs.io.schema import check_format
from sunwise.envs import Views, make_game
from sunwise.evaluation.benchmark.suite import after_playing

FORMAT = 1
FOLDER = Path(__file__).with_name("positions")
_KIND = "sunwise-positions"


@dataclass(frozen=True)
class PositionSet:
    """Two-player positions of one game, in their fixed order."""

    facts: dict[str, Any]  # the `game` and its `version`, the names of the `kinds`, and how they were made
    # By match:
    keys: np.ndarray  # which decide its shuffles
    lengths: np.ndarray  # how many of `actions` are its own
    actions: np.ndarray
    # By position:
    match: np.ndarray
    move: np.ndarray  # how many of that match's actions came before it
    turn: np.ndarray  # the mover's, in its round, from 1
    kind: np.ndarray
    counts: np.ndarray  # of legal actions
    reference: np.ndarray  # the place among them of the one that search chose
    # By legal action of each position in turn:
    chance: np.ndarray  # of winning the match
    margin: np.ndarray  # of this round

    def __len__(self) -> int:
        return len(self.match)

    @cached_property
    def firsts(self) -> np.ndarray:
        """Where each position's values begin."""
        return np.cumsum(self.counts) - self.counts

    def views(self, which: range) -> Views:
        """With their histories."""
        matches, moves = self.match[which], self.move[which]
        starts = (np.cumsum(self.lengths) - self.lengths)[matches]
        played = [self.actions[start : start + count] for start, count in zip(starts, moves, strict=True)]
        return after_playing(make_game(self.facts["game"]), self.keys[matches], played).views()

    def losses(self, values: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """How far below the reference move's value is that of each of the first positions' chosen actions."""
        firsts = self.firsts[: len(slots)]
        return values[firsts + self.reference[: len(slots)]].astype(float) - values[firsts + slots]

    def random_loss(self, values: np.ndarray) -> float:
        """What a uniform choice loses, on average over the whole set."""
        means = np.add.reduceat(values.astype(float), self.firsts) / self.counts
        return float(np.mean(values[self.firsts + self.reference] - means))

    def encoded(self) -> bytes:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return encode_arrays(_KIND, arrays, {"format": FORMAT, **self.facts})


def file_name(suite: str, game: str) -> str:
    return f"{suite}-{game}.safetensors"


@cache
def position_set(suite: str, game: str) -> PositionSet:
    path = FOLDER / file_name(suite, game)
    try:
        arrays, facts, _ = read_arrays(_KIND, path)
    except (KeyError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged ({error}); install Sunwise again") from None
    check_format(facts, FORMAT, str(path))
    return PositionSet(facts, **arrays)
