"""A round's deal as explicit chance, one card at a time. Play itself has no chance."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import cache
from math import comb

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.state import CARDS
from sunwise.envs.seasons import cards as seasons
from sunwise.envs.seasons.fixed_decks import starters
from sunwise.envs.seasons.game import Seasons

Odds = dict[int, int]


class Dealing(ABC):
    """The chance events of one round. `starter` fixes who moves first, where chance would say."""

    outcomes: int  # one more than the largest

    def __init__(self, tables: Tables, starter: int | None) -> None:
        self.game, self.starter = tables.game, starter
        self.drawn: list[int] = []

    @staticmethod
    @abstractmethod
    def most_moves(game: Game) -> int:
        """Of a match. OpenSpiel takes this to bound its chance events too."""

    @abstractmethod
    def odds(self) -> Odds:
        """Of the next event's outcomes; empty once the deal is complete."""

    @abstractmethod
    def name(self, outcome: int) -> str:
        """An outcome of the next event, in words."""

    @abstractmethod
    def deal(self) -> Deal:
        """The complete deal. The game may refuse it, which means a new one."""


class FishingDealing(Dealing):
    """The dealer; the table and each hand, in ascending order; then the cards that will be turned up."""

    outcomes = CARDS

    def __init__(self, tables: Tables, starter: int | None) -> None:
        super().__init__(tables, 0 if tables.states["round"][0] else starter)  # later, the rules say
        rules = self.game.rules[0]
        self.deck, self.table, self.hand = (
            members(rules["in_play"]),
            int(rules["table_size"]),
            int(rules["hand_size"]),
        )

    @staticmethod
    def most_moves(game: Game) -> int:
        rules = game.rules[0]  # a turn is at most a card, two takes and a call; new deals take the rest
        return int(rules["rounds"]) * (game.players * (1 + 4 * int(rules["hand_size"])) + 10 * CARDS)

    @property
    def _cards(self) -> list[int]:
        return self.drawn[self.starter is None :]

    @property
    def _draws_dealer(self) -> bool:
        return self.starter is None and not self.drawn

    def odds(self) -> Odds:
        if self._draws_dealer:
            return dict.fromkeys(range(self.game.players), 1)
        cards, hands = self._cards, self.game.players * self.hand
        rest, past_table = [card for card in self.deck if card not in cards], len(cards) - self.table
        if past_table >= hands:
            return dict.fromkeys(rest if past_table < 2 * hands else (), 1)
        held = len(cards) if past_table < 0 else past_table % self.hand
        higher = [card for card in rest if not held or card > cards[-1]]
        if past_table < 0:
            odds = {card: self._tables_from([*cards, card]) for card in higher}
        else:
            odds = {card: comb(len(higher) - 1 - at, self.hand - held - 1) for at, card in enumerate(higher)}
        return {card: ways for card, ways in odds.items() if ways}

    def _tables_from(self, lowest: list[int]) -> int:
        """How many tables begin with these cards. Leaving out whole months here keeps the tree finite."""
        month, wanted = lowest[-1] // 4, self.table - len(lowest)
        there, later = sum(card // 4 == month for card in lowest), sum(c // 4 > month for c in self.deck) // 4
        return sum(comb(3 - lowest[-1] % 4, n) * _without_whole(later, wanted - n) for n in range(4 - there))

    def name(self, outcome: int) -> str:
        return f"seat {outcome} deals" if self._draws_dealer else self.game.action_name(outcome)

    def deal(self) -> Deal:
        cards, stock = self._cards, self.table + self.game.players * self.hand
        unturned = [card for card in self.deck if card not in cards]
        dealt = cards[self.table : stock] + cards[: self.table] + cards[stock:] + unturned
        return Deal(self.drawn[0] if self.starter is None else self.starter, dealt)


@cache
def _without_whole(months: int, cards: int) -> int:
    """The sets of so many cards from so many months that hold no whole month."""
    if not months or cards < 0:
        return int(cards == 0)
    return sum(comb(4, count) * _without_whole(months - 1, cards - count) for count in range(4))


class SeasonsDealing(Dealing):
    """Each seat's deck from the top, and then the lot among the seats that turn up the earliest month."""

    outcomes = seasons.BACKS * seasons.FACES

    def __init__(self, tables: Tables, starter: int | None) -> None:
        begun = bool(tables.states["round"][0])
        super().__init__(tables, None if begun else starter)
        assert isinstance(self.game, Seasons)
        # Any shuffle shows which cards each deck holds.
        shuffled = tables.take(np.arange(1)) if begun else Tables.dealt(self.game, np.arange(1))
        shuffled.deal(np.zeros(1, self.game.setup_dtype))
        self.backs = self.game.backs
        self.decks = list(map(seasons.parse_cards, self.game.dealt_cards(shuffled.states[0]), self.backs))
        self.size = sum(map(len, self.decks))

    @staticmethod
    def most_moves(game: Game) -> int:
        return game.options.max_steps + 4 * game.options.max_rounds * SeasonsDealing.outcomes

    def _shuffled(self) -> list[list[int]]:
        return [
            part.tolist()
            for part in np.split(self.drawn[: self.size], np.cumsum([*map(len, self.decks)])[:-1])
        ]

    def odds(self) -> Odds:
        for deck, drawn in zip(self.decks, shuffled := self._shuffled(), strict=True):
            if len(drawn) < len(deck):
                return Counter(deck) - Counter(drawn)
        if len(self.drawn) > self.size or self.starter is not None:
            return {}
        return dict.fromkeys(starters(self.backs, shuffled), 1)

    def name(self, outcome: int) -> str:
        return seasons.card_name(outcome) if len(self.drawn) < self.size else f"seat {outcome} starts"

    def deal(self) -> Deal:
        decks = list(map(seasons.card_names, self._shuffled(), self.backs))
        return Deal(self.drawn[-1] if self.starter is None else self.starter, decks)


DEALINGS: dict[str, type[Dealing]] = {"fishing": FishingDealing, "seasons": SeasonsDealing}
