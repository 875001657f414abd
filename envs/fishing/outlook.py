"""Estimates of where a round is heading, from a view. The heuristic and the features both rest on them.

These run for every move of every rollout, where a mispredicted branch costs more than the work that it
saves. So they work on a span of cards or of combinations at a time: see `compile/blocks.py`.
"""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.blocks import SPAN, added, as_bits, load, span, store, union, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import has_pair, month_of, months_of
from sunwise.envs.fishing.scoring import required_cards, score_combinations, spoiled_by_captures
from sunwise.envs.fishing.state import ALL_CARDS, CARDS, MAX_COMBINATIONS, OUT_OF_REACH

# The share of a combination's points that one more of its cards is worth, by cards missing.
# Any of a pool's many cards will do, so those combinations stay close from further away.
_NAMED_SHARE = np.array([0, 0.8, 0.38, 0.16, 0.05, 0.02, 0, 0, 0, 0, 0, 0, 0], np.float32)
_POOL_SHARE = np.array([1.3, 1.2, 0.9, 0.7, 0.5, 0.4, 0.3, 0.25, 0.2, 0.17, 0.15, 0.1, 0], np.float32)


def card_weights(rules: np.void, k: int) -> np.ndarray:
    """What one more card of combination k is worth in points, by cards missing."""
    shares = _POOL_SHARE if rules["further"][k] and rules["need"][k] else _NAMED_SHARE
    weights = (shares.astype(np.float64) * rules["points"][k]).astype(np.float32)
    shared = rules["group"][k] != 1 << k  # its rivals in the group take the same cards
    return weights * np.float32(0.55 if shared else 1)


@kernel
def lost_cards(view: Record, rules: Record, seat: int) -> int:
    """The cards that this seat can never capture: its rivals have, or they are not in play."""
    cards = ALL_CARDS & ~rules.in_play
    for other in range(rules.players):
        cards |= view.captures[other]
    return cards & ~view.captures[seat]


@kernel
def missing(rules: Record, k: int, cards: int, lost: int, trump: int) -> int:
    """How many cards these captures lack for combination k; OUT_OF_REACH if `lost` cards prevent it."""
    required, pool, need = required_cards(rules, k, trump), rules.pool[k], rules.need[k]
    lacking = size(required & ~cards) + max(need - size(pool & cards), 0)
    prevented = (required & lost != 0) | (size(pool & ~lost) < need)
    return where(prevented, OUT_OF_REACH, min(lacking, OUT_OF_REACH))


@kernel
def wanted_cards(rules: Record, k: int, cards: int, trump: int) -> int:
    """The cards that would bring these captures nearer to combination k, or add to it."""
    pool = rules.pool[k]
    counts = (rules.further[k] != 0) | (size(pool & cards) < rules.need[k])
    return (required_cards(rules, k, trump) | where(counts, pool, 0)) & ~cards


@kernel
def wanted_for(rules: Record, among: int, cards: int, trump: int) -> int:
    """`wanted_cards` for a set of combinations."""
    wanted = 0
    for first in range(0, size(rules.combinations), SPAN):
        k = span(first)
        wanted |= union(where(among & bit(k) != 0, wanted_cards(rules, k, cards, trump), 0))
    return wanted


@kernel
def near_combinations(rules: Record, cards: int, lost: int, trump: int) -> int:
    """Those that are made, or that one capture of two cards could make."""
    near = 0
    for first in range(0, size(rules.combinations), SPAN):
        k = span(first)
        lacking, paired = (
            missing(rules, k, cards, lost, trump),
            has_pair(wanted_cards(rules, k, cards, trump)),
        )
        near |= as_bits((lacking <= 1) | ((lacking == 2) & paired)) << first
    return near & rules.combinations & ~spoiled_by_captures(rules, cards)


@kernel
def weigh_cards(view: Record, rules: Record, seat: int, weights: Array) -> int:
    """Writes what each card would add to the seat's combinations, in points.

    Returns the set of its combinations that are near.
    """
    cards = view.captures[seat]
    lost = lost_cards(view, rules, seat)
    within = 3 * view.hand_sizes[seat] + 4  # more cards than this will not come in time
    trump, spoiled, lacks = view.trump, spoiled_by_captures(rules, cards), scratch(MAX_COMBINATIONS, np.int64)
    for first in range(0, size(rules.combinations), SPAN):
        k = span(first)
        store(lacks, first, where(spoiled & bit(k) != 0, OUT_OF_REACH, missing(rules, k, cards, lost, trump)))
    zero = of_trump = np.float32(0)
    each = scratch(MAX_COMBINATIONS, np.float32)  # what one more of its cards is worth
    for k in range(size(rules.combinations)):
        each[k] = where(lacks[k] <= within, rules.card_weights[k, np.uint64(lacks[k])], zero)
        of_trump += where(rules.takes_trump[k] != 0, each[k], zero)
    for first in range(0, CARDS, 16):
        sums = load(rules.serves[0], first, 16) * zero
        for k in range(size(rules.combinations)):
            sums += each[k] * load(rules.serves[k], first, 16)
        store(weights, first, sums)
    for first in range(0, CARDS if trump else 0, SPAN):
        card = span(first)
        store(weights, first, weights[card] + where(trump & bit(card) != 0, of_trump, zero))
    return near_combinations(rules, cards, lost, trump)


@kernel
def total(weights: Array, cards: int) -> float:
    found = 0.0
    while cards:
        found += weights[lowest(cards)]
        cards = without_lowest(cards)
    return found


@kernel
def best_capture(weights: Array, matches: int) -> int:
    """The table cards that a card would take of its `matches`: the weightier if there are two."""
    if size(matches) != 2:
        return matches
    first, second = lowest(matches), lowest(without_lowest(matches))
    return bit(second if weights[second] > weights[first] else first)


@kernel
def threat(rules: Record, near: int, cards: int, trump: int, table: int, outs: int) -> tuple[int, int]:
    """The most combination points that one of `outs` would add by capturing, and how many would add some."""
    return threat_with(rules, near, wanted_for(rules, near, cards, trump), cards, trump, table, outs)


@kernel
def threat_with(
    rules: Record, near: int, wanted: int, cards: int, trump: int, table: int, outs: int
) -> tuple[int, int]:
    """`threat`, given the cards that are `wanted_for` the near combinations."""
    outs &= months_of(table) & (wanted | months_of(table & wanted))
    return _try_outs(rules, near, cards, trump, table, outs) if outs else (0, 0)


@kernel
def _try_outs(rules: Record, near: int, cards: int, trump: int, table: int, outs: int) -> tuple[int, int]:
    most, count = 0, 0
    before, _ = score_combinations(rules, near, cards, trump)
    while outs:
        card, best = lowest(outs), 0
        matches = table & month_of(card)
        while matches:
            taken = matches if size(matches) == 3 else bit(lowest(matches))
            best = max(best, score_combinations(rules, near, cards | taken | bit(card), trump)[0] - before)
            matches &= ~taken
        most, count = max(most, best), count + (best > 0)
        outs = without_lowest(outs)
    return most, count


@kernel
def capture_chances(view: Record, rules: Record, seat: int, unseen: int, chances: Array) -> None:
    """Writes a rough chance that each card ends in this seat's captures if the round is played out."""
    hand, table, turns = view.hands[view.seat], view.table, view.hand_sizes[seat]
    hidden = max(size(unseen), 1)
    mine = seat == view.seat
    meets = (turns if mine else 2 * turns) / hidden  # that one given unseen card is the seat's to play
    live = hand | table | unseen if turns else 0
    own_hand = hand if mine else 0
    for first in range(0, CARDS, SPAN):
        card = span(first)
        mates = month_of(card) & ~bit(card)
        met = meets * size(mates & unseen)
        held = where(mates & table != 0, 0.85, min(0.1 * turns, 0.55)) if mine else 0.3 * min(met, 1.0)
        by_draw = min(met * 0.75, 0.7)
        lying = where(mates & hand == 0, by_draw, where(mine, 0.85, 0.25 * by_draw))
        beside = size(mates & (table | own_hand))
        to_come = min(meets * (0.55 + 0.35 * beside) + where(mates & own_hand != 0, 0.15, 0.0), 0.7)
        chance = where(hand & bit(card) != 0, held, where(table & bit(card) != 0, lying, to_come))
        store(chances, first, where(live & bit(card) != 0, chance, 0.0))


@kernel
def vector_total(weights: Array, cards: int) -> float:
    """`total` for many cards. Sums of points or of chances are exact, so their order does not matter."""
    found = span(0) * 0.0
    for first in range(0, CARDS, SPAN):
        found += where(cards & bit(span(first)) != 0, weights[span(first)], 0.0)
    return added(found)


@kernel
def chances_to_grow(rules: Record, cards: int, trump: int, chances: Array, out: Array) -> None:
    """Writes a rough chance that each combination is made, or gains a card, given each card's `chances`."""
    for k in range(MAX_COMBINATIONS):  # for now, how many pool cards are likely to come
        out[k] = 0
    for k in range(size(rules.combinations)):
        if rules.pool[k]:
            out[k] = vector_total(chances, rules.pool[k] & ~cards)
    for first in range(0, size(rules.combinations), SPAN):
        k = span(first)
        required, short = required_cards(rules, k, trump), rules.need[k] - size(rules.pool[k] & cards)
        lacking, named = required & ~cards, union(required)
        made = (lacking == 0) & (short <= 0)
        chance = where(made & (rules.further[k] == 0), 0.0, 1.0)
        while named:
            chance = where(
                lacking & bit(lowest(named)) != 0, chance * chances[np.uint64(lowest(named))], chance
            )
            named = without_lowest(named)
        # A smooth step from "surely too few" to "surely enough" pool cards.
        short = where(made, 1, short)
        odds = out[k] / (short - 0.35)
        odds = odds * odds
        odds = where(short == 1, odds, odds * odds)
        store(out, first, where((rules.pool[k] == 0) | (short <= 0), chance, chance * odds / (1 + odds)))
