"""How well cards go together, short of a meld."""

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Record
from sunwise.envs.seasons.cards import (
    BIRTHDAY,
    EVERY_SUIT,
    FIRST_HOLIDAY,
    MONTHS,
    WILD,
    following,
    preceding,
    run_makers,
    suit_months,
)
from sunwise.envs.seasons.melds import Hand, lay_off, next_faces, tally
from sunwise.envs.seasons.state import SET, SHORTEST_MELD


@kernel
def run_links(hand: Hand, rules: Record, face: int) -> int:
    """For a natural: 2 for each neighbour in its suit, and 1 for each card two months away.

    For a Holiday: 2 for each of its two months, in the suit that has more of them.
    """
    if face < FIRST_HOLIDAY:
        after, before = following(bit(face)), preceding(bit(face))
        two_away = following(after) | preceding(before)
        return 2 * size(hand.faces & (after | before)) + size(hand.faces & two_away)
    most = 0
    if face < BIRTHDAY:
        month = bit(rules.gap[face - FIRST_HOLIDAY])
        for suit in range(SET):
            most = max(most, size(suit_months(hand.faces, suit) & (month | preceding(month))))
    return 2 * most


@kernel
def set_links(hand: Hand, face: int, held: bool) -> int:
    """For a natural: the other naturals of its month. For Happy Birthday: those of the commonest month."""
    if face < FIRST_HOLIDAY:
        return tally(hand, face % MONTHS) - held
    most = 0
    if face == BIRTHDAY:
        for month in range(MONTHS):
            most = max(most, tally(hand, month))
    return most


@kernel
def all_links(hand: Hand) -> int:
    """The pairs of naturals that are neighbours in a suit or share a month, up to three a month."""
    links = size(hand.faces & following(hand.faces))
    for month in range(MONTHS):
        count = min(tally(hand, month), SHORTEST_MELD - 1)
        links += count * (count - 1) // 2
    return links


@kernel
def meld_makers(hand: Hand) -> int:
    """The naturals that would give the hand a run of naturals, or a set."""
    faces, helpers = run_makers(hand.faces), hand.wilds + (hand.birthdays > 0)
    for month in range(MONTHS):
        if tally(hand, month) + helpers >= SHORTEST_MELD - 1:
            faces |= EVERY_SUIT << month
    return faces


@kernel
def fitting(record: Record, rules: Record, seat: int) -> int:
    """The faces, Wilds aside, that fit at once on a meld in a seat's area."""
    faces = 0
    for meld in range(record.melds):
        if record.meld_owner[meld] == seat:
            draft = lay_off(record, rules, seat, meld)
            for low in (False, True):
                faces |= next_faces(draft, rules, low)
    return faces & ~bit(WILD)
