"""Melds that people type: read, checked with a message for each rule, and laid in an area."""

from typing import NamedTuple

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.seasons.cards import (
    BIRTHDAY,
    FACE_NAMES,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    WILD,
    card_names,
)
from sunwise.envs.seasons.melds import MONTHS_PER_BIRTHDAY
from sunwise.envs.seasons.play import add_to_meld, close_play, found_meld
from sunwise.envs.seasons.state import SET, SHORTEST_MELD


class TypedMeld(NamedTuple):
    kind: str  # "run" or "set"
    cards: list[int]  # a run's go from low to high


def _is_holiday(face: int) -> bool:
    return FIRST_HOLIDAY <= face < BIRTHDAY


def _check_set(faces: list[int], month: int) -> None:
    if any(map(_is_holiday, faces)):
        raise InputError("a Holiday goes only in a run")
    if any(face < FIRST_HOLIDAY and face % MONTHS != month for face in faces):
        raise InputError("a set's cards are all of one month")
    if len(faces) - faces.count(BIRTHDAY) < MONTHS_PER_BIRTHDAY * faces.count(BIRTHDAY):
        raise InputError("a set needs three month cards for each Happy Birthday")


def _check_run(rules: np.void, faces: list[int], suit: int, low: int) -> None:
    if BIRTHDAY in faces:
        raise InputError("Happy Birthday goes only in a set")
    if any(face < FIRST_HOLIDAY and face // MONTHS != suit for face in faces):
        raise InputError("a run's cards are all of one suit")
    span = 0
    for face in faces:
        month = (low + span) % MONTHS
        if _is_holiday(face):
            gap = int(rules["gap"][face - FIRST_HOLIDAY])
            if faces.count(face) > 1:
                raise InputError("each Holiday appears at most once in a run")
            if gap != month:
                raise InputError(
                    f"the Holiday {FACE_NAMES[face]} goes only between {gap or 12} and {gap + 1}"
                )
            continue
        if face != WILD and face % MONTHS != month:
            raise InputError(
                f"a run's months follow in order from low to high, so {FACE_NAMES[face]} "
                f"stands where month {month + 1} should"
            )
        span += 1
    if span > MONTHS:
        raise InputError("each month appears at most once in a run")


def _shape(rules: np.void, meld: TypedMeld) -> tuple[int, int]:
    faces = [card % FACES for card in meld.cards]
    if len(faces) < SHORTEST_MELD:
        raise InputError(f"a meld needs at least four cards, not {len(faces)}")
    naturals = [face for face in faces if face < FIRST_HOLIDAY]
    if not naturals:
        raise InputError("a meld needs at least one natural month card")
    suit, month = divmod(naturals[0], MONTHS)
    if meld.kind == "set":
        _check_set(faces, month)
        return SET, month
    low = (month - faces[: faces.index(naturals[0])].count(WILD)) % MONTHS
    _check_run(rules, faces, suit, low)
    return suit, low


def check_meld(rules: np.void, seat: int, meld: TypedMeld) -> tuple[int, int]:
    """The meld's suit (or SET) and lowest month, or an InputError that names the rule it breaks."""
    try:
        return _shape(rules, meld)
    except InputError as error:
        names = card_names(meld.cards, int(rules["season"][seat]))
        raise InputError(f"illegal {meld.kind} {names!r}: {error}") from None


def lay_meld(state: np.void, rules: np.void, seat: int, meld: TypedMeld) -> None:
    """Puts a meld in a seat's area, and leaves that seat as the mover. No card may be there already."""
    suit, month = check_meld(rules, seat, meld)
    if state["birthday_set"][seat] != NONE and any(card % FACES == BIRTHDAY for card in meld.cards):
        raise InputError("only one set in an area may hold Happy Birthdays")
    state["player"] = seat
    found_meld(state, suit, month)
    for at, card in enumerate(meld.cards):
        add_to_meld(state, rules, card, at == 0 and _is_holiday(card % FACES))
    close_play(state)
