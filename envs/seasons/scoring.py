"""The scorepad."""

from sunwise.envs.bits import bit, size
from sunwise.envs.jit import kernel
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    EVERY_SUIT,
    HOLIDAYS,
    MONTHS,
    NATURALS,
    NONE,
    wilds_in,
)
from sunwise.envs.seasons.state import LINES, SET
from sunwise.envs.verbs import Array, Record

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
def score_lines(state: Record, rules: Record, seat: int, lines: Array) -> int:
    """Writes the points of each line for a seat's hand and area, and returns their sum."""
    season = rules.season[seat]
    for line in range(LINES):
        lines[line] = 0
    for back in range(BACKS):
        hand, area = state.hands[seat, back], state.areas[seat, back]
        lines[HAND_WILDS] += wilds_in(hand)
        lines[HAND_HOLIDAYS] += size(hand & HOLIDAYS)
        lines[HAND_MONTHS] += size(hand & NATURALS)
        lines[HAND_BIRTHDAYS] += size(hand & bit(BIRTHDAY))
        lines[AREA_MONTHS] += size(area & NATURALS)
        lines[AREA_HOLIDAYS] += size(area & HOLIDAYS)
        lines[AREA_WILDS] += wilds_in(area)
        lines[AREA_BIRTHDAYS] += size(area & bit(BIRTHDAY))
        lines[OWN_SEASON] += size(area & rules.season_faces[season])
        if back != season:
            lines[HAND_CAPTURED] += size(hand)
            lines[AREA_CAPTURED] += size(area)
    for meld in range(state.melds):
        if state.meld_owner[meld] == seat and state.meld_suit[meld] != SET:
            lines[FULL_SEASONS] += full_seasons(rules, state.meld_month[meld] + 0, state.meld_span[meld] + 0)
            lines[FULL_YEARS] += state.meld_span[meld] == MONTHS
    if state.birthday_set[seat] != NONE:
        birthday_month = EVERY_SUIT << state.meld_month[state.birthday_set[seat]]
        lines[BIRTHDAY_BONUS] = lines[AREA_BIRTHDAYS] * count_of(state.areas[seat], birthday_month)
    total = 0
    for line in range(LINES):
        lines[line] *= rules.points[line]
        total += lines[line]
    return total
