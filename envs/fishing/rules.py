"""The play of a fishing game: dealing, the turn, the call, and the end of a round."""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import inline_kernel, kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import below, derive, shuffle
from sunwise.envs.core.standings import leaders
from sunwise.envs.core.verbs import NOBODY, PLAYING, ROUND_OVER, TERMINATED, Array, Record
from sunwise.envs.fishing.cards import is_lucky, month_of, whole_months
from sunwise.envs.fishing.scoring import doubled, has_new_combination, score_seat, stake
from sunwise.envs.fishing.state import (
    CALL,
    CARDS,
    CONTINUE,
    MAX_SEATS,
    MAX_STOCK,
    NO_CARD,
    OVER,
    PLAY,
    REAPING,
    SNOW_IN_HAND,
    STOP,
    TAKE,
    USUAL_LEGAL,
)
from sunwise.envs.fishing.stock import live_stock


@kernel
def begin(state: Record, rules: Record, key: int, setup: Record) -> None:
    state.key = key
    state.seat = NOBODY
    state.starter = setup.dealer if setup.has_dealer else below(derive(key, np.int64(0)), rules.players)
    for seat in range(rules.players):
        state.scores[seat] = rules.starting_points


@kernel
def deal(state: Record, rules: Record, setup: Record) -> None:
    if state.round:
        state.starter = next_dealer(state, rules)
    state.round += 1
    deck = scratch(CARDS, np.int8)
    if state.round <= setup.deal_count:
        for place in range(CARDS):
            deck[place] = setup.deals[state.round - 1, place]
        lay_out(state, rules, deck)
    else:
        for place in range(CARDS):
            deck[place] = rules.deck[place]
        key = derive(state.key, np.int64(state.round))
        while True:
            shuffle(deck, size(rules.in_play), key)
            lay_out(state, rules, deck)
            if not is_misdeal(state, rules):
                break
            key = derive(key, len(deck))
    state.trump = rules.trumps[state.round - 1]
    state.status = PLAYING
    ask_about_reaping(state, rules, 0)


@kernel
def is_misdeal(state: Record, rules: Record) -> bool:
    whole = whole_months(state.table)  # nobody could take those four
    for seat in range(rules.players if rules.redeals_hands else 0):
        whole |= whole_months(state.hands[seat])
    both_win = rules.lucky_hand != 0 and is_lucky(state.hands[0]) and is_lucky(state.hands[1])
    return whole != 0 or both_win


@kernel
def next_dealer(state: Record, rules: Record) -> int:
    nobody_stopped = not state.round_winners or state.made[state.starter] == dealers_line(rules)
    if not rules.winner_deals or (rules.draw_passes_deal and nobody_stopped):
        return (state.starter + 1) % rules.players
    for turn in range(rules.players):
        seat = (state.starter + turn) % rules.players
        if state.round_winners & bit(seat):
            return seat
    return state.starter + 0


@kernel
def lay_out(state: Record, rules: Record, deck: Array) -> None:
    """Clears the last round away, and deals each seat's hand in turn, the table, and the stock."""
    for seat in range(MAX_SEATS):
        state.hands[seat] = state.captures[seat] = state.made[seat] = state.continued[seat] = 0
        state.played[seat] = state.faced[seat] = state.passed[seat] = 0
    state.table = state.earlier_captures = state.round_winners = state.snow_ruled_out = 0
    state.pending = state.turn_card = state.drawn_card = NO_CARD
    state.snow_holder = NOBODY
    for seat in range(rules.players):
        state.hands[seat] = dealt_cards(deck, seat * rules.hand_size, rules.hand_size)
        state.hand_sizes[seat] = rules.hand_size
    place = rules.players * rules.hand_size
    state.table = dealt_cards(deck, place, rules.table_size)
    state.stock_size = size(rules.in_play) - place - rules.table_size
    live = live_stock(state, rules)
    for height in range(MAX_STOCK):
        state.stock[height] = 0
    for height in range(live):
        state.stock[height] = deck[np.uint64(place + rules.table_size + live - 1 - height)]


@kernel
def dealt_cards(deck: Array, place: int, count: int) -> int:
    cards = 0
    for card in deck[place : place + count]:
        cards |= bit(card)
    return cards


@kernel
def reaping_points(rules: Record, hand: int) -> int:
    """What a dealt hand wins by itself. Страда is four of a month, and Долгая страда two or more such."""
    if rules.lucky_hand:
        return rules.lucky_hand * is_lucky(hand)
    return rules.reaping[min(size(whole_months(hand)), 2)]


@kernel
def reaping_line(rules: Record, hand: int) -> int:
    """The index of that hand's scoring line. Such lines follow the combinations, and the dealer's point."""
    months = size(whole_months(hand))
    if rules.lucky_hand:
        return size(rules.combinations) + (1 if months else 2)
    return size(rules.combinations) + min(months, 2) - 1


@kernel
def dealers_line(rules: Record) -> int:
    """The scoring line of the dealer's point, as a set."""
    return bit(size(rules.combinations))


@kernel
def ask_about_reaping(state: Record, rules: Record, asked: int) -> None:
    """Turns to the next seat that could declare, after the first `asked` from the dealer, or starts play."""
    for turn in range(asked, rules.players):
        seat = (state.starter + turn) % rules.players
        if reaping_points(rules, state.hands[seat]):
            state.player, state.phase = seat, REAPING
            return
    state.player, state.phase = state.starter, PLAY


@inline_kernel
def legal(state: Record, rules: Record, actions: Array) -> int:
    if state.phase == PLAY:
        choices = state.hands[state.player]
    elif state.phase == TAKE:
        choices = state.table & month_of(state.pending + 0)
    elif state.phase == REAPING and rules.lucky_hand:
        choices = bit(STOP)  # it is shown, and wins
    else:
        choices = bit(STOP) | bit(CONTINUE)
    count = size(choices)
    for i in range(max(count, USUAL_LEGAL)):  # a loop of steady length is quicker than a shorter one
        actions[i] = lowest(choices) if choices else 0
        choices = without_lowest(choices)
    return count


@inline_kernel
def play(state: Record, rules: Record, action: int) -> None:
    if state.phase in (PLAY, TAKE):
        if state.phase == PLAY:
            play_from_hand(state, action)
        else:
            capture(state, bit(state.pending) | bit(action))
            state.pending = NO_CARD
        if state.pending == NO_CARD and state.drawn_card == NO_CARD:
            turn_up_stock(state, rules)
        if state.pending == NO_CARD:
            end_turn(state, rules)
        else:
            state.phase = TAKE
    elif action == STOP:
        win_round(state, rules)
    elif state.phase == REAPING:
        ask_about_reaping(state, rules, (state.player - state.starter) % rules.players + 1)
    else:
        state.continued[state.player] += 1
        pass_turn(state, rules)


@kernel
def play_from_hand(state: Record, card: int) -> None:
    seat = state.player
    state.hands[seat] &= ~bit(card)
    state.hand_sizes[seat] -= 1
    state.turn_card, state.drawn_card = card, NO_CARD
    state.earlier_captures = state.captures[seat]
    state.played[seat] |= bit(card)
    state.faced[seat] |= state.table
    state.passed[seat] |= 0 if state.table & month_of(card) else state.table
    fish(state, card)


@kernel
def turn_up_stock(state: Record, rules: Record) -> None:
    top = live_stock(state, rules) - 1
    state.drawn_card, state.stock[top] = state.stock[top], 0
    state.stock_size -= 1
    fish(state, state.drawn_card + 0)


@kernel
def fish(state: Record, card: int) -> None:
    """A card with no match stays on the table; it takes one match, or all three; two need a choice."""
    matches = state.table & month_of(card)
    state.table |= 0 if matches else bit(card)
    state.pending = card if size(matches) == 2 else NO_CARD
    capture(state, matches | bit(card) if size(matches) % 2 else 0)


@kernel
def capture(state: Record, cards: int) -> None:
    state.table &= ~cards
    state.captures[state.player] |= cards


@kernel
def would_call(state: Record, rules: Record, hand: int) -> bool:
    """Whether the turn just played earns a call, if the mover is left with `hand`."""
    old_hand, cards = hand | bit(state.turn_card), state.captures[state.player]
    return has_new_combination(rules, old_hand, state.earlier_captures, hand, cards, state.trump)


@inline_kernel
def end_turn(state: Record, rules: Record) -> None:
    if rules.has_calls:
        calls = would_call(state, rules, state.hands[state.player])
        note_snow_proof(state, rules, calls)
        if calls:
            state.phase = CALL
            if must_stop(state, rules, state.player + 0):
                win_round(state, rules)
            return
    pass_turn(state, rules)


@kernel
def must_stop(state: Record, rules: Record, seat: int) -> bool:
    """Whether a new combination ends the round with no call."""
    last_turn = rules.last_turn_stops and not state.hand_sizes[seat]
    return last_turn or state.continued[seat] >= rules.max_continues


@kernel
def note_snow_proof(state: Record, rules: Record, calls: bool) -> None:
    """If holding First Snow or not decided whether the mover calls, everyone now knows which it is."""
    seat, hand = state.player, state.hands[state.player]
    shown = state.table
    for other in range(rules.players):
        shown |= state.captures[other]
    may_hold = (rules.snow_rule == SNOW_IN_HAND) & (shown & rules.snow == 0) & (hand != 0)
    spoilable, at_stake = rules.spoilable, False  # nothing is proved before one of these is captured
    while spoilable:
        at_stake |= rules.required[lowest(spoilable)] & ~state.captures[seat] == 0
        spoilable = without_lowest(spoilable)
    if may_hold & at_stake and would_call(state, rules, hand ^ rules.snow) != calls:
        if hand & rules.snow:
            state.snow_holder = seat
        else:
            state.snow_ruled_out |= bit(seat)


@inline_kernel
def pass_turn(state: Record, rules: Record) -> None:
    following = state.player + 1 if state.player + 1 < rules.players else 0
    if state.hand_sizes[following]:
        state.player, state.phase = following, PLAY
        return
    if not rules.has_calls:
        score_everyone(state, rules)
    elif rules.dealer_points:
        award(state, rules, state.starter + 0, rules.dealer_points, dealers_line(rules))
    end_round(state, rules)


@kernel
def win_round(state: Record, rules: Record) -> None:
    """«Довольно!», or a declared Reaping: the mover alone scores."""
    seat, hand = state.player + 0, state.hands[state.player]
    if state.phase == REAPING:
        points, made = doubled(rules, reaping_points(rules, hand)), bit(reaping_line(rules, hand))
    else:
        points, made = stake(state, rules, seat)
    award(state, rules, seat, points, made)
    end_round(state, rules)


@kernel
def award(state: Record, rules: Record, seat: int, points: int, made: int) -> None:
    state.scores[seat] += points
    if rules.loser_pays:
        state.scores[1 - seat] -= points
    state.made[seat] = made
    state.round_winners = bit(seat)


@kernel
def score_everyone(state: Record, rules: Record) -> None:
    gains = scratch(MAX_SEATS, np.int32)
    for seat in range(rules.players):
        gains[seat], state.made[seat] = score_seat(
            rules, state.hands[seat], state.captures[seat], state.trump
        )
        state.scores[seat] += gains[seat]
    state.round_winners = leaders(gains[: rules.players])


@kernel
def end_round(state: Record, rules: Record) -> None:
    state.phase = OVER
    state.rounds_scored += 1
    ruined = rules.loser_pays and min(state.scores[0], state.scores[1]) <= 0
    if state.round < rules.rounds and not ruined:
        state.status = ROUND_OVER
    else:
        state.status = TERMINATED
        state.winners = leaders(state.scores[: rules.players])
