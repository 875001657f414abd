"""The stock's luck in a fishing game, and the features from which a round is forecast."""

import numpy as np

from sunwise.agents.fishing.heuristic import heuristic
from sunwise.agents.fishing.inputs import paired, put_tracks, tracks_size
from sunwise.envs import Game
from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.layout import put_all
from sunwise.envs.core.verbs import PLAYING, Array, Record
from sunwise.envs.fishing.cards import months_of
from sunwise.envs.fishing.knowledge import conceal
from sunwise.envs.fishing.outlook import (
    chances_to_grow,
    lost_cards,
    missing,
    threat,
    total,
    weigh_cards,
)
from sunwise.envs.fishing.rules import legal, play, reaping_points
from sunwise.envs.fishing.scoring import in_force, payout, score_combinations, score_seat, stake
from sunwise.envs.fishing.state import (
    CALL,
    CARDS,
    MAX_COMBINATIONS,
    MAX_HAND,
    NO_CARD,
    OUT_OF_REACH,
    REAPING,
    STATE,
    TAKE,
)
from sunwise.envs.fishing.stock import read_stock, write_stock

_GROUPS = 10  # of cards, by where they and the others of their month are
# For one draw. At a large table the top cards stand for the whole stock, which is unbiased as it is shuffled.
_FORECAST_SEATS = 48
_ANY_DECK = 32 + 2 * _GROUPS


def seat_sizes(game: Game) -> tuple[int, int]:
    return _ANY_DECK, _ANY_DECK + _GROUPS * tracks_size(game) + 4 * int(
        game.rules["combinations"][0]
    ).bit_count()


@kernel
def outcomes(state: Record, rules: Record, action: int) -> int:
    after = scratch(1, STATE)[0]
    copy_record(after, state)
    play(after, rules, action)
    return (
        min(state.stock_size, _FORECAST_SEATS // rules.players) if after.stock_size < state.stock_size else 0
    )


@kernel
def rig(state: Record, rules: Record, action: int, outcome: int) -> None:
    cards, top = scratch(CARDS, np.int8), state.stock_size - 1
    read_stock(state, rules, cards)
    cards[top], cards[top - outcome] = cards[top - outcome], cards[top]
    write_stock(state, rules, cards)


@kernel
def settle(state: Record, rules: Record) -> None:
    if state.status == PLAYING and state.phase == TAKE and state.drawn_card != NO_CARD:
        view, actions = scratch(1, STATE)[0], scratch(MAX_HAND, np.int16)
        copy_record(view, state)
        conceal(view, rules, state.player + 0)
        play(state, rules, heuristic(view, rules, actions[: legal(view, rules, actions)], 0))


@kernel
def _spread(chances: Array, cards: int, chance: float) -> None:
    while cards:
        chances[lowest(cards)] = chance
        cards = without_lowest(cards)


@kernel
def _describe_seat(
    state: Record, rules: Record, own_deck: bool, seat: int, held: int, stock: int, out: Array
) -> int:
    """`held` is the cards in all hands. Returns the points that the seat has whatever happens."""
    table, trump, cards, turns = state.table, state.trump, state.captures[seat], state.hand_sizes[seat] + 0
    moving = seat == state.player
    hand = state.hands[seat] | (bit(state.pending) if moving and state.pending != NO_CARD else 0)
    wait = (seat - state.player - (state.phase == CALL) + rules.players) % rules.players
    mine, theirs, lying = months_of(hand), months_of(held & ~hand), months_of(table)
    safe, contested = (hand | table) & mine & lying & ~theirs, (hand | table) & mine & lying & theirs
    groups = (
        cards,
        hand,
        safe,
        contested,
        paired(hand) & ~lying,
        hand & theirs & ~lying,
        table & ~mine & ~theirs,
        stock & lying,
        stock & mine,
        held & ~hand & mine,
    )
    # Rough chances that the seat captures each card. Later lines overrule earlier ones.
    chances, drawn = scratch(CARDS, np.float32), turns / max(state.stock_size, 1)
    for card in range(CARDS):
        chances[card] = 0
    for group, chance in (
        (stock, 0.3 * drawn),
        (held & ~hand, 0.25 * drawn),
        (table, 0.3 * drawn),
        (groups[6] & months_of(stock), 1.2 * drawn),
        (groups[7], 0.7 * drawn),
        (groups[8], 1.1 * drawn),
        (groups[9], 0.3),
        (hand, 0.9 * drawn),
        (groups[4], 0.55),
        (contested, 0.75 if wait == 0 else 0.35),
        (safe, 0.85),
    ):
        _spread(chances, group, chance)

    counting, lost, scale = in_force(rules, hand, cards), lost_cards(state, rules, seat), rules.scale
    likely, expected, nothing = cards | safe | (contested if wait == 0 else 0), 0.0, 1.0
    growing = scratch(MAX_COMBINATIONS, np.float64)
    chances_to_grow(rules, cards, trump, chances, growing)
    for k in range(size(rules.combinations)):
        lacking = missing(rules, k, cards, lost, trump)
        chance = growing[k] if lacking < OUT_OF_REACH else 0.0
        expected, nothing = expected + chance * rules.points[k], nothing * (1 - chance)
        if own_deck:
            row = out[_ANY_DECK + _GROUPS * (1 + rules.track_count) + 4 * k :]
            for j, hoped in enumerate((cards, likely, likely | contested | hand)):
                lacking = missing(rules, k, hoped, lost, trump)
                row[j] = 2 / (2 + lacking * lacking) if lacking < 5 else 0
            row[3] = chance

    points, _ = score_seat(rules, state.hands[seat], cards, trump)
    combined, paid = score_combinations(rules, counting, cards, trump)[0], stake(state, rules, seat)[0]
    by_hand = threat(rules, counting, cards, trump, table, hand)
    by_draw = threat(rules, counting, cards, trump, table, stock if turns else 0)
    hoped = score_combinations(rules, counting, likely, trump)[0] - combined
    dreamt = score_combinations(rules, counting, likely | contested | hand, trump)[0] - combined
    at = put_all(
        out, 0, (moving and state.phase == CALL, wait == 0, seat == state.starter, hand & rules.snow != 0)
    )
    at = put_all(out, at, (turns == 0, turns == 1, turns == 2, state.continued[seat] > 0, by_hand[0] > 0))
    at = put_all(out, at, (hoped > 0, rules.players == 2, rules.loser_pays, rules.doubling_from > 0))
    reaping = reaping_points(rules, hand) if state.phase == REAPING else 0
    for value in combined, by_hand[0], by_draw[0], hoped, dreamt, reaping:
        out[at] = value / scale
        at += 1
    if rules.has_calls:
        out[at], out[at + 1] = paid / scale, payout(state, rules, seat, points + int(scale)) / scale
    counts = (
        turns / 5,
        wait / 3,
        2 / rules.players,
        state.continued[seat] / 2,
        min(rules.max_continues - state.continued[seat], 2) / 2,
        by_hand[1] / 2,
        3 * by_draw[1] / max(state.stock_size, 1),
        expected / scale,
        1 - nothing,
        min(rules.penalty - 1.0, 3.0),
        rules.continue_bonus / 2,
    )
    at = put_all(out, at + 2, counts)
    weigh_cards(state, rules, seat, chances)
    for group in groups:
        out[at] = total(chances, group & ~cards) / (2 * scale)
        out[at + 1] = total(rules.worths, group & ~cards) / 50
        at += 2
    if own_deck:
        for group in groups:
            at = put_tracks(out, at, rules, trump, group)
    return 0 if rules.has_calls else points


@kernel
def describe_seats(
    state: Record, rules: Record, own_deck: bool, rows: Array, banked: Array, work: Array
) -> None:
    held, captured = bit(state.pending) if state.pending != NO_CARD else 0, 0
    for seat in range(rules.players):
        held, captured = held | state.hands[seat], captured | state.captures[seat]
    stock = rules.in_play & ~(held | captured | state.table)
    for seat in range(rules.players):
        banked[seat] = _describe_seat(state, rules, own_deck, seat, held, stock, rows[seat])
