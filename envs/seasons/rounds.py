"""Starting a match, dealing a round, and ending either."""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, scratch
from sunwise.envs.compile.streams import derive, uniform
from sunwise.envs.core.verbs import NOBODY, ROUND_OVER, TERMINATED, TRUNCATED, Array, Record
from sunwise.envs.seasons.cards import (
    BACKS,
    CARDS,
    DECK_SIZE,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    WHOLE_DECK,
    WILD,
    joined,
)
from sunwise.envs.seasons.knowledge import receive_secretly, show_hands
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import ALL_CARDS, HAND_SIZE, LINES, SEATS, WILDS

DECK_PARTS = SEATS * BACKS


@kernel
def begin(state: Record, rules: Record, key: int, setup: Record) -> None:
    state.key = key
    state.active = bit(rules.players) - 1
    for seat in range(rules.players):
        state.unseen[seat, rules.season[seat]] = WHOLE_DECK


@kernel
def next_deck(state: Record, rules: Record, seat: int, back: int) -> int:
    """One back's share of a seat's stock, discard pile, hand and area, once hands are shown."""
    faces = joined(joined(state.unseen[seat, back], state.hands[seat, back]), state.areas[seat, back])
    if back == rules.season[seat]:
        for at in range(state.pile_size[back]):
            faces = joined(faces, bit(state.piles[back, at]))
    return faces


@kernel
def clear_table(state: Record) -> None:
    """Leaves only what lasts from round to round, with a turn about to start."""
    scores = scratch(SEATS, np.int64)
    for seat in range(SEATS):
        scores[seat] = state.scores[seat]
    lasting = state.key, state.round, state.rounds_scored, state.active, state.steps
    clear_record(state)
    state.key, state.round, state.rounds_scored, state.active, state.steps = lasting
    state.seat, state.dug = NOBODY, NONE
    for seat in range(SEATS):
        state.scores[seat], state.birthday_set[seat] = scores[seat], NONE
    for card in range(CARDS):
        state.tabled_in[card] = NONE
    for wild in range(WILDS):
        state.wild_meld[wild] = NONE


@kernel
def _shuffle(deck: Array, key: int, cards: Array) -> int:
    """Lists a deck by a priority drawn for each card, so that near-equal decks shuffle alike."""
    priorities, count = scratch(ALL_CARDS, np.int64), 0
    for back in range(BACKS):
        faces = deck[back]
        while faces:
            priority, at = derive(key, DECK_SIZE * back + lowest(faces)), count
            while at and priorities[at - 1] > priority:
                priorities[at], cards[at] = priorities[at - 1], cards[at - 1]
                at -= 1
            priorities[at], cards[at] = priority, FACES * back + min(lowest(faces), WILD)
            count += 1
            faces = without_lowest(faces)
    return count


@kernel
def _first_own(cards: Array, count: int, season: int) -> int:
    """Where the first card with this back lies below the hand; `count` if there is none."""
    at = HAND_SIZE
    while at < count and cards[at] // FACES != season:
        at += 1
    return at


@kernel
def show_stock_top(state: Record, seat: int) -> None:
    top = state.stock_top[seat]
    if top < state.stock_end[seat]:
        state.stock_backs[top] = 1 + state.stocks[top] // FACES


@kernel
def _lay_out(state: Record, rules: Record, seat: int, cards: Array, count: int, start: int) -> None:
    """Draws a hand, moves foreign cards to the bottom of the stock, and turns the next card up."""
    season = rules.season[seat]
    turned = _first_own(cards, count, season)
    state.piles[season, 0], state.pile_size[season] = cards[turned] % FACES, 1
    for at in range(count):
        back, face = divmod(cards[at], FACES)
        if at != turned:
            state.unseen[seat, back] = joined(state.unseen[seat, back], bit(face))
        if at < HAND_SIZE:
            receive_secretly(state, seat, seat, cards[at])
    end = start
    for at in range(turned + 1, count):
        state.stocks[end] = cards[at]
        end += 1
    for at in range(HAND_SIZE, turned):
        state.stocks[end], state.stock_backs[end] = cards[at], 1 + cards[at] // FACES
        end += 1
    state.stock_top[seat], state.stock_end[seat] = start, end
    show_stock_top(state, seat)


@kernel
def deal(state: Record, rules: Record, setup: Record) -> None:
    decks, cards = scratch(DECK_PARTS, np.int64), scratch(ALL_CARDS, np.int64)
    for seat in range(rules.players):
        for back in range(BACKS):
            decks[BACKS * seat + back] = next_deck(state, rules, seat, back)
    clear_table(state)
    state.round += 1
    start, best = 0, MONTHS + 1.0
    for seat in range(rules.players):
        if not state.active & bit(seat):
            continue
        key, season = derive(derive(state.key, state.round + 0), seat), rules.season[seat]
        count = attempt = 0
        if state.round == setup.after + 1:
            count += setup.sizes[seat]
            for at in range(count):
                cards[at] = setup.cards[start + at]
        while _first_own(cards, count, season) >= count:
            attempt += 1
            count = _shuffle(decks[BACKS * seat :], derive(key, attempt), cards)
        _lay_out(state, rules, seat, cards, count, start)
        start += count
        face = state.piles[season, 0]
        rank = (face % MONTHS if face < FIRST_HOLIDAY else MONTHS) + uniform(key)  # the fraction is the lot
        if rank < best:
            best, state.starter = rank, seat
    if state.round == setup.after + 1 and setup.first:
        state.starter = setup.first - 1
    state.player = state.starter


@kernel
def _leaders(state: Record, seats: int) -> int:
    """Those of `seats` with the highest total."""
    leaders = 0
    for seat in range(SEATS):
        if seats & bit(seat):
            if not leaders or state.scores[seat] > state.scores[lowest(leaders)]:
                leaders = bit(seat)
            elif state.scores[seat] == state.scores[lowest(leaders)]:
                leaders |= bit(seat)
    return leaders


@kernel
def _survivors(state: Record, rules: Record) -> int:
    """The seats with enough cards for another round, one of them of their own back."""
    survivors = 0
    for seat in range(rules.players):
        count = 0
        for back in range(BACKS):
            count += size(next_deck(state, rules, seat, back))
        if count > HAND_SIZE and next_deck(state, rules, seat, rules.season[seat]):
            survivors |= bit(seat)
    return survivors & state.active


@kernel
def end_round(state: Record, rules: Record) -> None:
    """Scores everyone and decides whether the match goes on. The cards stay where they are."""
    show_hands(state)
    lines = scratch(LINES, np.int64)
    for seat in range(rules.players):
        state.scores[seat] += score_lines(state, rules, seat, lines)
        for line in range(LINES):
            state.made[seat] |= (lines[line] != 0) << line
    state.rounds_scored += 1
    leaders = _leaders(state, state.active + 0)
    if state.scores[lowest(leaders)] >= rules.target or state.rounds_scored == rules.rounds:
        state.status, state.winners = TERMINATED, leaders
        return
    survivors = _survivors(state, rules)
    state.active = survivors
    if size(survivors) <= 1:
        state.status, state.winners = TERMINATED, survivors if survivors else leaders
    else:
        state.status = TRUNCATED if state.rounds_scored >= rules.max_rounds else ROUND_OVER
