"""Counts the ways to finish a fishing deal that the rules would not deal again, which keeps the tree finite.

A deal is made in groups: the table, and then each hand. Only how many cards a group has of each month
matters, so the count is a product of one polynomial for each month.
"""

from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

LUCKY = 4  # pairs. A hand with a whole month counts as having that many


class Group(NamedTuple):
    size: int
    may_be_lucky: bool  # if so, it may hold a whole month, but not all such groups may be lucky at once


class Month(NamedTuple):
    free: int  # its cards that are not yet dealt
    open: int  # those of them that the first group may still get, since it is dealt in ascending order
    held: int  # those that the first group has


def completions(months: list[Month], groups: tuple[Group, ...]) -> float:
    """The ways to fill the first group, and then deal the others."""
    ways = _ways(tuple(sorted(months, key=lambda month: (month.open, month))), groups)
    by_pairs = ways[
        groups[0].size - sum(month.held for month in months), *(group.size for group in groups[1:])
    ]
    return float(by_pairs.ravel()[:-1].sum() if by_pairs.ndim else by_pairs)  # the last: all are lucky


@lru_cache(maxsize=512)
def _ways(months: tuple[Month, ...], groups: tuple[Group, ...]) -> np.ndarray:
    """By the cards that each group takes of these months, and then by the pairs of each that may be lucky."""
    lucky = [at for at, group in enumerate(groups) if group.may_be_lucky]
    ways = np.zeros([group.size + 1 for group in groups] + [LUCKY + 1] * len(lucky))
    if not months:
        ways.flat[0] = 1
        return ways
    month, others = months[0], _ways(months[1:], groups)
    for counts in product(*(range(min(group.size, month.free) + 1) for group in groups)):
        totals = counts[0] + month.held, *counts[1:]
        has_whole = any(
            total == 4 and not group.may_be_lucky for total, group in zip(totals, groups, strict=True)
        )
        if has_whole or counts[0] > month.open or sum(counts) > month.free:
            continue
        part = comb(month.open, counts[0]) * others[*(slice(-count or None) for count in counts)]
        for at in range(1, len(groups)):
            part *= comb(month.free - sum(counts[:at]), counts[at])
        for axis, at in enumerate(lucky, len(groups)):
            part = _with_pairs(part, axis, LUCKY if totals[at] == 4 else totals[at] // 2)
        ways[*(slice(count, None) for count in counts)] += part
    return ways


def _with_pairs(ways: np.ndarray, axis: int, more: int) -> np.ndarray:
    if not more:
        return ways
    moved = np.eye(LUCKY + 1)[np.minimum(np.arange(LUCKY + 1) + more, LUCKY)]
    return np.moveaxis(np.moveaxis(ways, axis, -1) @ moved, -1, axis)
