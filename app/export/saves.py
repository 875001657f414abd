"""A match as bytes. A save holds how the match began and its actions, and is played again to be restored.

In little-endian order: the letters SUNW, the format (2 bytes), the export's id (8), the seed (8), the first
seat or -1 (2), how many cards were given (2), those cards and then the actions (2 each), and a checksum (8).
"""

from sunwise.app.export.engine import DAMAGED, NEWER_SAVE, NOT_STARTED, OTHER_EXPORT
from sunwise.app.export.matches import (
    FIRST,
    GIVEN,
    MOST_GIVEN,
    SEED,
    Match,
    advance,
    deal_first,
    start,
    take_action,
)
from sunwise.envs.compile.bits import as_int64
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.lists import put_item
from sunwise.envs.core.log import END, KEY_CELLS
from sunwise.envs.core.verbs import Array

FORMAT = 1
_MAGIC = int.from_bytes(b"SUNW", "little")
_HEADER, _CHECKSUM = 26, 8  # bytes


@kernel
def _put(out: Array, at: int, number: int, length: int) -> int:
    for byte in range(length):
        at = put_item(out, at, number >> 8 * byte & 0xFF)
    return at


@kernel
def _get(data: Array, at: int, length: int) -> int:
    """As a signed number."""
    number = 0
    for byte in range(length):
        number |= as_int64(data[at + byte]) << 8 * (byte + 8 - length)
    return number >> 8 * (8 - length)


@kernel
def _checksum(data: Array) -> int:
    key = as_int64(len(data))
    for byte in data:
        key = derive(key, as_int64(byte))
    return key


@kernel
def save(match: Match, export: int, out: Array) -> int:
    if not match.states[0].round:
        return NOT_STARTED
    notes, at = match.notes, as_int64(0)
    for number, length in (
        (_MAGIC, 4),
        (FORMAT, 2),
        (export, 8),
        (notes[SEED], 8),
        (notes[FIRST], 2),
        (notes[GIVEN], 2),
    ):
        at = _put(out, at, number, length)
    for card in match.given[: notes[GIVEN]]:
        at = _put(out, at, card + 0, 2)
    for cell in match.tape[1 + KEY_CELLS : match.marks[0, END]]:
        at = _put(out, at, cell + 0, 2) if cell >= 0 else at
    return _put(out, at, _checksum(out[:at]), _CHECKSUM)


def restore(match: Match, rules: Array, export: int, data: Array) -> int:
    end = len(data) - _CHECKSUM
    if end < _HEADER or _get(data, 0, 4) != _MAGIC or _get(data, end, _CHECKSUM) != _checksum(data[:end]):
        return DAMAGED
    if _get(data, 4, 2) != FORMAT or _get(data, 6, 8) != export:
        return NEWER_SAVE if _get(data, 4, 2) > FORMAT else OTHER_EXPORT
    seed, first, count = _get(data, 14, 8), _get(data, 22, 2), _get(data, 24, 2)
    if not 0 <= count <= min(MOST_GIVEN, (end - _HEADER) // 2) or end % 2:
        return DAMAGED
    cards, state, setup = match.spare_given[:count], match.spare_states[0], match.spare_setups[0]
    for at in range(count):
        cards[at] = _get(data, _HEADER + 2 * at, 2)
    if deal_first(state, rules[0], setup, seed, first, cards):
        return DAMAGED
    for at in range(_HEADER + 2 * count, end, 2):  # on a spare state first, so that a fault changes nothing
        if advance(state, rules[0], setup, match.options, _get(data, at, 2)) < 0:
            return DAMAGED
    start(match, rules, seed, first, cards)
    for at in range(_HEADER + 2 * count, end, 2):
        take_action(match, rules, _get(data, at, 2))
    return 0
