"""Months within sets of cards. Card id = 4 × (month − 1) + slot, so a month is four adjacent bits."""

from sunwise.envs.compile.bits import size
from sunwise.envs.compile.jit import kernel

_FIRST_SLOTS = 0x111111111111


@kernel
def month_of(card: int) -> int:
    """The four cards of this card's month."""
    return 0xF << (card & ~3)


@kernel
def whole_months(cards: int) -> int:
    """The first card of each month that has all four cards in the set."""
    return cards & (cards >> 1) & (cards >> 2) & (cards >> 3) & _FIRST_SLOTS


@kernel
def has_pair(cards: int) -> bool:
    """Whether two cards of the set share a month."""
    return size(months_of(cards)) < 4 * size(cards)


@kernel
def months_of(cards: int) -> int:
    """All cards that share a month with one in the set."""
    return ((cards | (cards >> 1) | (cards >> 2) | (cards >> 3)) & _FIRST_SLOTS) * 0xF


@kernel
def is_lucky(hand: int) -> bool:
    """Whether the hand holds four of a month, or pairs of four months."""
    a, b, c, d = hand, hand >> 1, hand >> 2, hand >> 3  # each slot of a month, moved to its first
    paired = ((a & b) | (c & d) | ((a | b) & (c | d))) & _FIRST_SLOTS
    return whole_months(hand) != 0 or size(paired) >= 4
