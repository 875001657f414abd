"""All that a game of your own is written with. `examples/kuhn_poker.py` is a whole one."""

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import below, derive, uniform
from sunwise.envs.compile.streams import shuffle as shuffle_unchecked
from sunwise.envs.core.defaults import narrate_openly
from sunwise.envs.core.events import KINDS, NONE, OWN_KINDS, keep_private, tell, tell_cards
from sunwise.envs.core.game import Deal, Game, Options
from sunwise.envs.core.layout import Layout, Part
from sunwise.envs.core.registry import register_game
from sunwise.envs.core.standings import leaders
from sunwise.envs.core.verbs import (
    NOBODY,
    PLAYING,
    ROUND_OVER,
    TERMINATED,
    TRUNCATED,
    Array,
    Record,
    Verbs,
    common_fields,
)

__all__ = [
    "KINDS",
    "NOBODY",
    "NONE",
    "OWN_KINDS",
    "PLAYING",
    "ROUND_OVER",
    "TERMINATED",
    "TRUNCATED",
    "Array",
    "Deal",
    "Game",
    "Layout",
    "Options",
    "Part",
    "Record",
    "Verbs",
    "below",
    "common_fields",
    "derive",
    "end_round",
    "keep_private",
    "kernel",
    "narrate_openly",
    "register_game",
    "scratch",
    "shuffle",
    "start_round",
    "start_view",
    "state_dtype",
    "tell",
    "tell_cards",
    "uniform",
]


def state_dtype(seats: int, fields: list[tuple[object, ...]]) -> np.dtype:
    """The common fields for up to this many seats, and then the game's own."""
    return np.dtype([*common_fields(seats), *fields], align=True)


@kernel
def shuffle(items: Array, count: int, key: int) -> None:
    """Shuffles the first `count` items in place."""
    if count > len(items):
        raise IndexError("shuffle was given a count beyond the end of its array")
    shuffle_unchecked(items, count, key)


@kernel
def start_round(state: Record, starter: int) -> int:
    """For `deal`: counts the round and gives `starter` the move. Returns the key for the round's chance."""
    state.round += 1
    state.status, state.starter, state.player = PLAYING, starter, starter
    for seat in range(len(state.made)):
        state.made[seat] = 0
    return derive(state.key, np.int64(state.round))


@kernel
def end_round(state: Record, players: int, last: bool) -> None:
    """For `play`, once it has added the round's points to `scores`. After the last, the top totals win."""
    state.rounds_scored += 1
    state.status = TERMINATED if last else ROUND_OVER
    if last:
        state.winners = leaders(state.scores[:players])


@kernel
def start_view(state: Record, seat: int) -> None:
    """For `conceal`: erases the key, from which every shuffle could be worked out, and sets `seat`."""
    state.key, state.seat = 0, seat
