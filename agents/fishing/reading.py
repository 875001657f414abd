"""A quick reading of a rival's hand in the fishing games, from what it has left on the table.

A rival that left a card there seldom holds its month. So an unseen card falls in one of a few classes by
what the rival did about its month, and each class has odds of being in its hand. `belief` refines this.
"""

from collections.abc import Sequence

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.search.rollouts import seated
from sunwise.envs import Game, Views
from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import below, derive, derive_keys, seed_key, uniform
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import NOBODY, Array, Record
from sunwise.envs.fishing.calls import at_call, has_calls
from sunwise.envs.fishing.cards import months_of
from sunwise.envs.fishing.outlook import threat
from sunwise.envs.fishing.scoring import in_force
from sunwise.envs.fishing.state import CARDS, MAX_SEATS
from sunwise.envs.fishing.stock import read_stock, write_stock

_WITH_HISTORY, _TYPED = 12, 14  # classes. A typed position has its own, for whether it says what is new
CLASSES = _WITH_HISTORY + 2 * _TYPED
_SEAT_CARDS = MAX_SEATS * CARDS
_ROUNDS = 2048  # played to learn a rival's habits
_FITTING_STEPS = 12
_SWAPS = 24  # tried for each card in a rival's hand


@kernel
def _lacks_history(state: Record, rules: Record, seat: int) -> bool:
    """Whether the seat has had turns of which the state keeps no record, as in a typed position."""
    return not state.played[seat] and state.hand_sizes[seat] < rules.hand_size


@kernel
def _is_read(state: Record, rules: Record, seat: int) -> bool:
    return state.faced[seat] != 0 or _lacks_history(state, rules, seat)


@kernel
def _typed_class_of(state: Record, rules: Record, seat: int, card: int) -> int:
    """Its odds are learned from positions without their histories, so they average over those."""
    month, taken = months_of(bit(card)), 0
    for other in range(rules.players):
        taken |= state.captures[other]
    left = state.table & month & (state.faced[seat] if state.faced[seat] else -1)
    if left:
        taken = state.captures[seat]
        counting = in_force(rules, 0, taken)
        is_out = threat(rules, counting, taken, state.trump, left, bit(card))[1] > 0
        kind = 3 + (rules.worths[lowest(left)] > 1) + 2 * is_out
    else:
        kind = 2 if state.table & month else 1 if taken & month else 0
    return _WITH_HISTORY + _TYPED * (state.faced[seat] != 0) + 2 * kind + (rules.worths[card] > 1)


@kernel
def _class_of(state: Record, rules: Record, seat: int, card: int) -> int:
    if _lacks_history(state, rules, seat):
        return _typed_class_of(state, rules, seat, card)
    if months_of(state.passed[seat]) & bit(card):
        habit = 1  # the month lay there when it captured nothing
    elif months_of(state.faced[seat] & state.table) & bit(card):
        habit = 2  # it preferred another capture, and the card still lies there
    elif months_of(state.played[seat] & state.captures[seat] & ~state.faced[seat]) & bit(card):
        habit = 3  # it has captured with this month
    elif months_of(state.played[seat]) & bit(card):
        habit = 4  # it has laid this month down
    else:
        habit = 5 if months_of(state.faced[seat]) & bit(card) else 0
    return 2 * habit + (rules.worths[card] > 1)


@kernel
def _count_held(state: Record, rules: Record, counts: Array) -> None:
    """Adds the cards of the mover's rivals to their classes."""
    for seat in range(rules.players):
        hand = state.hands[seat] if seat != state.player and _is_read(state, rules, seat) else 0
        while hand:
            counts[_class_of(state, rules, seat, lowest(hand))] += 1
            hand = without_lowest(hand)


@kernel
def _tilt(state: Record, rules: Record, caller: int, odds: Array, key: int) -> None:
    """Metropolis swaps, after which a deal is about as likely as the product of its hand cards' odds."""
    owners, cards = scratch(CARDS, np.int8), scratch(CARDS, np.int8)
    held = 0
    for seat in range(rules.players):
        hand = state.hands[seat] if seat != caller else 0
        while hand:
            owners[held], cards[held] = seat, lowest(hand)
            held += 1
            hand = without_lowest(hand)
    count = held + state.stock_size
    read_stock(state, rules, cards[held:])
    for place in range(held, count):
        owners[place] = caller  # whose odds are all 1
    table = scratch(_SEAT_CARDS, np.float32)
    for seat in range(rules.players):
        read = seat != caller and _is_read(state, rules, seat)
        for place in range(count):
            card = cards[place] + 0
            table[seat * CARDS + card] = odds[_class_of(state, rules, seat, card)] if read else 1.0
    # What calls have proved about First Snow must stay true.
    pinned = rules.snow if state.snow_holder != NOBODY or state.snow_ruled_out else 0
    for swap in range(_SWAPS * held):
        a, b = swap % held, below(derive(key, 2 * swap), count)
        first, second, x, y = owners[a] * CARDS, owners[b] * CARDS, cards[a], cards[b]
        now, then = table[first + x] * table[second + y], table[first + y] * table[second + x]
        if not (bit(x) | bit(y)) & pinned and uniform(derive(key, 2 * swap + 1)) * now < then:
            cards[a], cards[b] = y, x
    for place in range(held):
        state.hands[owners[place]] = 0
    for place in range(held):
        state.hands[owners[place]] |= bit(cards[place])
    write_stock(state, rules, cards[held:])


@kernel
def _tilt_each(states: Array, rules: Array, odds: Array, keys: Array) -> None:
    for lane in range(len(states)):
        _tilt(states[lane], rules[0], states[lane].player + 0, odds, derive(keys[lane], -7))


@kernel
def _sum_held(states: Array, rules: Array, logs: Array, sums: Array) -> None:
    counts = scratch(CLASSES, np.float64)
    for lane in range(len(states)):
        counts[:] = 0
        _count_held(states[lane], rules[0], counts)
        for kind in range(CLASSES):
            sums[lane] += counts[kind] * logs[kind]


@kernel
def _count_all(states: Array, rules: Array, counts: Array) -> None:
    for lane in range(len(states)):
        _count_held(states[lane], rules[0], counts)


def guessed(views: Views, keys: np.ndarray, reading: np.ndarray | None) -> Tables:
    """`Tables.resampled` for movers' views, leaning as `reading` says. With no classes it is uniform."""
    tables = Tables.resampled(views, keys)
    if reading is not None and len(reading):
        _tilt_each(tables.states, views.game.rules, reading, keys)
    return tables


def log_odds(tables: Tables, reading: np.ndarray) -> np.ndarray:
    """How much `guessed` favours each lane's hands."""
    sums = np.zeros(len(tables))
    if len(reading):
        _sum_held(tables.states, tables.game.rules, np.log(reading), sums)
    return sums


def _is_halfway(tables: Tables) -> np.ndarray:
    held = tables.states["hand_sizes"].max(axis=1)
    return (tables.counts > 0) & (held <= (tables.game.rules["hand_size"][0] + 1) // 2)


def _with_typed_copies(tables: Tables) -> Tables:
    """These lanes, and then twice as they would be typed: without `new`, and with it."""
    count = len(tables)
    all_three = tables.take(np.tile(np.arange(count), 3))
    typed = all_three.states[count:]
    typed["played"] = typed["passed"] = typed["faced"] = 0
    told, laid = typed[count:], np.zeros(count, np.int64)
    for cards in told["turn_card"], told["drawn_card"]:
        laid |= np.where(at_call(tables) & (cards >= 0), 1 << cards.clip(0).astype(np.int64), 0)
    last = np.arange(count), (tables.player - 1) % tables.game.players
    told["faced"][last] = np.where(tables.states["played"][last], told["table"] & ~laid, 0)
    all_three.forget_past()
    return all_three


def learn_reading(game: Game, agents: Sequence[Agent]) -> np.ndarray:
    """Odds by class with which guessed hands look like the last agent's real ones at the first's calls.

    In a game with no calls, that is halfway through the round.
    """
    key, everyone, due = (
        seed_key(0, "reading"),
        np.arange(_ROUNDS),
        at_call if has_calls(game) else _is_halfway,
    )
    tables = Tables(game, _ROUNDS)
    tables.begin(everyone, derive_keys(key, everyone))
    play_out(tables, seated(agents, 0, key), due)
    tables = tables.take(np.flatnonzero(due(tables) & ((tables.player == 0) | (agents[0] is agents[-1]))))
    odds = np.ones(CLASSES)
    if not len(tables):
        return odds

    def held(at: Tables) -> np.ndarray:
        counts = np.ones(CLASSES)  # so that no class is ever ruled out
        _count_all(at.states, game.rules, counts)
        return counts

    tables = _with_typed_copies(tables)
    views, real = tables.views(), held(tables)
    for step in range(_FITTING_STEPS):
        keys = derive_keys(derive(key, -2 - step), np.arange(len(views)))
        odds *= (real / held(guessed(views, keys, odds))) ** (1 if 2 * step < _FITTING_STEPS else 0.5)
    return odds
