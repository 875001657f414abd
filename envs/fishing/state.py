"""The records of a fishing game. A set of cards is an int64 with bit n for card n."""

import numpy as np

from sunwise.envs.core.verbs import common_fields

CARDS = 48
MONTHS = 12
ALL_CARDS = (1 << CARDS) - 1
NO_CARD = -1
MAX_SEATS = 7
MAX_ROUNDS = 12
MAX_HAND = CARDS // 4  # two hands, and a stock card for each of their cards
USUAL_LEGAL = 10  # the least room that a list of legal actions has
MAX_STOCK = CARDS // 2  # the most that a round can turn up
MAX_COMBINATIONS = 24
MAX_TRACKS = 2 * MAX_COMBINATIONS
OUT_OF_REACH = 12  # as a count of the cards that a combination lacks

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
        ("stock", "i1", (MAX_STOCK,)),  # hidden; bottom first, less any buried cards: see stock.py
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
        ("in_play", "i8"),  # the cards of the months played with
        ("deck", "i1", (CARDS,)),  # the same in ascending order, then zeros
        ("buried", "i8"),  # how many cards the dealt stock has beyond MAX_STOCK
        ("winner_deals", "?"),
        ("draw_passes_deal", "?"),  # even where the winner deals, the deal passes if nobody stopped
        ("has_calls", "?"),  # one seat wins a round by stopping; without calls, all score at its end
        ("trumps", "i8", (MAX_ROUNDS,)),  # each round's trump month, as cards; empty in a game without one
        ("snow_rule", "i8"),
        ("snow", "i8"),  # First Snow, as a set
        ("reaping", "i8", (3,)),  # points by whole months in the dealt hand; zeros for no Reaping
        ("lucky_hand", "i8"),  # what four of a month or four pairs in the dealt hand wins at once, or 0
        ("doubling_from", "i8"),  # 0 for no doubling
        ("penalty", "i8"),  # multiplies the winner's score if another seat has continued
        ("max_continues", "i8"),  # MAX_HAND for no limit
        ("redeals_hands", "?"),  # a whole month in a hand means a new deal, as one on the table does
        ("last_turn_stops", "?"),  # a new combination on a seat's last turn stops with no call
        ("loser_pays", "?"),  # points come out of the rival's total, and the match ends with that
        ("starting_points", "i8"),
        ("dealer_points", "i8"),  # what the dealer wins if nobody stops
        ("has_call_bonus", "?"),  # continuing raises what a later stop pays
        ("continue_bonus", "i8"),  # the points that each call adds
        ("adding_calls", "i8"),  # how many calls add those, before further ones multiply instead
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
        ("spoilers", "i8"),  # the cards that switch combinations off once captured
        ("spoils", "i8", (CARDS,)),  # bits of those combinations, by card
        # For estimates and features alone:
        ("serves", "f4", (MAX_COMBINATIONS, CARDS)),  # 1 where a card helps to make it
        ("card_weights", "f4", (MAX_COMBINATIONS, OUT_OF_REACH + 1)),  # see outlook.py
        ("track_count", "i8"),
        ("tracks", "i8", (MAX_TRACKS,)),  # each distinct `required` and `pool`; 0 is the trump month
        ("call_levels", "f4", (MAX_HAND + 1,)),  # the feature for each number of a seat's calls
        ("scale", "f8"),  # the points of a typical combination
    ],
    align=True,
)

SETUP = np.dtype(
    [
        ("has_dealer", "?"),
        ("dealer", "i1"),
        ("deal_count", "i1"),
        ("deals", "i1", (MAX_ROUNDS, CARDS)),  # the cards in play, then zeros
    ]
)
