"""The action ids, and helpers that build them from names.

| First id | Count | Helper                    | Meaning                                                    |
|---------:|------:|---------------------------|------------------------------------------------------------|
|        0 |     4 | `stock(season)`           | draw from that season's stock                              |
|        4 |   216 | `take(card)`              | take a top discard, or dig for a buried one                |
|      220 |     4 | `take(card, deeper=True)` | dig for the deeper of a pile's two Wilds                   |
|      224 |   216 | `discard(card)`           | end the turn                                               |
|      440 |    48 | `new_run(face)`           | open a run; the next card played is that natural           |
|      488 |    12 | `new_set(month)`          | open a set; the next card played is a natural              |
|      500 |    54 | `open_meld(index)`        | open a lay-off                                             |
|      554 |     8 | `steal(season, copy)`     | steal a tabled Wild; the next card played pays for it      |
|      562 |   216 | `play(card)`              | add to the set or the run's high end, or pay for the Wild  |
|      778 |    12 | `play_low(card)`          | add the natural, Wild or Holiday that fits the low end     |
|      790 |     1 | `COMMIT`                  | close the meld or lay-off                                  |

A card is an id or a name with its back, such as "C7@winter". Months count from 1 here.
"""

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    CARDS,
    FACE_NAMES,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    SEASONS,
    WILD,
    card_name,
    parse_card,
    parse_season,
)
from sunwise.envs.seasons.state import MOST_MELDS, WILDS

STOCK = 0
TAKE = STOCK + BACKS
TAKE_DEEPER = TAKE + CARDS
DISCARD = TAKE_DEEPER + BACKS
NEW_RUN = DISCARD + CARDS
NEW_SET = NEW_RUN + FIRST_HOLIDAY
OPEN = NEW_SET + MONTHS
STEAL = OPEN + MOST_MELDS
PLAY = STEAL + WILDS
PLAY_LOW = PLAY + CARDS  # + 4 × kind + back
COMMIT = PLAY_LOW + 3 * BACKS
NUM_ACTIONS = COMMIT + 1
MAX_LEGAL = PLAY - DISCARD  # the phase with the most ids

LOW_NATURAL, LOW_WILD, LOW_HOLIDAY = range(3)


def _card(card: int | str) -> int:
    return parse_card(card) if isinstance(card, str) else whole_number("a card", card, 0, CARDS - 1)


def stock(season: str) -> int:
    """The action that draws from this season's stock."""
    return STOCK + parse_season(season)


def take(card: int | str, deeper: bool = False) -> int:
    """The action that takes this discard and all above it. `deeper` picks the lower of two Wilds."""
    back, face = divmod(_card(card), FACES)
    if deeper and face != WILD:
        raise InputError("only a Wild can lie in a pile twice")
    return TAKE_DEEPER + back if deeper else TAKE + _card(card)


def discard(card: int | str) -> int:
    """The action that discards this card."""
    return DISCARD + _card(card)


def new_run(natural: str) -> int:
    """Opens a run at a natural such as "C7"."""
    face = parse_card(natural, 0) % FACES
    if face >= FIRST_HOLIDAY:
        raise InputError(f"a run is opened at a natural, not at {natural}")
    return NEW_RUN + face


def new_set(month: int) -> int:
    """Opens a set of this month."""
    return NEW_SET + whole_number("a month", month, 1, MONTHS) - 1


def open_meld(index: int) -> int:
    """Opens a lay-off on the meld with this index in the view's `melds`."""
    return OPEN + whole_number("a meld's index", index, 0, MOST_MELDS - 1)


def steal(season: str, copy: int = 0) -> int:
    """Steals a Wild with this back. A Wild is tabled as copy 0, or as copy 1 while that is taken."""
    return STEAL + 2 * parse_season(season) + whole_number("a Wild's copy", copy, 0, 1)


def play(card: int | str) -> int:
    """Adds this card to the open meld; in a run, at its high end."""
    return PLAY + _card(card)


def play_low(card: int | str) -> int:
    """Adds this card at the low end of the open run.

    The id holds only the card's kind and back, as just one natural and one Holiday can fit.
    """
    back, face = divmod(_card(card), FACES)
    if face == BIRTHDAY:
        raise InputError("Happy Birthday goes only in a set, which has no low end")
    kind = LOW_NATURAL if face < FIRST_HOLIDAY else LOW_WILD if face == WILD else LOW_HOLIDAY
    return PLAY_LOW + BACKS * kind + back


def action_name(action: int) -> str:
    """An action in words."""
    return _NAMES[action]


_NAMES = [
    *(f"draw from the {season} stock" for season in SEASONS),
    *(f"take {card_name(card)}" for card in range(CARDS)),
    *(f"take the deeper W@{season}" for season in SEASONS),
    *(f"discard {card_name(card)}" for card in range(CARDS)),
    *(f"start a run at {name}" for name in FACE_NAMES[:FIRST_HOLIDAY]),
    *(f"start a set of {month}s" for month in range(1, MONTHS + 1)),
    *(f"lay off on meld {index}" for index in range(MOST_MELDS)),
    *(f"steal {which}W@{season}" for season in SEASONS for which in ("", "the second ")),
    *(f"play {card_name(card)}" for card in range(CARDS)),
    *(f"play {kind}@{season} low" for kind in ("natural", "W", "Holiday") for season in SEASONS),
    "commit",
]
