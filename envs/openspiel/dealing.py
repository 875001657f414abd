"""A round's deal as explicit chance, one card at a time. Play itself has no chance."""

from abc import ABC, abstractmethod
from collections import Counter
from math import comb
from random import Random

import numpy as np

from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.cards import is_lucky
from sunwise.envs.fishing.state import CARDS, CONTINUE
from sunwise.envs.fishing.stock import read_stock
from sunwise.envs.openspiel.counting import Group, Month, completions
from sunwise.envs.seasons import cards as seasons
from sunwise.envs.seasons.fixed_decks import starters
from sunwise.envs.seasons.game import Seasons

Odds = dict[int, float]


class Dealing(ABC):
    """The chance events of one round. `starter` fixes who moves first, where chance would say."""

    outcomes: int  # one more than the largest
    unseen_action: int | None = None  # one that a seat may take without its rivals' knowing

    def __init__(self, tables: Tables, starter: int | None) -> None:
        self.game, self.starter = tables.game, starter
        self.drawn: list[int] = []

    @staticmethod
    @abstractmethod
    def most_moves(game: Game) -> int:
        """Of a match. OpenSpiel takes this to bound its chance events too."""

    @property
    @abstractmethod
    def is_complete(self) -> bool: ...

    @abstractmethod
    def odds(self) -> Odds:
        """Of the next event's outcomes."""

    @abstractmethod
    def redrawn(self, real: np.void, imagined: np.void, seat: int, chance: Random) -> list[int]:
        """Outcomes after which this round's moves lead to `imagined`, where these led to `real`."""

    @abstractmethod
    def name(self, outcome: int) -> str:
        """An outcome of the next event, in words."""

    @abstractmethod
    def deal(self) -> Deal:
        """The complete deal."""


class FishingDealing(Dealing):
    """The dealer; the table and each hand, in ascending order; then the cards that will be turned up."""

    outcomes = CARDS
    unseen_action = CONTINUE  # declining Reaping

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
        rules = game.rules[0]  # a turn is at most a card, two takes and a call
        return int(rules["rounds"]) * (game.players * (1 + 4 * int(rules["hand_size"])) + CARDS + 1)

    @property
    def _cards(self) -> list[int]:
        return self.drawn[self.starter is None :]

    @property
    def _draws_dealer(self) -> bool:
        return self.starter is None and not self.drawn

    @property
    def is_complete(self) -> bool:
        return len(self._cards) == self.table + 2 * self.game.players * self.hand

    def odds(self) -> Odds:
        if self._draws_dealer:
            return dict.fromkeys(range(self.game.players), 1)
        cards, hands = self._cards, self.game.players * self.hand
        rest, past_table = [card for card in self.deck if card not in cards], len(cards) - self.table
        if past_table >= hands:
            return dict.fromkeys(rest, 1)
        held = cards if past_table < 0 else cards[len(cards) - past_table % self.hand :]
        higher = [card for card in rest if not held or card > held[-1]]
        odds: Odds
        if groups := self._bound_groups(past_table):
            odds = {card: completions(self._months([*held, card], rest), groups) for card in higher}
        else:
            odds = {
                card: comb(len(higher) - 1 - at, self.hand - len(held) - 1) for at, card in enumerate(higher)
            }
        return {card: ways for card, ways in odds.items() if ways}

    def _bound_groups(self, past_table: int) -> tuple[Group, ...]:
        """The group that is being dealt and those after it, as far as they could call for a new deal."""
        rules, dealt = self.game.rules[0], max(past_table, 0) // self.hand
        earlier = (self._cards[self.table + seat * self.hand :][: self.hand] for seat in range(dealt))
        all_lucky = bool(rules["lucky_hand"]) and all(is_lucky(to_bits(hand)) for hand in earlier)
        hands = [Group(self.hand, all_lucky)] * (self.game.players - dealt)
        table = [Group(self.table, False)] if past_table < 0 else []
        return (*table, *(hands if all_lucky or rules["redeals_hands"] else []))

    def _months(self, held: list[int], rest: list[int]) -> list[Month]:
        """Once the last of `held` has been dealt from `rest`."""
        free = Counter(card // 4 for card in rest if card != held[-1])
        higher, there = (
            Counter(card // 4 for card in rest if card > held[-1]),
            Counter(card // 4 for card in held),
        )
        return [Month(free[month], higher[month], there[month]) for month in (c // 4 for c in self.deck[::4])]

    def redrawn(self, real: np.void, imagined: np.void, seat: int, chance: Random) -> list[int]:
        swaps = dict(zip(self._hidden(real, seat), self._hidden(imagined, seat), strict=True))
        cards = [swaps.get(card, card) for card in self._cards]
        for start in range(self.table, self.table + self.game.players * self.hand, self.hand):
            cards[start : start + self.hand] = sorted(cards[start : start + self.hand])
        return self.drawn[: self.starter is None] + cards

    def _hidden(self, state: np.void, seat: int) -> list[int]:
        stock = np.zeros(state["stock_size"], np.int8)
        read_stock(state, self.game.rules[0], stock)
        rivals = (state["hands"][other] for other in range(self.game.players) if other != seat)
        return [card for hand in rivals for card in members(hand)] + stock.tolist()

    def name(self, outcome: int) -> str:
        return f"seat {outcome} deals" if self._draws_dealer else self.game.action_name(outcome)

    def deal(self) -> Deal:
        cards, stock = self._cards, self.table + self.game.players * self.hand
        unturned = [card for card in self.deck if card not in cards]
        dealt = cards[self.table : stock] + cards[: self.table] + cards[stock:] + unturned
        return Deal(self.drawn[0] if self.starter is None else self.starter, dealt)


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

    @property
    def is_complete(self) -> bool:
        return len(self.drawn) == self.size + (self.starter is None)

    def redrawn(self, real: np.void, imagined: np.void, seat: int, chance: Random) -> list[int]:
        drawn = []
        for owner, deck in enumerate(self._shuffled()):
            places = chance.sample(
                range(len(deck)), len(deck)
            )  # two Wilds share an id, and either may be hidden
            cards = deck.copy()
            for old, new in zip(
                self._hidden(real, seat, owner), self._hidden(imagined, seat, owner), strict=True
            ):
                places.remove(place := next(at for at in places if deck[at] == old))
                cards[place] = new
            drawn += cards
        return drawn + self.drawn[self.size :]

    def _hidden(self, state: np.void, seat: int, owner: int) -> list[int]:
        """The cards of one deck that rivals have drawn unseen, by their backs, and then its stock."""
        rivals = (state["secret"][other, owner] for other in range(self.game.players) if other != seat)
        held = [card for cards in rivals for card in sorted(seasons.listed(cards))]
        return held + state["stocks"][state["stock_top"][owner] : state["stock_end"][owner]].tolist()

    def odds(self) -> Odds:
        for deck, drawn in zip(self.decks, shuffled := self._shuffled(), strict=True):
            if len(drawn) < len(deck):
                return dict(Counter(deck) - Counter(drawn))
        return dict.fromkeys(starters(self.backs, shuffled), 1)

    def name(self, outcome: int) -> str:
        return seasons.card_name(outcome) if len(self.drawn) < self.size else f"seat {outcome} starts"

    def deal(self) -> Deal:
        decks = list(map(seasons.card_names, self._shuffled(), self.backs))
        return Deal(self.drawn[-1] if self.starter is None else self.starter, decks)


DEALINGS: dict[str, type[Dealing]] = {"fishing": FishingDealing, "seasons": SeasonsDealing}
