"""The scorepad."""

import numpy as np

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    EVERY_SUIT,
    FIRST_HOLIDAY,
    HOLIDAYS,
    MONTHS,
    NATURALS,
    NONE,
    WILD,
    wilds_in,
)
from sunwise.envs.seasons.state import LINES, SET

# In the order of the deck file's `points`.
HAND_WILDS, HAND_HOLIDAYS, HAND_MONTHS, HAND_BIRTHDAYS, HAND_CAPTURED = range(5)
AREA_MONTHS, AREA_HOLIDAYS, AREA_WILDS, AREA_BIRTHDAYS = range(5, 9)
FULL_SEASONS, FULL_YEARS, BIRTHDAY_BONUS, OWN_SEASON, AREA_CAPTURED = range(9, LINES)


@kernel
def full_seasons(rules: Record, month: int, span: int) -> int:
    """How many seasons a run from `month` scores."""
    if span == MONTHS:
        return rules.seasons_in_year
    before_first = 2 - month % 3  # seasons start in March and every third month on, and share their ends
    return max(span - before_first - 1, 0) // 3


@kernel
def count_of(cards: Array, faces: int) -> int:
    """How many of the cards have one of these faces."""
    count = 0
    for back in range(BACKS):
        count += size(cards[back] & faces)
    return count


@kernel
def _priced(rules: Record, lines: Array, first: int, stop: int) -> int:
    """Turns these lines' counts into points, and sums them."""
    total = 0
    for line in range(first, stop):
        lines[line] *= rules.points[line]
        total += lines[line]
    return total


@kernel
def _score_hand(hand: Array, rules: Record, seat: int, lines: Array) -> int:
    wilds = holidays = months = birthdays = captured = 0
    for back in range(BACKS):
        wilds += wilds_in(hand[back])
        holidays += size(hand[back] & HOLIDAYS)
        months += size(hand[back] & NATURALS)
        birthdays += size(hand[back] & bit(BIRTHDAY))
        captured += size(hand[back]) if back != rules.season[seat] else 0
    lines[HAND_WILDS], lines[HAND_HOLIDAYS], lines[HAND_MONTHS] = wilds, holidays, months
    lines[HAND_BIRTHDAYS], lines[HAND_CAPTURED] = birthdays, captured
    return _priced(rules, lines, HAND_WILDS + 0, AREA_MONTHS + 0)


@kernel
def _score_area(state: Record, rules: Record, seat: int, lines: Array) -> int:
    season = rules.season[seat]
    for line in range(AREA_MONTHS, LINES):
        lines[line] = 0
    for back in range(BACKS):
        area = state.areas[seat, back]
        lines[AREA_MONTHS] += size(area & NATURALS)
        lines[AREA_HOLIDAYS] += size(area & HOLIDAYS)
        lines[AREA_WILDS] += wilds_in(area)
        lines[AREA_BIRTHDAYS] += size(area & bit(BIRTHDAY))
        lines[OWN_SEASON] += size(area & rules.season_faces[season])
        lines[AREA_CAPTURED] += size(area) if back != season else 0
    for meld in range(state.melds):
        if state.meld_owner[meld] == seat and state.meld_suit[meld] != SET:
            lines[FULL_SEASONS] += full_seasons(rules, state.meld_month[meld] + 0, state.meld_span[meld] + 0)
            lines[FULL_YEARS] += state.meld_span[meld] == MONTHS
    if state.birthday_set[seat] != NONE:
        birthday_month = EVERY_SUIT << state.meld_month[state.birthday_set[seat]]
        lines[BIRTHDAY_BONUS] = lines[AREA_BIRTHDAYS] * count_of(state.areas[seat], birthday_month)
    return _priced(rules, lines, AREA_MONTHS + 0, LINES + 0)


@kernel
def score_lines(state: Record, rules: Record, seat: int, lines: Array) -> int:
    """Writes the points of each line for a seat's hand and area, and returns their sum."""
    return _score_hand(state.hands[seat], rules, seat, lines) + _score_area(state, rules, seat, lines)


@kernel
def hand_points(hand: Array, rules: Record, seat: int) -> int:
    return _score_hand(hand, rules, seat, scratch(LINES, np.int64))


@kernel
def area_points(state: Record, rules: Record, seat: int) -> int:
    return _score_area(state, rules, seat, scratch(LINES, np.int64))


@kernel
def face_in_hand(rules: Record, face: int) -> int:
    """What one card scores if it is left in hand, whatever its back."""
    if face >= BIRTHDAY:
        return rules.points[HAND_WILDS if face == WILD else HAND_BIRTHDAYS]
    return rules.points[HAND_MONTHS if face < FIRST_HOLIDAY else HAND_HOLIDAYS]
