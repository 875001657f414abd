"""`reset(options={"decks": [...], "first": seat})`, checked and turned into a setup record."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.schema import whole_number
from sunwise.envs.seasons.cards import FACES, SEASONS, WILD, card_name, card_names, check_copies, parse_cards
from sunwise.envs.seasons.state import HAND_SIZE, SETUP


def unused_cards(backs: Iterable[int], cards: list[int]) -> list[int]:
    """What is left of these backs' decks without `cards`, which have to come from them."""
    whole = Counter(FACES * back + face for back in backs for face in (*range(FACES), WILD))
    for card in cards:
        if card not in whole:
            raise InputError(f"{card_name(card)} is not in play, as nobody plays {SEASONS[card // FACES]}")
    check_copies(cards)
    return list((whole - Counter(cards)).elements())


def parse_setup(backs: list[int], options: Mapping[str, Any]) -> np.ndarray:
    setup = np.zeros(1, SETUP)
    if options.get("first") is not None:
        setup["first"] = 1 + whole_number("first", options["first"], 0, len(backs) - 1)
    typed = options.get("decks")
    if typed is None:
        return setup
    if isinstance(typed, str) or not isinstance(typed, Sequence | np.ndarray) or len(typed) != len(backs):
        raise InputError(f"decks should be a list of {len(backs)} decks, one for each seat")
    decks = [parse_cards(deck, back) for deck, back in zip(typed, backs, strict=True)]
    cards = [card for deck in decks for card in deck]
    if missing := unused_cards(backs, cards):
        raise InputError(f"the decks lack {card_names(missing[:5])}{' and more' if missing[5:] else ''}")
    for seat, (deck, back) in enumerate(zip(decks, backs, strict=True)):
        if all(card // FACES != back for card in deck[HAND_SIZE:]):
            raise InputError(
                f"seat {seat}'s deck has no {SEASONS[back]} card to turn up below its first {HAND_SIZE}"
            )
        setup["sizes"][0, seat] = len(deck)
    setup["cards"][0, : len(cards)] = cards
    return setup
