"""A fishing game's view, as readable fields. Cards are ids, in ascending order."""

from sunwise.envs.compile.bits import members
from sunwise.envs.core.verbs import NOBODY
from sunwise.envs.core.view import View
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.scoring import stake
from sunwise.envs.fishing.state import NO_CARD, PHASES


class FishingView(View):
    def _by_seat(self, field: str) -> list[int]:
        return self.record[field][: self.players].tolist()

    @property
    def phase(self) -> str:
        """One of "reaping", "play", "take", "call" and "over"."""
        return PHASES[self.record["phase"]]

    @property
    def dealer(self) -> int:
        return int(self.record["starter"])

    @property
    def trump_month(self) -> int | None:
        """1 to 12, or None in a game without one."""
        cards = members(self.record["trump"])
        return cards[0] // 4 + 1 if cards else None

    @property
    def hand(self) -> list[int]:
        return members(self.record["hands"][self.seat])

    @property
    def table(self) -> list[int]:
        return members(self.record["table"])

    @property
    def captures(self) -> list[list[int]]:
        """By seat."""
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
        return self._by_seat("hand_sizes")

    @property
    def stock_size(self) -> int:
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
        return self.game.deck.cards[card].name

    def card_worth(self, card: int) -> int:
        """The worth by which `greedy` ranks cards."""
        return int(self.game.rules["worths"][0, card])
