"""64-bit names for the information states of one round, in which cards that are alike count as one.

A seat knows its own hand and what is *public*: the opening table, and each card played, turned up or
taken and each call since, in order. Stored strategies are looked up by these keys, so they never change.
"""

import numpy as np

from sunwise.envs.compile.bits import lowest, members, to_bits, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.verbs import Array
from sunwise.envs.fishing.state import CARDS, CONTINUE, REAPING, SNOW_NEVER


def all_distinct() -> np.ndarray:
    """For each action, the set of itself alone."""
    return 1 << np.arange(CONTINUE + 1, dtype=np.int64)


def trimmed(rules: np.ndarray) -> np.ndarray:
    """Rules without the combinations that the months in play cannot make. They score alike, but sooner."""
    own, in_play = rules[0], int(rules["in_play"][0])
    kept = rules.copy()
    kept["combinations"] = to_bits(
        k
        for k in members(own["combinations"])
        if not own["required"][k] & ~in_play and int(own["pool"][k] & in_play).bit_count() >= own["need"][k]
    )
    return kept


def alike_cards(all_rules: np.ndarray) -> np.ndarray:
    """For each action, the set of those that no rule tells from it. Such cards are of one month."""
    rules = trimmed(all_rules)[0]
    marked = [int(rules["snow"])] if rules["snow_rule"] != SNOW_NEVER else []
    for field in "required", "pool":
        marked += rules[field][members(rules["combinations"])].tolist()
    spoils = rules["spoils"] & rules["combinations"]
    traits = [
        (card // 4, rules["values"][card], spoils[card], [cards >> card & 1 for cards in marked])
        for card in range(CARDS)
    ]
    alike = all_distinct()
    alike[:CARDS] = [to_bits(card for card in range(CARDS) if traits[card] == own) for own in traits]
    return alike


@kernel
def key_with(key: int, action: int, alike: Array) -> int:
    """A key extended by a card or a call. For an information state's key, this names one of its moves."""
    return derive(key, lowest(alike[action]))


@kernel
def key_with_cards(key: int, cards: int, alike: Array) -> int:
    """A key extended by a set of cards, in no order."""
    extended = key
    while cards:
        extended += key_with(key, lowest(cards), alike)
        cards = without_lowest(cards)
    return extended


@kernel
def opening_key(table: int, alike: Array) -> int:
    """The public key as a round starts."""
    return key_with_cards(0, table, alike)


@kernel
def public_key_after(key: int, phase: int, action: int, drawn: int, alike: Array) -> int:
    """`drawn` is the stock card that the move turned up, or negative. Nobody sees Reaping declined."""
    if phase != REAPING:
        key = key_with(key, action, alike)
    return key_with(key, drawn, alike) if drawn >= 0 else key


@kernel
def information_key(public_key: int, hand: int, phase: int, deals: bool, alike: Array) -> int:
    """What the mover knows. With the cards that it has played, its hand gives the one that it was dealt."""
    return key_with_cards(derive(public_key, -1 - 2 * phase - deals), hand, alike)
