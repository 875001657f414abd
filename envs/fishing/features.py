"""Features of a position and of each legal action, for the `rich` encoder and trained agents.

A *track* is a set of cards that some combination counts. With several rivals, "rival" is whichever
is best placed for the feature at hand.
"""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, size
from sunwise.envs.compile.blocks import SPAN, block, load, span, store, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.layout import Layout, Part, put, put_all, squash
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import month_of, months_of
from sunwise.envs.fishing.knowledge import may_hold_snow, unseen_cards
from sunwise.envs.fishing.outlook import (
    best_capture,
    capture_chances,
    chances_to_grow,
    lost_cards,
    missing,
    near_combinations,
    threat,
    threat_with,
    vector_total,
    wanted_for,
    weigh_cards,
)
from sunwise.envs.fishing.rules import reaping_points
from sunwise.envs.fishing.scoring import (
    call_bonus,
    has_new_combination,
    in_force,
    payout,
    penalty_factor,
    score_combinations,
)
from sunwise.envs.fishing.state import (
    CALL,
    CARDS,
    CONTINUE,
    MAX_COMBINATIONS,
    MAX_ROUNDS,
    MAX_SEATS,
    MAX_TRACKS,
    NO_CARD,
    OUT_OF_REACH,
    PLAY,
    REAPING,
    STOP,
    TAKE,
)
from sunwise.envs.fishing.stock import live_stock

_ROOM = 5 * MAX_TRACKS  # for whole spans of tracks or of combinations


def position_layout(tracks: int, combinations: int) -> Layout:
    return Layout(
        [
            Part("phase", 4),  # play, take, take with a stock card, call or Reaping
            Part("turns", 5),  # cards in hand, and whether that is 0, 1 or 2; the next seat's cards
            Part("seating", 3),  # 1 / players, whether two play, place in the turn order
            Part("cards", 3),  # on the table, in hand with a match, table cards matched
            Part("points", 3),  # own, what stopping would pay, a rival's as the captures show
            Part("continued", 2),  # own, a rival: whether, or how often where that matters
            Part("snow", 2),  # spoils the observer's combinations; may spoil the next seat's
            Part("threats", 6),  # points and outs: a rival with an unseen card, own hand, own draw
            Part("match", 3),  # lead over the best rival, the same for the time left, rounds left
            Part("tracks", 5 * tracks),  # own captures, a rival's, all lost, in hand, on the table
            Part("combinations", 4 * combinations),  # nearness and chance to grow: own, a rival's
        ]
    )


def move_layout(tracks: int) -> Layout:
    return Layout(
        [
            Part("kind", 4),  # capture, lay down, stop, continue
            Part("gain", 2),  # combination points made, and whether that earns a call
            Part("threat", 5),  # a rival's points and outs in this month afterwards, before; elsewhere
            Part("follow_up", 4),  # own points and outs afterwards: from hand, from the stock
            Part("history", 3),  # the next seat passed this month, faced it, played it
            # Each for the month's cards: taken, left on the table, unseen, still in hand.
            Part("month", 4 * 4),  # count, worth, use to the observer, use to a rival
            Part("tracks", 4 * tracks),
        ]
    )


def hidden_layout(tracks: int) -> Layout:
    # Tracks: the next seat's hand, what that hand can capture, own draws to come, the next seat's.
    return Layout([Part("threats", 6), Part("tracks", 4 * tracks)])


@kernel
def _track(view: Record, rules: Record, index: int) -> tuple[int, float]:
    """A track's cards, and the unit that its counts are given in."""
    cards = where(rules.tracks[index] != 0, rules.tracks[index], view.trump)
    return cards, where(size(cards) <= 4, 0.5, where(size(cards) <= 12, 0.3, 0.15))


@kernel
def _rival_threat(
    view: Record, rules: Record, near: Array, wanted: Array, table: int, outs: int
) -> tuple[int, int]:
    most, count = 0, 0
    for seat in range(rules.players):
        if seat != view.seat and view.hand_sizes[seat]:
            points, ways = threat_with(
                rules, near[seat], wanted[seat], view.captures[seat], view.trump, table, outs
            )
            most, count = max(most, points), max(count, ways)
    return most, count


@kernel
def describe(view: Record, rules: Record, actions: Array, position: Array, moves: Array) -> None:
    own, rivals, one = scratch(CARDS, np.float32), scratch(CARDS, np.float32), scratch(CARDS, np.float32)
    near, wanted = scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64)
    rivals[:] = 0
    for seat in range(rules.players):
        near[seat] = weigh_cards(view, rules, seat, own if seat == view.seat else one)
        wanted[seat] = wanted_for(rules, near[seat], view.captures[seat], view.trump)
        if seat != view.seat:
            for first in range(0, CARDS, SPAN):
                store(rivals, first, max(rivals[span(first)], one[span(first)]))
    unseen = unseen_cards(view, rules, view.seat + 0)
    danger = _rival_threat(view, rules, near, wanted, view.table, unseen)
    at = _describe_standing(view, rules, near, danger, unseen, position)
    at += _describe_tracks(view, rules, position[at:])
    _describe_combinations(view, rules, unseen, position[at:])

    for first in range(0, CARDS, SPAN):
        store(one, first, own[span(first)] + rivals[span(first)] + rules.values[span(first)])
    for i, action in enumerate(actions):
        if action >= STOP:
            moves[i, 2 if action != CONTINUE else 3] = 1
        else:
            card = (view.pending if view.phase == TAKE else action) + 0
            match = bit(action) if view.phase == TAKE else best_capture(one, view.table & month_of(card))
            at = _describe_card(view, rules, near, wanted, danger, unseen, card, match, moves[i])
            _describe_month(view, rules, own, rivals, unseen, card, match, moves[i, at:])


@kernel
def _standing(view: Record, rules: Record, near: Array, seat: int) -> tuple[int, int]:
    """`score_seat`, which only the near combinations can add to."""
    cards = view.captures[seat]
    among = near[seat] & in_force(rules, view.hands[seat], cards)
    points, made = score_combinations(rules, among, cards, view.trump)
    return points + int(vector_total(rules.values, cards)), made


@kernel
def _describe_standing(
    view: Record, rules: Record, near: Array, danger: tuple[int, int], unseen: int, out: Array
) -> int:
    me, players, scale = view.seat + 0, rules.players, rules.scale
    following = (me + 1) % players
    hand, cards, table = view.hands[me], view.captures[me], view.table
    points, made = _standing(view, rules, near, me)
    rival_points, rival_continued, best_total = 0, 0, -(2**31)
    for seat in range(players):
        if seat != me:
            shown, lines = _standing(view, rules, near, seat)
            shown += call_bonus(rules, shown, lines, view.continued[seat] + 0)
            rival_points = max(rival_points, shown * penalty_factor(view, rules, seat))
            rival_continued = max(rival_continued, view.continued[seat])
            best_total = max(best_total, view.scores[seat])
    stake = points + call_bonus(rules, points, made, view.continued[me] + 0)
    stake = reaping_points(rules, hand) if view.phase == REAPING else stake
    useful = wanted_for(rules, near[me], cards, view.trump)
    by_hand = threat_with(rules, near[me], useful, cards, view.trump, table, hand)
    by_draw = threat_with(rules, near[me], useful, cards, view.trump, table, unseen)
    lead, rounds_left = view.scores[me] - best_total, rules.rounds - view.round
    turns, unit = view.hand_sizes[me], 1 / scale if rules.has_calls else 0.3 / scale
    drawn, asked = view.phase == TAKE and view.drawn_card != NO_CARD, view.phase in (CALL, REAPING)
    at = put_all(out, 0, (view.phase == PLAY, view.phase == TAKE, drawn, asked))
    at = put(out, at, turns / 5)
    at = put_all(out, at, (turns == 0, turns == 1, turns == 2))
    at = put(out, at, view.hand_sizes[following] / 5)
    at = put_all(out, at, (2 / players, 1.0 * (players == 2), (me - view.starter) % players / (players - 1)))
    matched = size(hand & months_of(table)) / 4, size(table & months_of(hand)) / 4
    at = put_all(out, at, (size(table) / 8, matched[0], matched[1]))
    at = put_all(out, at, (points * unit, payout(view, rules, me, stake) * unit, rival_points * unit))
    spoiled = in_force(rules, hand, cards) != rules.combinations
    for calls in view.continued[me] + 0, rival_continued:
        at = put(out, at, rules.call_levels[calls])
    at = put(out, at, spoiled)
    suspicion = 1.0 if view.snow_holder == following else 0.3 * may_hold_snow(view, following)
    at = put(out, at, suspicion if unseen & rules.snow else 0.0)
    at = put_all(out, at, (danger[0] / scale, danger[1] / 4, by_hand[0] / scale))
    at = put_all(out, at, (by_hand[1] / 2, by_draw[0] / scale, by_draw[1] / 4))
    timely_lead = squash(lead, scale * np.sqrt(rounds_left + 0.5))
    return put_all(out, at, (squash(lead, 3 * scale), timely_lead, rounds_left / MAX_ROUNDS))


@kernel
def _describe_tracks(view: Record, rules: Record, out: Array) -> int:
    me, lost, row = view.seat, lost_cards(view, rules, view.seat + 0), scratch(_ROOM, np.float32)
    for first in range(0, rules.track_count, SPAN):
        track, unit = _track(view, rules, span(first))
        most = track & 0
        for seat in range(rules.players):
            most = max(most, size(track & where(seat != me, view.captures[seat], 0)))
        own, held, lying = (
            size(track & view.captures[me]),
            size(track & view.hands[me]),
            size(track & view.table),
        )
        store(row, 5 * first, (unit * own, unit * most, unit * size(track & lost), unit * held, unit * lying))
    return put_all(out, 0, row[: 5 * rules.track_count])


@kernel
def _describe_combinations(view: Record, rules: Record, unseen: int, out: Array) -> None:
    chances, growing = scratch(CARDS, np.float32), scratch(MAX_COMBINATIONS, np.float64)
    row, count = scratch(_ROOM, np.float32), size(rules.combinations)
    for seat in range(rules.players):
        cards, lost, mine = view.captures[seat], lost_cards(view, rules, seat), seat == view.seat
        capture_chances(view, rules, seat, unseen, chances)
        chances_to_grow(rules, cards, view.trump, chances, growing)
        for first in range(0, count, SPAN):
            lacking = missing(rules, span(first), cards, lost, view.trump)
            near = where(lacking < OUT_OF_REACH, 2 / (2 + lacking * lacking), 0.0)
            chance = where(lacking < OUT_OF_REACH, growing[span(first)], 0.0)
            own, rivals = (
                (where(mine, near, 0), where(mine, chance, 0)),
                (where(mine, 0, near), where(mine, 0, chance)),
            )
            store(row, 4 * first, (*own, *rivals))
        for at in range(0, 4 * count, 4):
            store(out, at, max(load(out, at, 4), load(row, at, 4)))


@kernel
def _describe_card(
    view: Record,
    rules: Record,
    near: Array,
    wanted: Array,
    danger: tuple[int, int],
    unseen: int,
    card: int,
    match: int,
    out: Array,
) -> int:
    """The start of the row for playing `card` so that it takes `match`, or with no match lays it down."""
    me, scale, month = view.seat, rules.scale, month_of(card)
    following = (me + 1) % rules.players
    old_hand, old_cards = view.hands[me], view.captures[me]
    taken = match | bit(card) if match else 0
    hand, cards = old_hand & ~bit(card), old_cards | taken
    table = view.table & ~match if match else view.table | bit(card)
    counted = near[me] if size(taken) <= 2 else rules.combinations
    gain, calls = 0, False
    counting = in_force(rules, hand, cards)
    if (taken & wanted[me] != 0) | (size(taken) > 2) | (counting != in_force(rules, old_hand, old_cards)):
        gain += score_combinations(rules, counted & counting, cards, view.trump)[0]
        gain -= score_combinations(
            rules, counted & in_force(rules, old_hand, old_cards), old_cards, view.trump
        )[0]
        calls = gain != 0 and has_new_combination(rules, old_hand, old_cards, hand, cards, view.trump)
    after, before, elsewhere = (0, 0), (0, 0), danger
    contested = 0
    for seat in range(rules.players):
        contested |= wanted[seat] & month if seat != me else 0
    if contested:
        after = _rival_threat(view, rules, near, wanted, table & month, unseen)
        before = _rival_threat(view, rules, near, wanted, view.table & month, unseen)
        if before[1]:
            elsewhere = _rival_threat(view, rules, near, wanted, table & ~month, unseen)
    closer, useful = near[me], wanted[me]
    if taken:
        closer |= near_combinations(rules, cards, lost_cards(view, rules, me + 0), view.trump)
        useful = wanted_for(rules, closer, cards, view.trump)
    closer &= counting
    by_hand = threat_with(rules, closer, useful, cards, view.trump, table, hand)
    by_draw = threat_with(rules, closer, useful, cards, view.trump, table, unseen)
    at = put_all(out, 0, (match != 0, match == 0, False, False))
    at = put(out, put(out, at, gain / scale), calls)
    counts = after[0], after[1], before[0], before[1], elsewhere[0], by_hand[0], by_hand[1], by_draw[0]
    store(out, at, block(counts) / block((scale, 2, scale, 2, scale, scale, 2, scale)))
    at = put(out, at + len(counts), by_draw[1] / 4)
    history = view.passed[following], view.faced[following] & view.table, view.played[following]
    return put_all(out, at, (history[0] & month != 0, history[1] & month != 0, history[2] & month != 0))


@kernel
def _describe_month(
    view: Record, rules: Record, own: Array, rivals: Array, unseen: int, card: int, match: int, out: Array
) -> None:
    """The rest of that row: what becomes of the cards of its month."""
    month, scale = month_of(card), rules.scale
    taken = match | bit(card) if match else 0
    table = (view.table | bit(card)) & ~taken
    parts = block((taken, table & month, unseen & month, view.hands[view.seat] & month & ~bit(card)))
    worth = use = rivals_use = parts * 0.0
    for slot in range(4):
        each = np.uint64(lowest(month) + slot)
        holding = parts & bit(each) != 0
        worth += where(holding, rules.worths[each], 0.0)
        use += where(holding, own[each], 0.0)
        rivals_use += where(holding, rivals[each], 0.0)
    store(out, 0, (size(parts) / 2, worth / 20, use / scale, rivals_use / scale))
    for index in range(rules.track_count):
        store(out, 16 + 4 * index, size(parts & _track(view, rules, index)[0]))


@kernel
def describe_hidden(state: Record, rules: Record, out: Array) -> None:
    me, players, trump = state.player + 0, rules.players, state.trump
    rival = (me + 1) % players
    # The mover has yet to draw, unless this turn's stock card is already up.
    has_drawn = state.phase == CALL or (state.phase == TAKE and state.drawn_card != NO_CARD)
    draws = scratch(MAX_SEATS, np.int64)
    for seat in range(players):
        draws[seat] = 0
    next_own = next_rivals = 0
    live = live_stock(state, rules)
    for depth in range(live - 1, -1, -1):
        seat, card = (me + has_drawn + depth) % players, bit(state.stock[live - 1 - depth])
        if depth < 3 * players:
            draws[seat] |= card
        next_own = card if seat == me else next_own
        next_rivals = card if seat == rival else next_rivals
    hand = state.hands[rival]
    for index, (seat, outs) in enumerate(((rival, hand), (rival, next_rivals), (me, next_own))):
        cards = state.captures[seat]
        points, _ = threat(rules, in_force(rules, state.hands[seat], cards), cards, trump, state.table, outs)
        out[2 * index] = points / rules.scale
        out[2 * index + 1] = size(state.table & months_of(outs)) / 2
    reachable = (hand & months_of(state.table)) | (state.table & months_of(hand))
    for index in range(rules.track_count):
        track, unit = _track(state, rules, index)
        for place, cards in enumerate((hand, reachable, draws[me], draws[rival])):
            out[6 + 4 * index + place] = unit * size(track & cards)
