"""The events of a seat's history: as kernels tell them, in rows, and as people read them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import record_bytes
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.verbs import Array, Record

# The kinds that every game has. A game's own are numbered from OWN_KINDS, and named in `Game.event_kinds`.
KINDS = ("deal", "position", "move", "seen", "score", "line", "end")
DEAL, POSITION, MOVE, SEEN, SCORE, LINE, END, OWN_KINDS = range(len(KINDS) + 1)
NONE = -1  # no seat, action or card

ROW = np.dtype(
    [
        ("kind", "i1"),
        ("seat", "i1"),
        ("private", "?"),  # the other seats do not see it
        ("joined", "?"),  # it adds a card to the event before it
        ("action", "i2"),
        ("card", "i2"),
        ("value", "i8"),
    ]
)


class Event(NamedTuple):
    """One thing that a seat saw. The guide to history lists the kinds."""

    kind: str
    seat: int | None = None  # who did it, or whom it concerns
    action: int | None = None  # if it was a move
    cards: tuple[int, ...] = ()
    value: int = 0


class Told(NamedTuple):
    """The histories of some views: view i owns `rows[starts[i]:starts[i + 1]]`."""

    rows: np.ndarray
    starts: np.ndarray

    def take(self, indices: Any) -> "Told":
        firsts, lengths = self.starts[:-1][indices], np.diff(self.starts)[indices]
        starts = np.concatenate([[0], lengths.cumsum()])
        return Told(self.rows[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])], starts)


@kernel
def tell(events: Array, at: int, kind: int, seat: int, action: int, card: int, value: int) -> int:
    """Writes one event, and returns where the next goes. Past the end it only counts them."""
    if at < len(events):
        row = events[at]
        row.kind, row.seat, row.action, row.card, row.value = kind, seat, action, card, value
        row.private = row.joined = False
    return at + 1


@kernel
def add_card(events: Array, at: int, first: int, kind: int, seat: int, card: int) -> int:
    """Tells a card as part of the event that starts at `first`."""
    tell(events, at, kind, seat, NONE, card, 0)
    if first < at < len(events):
        events[at].joined = True
    return at + 1


@kernel
def tell_cards(events: Array, at: int, kind: int, seat: int, cards: int) -> int:
    """Tells a set of cards, as bits, in one event. An empty set is none."""
    first = at
    while cards:
        at = add_card(events, at, first, kind, seat, lowest(cards))
        cards = without_lowest(cards)
    return at


@kernel
def keep_private(events: Array, first: int, at: int) -> int:
    """Marks what has been told since `first` as this seat's alone."""
    for row in range(first, min(at, len(events))):
        events[row].private = True
    return at


@kernel
def digest(view: Record) -> int:
    """A number that stands for all of a view."""
    key: Any = np.int64(0)
    for byte in record_bytes(view):
        key = derive(key, np.int64(byte))
    return key >> 11  # exact in JSON's floats


def read_events(rows: np.ndarray, kinds: Sequence[str]) -> tuple[Event, ...]:
    events: list[Event] = []
    for kind, seat, _, joined, action, card, value in rows.tolist():
        if joined:
            events[-1] = Event(*events[-1][:3], (*events[-1].cards, card), events[-1].value)
        else:
            who, move = None if seat == NONE else seat, None if action == NONE else action
            events.append(Event(kinds[kind], who, move, () if card == NONE else (card,), value))
    return tuple(events)


def events_text(rows: np.ndarray, kinds: Sequence[str]) -> str:
    """As in ` 1:play#12 12 1:take 12 13 0:score=5`. Different rows give different texts."""
    words = []
    for kind, seat, _, joined, action, card, value in rows.tolist():
        if not joined:
            words.append(f" {kinds[kind]}" if seat == NONE else f" {seat}:{kinds[kind]}")
            words.append((f"#{action}" if action != NONE else "") + (f"={value}" if value else ""))
        if card != NONE:
            words.append(f" {card}")
    return "".join(words)
