"""What a seat sees of Seasons, as the events of its history."""

from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.events import KINDS, NONE, OWN_KINDS, add_card, keep_private, tell
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import BACKS, FACES, WILD, without
from sunwise.envs.seasons.play import played_card, taken_from

_OWN = (
    "hand",
    "back",
    "pile",
    "buried",
    "top",
    "draw",
    "take",
    "discard",
    "open",
    "steal",
    "play",
    "commit",
    "show",
)
EVENT_KINDS = (*KINDS, *_OWN)
HAND, BACK, PILE, BURIED, TOP, DRAW, TAKE, DISCARD, OPEN, STEAL, PLAY, COMMIT, SHOW = range(
    OWN_KINDS, len(EVENT_KINDS)
)


@kernel
def _tell_faces(events: Array, at: int, first: int, kind: int, seat: int, back: int, faces: int) -> int:
    while faces:
        at = add_card(events, at, first, kind, seat, FACES * back + min(lowest(faces), WILD))
        faces = without_lowest(faces)
    return at


@kernel
def _tell_hand(events: Array, at: int, kind: int, seat: int, hand: Array) -> int:
    first = at
    for back in range(BACKS):
        at = _tell_faces(events, at, first, kind, seat, back, hand[back])
    return at


@kernel
def _tell_top(view: Record, seat: int, events: Array, at: int) -> int:
    """The back of a stock's top card, as 1 + its season."""
    if view.stock_top[seat] < view.stock_end[seat]:
        at = tell(events, at, TOP, seat, NONE, NONE, view.stock_backs[view.stock_top[seat]] + 0)
    return at


@kernel
def narrate_start(view: Record, rules: Record, events: Array, at: int) -> int:
    at = keep_private(events, at, _tell_hand(events, at, HAND, view.seat + 0, view.hands[view.seat]))
    for seat in range(rules.players):
        season, first = rules.season[seat], at
        for place in range(view.pile_size[season]):
            at = add_card(events, at, first, PILE, seat, FACES * season + view.piles[season, place])
        for back in range(BACKS):
            for _ in range(view.held[seat, back] if back != season else 0):
                at = tell(events, at, BACK, seat, NONE, NONE, 1 + back)
        for place in range(view.stock_top[seat] + 1, view.stock_end[seat]):
            if view.stock_backs[place]:
                at = tell(events, at, BURIED, seat, NONE, NONE, view.stock_backs[place] + 0)
        at = _tell_top(view, seat, events, at)
    return at


@kernel
def _tell_draw(before: Record, after: Record, mover: int, owner: int, events: Array, at: int) -> int:
    if mover == after.seat:
        first = at
        for back in range(BACKS):
            drawn = without(after.hands[mover, back], before.hands[mover, back])
            at = _tell_faces(events, at, first, HAND, mover, back, drawn)
        keep_private(events, first, at)
    return _tell_top(after, owner, events, at)


@kernel
def narrate(
    before: Record, after: Record, rules: Record, mover: int, action: int, events: Array, at: int
) -> int:
    if action < actions.TAKE:
        at = tell(events, at, DRAW, mover, action, NONE, 0)
        at = _tell_draw(before, after, mover, rules.seat_of[action - actions.STOCK], events, at)
    elif action < actions.DISCARD:
        (back, deepest), first = taken_from(before, action), at
        at = tell(events, at, TAKE, mover, action, FACES * back + before.piles[back, deepest], 0)
        for place in range(deepest + 1, before.pile_size[back]):
            at = add_card(events, at, first, TAKE, mover, FACES * back + before.piles[back, place])
    elif action < actions.NEW_RUN:
        at = tell(events, at, DISCARD, mover, action, action - actions.DISCARD, 0)
    elif action < actions.PLAY:
        at = tell(events, at, OPEN if action < actions.STEAL else STEAL, mover, action, NONE, 0)
    elif action < actions.COMMIT:
        at = tell(events, at, PLAY, mover, action, played_card(before, rules, action), 0)
    else:
        at = tell(events, at, COMMIT, mover, action, NONE, 0)
    for seat in range(rules.players if after.rounds_scored > before.rounds_scored else 0):
        at = _tell_hand(events, at, SHOW, seat, after.known[seat])
    return at
