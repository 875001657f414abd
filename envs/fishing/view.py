"""A fishing game's view, as readable fields. Cards are ids, in ascending order."""

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import NOBODY, Array
from sunwise.envs.core.view import View, Views
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.scoring import stake
from sunwise.envs.fishing.state import CARDS, NO_CARD, PHASES, STOP


@kernel
def _unseen_by_each(views: Array, rules: Array, sets: Array) -> None:
    for i in range(len(views)):
        sets[i] = unseen_cards(views[i], rules[0], views[i].seat + 0)


class FishingViews(Views):
    """Many views of a fishing game, with the fields of `FishingView` as arrays.

    A set of cards, such as `hand`, `table` or `unseen`, is 48 booleans, by card id.
    """

    def _planes(self, sets: np.ndarray) -> np.ndarray:
        return sets[..., None] >> np.arange(CARDS) & 1 == 1

    def _by_seat(self, name: str) -> np.ndarray:
        return self.field(name)[:, : self.players]

    @property
    def phase(self) -> np.ndarray:
        return np.array(PHASES)[self.records["phase"]]

    @property
    def dealer(self) -> np.ndarray:
        return self.field("starter")

    @property
    def trump_month(self) -> np.ndarray:
        """1 to 12, or 0 in a game without one."""
        cards = self._planes(self.records["trump"])
        return np.where(cards.any(axis=1), cards.argmax(axis=1) // 4 + 1, 0)

    @property
    def hand(self) -> np.ndarray:
        return self._planes(self.records["hands"][np.arange(len(self)), self.seat])

    @property
    def table(self) -> np.ndarray:
        return self._planes(self.records["table"])

    @property
    def captures(self) -> np.ndarray:
        """Views × seats × cards."""
        return self._planes(self._by_seat("captures"))

    @property
    def played(self) -> np.ndarray:
        """Views × seats × cards."""
        return self._planes(self._by_seat("played"))

    @property
    def pending(self) -> np.ndarray:
        """A card id, or -1."""
        return self.field("pending")

    @property
    def unseen(self) -> np.ndarray:
        sets = np.empty(len(self), np.int64)
        _unseen_by_each(self.records, self.game.rules, sets)
        return self._planes(sets)

    @property
    def hand_sizes(self) -> np.ndarray:
        return self._by_seat("hand_sizes")

    @property
    def stock_size(self) -> np.ndarray:
        return self.field("stock_size")

    @property
    def continued(self) -> np.ndarray:
        return self._by_seat("continued")


class FishingView(View):
    """A view of «Довольно!», «Пригорок» or Koi-Koi. Cards are ids from 0 to 47."""

    game: Fishing

    def _by_seat(self, field: str) -> list[int]:
        return self.record[field][: self.players].tolist()

    @property
    def phase(self) -> str:
        """One of "reaping", "play", "take", "call" and "over"."""
        return PHASES[self.record["phase"]]

    def action_name(self, action: int) -> str:
        """An action in words. Stopping and continuing are named for what they would do here."""
        name, game = super().action_name(action), self.game
        if action < STOP:
            return name
        if self.phase != "reaping":
            return name.partition(", or ")[0]
        is_lucky = game.rules["lucky_hand"][0]
        return "show a lucky hand" if is_lucky else "declare Reaping" if action == STOP else "decline Reaping"

    @property
    def dealer(self) -> int:
        """The seat that moved first in this round."""
        return int(self.record["starter"])

    @property
    def trump_month(self) -> int | None:
        """1 to 12, or None in a game without one."""
        cards = members(self.record["trump"])
        return cards[0] // 4 + 1 if cards else None

    @property
    def hand(self) -> list[int]:
        """The cards in this seat's hand."""
        return members(self.record["hands"][self.seat])

    @property
    def table(self) -> list[int]:
        """The face-up cards that can be captured."""
        return members(self.record["table"])

    @property
    def captures(self) -> list[list[int]]:
        """By seat: the cards that it has captured in this round."""
        return [members(cards) for cards in self._by_seat("captures")]

    @property
    def pending(self) -> int | None:
        """The card that waits for a choice between two table cards."""
        return None if self.record["pending"] == NO_CARD else int(self.record["pending"])

    @property
    def unseen(self) -> list[int]:
        """The cards in the stock and in rivals' hands."""
        return members(unseen_cards(self.record, self.game.rules[0], self.seat))

    @property
    def hand_sizes(self) -> list[int]:
        """By seat: how many cards it holds."""
        return self._by_seat("hand_sizes")

    @property
    def stock_size(self) -> int:
        """How many cards the stock holds."""
        return int(self.record["stock_size"])

    @property
    def played(self) -> list[list[int]]:
        """By seat: the cards that came from its hand in this round."""
        return [members(cards) for cards in self._by_seat("played")]

    @property
    def continued(self) -> list[int]:
        """By seat: how often it has continued in this round."""
        return self._by_seat("continued")

    @property
    def combinations(self) -> list[dict[str, int]]:
        """By seat: name to points. A rival's are what its captures give, whatever is in its hand."""
        return [self.game.standing(self.record, seat)[1] for seat in range(self.players)]

    @property
    def points(self) -> list[int]:
        """By seat: the points of its `combinations` and cards, before any doubling or bonus for its calls."""
        return [self.game.standing(self.record, seat)[0] for seat in range(self.players)]

    @property
    def stakes(self) -> list[int]:
        """By seat: what stopping with its `points` would pay."""
        return [stake(self.record, self.game.rules[0], seat)[0] for seat in range(self.players)]

    @property
    def first_snow_holder(self) -> int | None:
        """The seat that a call, made or not made, has shown to hold First Snow in this round."""
        return None if self.record["snow_holder"] == NOBODY else int(self.record["snow_holder"])

    @property
    def first_snow_ruled_out(self) -> list[int]:
        """The seats that a call has shown not to hold it."""
        return members(self.record["snow_ruled_out"])

    def matches(self, card: int) -> list[int]:
        """The table cards of this card's month."""
        return [other for other in self.table if other // 4 == card // 4]

    def card_name(self, card: int) -> str:
        """A card's name."""
        return self.game.deck.cards[card].name

    def card_worth(self, card: int) -> int:
        """The worth by which `greedy` ranks cards."""
        return int(self.game.rules["worths"][0, card])
