"""A rule for the call that needs no arithmetic: a small table, looked up by things seen at a glance."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from sunwise.agents.calls.rule import Columns, is_open, shipped_name
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import Game

SHIPPED = Path(__file__).with_name("call_tables.yaml")
MOST_CELLS = 12

_RIVAL_FAR = 3  # cards away; it stands for any more


class Axis(NamedTuple):
    """A thing to look at, as a scale of levels. A table cuts the scale into bands."""

    levels: Callable[[Columns], np.ndarray]  # at each call
    starts: tuple[int, ...]  # the levels at which a band may start, the lowest first
    words: Callable[[int, int | None], str]  # for a band's first and last level; None where it has no end


def _span(unit: str, first: int, last: int | None) -> str:
    if last is None:
        return f"{first} or more {unit}s"
    return f"{first}–{last} {unit}s" if last > first else f"{first} {unit}{'s' * (first != 1)}"


def _feature(name: str, features: Columns) -> np.ndarray:
    return np.asarray(features[name])


def _hand(features: Columns) -> np.ndarray:
    return np.where(_feature("ready", features) > 0, 2, _feature("useful", features) > 0)


def _hand_words(first: int, last: int | None) -> str:
    return {
        (0, 0): "you hold no scoring card",
        (0, 1): "you cannot score from the table",
        (1, 1): "you hold a scoring card, but cannot score from the table",
        (1, None): "you hold a scoring card",
        (2, None): "you can score from the table",
    }[first, last]


def _rival(features: Columns) -> np.ndarray:
    away = np.clip(_feature("rival_need", features), 1, _RIVAL_FAR)
    return np.where(_feature("rival_outs", features) > 0, 0, away)


def _rival_words(first: int, last: int | None) -> str:
    if first == 0:
        return "a rival can score from the table" + (f", or is {_span('card', 1, last)} away" if last else "")
    away = f", and the nearest is {_span('card', first, last)} away" if first > 1 or last else ""
    return f"no rival can{away}"


# In the order of a table's headings. The last that it uses gives its columns.
AXES = {
    "points": Axis(
        partial(_feature, "points"),
        (1, 2, 3, 4, 5, 6, 7, 8, 10),
        lambda first, last: f"stopping pays {_span('point', first, last)}",
    ),
    "turns": Axis(
        partial(_feature, "turns"),
        (1, 2, 3, 4, 5),
        lambda first, last: f"you have {_span('card', first, last)} left",
    ),
    "hand": Axis(_hand, (0, 1, 2), _hand_words),
    "rival": Axis(_rival, (0, 1, 2, _RIVAL_FAR), _rival_words),
}

Bands = Mapping[str, tuple[int, ...]]  # for two or three of AXES: the level at which each band starts


def cells_of(bands: Bands, levels: Mapping[str, np.ndarray]) -> np.ndarray:
    """The cell of each call, counted row by row."""
    places = [np.searchsorted(starts[1:], levels[axis], "right") for axis, starts in bands.items()]
    return np.ravel_multi_index(places, [len(starts) for starts in bands.values()])


class CallTable(NamedTuple):
    """Like the longer rule, it declares every Reaping and stops on a last turn."""

    bands: Bands
    answers: tuple[bool, ...]  # whether to continue, row by row

    def continues(self, features: Columns) -> np.ndarray:
        levels = {axis: AXES[axis].levels(features) for axis in self.bands}
        return np.array(self.answers)[cells_of(self.bands, levels)] & is_open(features)

    def in_words(self) -> dict[str, dict[str, str]]:
        """The answers, by row and then by column."""
        *down, across = (
            [
                AXES[axis].words(*band)
                for band in zip(starts, [*(at - 1 for at in starts[1:]), None], strict=True)
            ]
            for axis, starts in self.bands.items()
        )
        answers = ("continue" if answer else "stop" for answer in self.answers)
        return {", and ".join(row): {column: next(answers) for column in across} for row in product(*down)}

    def as_data(self) -> dict[str, Any]:
        """What a study's summary.json and the shipped file hold."""
        return {
            "bands": {axis: list(starts) for axis, starts in self.bands.items()},
            "answers": [list(row.values()) for row in self.in_words().values()],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        bands = {axis: tuple(map(int, starts)) for axis, starts in data["bands"].items()}
        return cls(bands, tuple(answer == "continue" for row in data["answers"] for answer in row))


def shipped_table(game: Game) -> CallTable:
    """The table that the call study fitted for this game and number of players."""
    return CallTable.from_data(read_yaml(SHIPPED)[shipped_name(game)])
