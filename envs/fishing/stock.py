"""The stock as a list of cards, bottom first.

No round turns up more than MAX_STOCK cards, so a state keeps the order of those alone. A deal of small
hands leaves more: the `rules.buried` cards under them count in `stock_size`, and have no order.
"""

import numpy as np

from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import shuffle
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.state import CARDS, NO_CARD


@kernel
def live_stock(state: Record, rules: Record) -> int:
    """How many cards `state.stock` holds. The last of them is the top."""
    return state.stock_size - rules.buried


@kernel
def read_stock(state: Record, rules: Record, cards: Array) -> None:
    """Writes all `stock_size` cards of a state."""
    placed = state.table | (bit(state.pending) if state.pending != NO_CARD else 0)
    for seat in range(rules.players):
        placed |= state.hands[seat] | state.captures[seat]
    for height in range(live_stock(state, rules)):
        cards[rules.buried + height] = state.stock[height]
        placed |= bit(state.stock[height])
    buried = rules.in_play & ~placed
    for height in range(rules.buried):
        cards[height] = lowest(buried)
        buried = without_lowest(buried)


@kernel
def write_stock(state: Record, rules: Record, cards: Array) -> None:
    """Makes the first `stock_size` of these cards the stock."""
    for height in range(live_stock(state, rules)):
        state.stock[height] = cards[rules.buried + height]


@kernel
def shuffle_stock(state: Record, rules: Record, key: int) -> None:
    cards = scratch(CARDS, np.int8)
    read_stock(state, rules, cards)
    shuffle(cards, state.stock_size + 0, key)
    write_stock(state, rules, cards)
