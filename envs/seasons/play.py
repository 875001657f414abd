"""A turn: drawing, tabling, stealing and discarding."""

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import TERMINATED, TRUNCATED, Record
from sunwise.envs.seasons.actions import (
    COMMIT,
    DISCARD,
    LOW_NATURAL,
    LOW_WILD,
    NEW_RUN,
    OPEN,
    PLAY,
    PLAY_LOW,
    STEAL,
    STOCK,
    TAKE,
    TAKE_DEEPER,
)
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    WILD,
    joined,
    without,
)
from sunwise.envs.seasons.knowledge import give_up, receive_openly, receive_secretly
from sunwise.envs.seasons.melds import being_built, extended
from sunwise.envs.seasons.rounds import end_round, show_stock_top
from sunwise.envs.seasons.state import ACTING, BUILDING, DRAWING, SET, STEALING


@kernel
def _draw_from_stock(state: Record, owner: int) -> None:
    top = state.stock_top[owner]
    receive_secretly(state, state.player + 0, owner, state.stocks[top] + 0)
    state.stocks[top] = state.stock_backs[top] = 0
    state.stock_top[owner] += 1
    show_stock_top(state, owner)
    state.stirred, state.phase = True, ACTING


@kernel
def taken_from(state: Record, action: int) -> tuple[int, int]:
    """The pile of a take or dig, and its card's place from the bottom."""
    deeper = action >= TAKE_DEEPER
    back, face = (action - TAKE_DEEPER, WILD + 0) if deeper else divmod(action - TAKE, FACES)
    at, step = (0, 1) if deeper else (state.pile_size[back] - 1, -1)
    while state.piles[back, at] != face:
        at += step
    return back, at


@kernel
def _take(state: Record, action: int) -> None:
    back, deepest = taken_from(state, action)
    if deepest < state.pile_size[back] - 1:
        state.dug = FACES * back + state.piles[back, deepest]
    for at in range(deepest, state.pile_size[back]):
        receive_openly(state, state.player + 0, FACES * back + state.piles[back, at])
        state.piles[back, at] = 0
    state.pile_size[back], state.phase = deepest, ACTING


@kernel
def found_meld(state: Record, suit: int, month: int) -> None:
    """Opens an empty meld in the mover's area."""
    meld = state.melds
    state.meld_owner[meld], state.meld_suit[meld], state.meld_month[meld] = state.player, suit, month
    state.melds += 1
    state.phase, state.target, state.bare, state.founding = BUILDING, meld, True, True


@kernel
def open_lay_off(state: Record, meld: int) -> None:
    state.phase, state.target, state.bare = BUILDING, meld, True


@kernel
def _put_in_area(state: Record, meld: int, card: int) -> None:
    owner, (back, face) = state.meld_owner[meld], divmod(card, FACES)
    state.areas[owner, back] = joined(state.areas[owner, back], bit(face))
    if face != WILD:
        state.tabled_in[card] = meld
    if card == state.dug:
        state.dug = NONE
    state.stirred = True


@kernel
def add_to_meld(state: Record, rules: Record, card: int, low: bool) -> None:
    """Adds a card to the meld being built."""
    meld, (back, face) = state.target + 0, divmod(card, FACES)
    draft = extended(being_built(state, rules), rules, face, low)
    state.meld_month[meld], state.meld_span[meld] = draft.month, draft.span
    state.meld_holidays[meld], state.meld_birthdays[meld] = draft.holidays, draft.birthdays
    state.bare = draft.bare
    if low:
        state.meld_leads[meld] = FIRST_HOLIDAY <= face < BIRTHDAY
    if face == BIRTHDAY:
        state.birthday_set[state.meld_owner[meld]] = meld
    elif face == WILD:
        wild = 2 * back + (state.wild_meld[2 * back] != NONE)
        above = 0 if low or draft.suit == SET else draft.span - 1
        state.wild_meld[wild], state.wild_month[wild] = meld, (draft.month + above) % MONTHS
    _put_in_area(state, meld, card)


@kernel
def played_card(state: Record, rules: Record, action: int) -> int:
    """The card of a `play` or `play low` action."""
    if action < PLAY_LOW:
        return action - PLAY
    kind, back = divmod(action - PLAY_LOW, BACKS)
    suit, month = state.meld_suit[state.target], state.meld_month[state.target]
    if kind == LOW_NATURAL:
        return FACES * back + MONTHS * suit + (month + MONTHS - 1) % MONTHS
    return FACES * back + (WILD if kind == LOW_WILD else rules.holiday_before[month])


@kernel
def close_play(state: Record) -> None:
    state.phase, state.target, state.bare, state.founding = ACTING, 0, False, False


@kernel
def pay_for_wild(state: Record, payment: int) -> None:
    wild = state.target
    meld, back = state.wild_meld[wild] + 0, wild // 2
    owner = state.meld_owner[meld]
    state.areas[owner, back] = without(state.areas[owner, back], bit(WILD))
    state.wild_meld[wild], state.wild_month[wild] = NONE, 0
    _put_in_area(state, meld, payment)
    receive_openly(state, state.player + 0, FACES * back + WILD)
    state.stolen[back] += 1
    close_play(state)


@kernel
def next_seat(state: Record, rules: Record, seat: int) -> int:
    """Who moves after `seat`."""
    seat = (seat + 1) % rules.players
    while not state.active & bit(seat):
        seat = (seat + 1) % rules.players
    return seat


@kernel
def _discard(state: Record, rules: Record, card: int) -> None:
    seat, (back, face) = state.player + 0, divmod(card, FACES)
    give_up(state, rules, seat, card)
    state.piles[back, state.pile_size[back]] = face
    state.pile_size[back] += 1
    state.turns += 1
    state.quiet_turns = 0 if state.stirred else state.quiet_turns + 1
    state.phase, state.stirred = DRAWING, False
    cards_left = 0
    for each in range(BACKS):
        state.stolen[each] = 0
        cards_left += state.held[seat, each]
    if not cards_left or state.quiet_turns >= rules.stalemate_laps * size(state.active):
        end_round(state, rules)
    else:
        state.player = next_seat(state, rules, seat)


@kernel
def play(state: Record, rules: Record, action: int) -> None:
    if action < TAKE:
        _draw_from_stock(state, rules.seat_of[action - STOCK])
    elif action < DISCARD:
        _take(state, action)
    elif action < NEW_RUN:
        _discard(state, rules, action - DISCARD)
    elif action < OPEN:
        suit, month = divmod(action - NEW_RUN, MONTHS)  # sets follow the four suits, as SET does
        found_meld(state, suit, month)
    elif action < STEAL:
        open_lay_off(state, action - OPEN)
    elif action < PLAY:
        state.phase, state.target = STEALING, action - STEAL
    elif action < COMMIT:
        card = played_card(state, rules, action)
        give_up(state, rules, state.player + 0, card)
        if state.phase == STEALING:
            pay_for_wild(state, card)
        else:
            add_to_meld(state, rules, card, action >= PLAY_LOW)
    else:
        close_play(state)
    state.steps += 1
    if state.steps >= rules.max_steps and state.status != TERMINATED:
        state.status = TRUNCATED
