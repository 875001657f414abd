"""The chance of every combination, from the `fates` of its cards: the input `prospects`, and a forecast's.

Chances come in fours here too: soon and ever for a seat, and then for the next seat.
"""

from functools import partial
from typing import Any

import numpy as np

from sunwise.agents.fishing.fates import Sight, fates, look_up, open_sight, own_sight, placed
from sunwise.agents.insight import Input
from sunwise.envs import Game
from sunwise.envs.compile.bits import as_int64, bit, lowest, size, without_lowest
from sunwise.envs.compile.blocks import block, load, root, store, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import month_of
from sunwise.envs.fishing.scoring import required_cards
from sunwise.envs.fishing.state import CALL, CARDS, MAX_COMBINATIONS, NO_CARD, PLAY, STOP, TAKE

_SUMS = 3  # fours that follow the combinations': the chance of any, their points, and those of cards
_BY_CARD, _BY_COMBINATION = 4 * CARDS, 4 * (MAX_COMBINATIONS + _SUMS)


@kernel
def _put_combination(view: Record, rules: Record, seat: int, k: int, chances: Array, out: Array) -> None:
    """The chances that combination k is made, or grows."""
    required, pool, need = required_cards(rules, k, view.trump), rules.pool[k], rules.need[k]
    own, rivals = view.captures[seat], view.captures[seat + 1 if seat + 1 < rules.players else 0]
    cards = block((own, own, rivals, rivals))
    is_made = (required & ~cards == 0) & (size(pool & cards) >= need)
    chance = where(is_made & (rules.further[k] == 0), np.float32(0), np.float32(1))
    while required:
        chance *= load(chances, 4 * lowest(required), 4)
        required = without_lowest(required)
    if rules.takes_trump[k]:  # the cards of a month go in pairs
        chance = root(chance)
    if not pool:
        store(out, 4 * k, chance)
        return
    wanted = where(is_made, size(pool & cards) + 1, need)
    mean = variance = chance * np.float32(0)
    while pool:
        each = load(chances, 4 * lowest(pool), 4)
        mean, variance, pool = mean + each, variance + (each - each * each), without_lowest(pool)
    step = min(max((mean - wanted + 0.5) / (2.2 * root(variance) + 0.1), -1.0), 1.0)
    store(out, 4 * k, chance * (0.5 + step * (0.75 - 0.25 * step * step)))  # near a normal distribution's


@kernel
def _put_sums(rules: Record, chances: Array, out: Array) -> None:
    count = size(rules.combinations)
    points = worth = load(out, 0, 4) * np.float32(0)
    nothing = points + np.float32(1)
    for k in range(count):
        chance = load(out, 4 * k, 4)
        nothing, points = nothing - nothing * chance, points + chance * np.float32(rules.points[k])
    for card in range(0 if rules.has_calls else CARDS):
        worth += load(chances, 4 * card, 4) * np.float32(rules.values[card])
    store(out, 4 * count, np.float32(1) - nothing)
    store(out, 4 * count + 4, points / np.float32(rules.scale))
    store(out, 4 * count + 8, worth / np.float32(rules.scale))


@kernel
def _settle(chances: Array, cards: int, four: Any) -> None:
    while cards:
        store(chances, 4 * lowest(cards), four)
        cards = without_lowest(cards)


@kernel
def _put_prospects(
    view: Record, rules: Record, seat: int, table: Array, sight: Sight, chances: Array, out: Array
) -> int:
    """As the cards lie. Fills in their `chances` too, and gives the length of `out`."""
    pending = bit(view.pending) if view.pending != NO_CARD and seat == view.player else 0
    for i in range(_BY_CARD):
        chances[i] = 0
    _settle(chances, view.captures[seat], block((1.0, 1.0, 0.0, 0.0)))
    _settle(chances, view.captures[(seat + 1) % rules.players], block((0.0, 0.0, 1.0, 1.0)))
    look_up(table, ~as_int64(0), view.hands[seat] | pending, view.table, sight, chances)
    for k in range(size(rules.combinations)):
        _put_combination(view, rules, seat, k, chances, out)
    _put_sums(rules, chances, out)
    return 4 * (size(rules.combinations) + _SUMS)


@kernel
def _add_prospects(
    view: Record, rules: Record, actions: Array, table: Array, position: Array, moves: Array, at: int
) -> None:
    """The position's are as if the mover could keep its card. A move's are how it changes those."""
    me, count, weights = view.seat + 0, size(rules.combinations), scratch(CARDS, np.float32)
    chances = scratch(_BY_CARD, np.float32)
    now, then = scratch(_BY_COMBINATION, np.float32), scratch(_BY_COMBINATION, np.float32)
    will_draw = view.phase == PLAY or (view.phase == TAKE and view.drawn_card == NO_CARD)
    sight = own_sight(view, rules, me, will_draw, weights)
    length = _put_prospects(view, rules, me, table, sight, chances, now)
    for j in range(length):
        position[j] = now[j] / 4 if j >= length - 4 else now[j]

    for i in range(len(actions) if len(actions) and actions[0] < STOP else 0):
        hand, lying, taken = placed(view, weights, actions[i] + 0)
        month, out = month_of(actions[i] + 0), moves[i, at:]
        kept = load(chances, 4 * lowest(month), 16)
        _settle(chances, taken, block((1.0, 1.0, 0.0, 0.0)))
        look_up(table, month, hand, lying, sight, chances)
        for k in range(count):
            store(then, 4 * k, load(now, 4 * k, 4))
            if (required_cards(rules, k, view.trump) | rules.pool[k]) & month:
                _put_combination(view, rules, me, k, chances, then)
        _put_sums(rules, chances, then)
        store(chances, 4 * lowest(month), kept)
        for j in range(0, length, 4):
            store(out, j, np.float32(3) * (load(then, j, 4) - load(now, j, 4)))
        for j in range(0, 4 * _SUMS, 4):  # the most and the least that any move does
            change, most, least = load(out, 4 * count + j, 4), length + j, length + 4 * _SUMS + j
            store(position, most, max(load(position, most, 4), change))
            store(position, least, min(load(position, least, 4), change))


@kernel
def add_to_seat(state: Record, rules: Record, seat: int, table: Array, out: Array) -> None:
    """For a forecast: the seat's own two of each four, with every hand shown."""
    weights, chances = scratch(CARDS, np.float32), scratch(_BY_CARD, np.float32)
    fours, is_next = (
        scratch(_BY_COMBINATION, np.float32),
        seat == (state.player + (state.phase == CALL)) % rules.players,
    )
    sight = open_sight(state, rules, seat, is_next, weights)
    length = _put_prospects(state, rules, seat, table, sight, chances, fours)
    for j in range(0, length, 4):
        store(out, j // 2, load(fours, j, 2))
    store(out, length // 2 - 2, load(fours, length - 4, 2) / np.float32(4))


def _fours(game: Game) -> int:
    return int(game.rules["combinations"][0]).bit_count() + _SUMS


PROSPECTS = Input(lambda game: (4 * _fours(game) + 8 * _SUMS, 4 * _fours(game)), _add_prospects, fates)
SEAT_PROSPECTS = Input(lambda game: (2 * _fours(game), 0), add_to_seat, partial(fates, is_open=True))
