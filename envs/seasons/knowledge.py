"""Moves cards into and out of hands while keeping track of who knows what; conceals and resamples.

Each deck's contents are public as a round starts. Its cards are `unseen` until someone shows them.
A card drawn face down is `secret`: all know its holder, its deck and its back, but not its face.

A shown card is traced to its deck by its id. The exception is a Wild whose twin is in another deck
that the holder also drew from. Saying which deck it came from would tell the table where the twin
is, so it stays among `secret` and `unseen`, counted as `untraced`, until public events settle it.
"""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import derive, shuffle, uniform
from sunwise.envs.core.verbs import NOBODY, Record
from sunwise.envs.seasons.cards import BACKS, DECK_SIZE, FACES, WILD, joined, wilds_in, without
from sunwise.envs.seasons.state import ALL_CARDS, SEATS


@kernel
def receive_openly(state: Record, seat: int, card: int) -> None:
    back, face = divmod(card, FACES)
    state.hands[seat, back] = joined(state.hands[seat, back], bit(face))
    state.known[seat, back] = joined(state.known[seat, back], bit(face))
    state.held[seat, back] += 1


@kernel
def receive_secretly(state: Record, seat: int, deck: int, card: int) -> None:
    back, face = divmod(card, FACES)
    state.hands[seat, back] = joined(state.hands[seat, back], bit(face))
    state.secret[seat, deck, back] = joined(state.secret[seat, deck, back], bit(face))
    state.secret_counts[seat, deck, back] += 1
    state.held[seat, back] += 1


@kernel
def _trace(state: Record, seat: int, deck: int, back: int, faces: int) -> None:
    state.secret[seat, deck, back] = without(state.secret[seat, deck, back], faces)
    state.unseen[deck, back] = without(state.unseen[deck, back], faces)
    state.secret_counts[seat, deck, back] -= size(faces)


@kernel
def _trace_wilds(state: Record, seat: int, back: int) -> None:
    """Traces the Wilds that `seat` has shown, if each deck that could have given one must have."""
    decks = 0
    for deck in range(SEATS):
        if state.secret_counts[seat, deck, back] and wilds_in(state.unseen[deck, back]):
            decks |= bit(deck)
    if size(decks) == state.untraced[seat, back]:
        state.untraced[seat, back] = 0
        while decks:
            _trace(state, seat, lowest(decks), back, bit(WILD))
            decks = without_lowest(decks)


@kernel
def give_up(state: Record, rules: Record, seat: int, card: int) -> None:
    """Takes a card from a hand, face up."""
    back, face = divmod(card, FACES)
    state.hands[seat, back] = without(state.hands[seat, back], bit(face))
    state.held[seat, back] -= 1
    if state.known[seat, back] & bit(face):
        state.known[seat, back] = without(state.known[seat, back], bit(face))
        return
    if face == WILD:
        state.untraced[seat, back] += 1
    else:
        for deck in range(SEATS):
            if state.secret[seat, deck, back] & bit(face):
                _trace(state, seat, deck, back, bit(face))
    # Only a back's owner draws it from other decks, so no one else's Wild stays untraced.
    for holder in (seat, rules.seat_of[back]):
        if state.untraced[holder, back]:
            _trace_wilds(state, holder, back)


@kernel
def show_hands(state: Record) -> None:
    for seat in range(SEATS):
        for back in range(BACKS):
            state.known[seat, back] = state.hands[seat, back]
            state.untraced[seat, back] = 0
            for deck in range(SEATS):
                _trace(state, seat, deck, back, state.secret[seat, deck, back])


@kernel
def unseen_by(view: Record, seat: int, deck: int, back: int) -> int:
    """The cards of a deck that `seat` cannot place: they are in its stock or in a rival's hand."""
    return without(view.unseen[deck, back], view.secret[seat, deck, back])


@kernel
def conceal(state: Record, rules: Record, seat: int) -> None:
    state.key = 0
    state.seat = seat
    for at in range(ALL_CARDS):
        state.stocks[at] = 0
    for rival in range(rules.players):
        if rival != seat:
            for back in range(BACKS):
                state.hands[rival, back] = 0
                for deck in range(SEATS):
                    state.secret[rival, deck, back] = 0


@kernel
def _guess_untraced(view: Record, rival: int, back: int, key: int) -> None:
    """Picks the deck that a rival's shown Wild came from, by how likely each was to give one."""
    chosen, total = 0, 0.0
    for deck in range(SEATS):
        pool = unseen_by(view, view.seat + 0, deck, back)
        if wilds_in(pool) and view.secret_counts[rival, deck, back]:
            chance = view.secret_counts[rival, deck, back] / size(pool)
            total += chance
            if uniform(derive(key, deck)) * total <= chance:
                chosen = deck
    view.secret[rival, chosen, back] = bit(WILD)


@kernel
def _redeal(view: Record, deck: int, key: int) -> None:
    """Deals a deck's unplaced cards: first to places whose back is public, then to the rest."""
    cards, spare, spares = scratch(DECK_SIZE, np.int64), scratch(ALL_CARDS, np.int64), 0
    for back in range(BACKS):
        pool, count = view.unseen[deck, back], 0
        for seat in range(SEATS):
            pool = without(pool, view.secret[seat, deck, back])
        while pool:
            cards[count] = min(lowest(pool), WILD)
            count += 1
            pool = without_lowest(pool)
        shuffle(cards, count, derive(key, back))
        for seat in range(SEATS):
            for _ in range(view.secret_counts[seat, deck, back] - size(view.secret[seat, deck, back])):
                count -= 1
                view.secret[seat, deck, back] = joined(view.secret[seat, deck, back], bit(cards[count]))
        for at in range(view.stock_top[deck], view.stock_end[deck]):
            if view.stock_backs[at] == 1 + back:
                count -= 1
                view.stocks[at] = FACES * back + cards[count]
        for i in range(count):
            spare[spares] = FACES * back + cards[i]
            spares += 1
    shuffle(spare, spares, derive(key, BACKS + 0))
    for at in range(view.stock_top[deck], view.stock_end[deck]):
        if not view.stock_backs[at]:
            spares -= 1
            view.stocks[at] = spare[spares]


@kernel
def resample(view: Record, rules: Record, key: int) -> None:
    for rival in range(rules.players):
        if rival != view.seat and view.untraced[rival, rules.season[rival]]:
            _guess_untraced(view, rival, rules.season[rival], derive(key, SEATS + rival))
    for deck in range(rules.players):
        _redeal(view, deck, derive(key, deck))
    for seat in range(rules.players):
        for back in range(BACKS):
            drawn = 0
            for deck in range(rules.players):
                drawn = joined(drawn, view.secret[seat, deck, back])
            shown = view.untraced[seat, back] * bit(WILD)
            view.hands[seat, back] = joined(view.known[seat, back], without(drawn, shown))
    view.key = derive(key, 2 * SEATS)
    view.seat = NOBODY
