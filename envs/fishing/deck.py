"""The deck file: cards, combinations and values, checked as it is read."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sunwise.configs import DECKS
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.files import read_deck
from sunwise.configs.schema import AnyCase, Schema, Whole, fold
from sunwise.envs.fishing.state import MAX_COMBINATIONS, MONTHS

FORMAT = 1
DEFAULT_DECK = DECKS / "colours-of-the-year.yaml"

Kind = Annotated[Literal["high", "creature", "bark", "plain", "snow"], AnyCase]
Name = Annotated[str, Field(min_length=1, max_length=60)]
Points = Annotated[Whole, Field(ge=0, le=10_000)]


class Card(Schema):
    name: Name
    ru: Name
    kinds: Annotated[list[Kind], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
    value: Points = 0


class Month(Schema):
    suit: Name
    ru: Name
    cards: list[Card]

    @model_validator(mode="after")
    def _has_four_cards(self) -> Self:
        if len(self.cards) != 4:
            names = ", ".join(card.name for card in self.cards)
            raise ValueError(f"{self.suit} should have 4 cards, not {len(self.cards)} ({names})")
        return self


class Combination(Schema):
    name: Name
    ru: Name
    points: Annotated[Points, Field(ge=1)]
    cards: list[Name] = Field(default_factory=list)
    kind: Kind | None = None
    need: Annotated[Whole, Field(ge=0)] = 0
    further: Points = 0
    trump: bool = False
    group: Annotated[Name, AnyCase] | None = None
    spoiled_by_snow: bool = False

    @model_validator(mode="after")
    def _takes_some_cards(self) -> Self:
        if not (self.cards or self.kind or self.trump):
            raise ValueError(f"{self.name} needs `cards`, `kind` or `trump`")
        if bool(self.kind) != bool(self.need):
            raise ValueError(f"{self.name} should have both `kind` and `need`, or neither")
        if self.further and not self.kind:
            raise ValueError(f"{self.name} has `further` but no `kind` to count")
        return self


class Scoring(Schema):
    combinations: Annotated[list[Combination], Field(min_length=1, max_length=MAX_COMBINATIONS)]


class CallScoring(Scoring):
    reaping: Annotated[Points, Field(ge=1)]
    long_reaping: Annotated[Points, Field(ge=1)]
    doubling_from: Annotated[Points, Field(ge=1)]


class Deck(Schema):
    format: Annotated[Whole, Field(ge=1)]
    months: list[Month]
    dovolno: CallScoring
    prigorok: Scoring

    @cached_property
    def cards(self) -> list[Card]:
        """By id."""
        return [card for month in self.months for card in month.cards]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {fold(name): id_ for id_, card in enumerate(self.cards) for name in (card.name, card.ru)}

    def card_id(self, name: str) -> int:
        """Looks a card up by its English or Russian name, in any letter case."""
        if fold(name) not in self._ids:
            raise InputError(unknown("card", name, [n for card in self.cards for n in (card.name, card.ru)]))
        return self._ids[fold(name)]

    def of_kind(self, kind: str | None) -> list[int]:
        return [id_ for id_, card in enumerate(self.cards) if kind in card.kinds]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(self.months) != MONTHS:
            raise ValueError(f"months: there should be {MONTHS}, not {len(self.months)}")
        _refuse_repeats("months: the card", [n for card in self.cards for n in {card.name, card.ru}])
        if len(self.of_kind("snow")) > 1:
            raise ValueError("months: only one card can be of the kind `snow`")
        for game, scoring in ("dovolno", self.dovolno), ("prigorok", self.prigorok):
            names = [combination.name for combination in scoring.combinations]
            _refuse_repeats(f"{game}: the combination", [*names, "Reaping", "Long Reaping"])
            for combination in scoring.combinations:
                self._check_combination(game, combination)
        return self

    def _check_combination(self, game: str, combination: Combination) -> None:
        where = f"{game}: {combination.name}"
        try:
            names = [self.cards[self.card_id(name)].name for name in combination.cards]
        except InputError as error:
            raise ValueError(f"{where}: {error}") from None
        _refuse_repeats(f"{where}: the card", names)
        if combination.need > (there := len(self.of_kind(combination.kind))):
            raise ValueError(
                f"{where} needs {combination.need} {combination.kind} cards of the {there} there are"
            )
        if game == "prigorok" and (combination.trump or combination.spoiled_by_snow):
            raise ValueError(f"{where}: this game has no trump month, and First Snow spoils nothing in it")


def _refuse_repeats(what: str, names: list[str]) -> None:
    counts = Counter(map(fold, names))
    for name in names:
        if counts[fold(name)] > 1:
            raise ValueError(f"{what} {name!r} appears twice")


@cache
def _shipped_deck() -> Deck:
    return load_deck(DEFAULT_DECK)


def load_deck(source: Path | Mapping[str, Any] | None = None) -> Deck:
    """Reads a deck file or its contents; by default the shipped one."""
    return _shipped_deck() if source is None else read_deck(source, Deck, FORMAT)
