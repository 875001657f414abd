"""Counts and lists the deals of a small game, and refuses a game that is not one.

The opening table is public, so each one starts a game of its own, which is worked on by itself.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import comb, factorial
from typing import Any, NamedTuple

import numpy as np
from scipy.signal import convolve2d

from sunwise.configs.errors import InputError
from sunwise.envs import Game, make_game
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.fishing.game import FishingGame

MOST_LINES = 2 * 10**9
_LINES_OF_A_TASK = 400_000


class Dealt(NamedTuple):
    """Some cards, which stand for `ways` sets that differ only in cards that are alike."""

    cards: int
    ways: int


def two_player_fishing(game: str | Game, rules: Mapping[str, Any]) -> FishingGame:
    if not isinstance(game, Game):
        game = make_game(game, **rules)
    elif rules:
        raise InputError(f"a game that is already made takes no rule options, such as {next(iter(rules))}")
    if not isinstance(game, FishingGame) or game.verbs != FishingGame.verbs:
        raise InputError(
            f"exact answers are for dovolno, prigorok and koikoi, whose decks can be cut down to a few "
            f"months; {game.name} has no form that is small enough to enumerate"
        )
    if game.players != 2:
        raise InputError(f"exact answers are for two players, not {game.players}")
    return game


def check_size(game: FishingGame, alike: np.ndarray, most_of_a_table: int) -> None:
    """Refuses a game that is too large, or longer than a round. A table's lines must fit in memory."""
    tables, lines = count_lines(game, alike)
    if lines > (most := min(MOST_LINES, most_of_a_table * tables)):
        raise InputError(
            f"this game is too large to enumerate: a round has about {lines:.1e} lines of play, and the "
            f"limit is {most:.1e}. Use fewer months or smaller hands, as in "
            "--rule months=2,4,8 --rule hand_size=2 --rule table_size=4 --rule rounds=1"
        )
    if game.options.rounds != 1:
        raise InputError(f"exact answers are for one round, not {game.options.rounds}; add --rule rounds=1")


def count_lines(game: FishingGame, alike: np.ndarray) -> tuple[float, float]:
    """How many opening tables there are, and how many lines of play in all.

    A *line* is a table, and an order of the cards that are played and turned up on it.
    """
    rules = game.rules[0]
    table, shown = int(rules["table_size"]), 4 * int(rules["hand_size"])
    # Generating functions: entry [t, s] counts the ways to table t cards and show s in order, over s!.
    counts = np.ones((1, 1))
    for month in game.months:
        of_month = np.ones((1, 1))
        for size in map(len, _classes(0xF << 4 * (month - 1), alike)):
            span = range(size + 1)
            of_month = convolve2d(of_month, [[(t + s <= size) / factorial(s) for s in span] for t in span])
        counts = convolve2d(counts, of_month[:4])  # a table never holds a whole month
    return float(counts[table, 0]), float(counts[table, shown]) * factorial(shown)


def _classes(cards: int, alike: np.ndarray) -> list[list[int]]:
    """A set of cards, parted into those that are alike."""
    return sorted(map(members, {cards & int(alike[card]) for card in members(cards)}))


def _subsets(classes: Sequence[list[int]], size: int, cards: int = 0, ways: int = 1) -> Iterator[Dealt]:
    """Each way to add `size` cards from these classes to `cards`."""
    if not size:
        yield Dealt(cards, ways)
        return
    for at, there in enumerate(classes):
        for count in range(1, min(size, len(there)) + 1):
            yield from _subsets(
                classes[at + 1 :],
                size - count,
                cards | to_bits(there[:count]),
                ways * comb(len(there), count),
            )


def opening_tables(game: FishingGame, alike: np.ndarray) -> list[list[Dealt]]:
    """Every table without a whole month, in groups that are each worth a task."""
    size, tables = int(game.rules["table_size"][0]), [Dealt(0, 1)]
    for later, month in zip(range(len(game.months) - 1, -1, -1), game.months, strict=True):
        classes = _classes(0xF << 4 * (month - 1), alike)
        tables = [
            grown
            for table in tables
            for count in range(4)
            if 0 <= size - table.cards.bit_count() - count <= 3 * later
            for grown in _subsets(classes, count, *table)
        ]
    step = max(int(_LINES_OF_A_TASK * len(tables) / count_lines(game, alike)[1]), 1)
    return [tables[start : start + step] for start in range(0, len(tables), step)]


def deals_of(game: FishingGame, tables: Sequence[Dealt], alike: np.ndarray) -> np.ndarray:
    """A row for each deal with one of these tables: the dealer's hand, the other, the table and the ways."""
    in_play, size = int(game.rules["in_play"][0]), int(game.rules["hand_size"][0])

    @cache
    def hands_from(cards: int) -> np.ndarray:
        return np.array(list(_subsets(_classes(cards, alike), size)), np.int64)

    deals = []
    for table in tables:
        for first, ways in hands_from(in_play & ~table.cards).tolist():
            seconds, more = hands_from(in_play & ~table.cards & ~first).T
            deals.append(np.broadcast_arrays(first, seconds, table.cards, table.ways * ways * more))
    return np.ascontiguousarray(np.concatenate(deals, axis=1).T)
