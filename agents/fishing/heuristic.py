"""A rule-based player that builds combinations, blocks rivals, counts cards and weighs the call."""

import numpy as np

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import month_of
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.outlook import best_capture, capture_chances, chances_to_grow, total, weigh_cards
from sunwise.envs.fishing.scoring import call_bonus, in_force, payout, score_combinations, score_seat, stake
from sunwise.envs.fishing.state import CALL, CARDS, CONTINUE, MAX_COMBINATIONS, REAPING, STOP, TAKE

BLOCKING = 0.9  # what denying a rival a point is worth beside making one
MAKING = 0.6  # the bonus for each point of a combination completed now
PATIENCE = 0.15  # the share of its gain that counts for a capture which nobody can take away
EXPOSURE = 0.9  # the share of a card's weight that is lost when a rival can reach it
RIVAL_FIRST = 0.75  # how often a rival who would make a combination does so before the caller grows


@kernel
def heuristic(view: Record, rules: Record, actions: Array, key: int) -> int:
    if view.phase == REAPING:
        return STOP
    if view.phase == CALL:
        return CONTINUE if gain_from_continuing(view, rules) > 0 else STOP
    me = view.seat + 0
    own, weights = scratch(CARDS, np.float32), scratch(CARDS, np.float32)
    for card in range(CARDS):
        weights[card] = rules.values[card]
    # A rival's point costs the observer 1 / rivals of a point of margin.
    rivals_share = np.float32(BLOCKING / (rules.players - 1))
    for seat in range(rules.players):
        if seat != me:
            weigh_cards(view, rules, seat, own)
            for card in range(CARDS):
                weights[card] += rivals_share * own[card]
    near = weigh_cards(view, rules, me, own)
    for card in range(CARDS):
        weights[card] += own[card]

    unseen = unseen_cards(view, rules, me)
    best, most = 0, -np.inf
    for action in actions:
        card = action + 0
        if view.phase == TAKE:
            taken = bit(card) | bit(view.pending)
            merit = total(weights, taken) + MAKING * points_made(view, rules, near, card, taken)
        else:
            merit = merit_of_playing(view, rules, weights, near, unseen, card)
        if merit > most:
            best, most = card, merit
    return best


@kernel
def quick_move(view: Record, rules: Record, actions: Array) -> int:
    """Calls are left to a network, since they turn on the state of the match."""
    return WAIT if actions[0] == STOP else heuristic(view, rules, actions, 0)


@kernel
def points_made(view: Record, rules: Record, near: int, card: int, taken: int) -> int:
    """The combination points gained by playing `card` and capturing `taken`."""
    if not near:
        return 0
    hand, cards = view.hands[view.seat], view.captures[view.seat]
    before, _ = score_combinations(rules, near & in_force(rules, hand, cards), cards, view.trump)
    hand, cards = hand & ~bit(card), cards | taken
    return score_combinations(rules, near & in_force(rules, hand, cards), cards, view.trump)[0] - before


@kernel
def merit_of_playing(view: Record, rules: Record, weights: Array, near: int, unseen: int, card: int) -> float:
    month = month_of(card)
    matches, hidden, kept = view.table & month, unseen & month, view.hands[view.seat] & month & ~bit(card)
    # The chance that some rival holds or turns up a card of this month before the observer's next turn.
    rival_cards = size(unseen) - view.stock_size + rules.players - 1
    safe, out_of_reach = 1.0, max(1 - rival_cards / max(size(unseen), 1), 0.0)
    for _ in range(size(hidden)):
        safe *= out_of_reach
    typical_hidden = total(weights, hidden) / max(size(hidden), 1)
    if matches:
        taken = best_capture(weights, matches) | bit(card)
        urgency = PATIENCE + (1 - PATIENCE) * (1 - safe)
        made = points_made(view, rules, near, card, taken)
        return urgency * total(weights, taken) + MAKING * made * (1.0 if rules.has_calls else urgency)
    # Laid down, the card may be taken with a hidden one, or later by its fellow from the hand.
    freed = points_made(view, rules, near, card, matches)
    merit = MAKING * freed - EXPOSURE * (1 - safe) * (weights[card] + 0.5 * typical_hidden)
    return merit + (0.5 * safe * total(weights, kept | bit(card)) if kept else 0.0)


@kernel
def gain_from_continuing(view: Record, rules: Record) -> float:
    """An estimate of the points ahead after continuing, less the points for stopping."""
    me, unseen = view.seat + 0, unseen_cards(view, rules, view.seat + 0)
    chances, growing = scratch(CARDS, np.float32), scratch(MAX_COMBINATIONS, np.float64)
    now = later = grows = rivals_take = 0.0
    rivals_fail = 1.0
    for seat in range(rules.players):
        capture_chances(view, rules, seat, unseen, chances)
        cards, nothing, expected = view.captures[seat], 1.0, 0.0
        chances_to_grow(rules, cards, view.trump, chances, growing)
        for k in range(size(rules.combinations)):
            nothing *= 1 - growing[k]
            expected += growing[k] * rules.points[k]
        held, made = score_seat(rules, view.hands[seat], cards, view.trump)
        typical = expected / max(1 - nothing, 1e-9)  # what it adds, if it adds anything
        grown, calls = round(held + typical), view.continued[seat] + 0
        if seat == me:
            now, grows = stake(view, rules, me)[0], 1 - nothing
            later = payout(view, rules, me, grown + call_bonus(rules, grown, made, calls + 1))
        else:
            rivals_fail *= nothing
            rivals_take = max(rivals_take, held + typical + call_bonus(rules, grown, made, calls))
    beaten = RIVAL_FIRST * (1 - rivals_fail)
    winning = (1 - beaten) * grows * later
    drawn = (1 - grows) * rivals_fail * (rules.dealer_points if view.starter == me else -rules.dealer_points)
    return winning + drawn - beaten * rules.penalty * rivals_take / (rules.players - 1) - now
