"""The deck file: where the Holidays sit, and what the scorepad's lines pay."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sunwise.configs import DECKS
from sunwise.configs.io.schema import AnyCase, Schema, Whole
from sunwise.configs.io.yaml_files import read_deck
from sunwise.envs.seasons.cards import HOLIDAY_CODES

FORMAT = 1

Season = Annotated[Literal["spring", "summer", "autumn", "winter"], AnyCase]
Month = Annotated[Whole, Field(ge=1, le=12)]
Value = Annotated[Whole, Field(ge=-1000, le=1000)]  # keeps the longest match's totals inside 32 bits


class Holiday(Schema):
    name: Annotated[str, Field(min_length=1)]
    between: tuple[Month, Month]
    season: Season

    @model_validator(mode="after")
    def _check_gap(self) -> Self:
        before, after = self.between
        if after != before % 12 + 1:
            raise ValueError(f"a Holiday sits between a month and the next, not {before} and {after}")
        return self


class Holidays(Schema):
    ny: Holiday
    sb: Holiday
    sv: Holiday
    hm: Holiday

    @property
    def in_order(self) -> list[Holiday]:
        """In the order of their faces."""
        return [getattr(self, code.lower()) for code in HOLIDAY_CODES]

    @model_validator(mode="after")
    def _check_gaps(self) -> Self:
        gaps = [holiday.between for holiday in self.in_order]
        for before, after in gaps:
            if gaps.count((before, after)) > 1:
                raise ValueError(f"two Holidays sit between {before} and {after}; each needs its own gap")
        return self


class Points(Schema):
    """The scorepad's lines, in order."""

    hand_wilds: Value
    hand_holidays: Value
    hand_months: Value
    hand_birthdays: Value
    hand_captured: Value
    area_months: Value
    area_holidays: Value
    area_wilds: Value
    area_birthdays: Value
    full_seasons: Value
    full_years: Value
    birthday_bonus: Value
    own_season: Value
    area_captured: Value


class Deck(Schema):
    format: Annotated[Whole, Field(ge=1, le=FORMAT)]
    holidays: Holidays
    points: Points


def load_deck(source: Path | Mapping[str, Any] | None = None) -> Deck:
    """Reads a deck file or its contents; by default the shipped one."""
    return read_deck(DECKS / "seasons.yaml" if source is None else source, Deck, FORMAT)
