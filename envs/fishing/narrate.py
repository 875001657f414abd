"""What a seat sees of a fishing game, as the events of its history."""

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.events import KINDS, NONE, OWN_KINDS, keep_private, tell, tell_cards
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import month_of
from sunwise.envs.fishing.state import CALL, CARDS, PLAY, REAPING, STOP

_OWN = ("trump", "hand", "table", "play", "choose", "draw", "capture", "asked")
_CALLS = ("stop", "continue", "declare", "decline")
EVENT_KINDS = (*KINDS, *_OWN, *_CALLS)
TRUMP, HAND, TABLE, PLAYED, CHOSE, DREW, CAPTURED, ASKED, STOPPED, CONTINUED, DECLARED, DECLINED = range(
    OWN_KINDS, len(EVENT_KINDS)
)


@kernel
def _tell_reaping(view: Record, events: Array, at: int) -> int:
    """A view shows the question of Reaping only to the seat that is asked."""
    if view.phase == REAPING:
        at = keep_private(events, at, tell(events, at, ASKED, view.seat + 0, NONE, NONE, 0))
    return at


@kernel
def narrate_start(view: Record, rules: Record, events: Array, at: int) -> int:
    at = tell_cards(events, at, TRUMP, NONE, view.trump)
    at = keep_private(events, at, tell_cards(events, at, HAND, view.seat + 0, view.hands[view.seat]))
    return _tell_reaping(view, events, tell_cards(events, at, TABLE, NONE, view.table))


@kernel
def _tell_turn(before: Record, after: Record, mover: int, card: int, events: Array, at: int) -> int:
    if before.phase == PLAY:
        at = tell(events, at, PLAYED, mover, card, card, 0)
        matches = before.table & month_of(card)
        first = matches | bit(card) if size(matches) % 2 else 0  # one match or all three
    else:
        at = tell(events, at, CHOSE, mover, card, card, 0)
        first = bit(before.pending) | bit(card)
    at = tell_cards(events, at, CAPTURED, mover, first)
    if after.stock_size < before.stock_size:
        at = tell(events, at, DREW, mover, NONE, after.drawn_card + 0, 0)
        at = tell_cards(events, at, CAPTURED, mover, after.captures[mover] & ~before.captures[mover] & ~first)
    return tell(events, at, ASKED, mover, NONE, NONE, 0) if after.phase == CALL else at


@kernel
def narrate(
    before: Record, after: Record, rules: Record, mover: int, action: int, events: Array, at: int
) -> int:
    if action < CARDS:
        return _tell_turn(before, after, mover, action, events, at)
    if before.phase == CALL:
        return tell(events, at, STOPPED if action == STOP else CONTINUED, mover, action, NONE, 0)
    if action == STOP:
        return tell(events, at, DECLARED, mover, action, NONE, 0)
    if mover == after.seat:
        at = keep_private(events, at, tell(events, at, DECLINED, mover, action, NONE, 0))
    return _tell_reaping(after, events, at)
