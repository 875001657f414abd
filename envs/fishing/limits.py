"""Refuses house rules that cannot be played. Compiled code checks no bounds, so it relies on these."""

from math import comb

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import members

MOST_SHUFFLES = 1000  # on average, for one deal
MOST_POINTS = 2**30  # totals are int32, and so is the difference of two


class DealError(InputError):
    """The hands and the table cannot be dealt from the months in play."""


def check_deal(players: int, hand: int, table: int, months: int) -> None:
    """This also keeps the turns of a round within MAX_STOCK."""
    cards, needed = 4 * months, 2 * players * hand + table
    deck = f"{months} months have only {cards}" if months > 1 else "one month has only 4"
    if needed > cards:
        raise DealError(
            f"{players} hands of {hand}, {table} on the table and a stock card for each of "
            f"{players * hand} turns take {needed} cards, but {deck}; "
            "set a smaller hand_size or table_size"
        )
    # The tables without a whole month, by inclusion and exclusion of the months that are whole.
    whole = range(table // 4 + 1)
    playable = sum((-1) ** k * comb(months, k) * comb(cards - 4 * k, table - 4 * k) for k in whole)
    if playable * MOST_SHUFFLES < comb(cards, table):
        raise DealError(
            f"table_size: {table} of {cards} cards {'nearly ' if playable else ''}always include "
            "a whole month, which means a new deal; choose fewer"
        )


def check_points(rules: np.void) -> None:
    """Bounds a match's totals from above, as if one seat made everything in every round."""
    further = rules["further"] * [len(members(pool)) for pool in rules["pool"]]
    points = int((rules["points"] + rules["raised"] + further).sum() + rules["values"].sum())
    calls = int(min(rules["max_continues"], rules["hand_size"] - 1))
    points = points * max(1 + calls - int(rules["adding_calls"]), 1) + calls * int(rules["continue_bonus"])
    points = max(points, int(rules["reaping"].max()), int(rules["lucky_hand"]), int(rules["dealer_points"]))
    points *= int(rules["penalty"]) * (2 if rules["doubling_from"] else 1)
    if int(rules["starting_points"]) + points * int(rules["rounds"]) > MOST_POINTS:
        raise InputError(
            f"a round could pay {points:,} points, and a match's totals must stay within {MOST_POINTS:,}; "
            "lower penalty, continue_bonus or the deck's points"
        )
