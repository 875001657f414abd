"""What every game's compiled engine provides: a few verbs, and a few fields of its state.

A *state* is one record of a structured dtype. A *view* is a record of the same dtype that has been
through `conceal`. *Rules* is a record of the options and deck data, and a *setup* is a record of
fixed deals, in which all zeros fix nothing.

The functions here have no bodies. Loops that serve all games call them, and `Verbs.specialise`
compiles such a loop with one engine's kernels in their place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sunwise.envs.compile.jit import specialise

Record = Any  # one element of a structured array, as a kernel sees it
Array = Any  # an array, as a kernel sees it

PLAYING, ROUND_OVER, TERMINATED, TRUNCATED = range(4)
NOBODY = -1


def common_fields(seats: int) -> list[Any]:
    """The fields with which every state dtype begins, for up to `seats` players."""
    return [
        ("key", "i8"),  # the match's random key; zero in a view
        ("scores", "i4", (seats,)),  # running totals; they change only as a round ends
        ("made", "i4", (seats,)),  # once a round is over: bits of the Game.lines that each seat scored
        ("round", "i2"),  # counts from 1, and stays at the last round
        ("rounds_scored", "i2"),
        ("status", "i1"),
        ("player", "i1"),  # the seat to move; once the match is over, the seat that moved last
        ("starter", "i1"),  # the seat that moves first in this round
        ("winners", "i1"),  # bits of the seats that share the win; zero unless TERMINATED
        ("seat", "i1"),  # whose view this is; NOBODY in a state
    ]


def begin(state: Record, rules: Record, key: int, setup: Record) -> None:
    """Starts a match in a zeroed state, up to but not including the first deal."""


def deal(state: Record, rules: Record, setup: Record) -> None:
    """Starts the next round. Its shuffle depends on the match's key and the round, not on play."""


def legal(state: Record, rules: Record, actions: Array) -> int:
    """Writes the mover's legal actions (int16, ascending) and counts them. The status is PLAYING."""
    raise NotImplementedError


def play(state: Record, rules: Record, action: int) -> None:
    """Takes a legal action. One that ends a round scores it, and sets the status."""


def conceal(state: Record, rules: Record, seat: int) -> None:
    """Turns a state into a seat's view, in place. States that the seat cannot tell apart give equal bytes."""


def resample(view: Record, rules: Record, key: int) -> None:
    """Turns a view into a random state that would give this view, in place."""


def encode(view: Record, rules: Record, out: Array) -> int:
    """Writes the `cards` observation into zeroed float32s, and returns its length."""
    raise NotImplementedError


def describe(view: Record, rules: Record, actions: Array, position: Array, moves: Array) -> None:
    """Writes features of the position, and a row of `moves` for each of `actions`, into zeroed float32s.

    `actions` are the seat's legal ones, and none when it is not to move.
    """


def describe_hidden(state: Record, rules: Record, out: Array) -> None:
    """Writes features of what the mover cannot see into zeroed float32s, for a critic alone."""


def encode_state(state: Record, rules: Record, out: Array) -> int:
    """Writes the whole state into zeroed float32s, and returns its length."""
    raise NotImplementedError


def narrate_start(view: Record, rules: Record, events: Array, at: int) -> int:
    """Tells what the seat sees as a round starts, with `events.tell`. Returns where the next event goes."""
    raise NotImplementedError


def narrate(
    before: Record, after: Record, rules: Record, mover: int, action: int, events: Array, at: int
) -> int:
    """Tells what a seat sees of a move, given its views on either side. The scores are told for it."""
    raise NotImplementedError


@dataclass(frozen=True)
class Verbs:
    """The functions that make up a game. The first six are its rules, and the rest have defaults."""

    begin: Callable[..., None]
    deal: Callable[..., None]
    legal: Callable[..., int]
    play: Callable[..., None]
    conceal: Callable[..., None]
    resample: Callable[..., None]
    encode: Callable[..., int] | None = None
    describe: Callable[..., None] | None = None
    describe_hidden: Callable[..., None] | None = None
    encode_state: Callable[..., int] | None = None
    narrate_start: Callable[..., int] | None = None
    narrate: Callable[..., int] | None = None

    def specialise(self, template: Any, **others: Any) -> Callable[..., Any]:
        """The compiled form of a loop over these verbs, and over any `others` that it calls."""
        return _specialise(self, template, **others)


@cache
def _specialise(verbs: Verbs, template: Callable[..., Any], **others: Any) -> Callable[..., Any]:
    return specialise(template, **vars(verbs), **others)
