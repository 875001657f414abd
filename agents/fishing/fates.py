"""Who will capture a card: a table of chances, from rounds that `heuristic` plays to their last card.

A card's fate depends mostly on where the others of its month are, and on the turns that are left. So cards
fall into classes, and each class has *four* chances: that a seat has the card by the end of its next turn,
that it ever does, that the next seat has it after one turn, and that it ever does.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunwise.agents.fishing.heuristic import heuristic
from sunwise.envs import Game
from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.blocks import SPAN, as_bits, load, span, store
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, scratch
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.verbs import NOBODY, PLAYING, Array, Record
from sunwise.envs.fishing.cards import month_of, months_of
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.outlook import best_capture, vector_total, weigh_cards
from sunwise.envs.fishing.rules import begin, deal, legal, play
from sunwise.envs.fishing.state import CARDS, MAX_HAND, NO_CARD, PLAY, RULES, SETUP, STATE, TAKE

_ROUNDS = 8192
_TURNS = 8  # any more that are left count as one fewer than this
_PATTERNS = 25  # how many of a month's cards are held, lie on the table and are elsewhere
_PLACES, _SHADES = 4, 24
_CLASSES = _TURNS * 4 * _PATTERNS * _PLACES * _SHADES
_PRIOR = 8  # cards of any shade, which a class starts with
_CERTAIN = 120  # a chance of 1, in the table
_NOTES = 2 * CARDS * CARDS  # of a card's class in one round, at most
# Rules that those rounds do without, so that games which differ only in these share one table.
_STAKES = {
    *("has_calls", "reaping", "lucky_hand", "dealer_points", "loser_pays", "starting_points", "rounds"),
    *("doubling_from", "penalty", "max_continues", "continue_bonus", "has_call_bonus", "adding_calls"),
    *("call_levels", "winner_deals", "draw_passes_deal"),
}


class Sight(NamedTuple):
    """What puts the cards in their classes for one seat, besides its hand and the table. Most are sets."""

    elsewhere: int  # neither captured, nor in its hand, nor on the table
    held: int  # of those, the ones that rivals are seen to hold
    prized: int  # that weigh more than most
    vital: int  # that weigh far more
    signs: tuple[int, int]  # two bits for each month, of what the next seat may hold
    moment: int


@kernel
def weigh(view: Record, rules: Record, seat: int, weights: Array) -> tuple[int, int]:
    """Weighs the cards for this seat and the next together. Gives the prized ones, and the vital ones."""
    rivals = scratch(CARDS, np.float32)
    weigh_cards(view, rules, seat, weights)
    weigh_cards(view, rules, (seat + 1) % rules.players, rivals)
    for first in range(0, CARDS, SPAN):
        store(weights, first, weights[span(first)] + rivals[span(first)] + rules.values[span(first)])
    live = view.hands[seat] | view.table | unseen_cards(view, rules, seat)
    usual, prized, vital = vector_total(weights, live) / max(size(live), 1), 0, 0
    for first in range(0, CARDS, SPAN):
        prized |= as_bits(weights[span(first)] > usual) << first
        vital |= as_bits(weights[span(first)] > 2.5 * usual) << first
    return prized, vital


@kernel
def _moment(view: Record, rules: Record, seat: int, turns: int, is_due: bool) -> int:
    is_behind = view.hand_sizes[(seat + 1) % rules.players] > turns
    return 4 * min(turns, _TURNS - 1) + 2 * is_behind + is_due


@kernel
def own_sight(view: Record, rules: Record, seat: int, will_draw: bool, weights: Array) -> Sight:
    """A mover's, once it has played its card. The signs are what the next seat has done about a month."""
    following = (seat + 1) % rules.players
    passed, left = months_of(view.passed[following]), months_of(view.faced[following] & view.table)
    laid = months_of(view.played[following] & view.table)
    turns = view.hand_sizes[seat] - (will_draw and view.phase == PLAY)
    prized, vital = weigh(view, rules, seat, weights)
    signs = laid | left & ~passed, laid | passed
    moment = _moment(view, rules, seat, turns, will_draw)
    return Sight(unseen_cards(view, rules, seat), 0, prized, vital, signs, moment)


@kernel
def open_sight(state: Record, rules: Record, seat: int, is_next: bool, weights: Array) -> Sight:
    """Between two turns, with every hand shown. The signs count the cards of a month that rivals hold."""
    held = 0
    for other in range(rules.players):
        held |= state.hands[other] if other != seat else 0
    odd, halves = held ^ held >> 2, (held & held >> 1 & 0x555555555555) | (held & held >> 2 & 0x333333333333)
    halves |= (held & held >> 3 | held >> 1 & held >> 2) & 0x111111111111
    signs = months_of((odd ^ odd >> 1) & 0x111111111111), months_of(halves)
    prized, vital = weigh(state, rules, seat, weights)
    moment = _moment(state, rules, seat, state.hand_sizes[seat] + 0, is_next)
    return Sight(unseen_cards(state, rules, seat), held, prized, vital, signs, moment)


@kernel
def _class_of(card: int, hand: int, table: int, sight: Sight) -> int:
    month, own = month_of(card), bit(card)
    live, mine = (hand | table | sight.elsewhere) & month, size(hand & month)
    pattern = mine * (11 - mine) // 2 + size(table & month) + 15 * (size(live) < 3)
    place = (table & own != 0) + 2 * (sight.elsewhere & own != 0) + (sight.held & own != 0)
    rank = (sight.prized & live != 0) + (sight.vital & live != 0)
    is_first = (sight.prized & own != 0) + (sight.vital & own != 0) == rank
    shade = 6 * ((sight.signs[0] & own != 0) + 2 * (sight.signs[1] & own != 0)) + 2 * rank + is_first
    return ((sight.moment * _PATTERNS + pattern) * _PLACES + place) * _SHADES + shade


@kernel
def look_up(fates: Array, cards: int, hand: int, table: int, sight: Sight, chances: Array) -> None:
    """Writes the four chances of each of these cards that is not yet captured."""
    cards &= hand | table | sight.elsewhere
    while cards:
        four = load(fates, 4 * _class_of(lowest(cards), hand, table, sight), 4)
        store(chances, 4 * lowest(cards), four * np.float32(1 / _CERTAIN))
        cards = without_lowest(cards)


@kernel
def placed(view: Record, weights: Array, action: int) -> tuple[int, int, int]:
    """The mover's hand, the table and the cards that it takes, once this card has been played."""
    card = (view.pending if view.phase == TAKE else action) + 0
    match = bit(action) if view.phase == TAKE else best_capture(weights, view.table & month_of(card))
    taken = match | bit(card) if match else 0
    return view.hands[view.player] & ~bit(card), (view.table | bit(card)) & ~taken, taken


@kernel
def _note(notes: Array, count: int, hand: int, table: int, sight: Sight, turn: int) -> int:
    """Each note is a class, its card, and the turn after which the seat's next one is a lap away."""
    cards = hand | table | sight.elsewhere
    while cards:
        notes[count] = (_class_of(lowest(cards), hand, table, sight) * 64 + turn + 8) * 64 + lowest(cards)
        count, cards = count + 1, without_lowest(cards)
    return count


@kernel
def _count_fates(all_rules: Array, is_open: bool, key: int, counts: Array) -> None:
    """Counts each class's cards in its first column, and their fates in the other four."""
    rules, state, setup = all_rules[0], scratch(1, STATE)[0], scratch(1, SETUP)[0]
    actions, weights = scratch(MAX_HAND, np.int16), scratch(CARDS, np.float32)
    taken_in, notes = scratch(CARDS, np.int64), scratch(_NOTES, np.int64)
    clear_record(setup)
    for number in range(_ROUNDS):
        clear_record(state)
        begin(state, rules, derive(key, number), setup)
        state.round = number % len(rules.trumps)
        deal(state, rules, setup)
        count = turn = 0
        for card in range(CARDS):
            taken_in[card] = NOBODY
        while state.status == PLAYING:
            seat = state.seat = state.player + 0
            action = heuristic(state, rules, actions[: legal(state, rules, actions)], 0)  # it does not peek
            if state.phase == PLAY and is_open:
                for lag in range(2):  # the mover, and one other seat, each in turn
                    back = rules.players if not lag else 1 + number % (rules.players - 1)
                    other = (seat - back + rules.players) % rules.players
                    sight = open_sight(state, rules, other, not lag, weights)
                    count = _note(notes, count, state.hands[other], state.table, sight, turn - back)
            elif state.phase == PLAY:
                sight = own_sight(state, rules, seat, rules.players > 0, weights)
                hand, table, _ = placed(state, weights, action)
                count = _note(notes, count, hand, table, sight, turn)
            had = state.captures[seat]
            play(state, rules, action)
            if state.pending == NO_CARD and not is_open:
                sight = own_sight(state, rules, seat, is_open, weights)
                count = _note(notes, count, state.hands[seat], state.table, sight, turn)
            rest = state.captures[seat] & ~had
            while rest:
                taken_in[lowest(rest)], rest = turn, without_lowest(rest)
            turn += state.pending == NO_CARD
        for note in notes[:count]:
            row, when = counts[note >> 12], taken_in[note & 63]
            wait = when - (note >> 6 & 63) + 8
            side = wait % rules.players
            row[0] += 1
            if when != NOBODY and side < 2:
                row[1 + 2 * side] += wait <= rules.players + side * is_open
                row[2 + 2 * side] += 1


@lru_cache(128)
def _table(rules: bytes, is_open: bool) -> np.ndarray:
    counts = np.zeros((_CLASSES // _SHADES, _SHADES, 5), np.float32)
    _count_fates(np.frombuffer(rules, RULES), is_open, seed_key(0, "fates"), counts.reshape(_CLASSES, 5))
    pooled = counts.sum(axis=1, keepdims=True)
    counts += _PRIOR * pooled / np.maximum(pooled[..., :1], 1)
    return np.rint(_CERTAIN * counts[..., 1:] / np.maximum(counts[..., :1], 1)).astype(np.int8).ravel()


@lru_cache(256)
def fates(game: Game, is_open: bool = False) -> np.ndarray:
    """The table for `own_sight`, or for `open_sight`."""
    rules = np.zeros(1, RULES)
    for name in set(RULES.names or ()) - _STAKES:
        rules[name] = game.rules[name]
    rules["trumps"].sort()
    return _table(rules.tobytes(), is_open)
