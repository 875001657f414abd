"""How the hidden cards of a fishing game may lie, and what rivals would have seen if they lay so."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations
from math import factorial, perm, prod

import numpy as np

from sunwise.envs import Views
from sunwise.envs.compile.bits import bit, lowest, members, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.events import DEAL, NONE
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, Array, Record
from sunwise.envs.fishing.cards import is_lucky, months_of, whole_months
from sunwise.envs.fishing.knowledge import may_hold_snow, unseen_cards
from sunwise.envs.fishing.narrate import DREW, TABLE
from sunwise.envs.fishing.rules import ask_about_reaping, lay_out, legal, play
from sunwise.envs.fishing.state import CARDS, CONTINUE, MAX_HAND, NO_CARD, REAPING, STATE, TAKE
from sunwise.envs.fishing.stock import write_stock


@kernel
def _rewind(state: Record, rules: Record, events: Array) -> bool:
    """Goes back to the deal, if the events tell all of it. Only the stock cards drawn since are in place."""
    deck, count = scratch(CARDS, np.int8), 0
    deck[:] = 0
    if not len(events) or events[0].kind != DEAL:
        return False
    for seat in range(rules.players):
        dealt = state.hands[seat] | state.played[seat]
        if size(dealt) != rules.hand_size:
            return False
        while dealt:
            deck[count], dealt, count = lowest(dealt), without_lowest(dealt), count + 1
    for kind in TABLE, DREW:
        for event in events:
            if event.kind == kind and count < CARDS:
                deck[count], count = event.card, count + 1
    lay_out(state, rules, deck)
    ask_about_reaping(state, rules, 0)
    return True


@kernel
def recall(
    state: Record, rules: Record, seat: int, events: Array, states: Array, actions: Array, at: int
) -> int:
    then, options, told = scratch(1, STATE)[0], scratch(MAX_HAND, np.int16), 0
    copy_record(then, state)
    if not _rewind(then, rules, events):
        return at
    while then.status == PLAYING:
        if then.phase == REAPING and then.player != seat:  # a rival with such a hand must have declined
            action = CONTINUE + 0
        else:
            while told < len(events) and events[told].action == NONE:
                told += 1
            if told == len(events):
                break
            action, told = events[told].action + 0, told + 1
        count, allowed = legal(then, rules, options), False
        for i in range(count):
            allowed |= options[i] == action
        if not allowed:
            break
        if then.player != seat and count > 1:
            if at < len(states):
                copy_record(states[at], then)
                actions[at] = action
            at += 1
        play(then, rules, action)
    return at


def _placings(cards: tuple[int, ...], hands: tuple[int, ...], draws: int) -> Iterator[tuple[int, ...]]:
    if not hands:
        for drawn in permutations(cards, draws):
            yield *(card for card in cards if card not in drawn), *drawn
        return
    for hand in combinations(cards, hands[0]):
        for rest in _placings(tuple(card for card in cards if card not in hand), hands[1:], draws):
            yield *hand, *rest


@cache
def _orders(cards: int, hands: tuple[int, ...], draws: int) -> np.ndarray:
    """A row for each placing that play could tell apart: each hand, then the stock from the bottom."""
    return np.array(list(_placings(tuple(range(cards)), hands, draws)), np.int64)


@kernel
def _place_each(view: Array, rules: Array, orders: Array, states: Array, possible: Array) -> None:
    for lane in range(len(states)):
        state, at, own = states[lane], 0, rules[0]
        for seat in range(own.players):
            if seat != view[0].seat:
                hand = 0
                for _ in range(state.hand_sizes[seat]):
                    hand, at = hand | bit(orders[lane, at]), at + 1
                state.hands[seat], dealt = hand, hand | state.played[seat]
                holds = hand & own.snow != 0
                possible[lane] &= may_hold_snow(state, seat) or not holds
                hidden = unseen_cards(view[0], own, view[0].seat + 0) & own.snow != 0
                possible[lane] &= holds or not hidden or state.snow_holder != seat
                redealt = whole_months(dealt) & months_of(hand) != 0 and own.redeals_hands
                possible[lane] &= not redealt and not (own.lucky_hand != 0 and hand != 0 and is_lucky(dealt))
        write_stock(state, own, orders[lane, at:])


def every_deal(view: Views, most: int) -> Tables | None:
    game, record = view.game, view.records[0]
    sizes = record["hand_sizes"][: game.players].tolist()
    hands = tuple(held for seat, held in enumerate(sizes) if seat != record["seat"])
    draws = sum(sizes) + int(record["phase"] == TAKE and record["drawn_card"] == NO_CARD)
    unseen = np.array(members(unseen_cards(record, game.rules[0], int(record["seat"]))), np.int8)
    if perm(len(unseen), sum(hands) + draws) // prod(map(factorial, hands)) > most:
        return None
    orders = unseen[_orders(len(unseen), hands, draws)]
    tables = Tables.resampled(view, np.zeros(1, np.int64)).take(np.zeros(len(orders), np.int64))
    possible = np.ones(len(orders), bool)
    _place_each(view.records, game.rules, orders, tables.states, possible)
    return tables.take(np.flatnonzero(possible))
