"""Decks as card names: those of `reset(options={"decks": [...], "first": seat})`, and of records."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.schema import whole_number
from sunwise.envs.compile.bits import members
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.game import Deal
from sunwise.envs.core.lists import BREAK, put_item, put_items
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.cards import (
    BACKS,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    SEASONS,
    WILD,
    card_name,
    card_names,
    check_copies,
    listed,
    parse_cards,
    wilds_in,
)
from sunwise.envs.seasons.rounds import next_deck
from sunwise.envs.seasons.state import ALL_CARDS, HAND_SIZE, SEATS, SETUP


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
    if options.get("decks") is not None:
        decks = _parse_decks(backs, options["decks"])
        if missing := unused_cards(backs, [card for deck in decks for card in deck]):
            raise InputError(f"the decks lack {_some(missing)}")
        _fix_decks(setup, backs, decks, range(len(backs)))
    return setup


def setup_for(backs: list[int], rules: np.void, state: np.void, deal: Deal) -> np.ndarray:
    """After the first round, a deck must hold just the cards that its seat ended the last round with."""
    if not state["round"]:
        return parse_setup(backs, {"decks": deal.cards, "first": deal.starter})
    setup = parse_setup(backs, {"first": deal.starter})
    setup["after"] = state["round"]
    decks, playing = _parse_decks(backs, deal.cards), members(int(state["active"]))
    for seat, deck in enumerate(decks):
        kept = [next_deck(state, rules, seat, back) if seat in playing else 0 for back in range(BACKS)]
        due, given = Counter(listed(kept)), Counter(deck)
        if extra := list(given - due):
            raise InputError(f"seat {seat}'s deck has {_some(extra)}, which the last round did not leave it")
        if missing := list(due - given):
            raise InputError(f"seat {seat}'s deck lacks {_some(missing)}")
    _fix_decks(setup, backs, decks, playing)
    if deal.starter not in starters(backs, decks):
        raise InputError(f"seat {deal.starter} cannot start, as it does not turn up the earliest month")
    return setup


def starters(backs: list[int], decks: list[list[int]]) -> list[int]:
    """The seats that turn up the earliest month, and draw lots to start. One that is out has no deck."""
    turned = {seat: _turned_card(deck, backs[seat]) % FACES for seat, deck in enumerate(decks) if deck}
    ranks = {seat: face % MONTHS if face < FIRST_HOLIDAY else MONTHS for seat, face in turned.items()}
    return [seat for seat, rank in ranks.items() if rank == min(ranks.values())]


@kernel
def put_cards(out: Array, at: int, faces: Array) -> int:
    """Writes what `listed` gives."""
    for face in range(FACES):
        for back in range(BACKS):
            for _ in range(wilds_in(faces[back]) if face == WILD else faces[back] >> face & 1):
                at = put_item(out, at, FACES * back + face)
    return at


@kernel
def list_deal(state: Record, rules: Record, cards: Array) -> int:
    """Undoes the deal: writes each seat's deck and a BREAK, and counts those.

    The foreign cards that went under a stock are those whose backs have been seen.
    """
    at = 0
    for seat in range(rules.players):
        back, top, end = rules.season[seat], state.stock_top[seat], state.stock_end[seat]
        under = end + 0
        while under > top and state.stock_backs[under - 1] and state.stock_backs[under - 1] != 1 + back:
            under -= 1
        if state.active >> seat & 1:
            at = put_items(cards, put_cards(cards, at, state.hands[seat]), state.stocks[under:end])
            at = put_items(
                cards, put_item(cards, at, FACES * back + state.piles[back, 0]), state.stocks[top:under]
            )
        at = put_item(cards, at, BREAK + 0)
    return at


def dealt_decks(backs: list[int], rules: np.void, state: np.void) -> list[str]:
    cards = np.empty(ALL_CARDS + SEATS, np.int64)
    decks = np.split(cards, np.flatnonzero(cards[: list_deal(state, rules, cards)] == BREAK) + 1)
    return [card_names(deck[:-1], back) for deck, back in zip(decks, backs, strict=False)]


def _parse_decks(backs: list[int], typed: Any) -> list[list[int]]:
    if isinstance(typed, str) or not isinstance(typed, Sequence | np.ndarray) or len(typed) != len(backs):
        raise InputError(f"decks should be a list of {len(backs)} decks, one for each seat")
    return [parse_cards(deck, back) for deck, back in zip(typed, backs, strict=True)]


def _fix_decks(setup: np.ndarray, backs: list[int], decks: list[list[int]], playing: Iterable[int]) -> None:
    for seat in playing:
        if _turned_card(decks[seat], backs[seat]) == NONE:
            raise InputError(
                f"seat {seat}'s deck has no {SEASONS[backs[seat]]} card "
                f"to turn up below its first {HAND_SIZE}"
            )
        setup["sizes"][0, seat] = len(decks[seat])
    cards = [card for deck in decks for card in deck]
    setup["cards"][0, : len(cards)] = cards


def _turned_card(deck: list[int], back: int) -> int:
    return next((card for card in deck[HAND_SIZE:] if card // FACES == back), NONE)


def _some(cards: list[int]) -> str:
    return short_list((card_names([card]) for card in cards), 5)
