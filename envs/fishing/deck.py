"""The deck file: cards, combinations and values, checked as it is read."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from sunwise.configs import DECKS
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import AnyCase, Schema, Whole, fold
from sunwise.configs.io.yaml_files import read_deck
from sunwise.envs.fishing.state import MAX_COMBINATIONS, MAX_HAND, MONTHS

FORMAT = 2
DEFAULT_DECK = DECKS / "colours-of-the-year.yaml"
# Scoring lines that are not combinations.
REAPINGS = ("Reaping", "Long Reaping")
LUCKY_HANDS = ("Four of a Month", "Four Pairs")
DEALERS_POINT, CALL_BONUS = "Dealer's Point", "Koi-Koi Bonus"
CONTINUE_BONUS, DOUBLING, PENALTY = "Continue Bonus", "Doubling", "Penalty"

Name = Annotated[str, Field(min_length=1, max_length=60)]
Kind = Annotated[Name, AnyCase]
Points = Annotated[Whole, Field(ge=0, le=10_000)]
_OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Card(Schema):
    name: Name
    ru: Name
    kinds: Annotated[list[Kind], _OneOrMore]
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
    spoiled_by: Annotated[list[Name], _OneOrMore] = Field(default_factory=list)  # cards, once captured
    once_continued: Points = 0  # in place of `points`, for a seat that has continued in this round

    @model_validator(mode="after")
    def _takes_some_cards(self) -> Self:
        if not (self.cards or self.kind or self.trump):
            raise ValueError(f"{self.name} needs `cards`, `kind` or `trump`")
        counts_further = self.cards and self.kind and self.further  # the kind's other cards only add points
        if bool(self.kind) != bool(self.need) and not counts_further:
            raise ValueError(f"{self.name} should have both `kind` and `need`, or neither")
        if self.further and not self.kind:
            raise ValueError(f"{self.name} has `further` but no `kind` to count")
        if self.once_continued and (self.group or self.once_continued < self.points):
            raise ValueError(f"{self.name} has `once_continued`, so it takes no `group` and no more `points`")
        return self


class Scoring(Schema):
    combinations: Annotated[list[Combination], Field(min_length=1, max_length=MAX_COMBINATIONS)]


class CallScoring(Scoring):
    reaping: Annotated[Points, Field(ge=1)]
    long_reaping: Annotated[Points, Field(ge=1)]
    doubling_from: Annotated[Points, Field(ge=1)]


class KoiKoiScoring(Scoring):
    dealer_points: Points
    adding_calls: Annotated[Whole, Field(ge=0, le=MAX_HAND)]


class Deck(Schema):
    """The cards. A subclass adds the scoring of each game that is played with them."""

    shipped: ClassVar[Path]
    worths: ClassVar[dict[str, int]]  # its kinds of card, and what `greedy` thinks of each
    ranks: ClassVar[dict[str, int]] = {}  # kinds that are laid out as if they had another worth
    barred: ClassVar[dict[str, tuple[str, ...]]]  # by game: the keys of a combination that it has no use for

    format: Annotated[Whole, Field(ge=1)]
    months: list[Month]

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

    def card_ranks(self) -> list[int]:
        """For laying out captures by kind, highest first."""
        return self._by_kind(self.worths | self.ranks)

    def card_worths(self) -> list[int]:
        return self._by_kind(self.worths)

    def _by_kind(self, values: dict[str, int]) -> list[int]:
        return [max(map(values.__getitem__, card.kinds), default=1) for card in self.cards]

    def of_kind(self, kind: str | None) -> list[int]:
        return [id_ for id_, card in enumerate(self.cards) if kind in card.kinds]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(self.months) != MONTHS:
            raise ValueError(f"months: there should be {MONTHS}, not {len(self.months)}")
        _refuse_repeats("months: the card", [n for card in self.cards for n in {card.name, card.ru}])
        for card in self.cards:
            self._check_kinds(f"months: {card.name}", card.kinds)
        if len(self.of_kind("snow")) > 1:
            raise ValueError("months: only one card can be of the kind `snow`")
        for game in self.barred:
            if (scoring := getattr(self, game)) is None:
                continue
            names = [combination.name for combination in scoring.combinations]
            _refuse_repeats(f"{game}: the combination", [*names, *REAPINGS, DEALERS_POINT, CALL_BONUS])
            for combination in scoring.combinations:
                self._check_combination(game, combination)
        return self

    def _check_kinds(self, where: str, kinds: list[str]) -> None:
        for kind in kinds:
            if kind not in self.worths:
                raise ValueError(f"{where}: {unknown('kind', kind, self.worths)}")

    def _check_combination(self, game: str, combination: Combination) -> None:
        where = f"{game}: {combination.name}"
        named = combination.cards + combination.spoiled_by
        try:
            names = [self.cards[self.card_id(name)].name for name in named]
        except InputError as error:
            raise ValueError(f"{where}: {error}") from None
        _refuse_repeats(f"{where}: the card", names)
        self._check_kinds(where, [combination.kind] if combination.kind else [])
        if combination.need > (there := len(self.of_kind(combination.kind))):
            raise ValueError(
                f"{where} needs {combination.need} {combination.kind} cards of the {there} there are"
            )
        for key in self.barred[game]:
            if getattr(combination, key):
                raise ValueError(f"{where}: `{key}` has no meaning in this game")


class ColoursDeck(Deck):
    """«Цвета года»."""

    shipped: ClassVar = DEFAULT_DECK
    worths: ClassVar = {"high": 20, "creature": 10, "snow": 10, "bark": 5, "plain": 1}
    barred: ClassVar = {
        "dovolno": ("once_continued",),
        "prigorok": ("trump", "spoiled_by_snow", "once_continued"),
    }

    dovolno: CallScoring
    prigorok: Scoring


class HanafudaDeck(Deck):
    shipped: ClassVar = DECKS / "hanafuda.yaml"
    worths: ClassVar = {"light": 20, "rain": 10, "animal": 10, "ribbon": 5, "plain": 1}
    ranks: ClassVar = {"rain": worths["light"]}
    barred: ClassVar = {"koikoi": ("spoiled_by_snow",), "nintendo": ("spoiled_by_snow",)}

    koikoi: KoiKoiScoring
    nintendo: KoiKoiScoring | None = None  # in its place, under that style


def _refuse_repeats(what: str, names: list[str]) -> None:
    counts = Counter(map(fold, names))
    for name in names:
        if counts[fold(name)] > 1:
            raise ValueError(f"{what} {name!r} appears twice")


@cache
def _shipped_deck(schema: type[Deck]) -> Deck:
    return load_deck(schema.shipped, schema)


def load_deck(source: Path | Mapping[str, Any] | None = None, schema: type[Deck] = ColoursDeck) -> Deck:
    """Reads a deck file or its contents; by default the shipped one."""
    return _shipped_deck(schema) if source is None else read_deck(source, schema, FORMAT)
