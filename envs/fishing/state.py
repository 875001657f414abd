"""The records of a fishing game. A set of cards is an int64 with bit n for card n."""

import numpy as np

from sunwise.envs.core.verbs import common_fields

CARDS = 48
MONTHS = 12
ALL_CARDS = (1 << CARDS) - 1
NO_CARD = -1
MAX_SEATS = 7
MAX_ROUNDS = 12
MAX_HAND = 10
MAX_STOCK = 24
MAX_COMBINATIONS = 24
MAX_TRACKS = 2 * MAX_COMBINATIONS

# Actions 0-47 name a card.
STOP, CONTINUE = 48, 49  # also: declare Reaping, decline it

REAPING, PLAY, TAKE, CALL, OVER = range(5)
PHASES = ("reaping", "play", "take", "call", "over")

SNOW_IN_HAND, SNOW_IN_CAPTURES, SNOW_NEVER = range(3)
SNOW_RULES = ("hand", "captures", "never")

STATE = np.dtype(
    [
        *common_fields(MAX_SEATS),
        ("phase", "i1"),
        ("pending", "i1"),  # in TAKE, the card that waits for one of its two matches; else NO_CARD
        ("turn_card", "i1"),  # the latest card played from a hand, or NO_CARD
        ("drawn_card", "i1"),  # the stock card turned up after it; NO_CARD until then
        ("round_winners", "i1"),  # bits, once the round is over
        ("snow_holder", "i1"),  # the seat that a call has shown to hold First Snow, or NOBODY
        ("snow_ruled_out", "i1"),  # bits of the seats that a call has shown not to hold it
        ("stock_size", "i1"),
        ("stock", "i1", (MAX_STOCK,)),  # hidden; the top is stock[stock_size - 1]
        ("hand_sizes", "i1", (MAX_SEATS,)),
        ("continued", "i1", (MAX_SEATS,)),  # calls of «Продолжаем» or koi-koi in this round
        ("table", "i8"),
        ("trump", "i8"),  # the trump month's cards; empty in a game without one
        ("earlier_captures", "i8"),  # the mover's captures as this turn began
        ("hands", "i8", (MAX_SEATS,)),  # hidden but for one's own
        ("captures", "i8", (MAX_SEATS,)),
        # What an attentive rival remembers of each seat's play in this round:
        ("played", "i8", (MAX_SEATS,)),  # cards that came from its hand
        ("faced", "i8", (MAX_SEATS,)),  # cards that lay on the table at one of its turns
        ("passed", "i8", (MAX_SEATS,)),  # those that lay there when it captured nothing from hand
    ],
    align=True,
)

RULES = np.dtype(
    [
        ("players", "i8"),
        ("rounds", "i8"),
        ("hand_size", "i8"),
        ("table_size", "i8"),
        ("winner_deals", "?"),
        ("has_calls", "?"),  # one seat wins a round by stopping; without calls, all score at its end
        ("first_month", "i8"),  # the first round's trump, 1-12; 0 for no trump month
        ("snow_rule", "i8"),
        ("snow", "i8"),  # First Snow, as a set
        ("reaping", "i8", (3,)),  # points by whole months in the dealt hand; zeros for no Reaping
        ("doubling_from", "i8"),  # 0 for no doubling
        ("redeals_hands", "?"),  # a whole month in a hand means a new deal, as one on the table does
        ("last_turn_stops", "?"),  # a new combination on a seat's last turn stops with no call
        ("loser_pays", "?"),  # points come out of the rival's total, and the match ends with that
        ("starting_points", "i8"),
        ("dealer_points", "i8"),  # what the dealer wins if nobody stops
        ("has_call_bonus", "?"),  # continuing raises what a later stop pays
        ("adding_calls", "i8"),  # how many calls add a point each, before further ones multiply instead
        ("values", "i8", (CARDS,)),  # what each captured card scores by itself
        ("worths", "i8", (CARDS,)),  # what `greedy` thinks of it
        # Combination k takes all of `required` and `need` of `pool`.
        ("combinations", "i8"),  # bits of those in use
        ("required", "i8", (MAX_COMBINATIONS,)),
        ("takes_trump", "i8", (MAX_COMBINATIONS,)),  # ALL_CARDS if it requires the trump month, else 0
        ("pool", "i8", (MAX_COMBINATIONS,)),
        ("need", "i8", (MAX_COMBINATIONS,)),
        ("points", "i8", (MAX_COMBINATIONS,)),
        ("further", "i8", (MAX_COMBINATIONS,)),  # points for each pool card past `need`
        ("raised", "i8", (MAX_COMBINATIONS,)),  # more points for a seat that has continued
        ("group", "i8", (MAX_COMBINATIONS,)),  # bits of the combinations of which only the best counts
        ("spoilable", "i8"),  # bits of the combinations that First Snow switches off
        # For estimates and features alone:
        ("serves", "f4", (MAX_COMBINATIONS, CARDS)),  # 1 where a card is in `required` or `pool`
        ("track_count", "i8"),
        ("tracks", "i8", (MAX_TRACKS,)),  # each distinct `required` and `pool`; 0 is the trump month
        ("scale", "f8"),  # the points of a typical combination
    ],
    align=True,
)

SETUP = np.dtype(
    [
        ("has_dealer", "?"),
        ("dealer", "i1"),
        ("deal_count", "i1"),
        ("deals", "i1", (MAX_ROUNDS, CARDS)),
    ]
)
