"""The `cards` observation and the whole state, as card planes and counters."""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest
from sunwise.envs.compile.jit import inline_kernel, kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.planes import set_plane, takes_bytes
from sunwise.envs.core.layout import Layout, Part, put, squash
from sunwise.envs.core.standings import seat_after
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.knowledge import may_hold_snow, unseen_cards
from sunwise.envs.fishing.state import CARDS, MAX_ROUNDS, MAX_STOCK, MONTHS, NO_CARD, PHASES, TAKE
from sunwise.envs.fishing.stock import read_stock


def _public_parts(players: int) -> list[Part]:
    """Parts with a value for each seat start at the observer's, and go up the seats."""
    return [
        Part("table", CARDS),
        Part("captures", players * CARDS),
        Part("pending", CARDS),
        Part("phase", len(PHASES)),
        Part("pending_from_stock"),
        Part("trump_month", MONTHS),
        Part("to_move", players),
        Part("dealer", players),
        Part("hand_sizes", players),
        Part("continued", players),
        Part("scores", players, -1),
        Part("stock_size"),
        Part("rounds_left"),
    ]


def cards_layout(players: int) -> Layout:
    return Layout([Part("hand", CARDS), *_public_parts(players), Part("may_hold_snow", players - 1)])


def state_layout(players: int) -> Layout:
    return Layout([Part("hands", players * CARDS), Part("stock_order", CARDS), *_public_parts(players)])


@kernel
def put_cards(out: Array, at: int, cards: int) -> int:
    set_plane(out, at, cards, CARDS)
    return at + CARDS


@inline_kernel
def _encode_public(view: Record, rules: Record, me: int, out: Array, at: int) -> int:
    players = rules.players
    at = put_cards(out, at, view.table)
    for steps in range(players):
        at = put_cards(out, at, view.captures[seat_after(me, steps, players)])
    at = put_cards(out, at, bit(view.pending) if view.pending != NO_CARD else 0)
    out[at + view.phase] = 1
    at = put(out, at + len(PHASES), (view.phase == TAKE) & (view.drawn_card != NO_CARD))
    if view.trump:
        out[at + lowest(view.trump) // 4] = 1
    at += MONTHS
    for steps in range(players):
        seat = seat_after(me, steps, players)
        out[at + steps] = seat == view.player
        out[at + players + steps] = seat == view.starter
        out[at + 2 * players + steps] = view.hand_sizes[seat] / rules.hand_size
        out[at + 3 * players + steps] = view.continued[seat] / rules.hand_size
        out[at + 4 * players + steps] = squash(view.scores[seat], rules.scale * rules.rounds)
    at = put(out, at + 5 * players, view.stock_size / (MAX_STOCK + rules.buried))
    return put(out, at, (rules.rounds - view.round) / MAX_ROUNDS)


@takes_bytes
@inline_kernel
def encode(view: Record, rules: Record, out: Array) -> int:
    me = view.seat + 0
    at = _encode_public(view, rules, me, out, put_cards(out, 0, view.hands[me]))
    hidden_snow = unseen_cards(view, rules, me) & rules.snow != 0
    for steps in range(1, rules.players):
        rival = seat_after(me, steps, rules.players)
        at = put(out, at, hidden_snow & (view.hand_sizes[rival] > 0) & may_hold_snow(view, rival))
    return at


@kernel
def encode_state(state: Record, rules: Record, out: Array) -> int:
    """Seats are in their own order here. A stock card's value is 1 on top and falls with depth."""
    at = 0
    for seat in range(rules.players):
        at = put_cards(out, at, state.hands[seat])
    stock = scratch(CARDS, np.int8)
    read_stock(state, rules, stock)
    for depth in range(state.stock_size):
        out[at + stock[state.stock_size - 1 - depth]] = 1 - depth / (MAX_STOCK + rules.buried)
    return _encode_public(state, rules, 0, out, at + CARDS)
