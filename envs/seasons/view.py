"""A Seasons view, as readable fields. Cards are ids; `card_name` puts one in words."""

from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.core.view import View, Views
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    CARDS,
    DECK_SIZE,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    SEASONS,
    SUITS,
    WILD,
    card_name,
    listed,
)
from sunwise.envs.seasons.knowledge import unseen_by
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import ALL_CARDS, BUILDING, LINES, PHASES, SET, STEALING, WILDS


class TabledWild(NamedTuple):
    card: int
    copy: int  # 0 or 1, as `actions.steal` takes it
    month: int  # that it stands for, from 1


class Meld(NamedTuple):
    owner: int
    kind: str  # "run" or "set"
    suit: str | None  # of a run
    month: int  # from 1: a set's, or a run's lowest
    cards: list[int]  # a run's go from low to high
    wilds: list[TabledWild]


@kernel
def order_meld(view: Record, rules: Record, index: int, cards: Array, months: Array) -> int:
    """Writes a meld's cards from low to high, with the month that each Wild stands for, and counts them."""
    places, low, count = scratch(ALL_CARDS, np.int64), view.meld_month[index], 0
    for each in range(CARDS + WILDS):
        is_wild = each >= CARDS
        if (view.wild_meld[each - CARDS] if is_wild else view.tabled_in[each]) != index:
            continue
        card = FACES * ((each - CARDS) // 2) + WILD if is_wild else each
        face, month = card % FACES, view.wild_month[each - CARDS] + 1 if is_wild else 0
        if view.meld_suit[index] == SET:
            place = 2 * BIRTHDAY - 1 if is_wild else 2 * face
        elif is_wild or face < FIRST_HOLIDAY:
            place = 2 * (((month - 1 if is_wild else face) - low) % MONTHS)
        else:  # a Holiday lies between two months
            steps = (rules.gap[face - FIRST_HOLIDAY] - low) % MONTHS
            place = 2 * (steps if steps or view.meld_leads[index] else MONTHS) - 1
        at, count = count, count + 1
        while at and places[at - 1] > place:
            places[at], cards[at], months[at] = places[at - 1], cards[at - 1], months[at - 1]
            at -= 1
        places[at], cards[at], months[at] = place, card, month
    return count


def read_meld(record: np.void, rules: np.void, index: int) -> Meld:
    suit, low = int(record["meld_suit"][index]), int(record["meld_month"][index])
    wilds = [
        TabledWild(FACES * (wild // 2) + WILD, wild % 2, int(record["wild_month"][wild]) + 1)
        for wild in np.flatnonzero(record["wild_meld"] == index).tolist()
    ]
    placed, months = np.empty((2, ALL_CARDS), np.int64)
    cards = placed[: order_meld(record, rules, index, placed, months)].tolist()
    kind, suit_name = ("set", None) if suit == SET else ("run", SUITS[suit])
    return Meld(int(record["meld_owner"][index]), kind, suit_name, low + 1, cards, wilds)


def read_pile(record: np.void, back: int) -> list[int]:
    return [FACES * back + face for face in record["piles"][back, : record["pile_size"][back]].tolist()]


def read_stock_backs(record: np.void, seat: int) -> list[str | None]:
    marks = record["stock_backs"][record["stock_top"][seat] : record["stock_end"][seat]].tolist()
    return [SEASONS[mark - 1] if mark else None for mark in marks]


def _counts(sets: np.ndarray) -> np.ndarray:
    """For a last axis of one set of faces for each back: how many there are of each card id."""
    faces = (sets[..., None] >> np.arange(DECK_SIZE) & 1).astype(np.int8)
    faces[..., WILD] += faces[..., WILD + 1]
    return faces[..., :FACES].reshape(*sets.shape[:-1], CARDS)


class SeasonsViews(Views):
    """Many views of Seasons, with the fields of `SeasonsView` as arrays.

    A set of cards, such as `hand`, is 216 counts, by card id. Only a Wild's count can be 2.
    """

    @property
    def phase(self) -> np.ndarray:
        return np.array(PHASES)[self.records["phase"]]

    @property
    def starter(self) -> np.ndarray:
        return self.field("starter")

    @property
    def active(self) -> np.ndarray:
        """Views × seats."""
        return self.field("active")[:, None] >> np.arange(self.players) & 1 == 1

    @property
    def hand(self) -> np.ndarray:
        return _counts(self.records["hands"][np.arange(len(self)), self.seat])

    @property
    def known(self) -> np.ndarray:
        """Views × seats × cards."""
        return _counts(self.records["known"][:, : self.players])

    @property
    def areas(self) -> np.ndarray:
        """Views × seats × cards: what lies in each seat's melds."""
        return _counts(self.records["areas"][:, : self.players])

    @property
    def piles(self) -> np.ndarray:
        """Views × seats × 55: the card ids in each discard pile, bottom first, and then -1s."""
        backs = np.array(self.game.options.backs)
        cards = FACES * backs[:, None] + self.field("piles")[:, backs]
        return np.where(np.arange(DECK_SIZE) < self.records["pile_size"][:, backs, None], cards, NONE)

    @property
    def hand_sizes(self) -> np.ndarray:
        return self.field("held")[:, : self.players].sum(axis=2)

    @property
    def stock_sizes(self) -> np.ndarray:
        return (self.field("stock_end") - self.field("stock_top"))[:, : self.players]

    @property
    def dug(self) -> np.ndarray:
        """A card id, or -1."""
        return self.field("dug")

    @property
    def quiet_turns(self) -> np.ndarray:
        return self.field("quiet_turns")


class SeasonsView(View):
    """A view of Seasons."""

    @property
    def seasons(self) -> list[str]:
        """By seat: its season."""
        return [SEASONS[back] for back in self.game.options.backs]

    @property
    def phase(self) -> str:
        """One of "drawing", "acting" (open a play or discard), "building" and "stealing"."""
        return PHASES[self.record["phase"]]

    @property
    def starter(self) -> int:
        """The seat that moved first in this round."""
        return int(self.record["starter"])

    @property
    def active(self) -> list[int]:
        """The seats that have not been eliminated."""
        return members(self.record["active"])

    @property
    def hand(self) -> list[int]:
        """The cards in this seat's hand."""
        return listed(self.record["hands"][self.seat])

    @property
    def hand_sizes(self) -> list[int]:
        """By seat: how many cards it holds."""
        return self.record["held"][: self.players].sum(axis=1).tolist()

    @property
    def hand_backs(self) -> list[dict[str, int]]:
        """By seat: how many cards it holds of each back in play."""
        held = self.record["held"][: self.players].tolist()
        return [{SEASONS[back]: counts[back] for back in self.game.options.backs} for counts in held]

    @property
    def known(self) -> list[list[int]]:
        """By seat: the cards that everyone saw enter its hand."""
        return [listed(cards) for cards in self.record["known"][: self.players]]

    @property
    def unseen(self) -> list[list[int]]:
        """By seat: the cards of its deck that may be in its stock or in a rival's hand."""
        return [
            listed([unseen_by(self.record, self.seat, deck, back) for back in range(BACKS)])
            for deck in range(self.players)
        ]

    @property
    def stock_sizes(self) -> list[int]:
        """By seat: how many cards its stock holds."""
        return (self.record["stock_end"] - self.record["stock_top"])[: self.players].tolist()

    @property
    def stock_backs(self) -> list[list[str | None]]:
        """By seat, top first: the backs that have been seen, and None for the others."""
        return [read_stock_backs(self.record, seat) for seat in range(self.players)]

    @property
    def piles(self) -> list[list[int]]:
        """By seat: the discard pile of its back, with the top card last."""
        return [read_pile(self.record, back) for back in self.game.options.backs]

    @property
    def melds(self) -> list[Meld]:
        """In the order of the `open_meld` actions. One that is being built is among them."""
        return [read_meld(self.record, self.game.rules[0], index) for index in range(self.record["melds"])]

    @property
    def open_meld(self) -> int | None:
        """The index of the meld that is being built, added to or stolen from."""
        target = int(self.record["target"])
        if self.record["phase"] == STEALING:
            return int(self.record["wild_meld"][target])
        return target if self.record["phase"] == BUILDING else None

    @property
    def dug(self) -> int | None:
        """The card that the mover has dug for and has yet to play."""
        return None if self.record["dug"] == NONE else int(self.record["dug"])

    @property
    def stolen(self) -> list[int]:
        """The Wilds that the mover has stolen in this turn, and so cannot table."""
        return [FACES * back + WILD for back in range(BACKS) for _ in range(self.record["stolen"][back])]

    @property
    def quiet_turns(self) -> int:
        """Turns in a row with no stock draw and nothing tabled or stolen."""
        return int(self.record["quiet_turns"])

    @property
    def points(self) -> list[int]:
        """By seat: what it would score now. Rivals' hands are left out."""
        lines = np.zeros(LINES, np.int64)
        return [score_lines(self.record, self.game.rules[0], seat, lines) for seat in range(self.players)]

    def card_name(self, card: int) -> str:
        """A card's name."""
        return card_name(card)
