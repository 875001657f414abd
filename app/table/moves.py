"""Whole moves, as people make and see them. One may take the engine several steps."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from sunwise.app.table.words import Event, RefusalError
from sunwise.configs.errors import InputError
from sunwise.envs import Game, View
from sunwise.envs.art.boards import Board
from sunwise.envs.core.tables import Tables
from sunwise.evaluation.moves.trials import Trial
from sunwise.evaluation.moves.values import Valuation

Small = Annotated[int, Field(ge=0, le=255)]
Cards = Annotated[list[Small], Field(max_length=32)]
Topics = dict[str, dict[str, int]]  # rules to explain, in order, each with the figures that its words need
Form = dict[str, Any]
LANE = np.zeros(1, np.int64)


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Gesture(Message):
    """What a person chooses in order to make a move."""

    kind: Literal["card", "stop", "continue", "draw", "take", "discard", "meld", "lay", "steal"]
    cards: Cards = []
    target: Small | None = None  # the seat whose stock is drawn from, or a meld
    dig: Small | None = None  # a buried card to dig for first, which then joins `cards`
    deeper: bool = False  # of two Wilds in one pile
    reading: Small | None = None  # which of the ways to place these cards, if there are several

    @property
    def aim(self) -> tuple[Any, ...]:
        """All but the reading."""
        return self.kind, sorted(self.cards), self.target, self.dig, self.deeper


class Offer(NamedTuple):
    """A legal move."""

    gesture: Gesture
    event: Event
    actions: tuple[int, ...]

    def as_json(self) -> dict[str, Any]:
        return {"move": self.gesture.model_dump(exclude_defaults=True), "event": self.event}


class Scene(NamedTuple):
    """A moment to show."""

    board: Board
    event: Event


def seen(tables: Tables, seat: int | None) -> Any:
    """The game's own kind of view of one lane: from a seat, or with every hand shown."""
    return (tables.revealed() if seat is None else tables.views(LANE, np.array([seat])))[0]


def imagined(view: View) -> Tables:
    """A lane to try moves on. Its hidden cards are made up, so it cannot give the real ones away."""
    tables = Tables.resampled(view.batch, LANE)
    if "steps" in (tables.states.dtype.names or ()):
        tables.states["steps"] = 0  # or a player who has dug near the limit on steps would have no move
    return tables


def legal_in(tables: Tables) -> list[int]:
    return tables.options[0, : tables.counts[0]].tolist()


def stepped(tables: Tables, *actions: int) -> Tables:
    """A copy after these legal actions."""
    copy = tables.take(LANE)
    for action in actions:
        copy.play(np.array([action], np.int64))
    return copy


class Moves(ABC):
    """How one engine's steps become moves. All but `is_midway` work from views alone."""

    shows_hands = False  # whether a round ends with every hand shown
    typing_help = ""  # for the text table, if `typed_cards` can read any
    house_rules: Collection[str] = ()  # the options that the form keeps apart

    @abstractmethod
    def offer(self, view: Any, actions: Sequence[int]) -> Offer:
        """The move that these legal actions make."""

    @abstractmethod
    def offers(self, view: Any) -> list[Offer]:
        """The legal moves that need no cards selected first."""

    @abstractmethod
    def why_not(self, view: Any, gesture: Gesture) -> str:
        """The code of the likeliest reason that the engine has no such move."""

    @abstractmethod
    def scenes(self, before: Any, after: Any, mover: int, actions: Sequence[int]) -> list[Scene]:
        """A move as the seat of these two views saw it."""

    @abstractmethod
    def score_lines(self, view: Any, seat: int, points: int) -> dict[str, int]:
        """What made up a seat's points in the round that has just ended."""

    def plays(self, view: Any, cards: Sequence[int]) -> list[Offer]:
        """The legal moves that table exactly these selected cards."""
        return []

    def usable(self, view: Any) -> list[int]:
        """The cards with which some play can begin."""
        return []

    def card_name(self, game: Game, card: int) -> str:
        """For the text table."""
        return game.action_name(card)

    def typed_cards(self, view: Any, text: str) -> list[int]:
        """The cards of the hand that a player has typed, to select for `plays`."""
        return []

    def topics(self, game: Any) -> Topics:
        """The rules in force. The page has the words for each."""
        return {}

    def adapted_form(self, game: Any, form: Form) -> Form:
        """The form of rule options, with what their schema cannot say."""
        return form

    def why_not_rules(self, error: InputError) -> str:
        """The code of the reason that rule options were refused."""
        return "rules"

    def has_calls(self, game: Game) -> bool:
        return False

    def is_call(self, view: Any) -> bool:
        return False

    def call_figures(self, trial: Trial, valuation: Valuation) -> dict[str, Any]:
        """What a hint shows beside the moves, where `is_call`."""
        return {}

    def endings(self, before: Any, after: Any, mover: int) -> list[Event]:
        """Why this move ended a round or the match. Each has a `topic`, and may name a `seat`."""
        return []

    def is_reversible(self, actions: Sequence[int]) -> bool:
        """Whether this move shows the mover nothing new and leaves it the turn, so it can be taken back."""
        return False

    def is_midway(self, tables: Tables) -> bool:
        """Whether the mover is part of the way through a move."""
        return False

    def is_private(self, view: Any, action: int) -> bool:
        """Whether other seats must never learn that this seat had the move."""
        return False

    def resolve(self, view: View, gesture: Gesture) -> tuple[int, ...]:
        """The engine's actions for a gesture, or a RefusalError that says why there are none."""
        tables = gesture.kind in ("meld", "lay", "steal")
        offers = self.plays(view, gesture.cards) if tables else self.offers(view)
        fitting = [
            offer
            for offer in offers
            if offer.gesture.aim == gesture.aim and gesture.reading in (None, offer.gesture.reading)
        ]
        if len(fitting) != 1:
            raise RefusalError("ambiguous" if fitting else self.why_not(view, gesture))
        return fitting[0].actions
