"""What a seat knows: hiding the rest, and guessing it again."""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import below, derive, shuffle
from sunwise.envs.core.verbs import NOBODY, Array, Record
from sunwise.envs.fishing.cards import is_lucky, months_of, whole_months
from sunwise.envs.fishing.state import CARDS, MAX_SEATS, MAX_STOCK, NO_CARD, PLAY, REAPING
from sunwise.envs.fishing.stock import write_stock


@kernel
def conceal(state: Record, rules: Record, seat: int) -> None:
    hand = state.hands[seat]
    for other in range(MAX_SEATS):
        state.hands[other] = 0
    state.hands[seat] = hand
    for height in range(MAX_STOCK):
        state.stock[height] = 0
    state.key = 0
    state.seat = seat
    if state.phase == REAPING and state.player != seat:  # the question itself would tell of a hand
        state.player, state.phase = state.starter, PLAY


@kernel
def unseen_cards(view: Record, rules: Record, seat: int) -> int:
    """The cards in the stock and in the other seats' hands."""
    seen = view.hands[seat] | view.table
    if view.pending != NO_CARD:
        seen |= bit(view.pending)
    for other in range(rules.players):
        seen |= view.captures[other]
    return rules.in_play & ~seen


@kernel
def may_hold_snow(view: Record, seat: int) -> bool:
    """Whether the calls so far leave it possible that an unseen First Snow is in this hand."""
    if view.snow_holder != NOBODY:
        return view.snow_holder == seat
    return not view.snow_ruled_out & bit(seat)


@kernel
def _belies_the_deal(view: Record, rules: Record, owners: Array, cards: Array) -> bool:
    """Whether this placing of the unseen cards gives a seat a hand that is dealt again, or wins at once."""
    for seat in range(rules.players):
        hand = 0
        for place in range(len(cards)):
            hand |= bit(cards[place]) if owners[place] == seat else 0
        dealt = hand | view.played[seat]
        if whole_months(dealt) & months_of(hand) or (rules.lucky_hand and hand and is_lucky(dealt)):
            return True
    return False


@kernel
def resample(view: Record, rules: Record, key: int) -> None:
    """Uniform over the placings of the unseen cards that agree with the deal's rules and the calls."""
    unseen = unseen_cards(view, rules, view.seat + 0)
    # Each unseen card's place: the stock from the bottom, then a seat for each card in a hand.
    owners, cards = scratch(CARDS, np.int8), scratch(CARDS, np.int8)
    count = 0
    for _ in range(view.stock_size):
        owners[count] = NOBODY
        count += 1
    for seat in range(rules.players):
        for _ in range(view.hand_sizes[seat] if seat != view.seat else 0):
            owners[count] = seat
            count += 1
    rest = unseen
    for place in range(count):
        cards[place] = lowest(rest)
        rest = without_lowest(rest)
    shuffle(cards, count, derive(key, count))
    while (rules.redeals_hands or rules.lucky_hand) and _belies_the_deal(view, rules, owners, cards[:count]):
        key = derive(key, count + 3)
        shuffle(cards, count, key)

    if unseen & rules.snow and (view.snow_holder != NOBODY or view.snow_ruled_out):
        allowed, options, now = scratch(CARDS, np.int8), 0, 0
        for place in range(count):
            if bit(cards[place]) == rules.snow:
                now = place
            in_stock = owners[place] == NOBODY
            if view.snow_holder == NOBODY if in_stock else may_hold_snow(view, owners[place] + 0):
                allowed[options] = place
                options += 1
        chosen = allowed[below(derive(key, count + 1), options)]
        cards[now], cards[chosen] = cards[chosen], cards[now]

    write_stock(view, rules, cards)
    for place in range(view.stock_size, count):
        view.hands[owners[place]] |= bit(cards[place])
    view.key = derive(key, count + 2)
    view.seat = NOBODY
