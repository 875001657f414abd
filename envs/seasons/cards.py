"""Card ids, their notation, and sets of cards as bits.

A card's id is 54 × back + face. Faces 0–47 are the naturals (12 × suit + month, with January as 0);
then come the four Holidays, Happy Birthday and the Wild. The two Wilds of a back share an id.

Cards of one back are a set of face bits, in which bit 54 is a second Wild. A hand, an area or a
deck is four such sets, one for each back.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold
from sunwise.envs.compile.bits import bit, members, size
from sunwise.envs.compile.jit import kernel

SEASONS = ("spring", "summer", "autumn", "winter")  # also the backs
SUITS = ("comet", "moon", "planet", "sun")
HOLIDAY_CODES = ("NY", "SB", "SV", "HM")
FACE_NAMES = (
    *(f"{suit[0].upper()}{month}" for suit in SUITS for month in range(1, 13)),
    *HOLIDAY_CODES,
    "HB",
    "W",
)

BACKS, MONTHS, FACES, DECK_SIZE = 4, 12, 54, 55
FIRST_HOLIDAY, BIRTHDAY, WILD = 48, 52, 53
CARDS = BACKS * FACES
NONE = -1  # no card, or no meld

YEAR = (1 << MONTHS) - 1
NATURALS = (1 << FIRST_HOLIDAY) - 1
HOLIDAYS = 0b1111 << FIRST_HOLIDAY
EVERY_FACE = (1 << FACES) - 1
WHOLE_DECK = (1 << DECK_SIZE) - 1
EVERY_SUIT = sum(1 << MONTHS * suit for suit in range(4))  # times a set of months, gives their faces

Typed = str | Sequence[str]  # cards as one text, or as a list of names


def season_start(season: int) -> int:
    """The first of a season's four months."""
    return 2 + 3 * season


def parse_season(name: Any) -> int:
    if not isinstance(name, str) or fold(name) not in SEASONS:
        raise InputError(unknown("season", name, SEASONS))
    return SEASONS.index(fold(name))


def parse_card(name: str, back: int | None = None) -> int:
    """The id of `C7@winter`, or of `C7` with the given back."""
    face, marked, season = (part.strip() for part in name.partition("@"))
    if re.fullmatch("[А-Яа-яЁё]{1,2}[0-9]*", face):  # С might stand for C, or for Солнце
        raise InputError(f"{name!r} has a Cyrillic letter; write the suit in Latin ones: C, M, P or S")
    if face.upper() not in FACE_NAMES:
        raise InputError(
            f"unknown card {name!r}; write a suit (C, M, P, S) and a month (1 to 12) as in C7, "
            f"or one of {', '.join(FACE_NAMES[FIRST_HOLIDAY:])}"
        )
    if marked:
        back = parse_season(season)
    if back is None:
        raise InputError(f"{name!r} needs a back, as in {face}@winter")
    return FACES * back + FACE_NAMES.index(face.upper())


def card_words(typed: Typed) -> list[str]:
    """The names in a text or a list, with spaces and commas set aside."""
    parts = [typed] if isinstance(typed, str) else typed
    if not isinstance(parts, Iterable) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"cards should be given by name, as in 'C7 M12@winter W', not {typed!r:.60}")
    return re.sub(r"\s*@\s*", "@", " ".join(parts)).replace(",", " ").split()


def parse_cards(typed: Typed, back: int | None = None) -> list[int]:
    return [parse_card(word, back) for word in card_words(typed)]


def card_name(card: int, back: int | None = None) -> str:
    """`C7@winter`, or `C7` if the card has the given back."""
    own, face = divmod(int(card), FACES)
    return FACE_NAMES[face] if own == back else f"{FACE_NAMES[face]}@{SEASONS[own]}"


def card_names(cards: Iterable[int], back: int | None = None) -> str:
    return " ".join(card_name(card, back) for card in cards)


def listed(cards: Any) -> list[int]:
    """The ids in four sets of face bits, ordered by face and then back."""
    found = [FACES * back + min(face, WILD) for back in range(BACKS) for face in members(cards[back])]
    return sorted(found, key=lambda card: (card % FACES, card))


def check_copies(cards: Iterable[int]) -> None:
    """Refuses more copies of a card than the game has."""
    seen: list[int] = []
    for card in cards:
        seen.append(card)
        if seen.count(card) > (2 if card % FACES == WILD else 1):
            copies = "are only two" if card % FACES == WILD else "is only one"
            raise InputError(
                f"there {copies} {card_name(card)}; mark a card from another deck with @ and its season"
            )


@kernel
def wilds_in(faces: int) -> int:
    return size(faces >> WILD)


@kernel
def joined(faces: int, more: int) -> int:
    """Two sets of one back together."""
    return faces | more | (faces & more & bit(WILD)) << 1


@kernel
def without(faces: int, some: int) -> int:
    """A set of one back, less some of its cards."""
    wilds = max(wilds_in(faces) - wilds_in(some), 0)
    return (faces & ~some & (bit(WILD) - 1)) | (bit(wilds) - 1) << WILD


@kernel
def suit_months(faces: int, suit: int) -> int:
    """The months of one suit among these faces."""
    return faces >> MONTHS * suit & YEAR


@kernel
def from_month(months: int, month: int) -> int:
    """A set of months, turned so that `month` is bit 0."""
    return (months | months << MONTHS) >> month & YEAR


@kernel
def following(faces: int) -> int:
    """The naturals that come a month after these in their suits."""
    return (faces << 1 & NATURALS & ~EVERY_SUIT) | (faces >> MONTHS - 1 & EVERY_SUIT)


@kernel
def preceding(faces: int) -> int:
    return (faces & NATURALS & ~EVERY_SUIT) >> 1 | (faces & EVERY_SUIT) << MONTHS - 1


@kernel
def run_makers(faces: int) -> int:
    """The naturals that make four in a row with three of these."""
    after, before = following(faces), preceding(faces)
    after_two, before_two = after & following(after), before & preceding(before)
    return after_two & (following(after_two) | before) | before_two & (preceding(before_two) | after)
