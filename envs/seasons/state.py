"""The records that the Seasons kernels work on. Every array is sized for the hard bounds of four players."""

import numpy as np

from sunwise.envs.core.verbs import common_fields
from sunwise.envs.seasons.cards import BACKS, CARDS, DECK_SIZE, MONTHS

SEATS = 4
ALL_CARDS = SEATS * DECK_SIZE
HAND_SIZE = 12
SHORTEST_MELD = 4
MOST_MELDS = (ALL_CARDS - 1) // SHORTEST_MELD
WILDS = 2 * BACKS
LINES = 14
SET = 4  # in place of a suit

# A turn is DRAWING, then ACTING until its discard. Each play leaves ACTING for BUILDING or STEALING.
DRAWING, ACTING, BUILDING, STEALING = range(4)
PHASES = ("drawing", "acting", "building", "stealing")

STATE = np.dtype(
    [
        *common_fields(SEATS),
        ("phase", "i1"),
        ("active", "i1"),  # bits of the seats still in the match
        ("target", "i1"),  # the meld being built, or the Wild being stolen; else zero
        ("bare", "?"),  # the play being built has nothing but Wilds yet
        ("founding", "?"),  # that play is a new meld, not a lay-off
        ("stirred", "?"),  # this turn drew from a stock, or tabled or stole a card
        ("stolen", "i1", (BACKS,)),  # Wilds stolen this turn, which cannot be tabled
        ("dug", "i2"),  # the card that the turn's first play still has to contain, or NONE
        ("steps", "i4"),  # of the match
        ("turns", "i4"),  # finished in this round
        ("quiet_turns", "i4"),  # in a row, toward a stalemate
        # Hands, by seat and back. A view keeps `hands` and `secret` for its own seat alone.
        ("hands", "i8", (SEATS, BACKS)),
        ("held", "i1", (SEATS, BACKS)),  # how many cards
        ("known", "i8", (SEATS, BACKS)),  # those that everyone saw go in
        # What is face down: see knowledge.py.
        ("unseen", "i8", (SEATS, BACKS)),  # by deck: its cards that nobody has shown in this round
        ("secret", "i8", (SEATS, SEATS, BACKS)),  # by holder and deck: the unseen cards that were drawn
        ("secret_counts", "i1", (SEATS, SEATS, BACKS)),
        ("untraced", "i1", (SEATS, BACKS)),  # Wilds that were shown, but are still among `secret`
        # A seat's stock is stocks[stock_top[seat]:stock_end[seat]], top first. A view has no `stocks`.
        ("stocks", "u1", (ALL_CARDS,)),
        ("stock_backs", "u1", (ALL_CARDS,)),  # 1 + the back where that has been seen; else zero
        ("stock_top", "i2", (SEATS,)),
        ("stock_end", "i2", (SEATS,)),
        # Discard piles, by back.
        ("piles", "u1", (BACKS, DECK_SIZE)),  # faces, bottom first
        ("pile_size", "i1", (BACKS,)),
        # Melds, in the order they were opened. The one being built is already among them.
        ("melds", "i1"),
        ("meld_owner", "i1", (MOST_MELDS,)),
        ("meld_suit", "i1", (MOST_MELDS,)),  # or SET
        ("meld_month", "i1", (MOST_MELDS,)),  # a run's lowest
        ("meld_span", "i1", (MOST_MELDS,)),  # month cards, Wilds included
        ("meld_holidays", "i2", (MOST_MELDS,)),  # bits of the months that its Holidays sit before
        ("meld_birthdays", "i1", (MOST_MELDS,)),
        ("meld_leads", "i1", (MOST_MELDS,)),  # its lowest card is a Holiday
        ("birthday_set", "i1", (SEATS,)),  # the meld that holds a seat's Happy Birthdays, or NONE
        ("areas", "i8", (SEATS, BACKS)),
        ("tabled_in", "i1", (CARDS,)),  # each card's meld, or NONE; Wilds are listed below instead
        ("wild_meld", "i1", (WILDS,)),  # by 2 × back + copy; NONE unless tabled
        ("wild_month", "i1", (WILDS,)),
    ],
    align=True,
)

RULES = np.dtype(
    [
        ("players", "i8"),
        ("season", "i8", (SEATS,)),  # each seat's, which is also its back
        ("seat_of", "i8", (BACKS,)),  # NONE for a back that is not in play
        ("plane", "i8", (BACKS,)),  # a back's place among those in play
        ("wild_on_own_melds", "?"),
        ("steal_own_wild", "?"),
        ("seasons_in_year", "i8"),
        ("target", "i8"),
        ("stalemate_laps", "i8"),
        ("rounds", "i8"),  # zero for no set number
        ("max_rounds", "i8"),
        ("max_steps", "i8"),
        ("gap", "i8", (4,)),  # the month that each Holiday sits before
        ("holiday_before", "i8", (MONTHS,)),  # its face, or NONE
        ("season_faces", "i8", (BACKS,)),  # the naturals and Holidays of each season
        ("points", "i8", (LINES,)),
    ],
    align=True,
)

SETUP = np.dtype(
    [
        ("cards", "u1", (ALL_CARDS,)),  # one round's decks, seat after seat, top first
        ("sizes", "i2", (SEATS,)),  # zeros to shuffle
        ("first", "i1"),  # 1 + the seat that starts that round; zero to go by the cards
        ("after", "i2"),  # how many rounds come before it
    ],
    align=True,
)
