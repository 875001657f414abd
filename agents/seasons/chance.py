"""The stocks' luck in Seasons, and the features from which a round is forecast."""

import numpy as np

from sunwise.agents.seasons.heuristic import heuristic
from sunwise.envs import Game
from sunwise.envs.compile.bits import bit
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.compile.streams import below, derive
from sunwise.envs.core.layout import put_all
from sunwise.envs.core.verbs import PLAYING, Array, Record
from sunwise.envs.seasons.actions import MAX_LEGAL, STOCK, TAKE
from sunwise.envs.seasons.cards import BACKS, FACES
from sunwise.envs.seasons.features import BEST, MOVE, describe
from sunwise.envs.seasons.knowledge import conceal
from sunwise.envs.seasons.legal import legal
from sunwise.envs.seasons.links import fitting, meld_makers
from sunwise.envs.seasons.melds import hand_of
from sunwise.envs.seasons.play import play
from sunwise.envs.seasons.position_features import POSITION, scaled
from sunwise.envs.seasons.scoring import area_points, count_of, hand_points
from sunwise.envs.seasons.state import ALL_CARDS, DRAWING, STATE

_POSITION, _MOVE, _OWN = POSITION.size, MOVE.size, 8


def seat_sizes(game: Game) -> tuple[int, int]:
    """No feature depends on the deck."""
    return (_POSITION + 2 * _MOVE + _OWN,) * 2


@kernel
def _alike(state: Record, deck: int, skipped: int) -> tuple[int, int]:
    """Of a stock's cards with the back that shows on top: how many there are, and where one of them lies."""
    top, count, place = state.stock_top[deck], 0, 0
    for at in range(top, state.stock_end[deck]):
        if state.stocks[at] // FACES == state.stocks[top] // FACES:
            place = at if count == skipped else place
            count += 1
    return count, place


@kernel
def outcomes(state: Record, rules: Record, action: int) -> int:
    return _alike(state, rules.seat_of[action - STOCK], 0)[0] if action < TAKE else 0


@kernel
def rig(state: Record, rules: Record, action: int, outcome: int) -> None:
    deck = rules.seat_of[action - STOCK]
    top, place = state.stock_top[deck], _alike(state, deck, outcome)[1]
    state.stocks[top], state.stocks[place] = state.stocks[place], state.stocks[top]


@kernel
def reshuffle(state: Record, rules: Record, key: int) -> None:
    """Backs may have been seen, so a card changes places only with one of its own back."""
    places = scratch(ALL_CARDS, np.int64)
    for deck in range(rules.players):
        for back in range(BACKS):
            count = 0
            for at in range(state.stock_top[deck], state.stock_end[deck]):
                if state.stocks[at] // FACES == back:
                    places[count], count = at, count + 1
                    other = places[below(derive(key, at), count)]
                    state.stocks[at], state.stocks[other] = state.stocks[other], state.stocks[at]


@kernel
def settle(state: Record, rules: Record) -> None:
    view, actions = scratch(1, STATE)[0], scratch(MAX_LEGAL, np.int16)
    while state.status == PLAYING and state.phase != DRAWING:
        count = legal(state, rules, actions)
        copy_record(view, state)
        conceal(view, rules, state.player + 0)
        play(state, rules, heuristic(view, rules, actions[:count], 0) if count > 1 else actions[0] + 0)


@kernel
def describe_seats(
    state: Record, rules: Record, own_deck: bool, rows: Array, banked: Array, work: Array
) -> None:
    """Each seat's view as if it were to draw now, with its best draw and the most that any draw offers."""
    view, actions = scratch(1, STATE)[0], scratch(MAX_LEGAL, np.int16)
    for seat in range(rules.players):
        if not state.active & bit(seat):
            continue
        copy_record(view, state)
        conceal(view, rules, seat)
        view.player = seat
        row, count = rows[seat], legal(view, rules, actions)
        for i in range(count):
            for j in range(_MOVE):
                work[i, j] = 0
        describe(view, rules, actions[:count], row, work)
        best, most = row[_POSITION:], row[_POSITION + _MOVE :]
        for i in range(count):
            for j in range(_MOVE):
                best[j] += work[i, j] * work[i, BEST]
                most[j] = max(most[j], work[i, j])
        area, hand = area_points(state, rules, seat), hand_points(state.hands[seat], rules, seat)
        fits, makers = fitting(state, rules, seat), meld_makers(hand_of(state.hands[seat], rules))
        blocked = wanted = 0
        for rival in range(rules.players):
            blocked += count_of(state.hands[rival], fits) * (rival != seat)
            wanted += count_of(state.hands[rival], makers) * (rival != seat)
        wait = (seat - state.player + rules.players) % rules.players
        own = 1.0 * (wait == 0), wait / 2, area / 100, hand / 50, scaled(blocked, 2), scaled(wanted, 3)
        put_all(row, _POSITION + 2 * _MOVE, (*own, 1.0 * (rules.players == 2), 1.0 * rules.wild_on_own_melds))
        banked[seat] = area + hand
