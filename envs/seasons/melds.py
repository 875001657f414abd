"""What makes a meld legal, and whether a play can still be finished with a given hand.

These kernels work on small values rather than on the state, so that callers can ask "what if".
"""

from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    EVERY_FACE,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    WILD,
    YEAR,
    from_month,
    suit_months,
    wilds_in,
)
from sunwise.envs.seasons.state import SET, SHORTEST_MELD

MONTHS_PER_BIRTHDAY = 3
TALLY_BITS = 5  # a month has at most 16 naturals
# For each set of months, the tallies of one card of each.
_TALLIES = (np.arange(YEAR + 1)[:, None] >> np.arange(MONTHS) & 1) @ (1 << TALLY_BITS * np.arange(MONTHS))


class Hand(NamedTuple):
    """A hand with its backs set aside."""

    faces: int
    tallies: int  # naturals by month, TALLY_BITS each
    gaps: int  # the months that its Holidays sit before
    wilds: int  # that may be tabled now
    birthdays: int
    size: int
    dug: int  # the face that the play has to contain, or NONE


class Draft(NamedTuple):
    """A meld as the mover adds to it."""

    suit: int  # or SET
    month: int  # a run's lowest
    span: int  # month cards, Wilds included
    holidays: int  # the months that its Holidays sit before
    birthdays: int
    bare: bool  # this play has nothing but Wilds yet
    takes_wilds: bool
    takes_birthdays: bool


@kernel
def tally(hand: Hand, month: int) -> int:
    """How many naturals of a month the hand has."""
    return hand.tallies >> TALLY_BITS * month & (bit(TALLY_BITS) - 1)


@kernel
def months_with(hand: Hand, naturals: int) -> int:
    """The months of which the hand has at least this many naturals."""
    months = 0
    for month in range(MONTHS):
        months |= (tally(hand, month) >= naturals) << month
    return months


@kernel
def hand_of(cards: Array, rules: Record) -> Hand:
    faces = tallies = gaps = wilds = birthdays = count = 0
    for back in range(BACKS):
        faces |= cards[back] & EVERY_FACE
        wilds += wilds_in(cards[back])
        birthdays += cards[back] >> BIRTHDAY & 1
        count += size(cards[back])
        for suit in range(SET):
            tallies += _TALLIES[suit_months(cards[back], suit)]
    for holiday in range(BIRTHDAY - FIRST_HOLIDAY):
        gaps |= (faces >> FIRST_HOLIDAY + holiday & 1) << rules.gap[holiday]
    return Hand(faces, tallies, gaps, wilds, birthdays, count, NONE)


@kernel
def movers_hand(state: Record, rules: Record) -> Hand:
    hand = hand_of(state.hands[state.player], rules)
    wilds = hand.wilds
    for back in range(BACKS):
        wilds -= state.stolen[back]
    dug = NONE if state.dug == NONE else state.dug % FACES
    return Hand(hand.faces, hand.tallies, hand.gaps, wilds, hand.birthdays, hand.size, dug)


@kernel
def with_card(hand: Hand, rules: Record, face: int, dug: bool) -> Hand:
    """The hand with one more card, which it is now bound to play if that was `dug`."""
    tallies, gaps = hand.tallies, hand.gaps
    if face < FIRST_HOLIDAY:
        tallies += bit(TALLY_BITS * (face % MONTHS))
    elif face < BIRTHDAY:
        gaps |= bit(rules.gap[face - FIRST_HOLIDAY])
    wilds, birthdays = hand.wilds + (face == WILD), hand.birthdays + (face == BIRTHDAY)
    return Hand(hand.faces | bit(face), tallies, gaps, wilds, birthdays, hand.size + 1, face if dug else NONE)


@kernel
def spent(hand: Hand, face: int, dug: bool) -> Hand:
    """The hand for the rest of a play. `faces` and `gaps` stay, since no run takes a face twice."""
    tallies = hand.tallies - (bit(TALLY_BITS * (face % MONTHS)) if face < FIRST_HOLIDAY else 0)
    wilds, birthdays = hand.wilds - (face == WILD), hand.birthdays - (face == BIRTHDAY)
    return Hand(hand.faces, tallies, hand.gaps, wilds, birthdays, hand.size - 1, NONE if dug else hand.dug)


@kernel
def new_meld(state: Record, seat: int, suit: int, month: int) -> Draft:
    """A new meld of `seat` once it has its first natural."""
    return Draft(suit, month, 1, 0, 0, False, True, state.birthday_set[seat] == NONE)


@kernel
def lay_off(state: Record, rules: Record, seat: int, meld: int) -> Draft:
    """A tabled meld as `seat` opens a lay-off on it."""
    owner = state.meld_owner[meld]
    return Draft(
        state.meld_suit[meld] + 0,
        state.meld_month[meld] + 0,
        state.meld_span[meld] + 0,
        state.meld_holidays[meld] + 0,
        state.meld_birthdays[meld] + 0,
        True,
        owner != seat or rules.wild_on_own_melds,
        state.birthday_set[owner] == NONE or state.birthday_set[owner] == meld,
    )


@kernel
def being_built(state: Record, rules: Record) -> Draft:
    meld = lay_off(state, rules, state.player + 0, state.target + 0)
    suit, month, span, holidays, birthdays, _, takes_wilds, takes_birthdays = meld
    takes_wilds = takes_wilds or state.founding
    return Draft(suit, month, span, holidays, birthdays, state.bare, takes_wilds, takes_birthdays)


@kernel
def extended(draft: Draft, rules: Record, face: int, low: bool) -> Draft:
    """The meld with one more card, which fits it."""
    suit, month, span, holidays, birthdays, bare, takes_wilds, takes_birthdays = draft
    if face == BIRTHDAY:
        birthdays += 1
    elif FIRST_HOLIDAY <= face < BIRTHDAY:
        holidays |= bit(rules.gap[face - FIRST_HOLIDAY])
    else:
        span += 1
        month = (month + MONTHS - low) % MONTHS
    return Draft(suit, month, span, holidays, birthdays, bare and face == WILD, takes_wilds, takes_birthdays)


@kernel
def next_faces(draft: Draft, rules: Record, low: bool) -> int:
    """The faces that fit a set, or one end of a run. A new meld starts with a natural."""
    wild = bit(WILD) if draft.takes_wilds and draft.span else 0
    if draft.suit == SET:
        naturals = 0
        for suit in range(SET):
            naturals |= bit(MONTHS * suit + draft.month)
        birthday = bit(BIRTHDAY) if draft.takes_birthdays and draft.span else 0
        return 0 if low else naturals | wild | birthday
    if not draft.span:
        return 0 if low else bit(MONTHS * draft.suit + draft.month)
    gap = draft.month if low else (draft.month + draft.span) % MONTHS
    faces = 0
    if draft.span < MONTHS:
        faces = wild | bit(MONTHS * draft.suit + (gap + MONTHS - low) % MONTHS)
    if rules.holiday_before[gap] != NONE and not draft.holidays & bit(gap):
        faces |= bit(rules.holiday_before[gap])
    return faces


@kernel
def is_complete(draft: Draft) -> bool:
    """Whether the play may stop here."""
    cards = draft.span + size(draft.holidays) + draft.birthdays
    return cards >= SHORTEST_MELD and draft.span >= MONTHS_PER_BIRTHDAY * draft.birthdays and not draft.bare


@kernel
def reach(span: int, below: int, above: int) -> tuple[int, int]:
    """The months that a run gains by growing at each end, and the gaps it may fill, from its lowest month."""
    months = (YEAR ^ YEAR >> below) | (bit(above) - 1) << span
    return months, (months | 1 | bit(span + above)) & YEAR


@kernel
def dug_place(draft: Draft, hand: Hand, rules: Record) -> tuple[int, int]:
    """The month and the gap, as in `reach`, that a run needs for the dug card; NONE if it cannot fit."""
    if hand.dug == NONE or (hand.dug == WILD and draft.takes_wilds):
        return 0, 0
    if hand.dug // MONTHS == draft.suit:
        return from_month(bit(hand.dug % MONTHS), draft.month), 0
    if FIRST_HOLIDAY <= hand.dug < BIRTHDAY:
        return 0, from_month(bit(rules.gap[hand.dug - FIRST_HOLIDAY]), draft.month)
    return NONE, NONE


@kernel
def _can_finish_run(draft: Draft, hand: Hand, rules: Record) -> bool:
    dug_month, dug_gap = dug_place(draft, hand, rules)
    if dug_month == NONE:
        return False
    naturals = from_month(suit_months(hand.faces, draft.suit), draft.month)
    holidays = from_month(hand.gaps & ~draft.holidays, draft.month)
    wilds = hand.wilds if draft.takes_wilds else 0
    short = SHORTEST_MELD - draft.span - size(draft.holidays)
    for below in range(MONTHS - draft.span + 1):
        for above in range(MONTHS - draft.span - below + 1):
            months, gaps = reach(draft.span, below, above)
            stand_ins = size(months & ~naturals)
            if stand_ins > wilds:
                if above == 0:
                    return False
                break
            stand_ins = max(stand_ins, 1 if hand.dug == WILD else 0)
            if stand_ins > below + above or dug_month & ~months or dug_gap & ~(gaps & holidays):
                continue
            needs_holiday = dug_gap != 0 or (draft.bare and stand_ins == below + above)
            fewest_holidays = max(short - below - above, 1 if needs_holiday else 0)
            if fewest_holidays <= size(gaps & holidays) and below + above + fewest_holidays < hand.size:
                return True
    return False


@kernel
def _can_finish_set(draft: Draft, hand: Hand) -> bool:
    dug_natural = 0 <= hand.dug < FIRST_HOLIDAY and hand.dug % MONTHS == draft.month
    dug_wild, dug_birthday = hand.dug == WILD, hand.dug == BIRTHDAY
    naturals, wilds = tally(hand, draft.month), hand.wilds if draft.takes_wilds else 0
    if hand.dug != NONE and not (dug_natural or dug_birthday or (dug_wild and wilds)):
        return False
    # A second Happy Birthday never makes a set easier to finish.
    for added in range(dug_birthday + 0, 2 if draft.takes_birthdays and hand.birthdays else 1):
        birthdays = draft.birthdays + added
        needs_natural = dug_natural or (draft.bare and not added)
        span = max(SHORTEST_MELD - birthdays, MONTHS_PER_BIRTHDAY * birthdays)
        fewest = max(span - draft.span, needs_natural + dug_wild)
        if needs_natural <= naturals and fewest <= naturals + wilds and fewest + added < hand.size:
            return True
    return False


@kernel
def can_finish(draft: Draft, hand: Hand, rules: Record) -> bool:
    """Whether a commit can be reached with the dug card down and a card left to discard.

    Every mask of a play is this one test, so none leads to a dead end.
    """
    return _can_finish_set(draft, hand) if draft.suit == SET else _can_finish_run(draft, hand, rules)
