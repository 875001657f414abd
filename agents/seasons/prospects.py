"""Each card's chance of being tabled, and what a move does to those: the input `prospects`, and a forecast's.

Chances come in fours: the seat's own without the discard piles and with them, then the same for its rivals.
Faces lie in rows of four fours: one row for each month, one for the Holidays and one for the rest. Cards are
taken to come independently, which is rough, but a network needs only the trend.
"""

from typing import Any

import numpy as np

from sunwise.agents.insight import Input
from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.blocks import block, load, root, store, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import COMMIT, DISCARD, NEW_RUN, PLAY, TAKE
from sunwise.envs.seasons.cards import (
    BACKS,
    DECK_SIZE,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
)
from sunwise.envs.seasons.knowledge import unseen_by
from sunwise.envs.seasons.links import fitting
from sunwise.envs.seasons.outlook import sketch_out
from sunwise.envs.seasons.play import played_card, taken_from
from sunwise.envs.seasons.state import STATE

_ROW = 16
_SPECIAL = MONTHS * _ROW  # the Holidays' row
_BIRTHDAY, _WILD, _FACES = _SPECIAL + _ROW, _SPECIAL + _ROW + 4, _SPECIAL + 2 * _ROW
_BACK = 2 * _FACES  # for each back: the chances that its cards are held, then that they are held or will come
_SLOTS = np.array(
    [_ROW * (f % MONTHS) + 4 * (f // MONTHS) for f in range(FIRST_HOLIDAY)]
    + [_SPECIAL + 4 * k for k in range(DECK_SIZE - FIRST_HOLIDAY)]
)
_DRAWS = 4.0, 6.0, 1.0, 3.0  # from a stock, that each of the four looks ahead
_SUMS = 8
_CARDS, _SIZE = BACKS * _BACK, 4 * _SUMS
_ONE = np.float32(1)


@kernel
def _four(own_near: float, own_far: float, near: float, far: float) -> Any:
    return block((np.float32(own_near), np.float32(own_far), np.float32(near), np.float32(far)))


@kernel
def _mark(cards: Array, at: int, faces: int, held: Any, coming: Any) -> None:
    while faces:
        store(cards, at + _SLOTS[lowest(faces)], held)
        store(cards, at + _FACES + _SLOTS[lowest(faces)], coming)
        faces = without_lowest(faces)


@kernel
def _put_cards(record: Record, rules: Record, seat: int, is_open: bool, cards: Array) -> None:
    nothing, own, theirs = _four(0, 0, 0, 0), _four(1, 1, 0, 0), _four(0, 0, 1, 1)
    for j in range(0, rules.players * _BACK, _ROW):
        store(cards, j, _wide(nothing))
    for deck in range(rules.players):
        unseen = 0
        for back in range(BACKS):
            unseen += size(unseen_by(record, seat, deck, back))
        stock, each = record.stock_end[deck] - record.stock_top[deck], 1 / max(unseen, 1)
        held = _four(0, 0, 1, 1) * np.float32(0 if is_open else 1 - stock * each)
        draws = min(_four(*_DRAWS), np.float32(stock)) * np.float32(1 / max(stock, 1) if is_open else each)
        coming = held + draws * (own if deck == seat else theirs)
        for back in range(BACKS):
            if rules.seat_of[back] != NONE:
                _mark(cards, _BACK * rules.plane[back], unseen_by(record, seat, deck, back), held, coming)
    for back in range(BACKS):
        if rules.seat_of[back] == NONE:
            continue
        at = _BACK * rules.plane[back]
        for place in range(record.pile_size[back]):
            depth = record.pile_size[back] - 1 - place
            reach = 0.8 / (1 + 0.06 * depth)
            _mark(cards, at, bit(record.piles[back, place]), nothing, _four(0, reach, 0, reach))
        for other in range(rules.players):
            shown = record.hands[other, back] if is_open or other == seat else record.known[other, back]
            _mark(cards, at, shown, own if other == seat else theirs, own if other == seat else theirs)


@kernel
def _wide(four: Any) -> Any:
    """A row with the four for each suit."""
    row = scratch(_ROW, np.float32)
    for at in range(0, _ROW, 4):
        store(row, at, four)
    return load(row, 0, 16)


@kernel
def _across(suits: Any) -> Any:
    """A row's sum over the suits."""
    row = scratch(_ROW, np.float32)
    store(row, 0, suits)
    return load(row, 0, 4) + load(row, 4, 4) + load(row, 8, 4) + load(row, 12, 4)


@kernel
def _month(rows: Array, month: int) -> Any:
    return load(rows, _ROW * ((month + MONTHS) % MONTHS), 16)


@kernel
def _at_least(mean: Any, variance: Any, count: float) -> Any:
    step = (mean - np.float32(count - 0.5)) / (
        np.float32(2.2) * root(max(variance, np.float32(0))) + np.float32(0.1)
    )
    step = min(max(step, -_ONE), _ONE)
    return np.float32(0.5) + step * (np.float32(0.75) - np.float32(0.25) * step * step)


@kernel
def _fitting_rows(own: int, theirs: int, month: int) -> Any:
    """For each of a month's fours: whether the face fits its side's melds."""
    places = block((0, 0, 0, 0, 12, 12, 12, 12, 24, 24, 24, 24, 36, 36, 36, 36)) + (month + MONTHS) % MONTHS
    sides = block(
        (
            own,
            own,
            theirs,
            theirs,
            own,
            own,
            theirs,
            theirs,
            own,
            own,
            theirs,
            theirs,
            own,
            own,
            theirs,
            theirs,
        )
    )
    return where(sides >> places & 1 != 0, _ONE, np.float32(0))


@kernel
def _put_sums(cards: Array, rules: Record, own: int, theirs: int, face: int, out: Array) -> None:
    """Writes `_SUMS` fours for the hands, then the face's chances of a run and of a set unless it is NONE.

    `own` and `theirs` are the faces that fit each side's melds.
    """
    held, faces = scratch(_FACES, np.float32), scratch(_FACES, np.float32)
    means, variances = scratch(_FACES, np.float32), scratch(_FACES, np.float32)
    fits, holidays = scratch(_SPECIAL, np.float32), scratch(_SPECIAL, np.float32)
    zero = _wide(_four(0, 0, 0, 0))
    for at in range(0, _FACES, _ROW):
        count, mean, variance, missed = zero, zero, zero, zero + _ONE
        for plane in range(rules.players):
            each = load(cards, _BACK * plane + _FACES + at, 16)
            count, mean = count + load(cards, _BACK * plane + at, 16), mean + each
            variance, missed = variance + each - each * each, missed - missed * each
        store(held, at, count)
        store(faces, at, _ONE - missed)
        store(means, at, mean)
        store(variances, at, variance)
    for month in range(MONTHS):
        store(fits, _ROW * month, _fitting_rows(own, theirs, month))
        store(holidays, _ROW * month, zero)
    loose = tabled = _across(zero)
    for k in range(4):  # a Holiday completes any three months in a row that touch its gap
        chance, missed = _wide(load(faces, _SPECIAL + 4 * k, 4)), zero + _ONE
        for first in range(rules.gap[k] - 3, rules.gap[k] + 1):
            store(holidays, _ROW * ((first + MONTHS) % MONTHS), max(_month(holidays, first), chance))
            missed -= missed * _month(faces, first) * _month(faces, first + 1) * _month(faces, first + 2)
        used, count = min(_across(_ONE - missed), _ONE), load(held, _SPECIAL + 4 * k, 4)
        tabled, loose = tabled + np.float32(2) * count * used, loose + count - count * used
        if face == FIRST_HOLIDAY + k:
            store(out, _SIZE, used)
    wild = _wide(max(load(faces, _WILD, 4), load(faces, _WILD + 4, 4)))
    birthday = _wide(load(faces, _BIRTHDAY, 4))
    kept = coming = dead = stuck = by_wild = in_runs = seasons = chains = zero
    for month in range(MONTHS):
        missed = nearly = zero + _ONE
        for first in range(month - 3, month + 1):  # the other three months of a run of four
            x, y = _month(faces, first + (first >= month)), _month(faces, first + 1 + (first + 1 >= month))
            z = _month(faces, first + 2 + (first + 2 >= month))
            missed -= missed * x * y * max(z, _month(holidays, first) if first + 2 >= month else z)
            nearly -= nearly * (x * y + z * (x + y - np.float32(2) * x * y))
            if first == month and month % 3 == 2:
                seasons += x * y * z * _month(faces, month)
        before, after = _month(fits, month - 1), _month(fits, month + 1)
        ends = max(before * _month(faces, month - 1), after * _month(faces, month + 1))
        run, here = _ONE - missed, _month(faces, month)
        mean = _wide(_across(_month(means, month))) - here + birthday
        variance = _wide(_across(_month(variances, month))) - here + here * here
        in_set = _at_least(mean, variance, 3)
        missed *= (_ONE - in_set) * (_ONE - max(_month(fits, month), np.float32(0.7) * ends))
        helped = missed * wild * (_ONE - nearly * (_ONE - _at_least(mean, variance, 2)))
        count = _month(held, month)
        kept, coming = (
            kept + count - count * missed,
            coming + (_month(means, month) - count) * (_ONE - missed),
        )
        dead, by_wild, in_runs = dead + count * missed, by_wild + count * helped, in_runs + count * run
        stuck += count * (missed - helped) * (_ONE - _fitting_rows(theirs, own, month))
        chains += count * (max(run, ends) * in_set)
        if 0 <= face < FIRST_HOLIDAY and face % MONTHS == month:
            store(means, _SPECIAL, run)
            store(variances, _SPECIAL, in_set)
            store(out, _SIZE, load(means, _SPECIAL + 4 * (face // MONTHS), 4))
            store(out, _SIZE + 4, load(variances, _SPECIAL + 4 * (face // MONTHS), 4))
    sums = _across(kept) + tabled, _across(coming), _across(dead) + loose, _across(stuck) + loose
    more = _across(by_wild), _across(in_runs), np.float32(2) * _across(seasons), _across(chains)
    for k in range(4):
        store(out, 4 * k, sums[k])
        store(out, 16 + 4 * k, more[k])


@kernel
def _rival_fits(record: Record, rules: Record, seat: int) -> int:
    faces = 0
    for rival in range(rules.players):
        faces |= fitting(record, rules, rival) if rival != seat else 0
    return faces


@kernel
def _squashed(values: Any, typical: float) -> Any:
    return (values + values) / (max(values, np.float32(0) - values) + np.float32(typical))


@kernel
def _add_prospects(
    view: Record, rules: Record, actions: Array, table: Array, position: Array, moves: Array, at: int
) -> None:
    seat, cards, then = view.seat + 0, scratch(_CARDS, np.float32), scratch(_CARDS, np.float32)
    now, sketch = scratch(_SIZE, np.float32), scratch(1, STATE)[0]
    nothing, own = _four(0, 0, 0, 0), _four(1, 1, 0, 0)
    _put_cards(view, rules, seat, False, cards)
    fits_now = fitting(view, rules, seat), _rival_fits(view, rules, seat)
    _put_sums(cards, rules, *fits_now, NONE + 0, now)
    for j in range(0, _SIZE, _ROW):
        store(position, j, _squashed(load(now, j, 16), 5))
    for i in range(len(actions) if len(actions) > 1 else 0):
        action, out, card, fits = actions[i] + 0, moves[i, at:], NONE + 0, fits_now
        if action < TAKE:
            continue
        for j in range(0, rules.players * _BACK, _ROW):
            store(then, j, load(cards, j, 16))
        if DISCARD <= action < NEW_RUN:
            card = action - DISCARD
            _mark(then, _BACK * rules.plane[card // FACES], bit(card % FACES), nothing, _four(0, 0.6, 1, 1))
        else:
            if action < DISCARD:
                back, place = taken_from(view, action)
                card = FACES * back + view.piles[back, place]
            elif PLAY <= action < COMMIT:
                card = played_card(view, rules, action)
            sketch_out(sketch, view, rules, action)
            fits = fitting(sketch, rules, seat), _rival_fits(sketch, rules, seat)
            for back in range(BACKS):
                if rules.seat_of[back] != NONE:
                    tabled, start = 0, _BACK * rules.plane[back]
                    for owner in range(rules.players):
                        tabled |= sketch.areas[owner, back] & ~view.areas[owner, back]
                    _mark(
                        then,
                        start,
                        tabled | view.hands[seat, back] & ~sketch.hands[seat, back],
                        nothing,
                        nothing,
                    )
                    _mark(then, start, sketch.hands[seat, back] & ~view.hands[seat, back], own, own)
        _put_sums(then, rules, fits[0], fits[1], card % FACES if card != NONE else card, out)
        for j in range(0, _SIZE, _ROW):
            store(out, j, _squashed(load(out, j, 16) - load(now, j, 16), 1.5))


@kernel
def add_to_seat(state: Record, rules: Record, seat: int, table: Array, out: Array) -> None:
    """For a forecast, with every hand shown."""
    cards = scratch(_CARDS, np.float32)
    _put_cards(state, rules, seat, True, cards)
    _put_sums(cards, rules, fitting(state, rules, seat), _rival_fits(state, rules, seat), NONE + 0, out)
    for j in range(0, _SIZE, _ROW):
        store(out, j, _squashed(load(out, j, 16), 5))


PROSPECTS = Input(lambda _: (_SIZE, _SIZE + 8), _add_prospects)
SEAT_PROSPECTS = Input(lambda _: (_SIZE, 0), add_to_seat)
