"""The rule options, and the record in which kernels read them."""

from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from sunwise.configs.io.schema import Schema, Whole
from sunwise.envs.compile.bits import to_bits
from sunwise.envs.seasons.cards import EVERY_SUIT, FIRST_HOLIDAY, MONTHS, NONE, SEASONS, season_start
from sunwise.envs.seasons.deck import Deck, Season
from sunwise.envs.seasons.state import RULES

MOST_ROUNDS = 1000
_COPIED = (
    "players",
    "wild_on_own_melds",
    "steal_own_wild",
    "seasons_in_year",
    "target",
    "stalemate_laps",
    "max_rounds",
    "max_steps",
)

# The values that random rule sets draw from.
VALUES: dict[str, list[Any]] = {
    "wild_on_own_melds": [True],
    "steal_own_wild": [False],
    "seasons_in_year": [0, 4],
    "target_score": [100, 200, 500],
    "stalemate_laps": [2, 5],
    "rounds": [1, 2],
}


def _words(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class SeasonsOptions(Schema):
    players: Annotated[Whole, Field(ge=2, le=4)] = Field(2, description="The number of seats.")
    deck: Path | None = Field(None, description="A deck file, in place of the shipped one.")
    seasons: Annotated[tuple[Season, ...] | None, BeforeValidator(_words)] = Field(
        None, description="Each seat's season. It is the back of that seat's deck, and its months score more."
    )
    wild_on_own_melds: bool = Field(
        False, description="A player may add Wilds to their own melds, and not only to rivals'."
    )
    steal_own_wild: bool = Field(
        True, description="A player may steal a Wild from their own melds, and not only from rivals'."
    )
    seasons_in_year: Whole = Field(
        3, description="How many full seasons a run of all twelve months scores, besides the year itself."
    )
    leap_year: bool = Field(False, description="The match is won at 366 points instead of 365.")
    target_score: Annotated[Whole, Field(ge=1, le=10**9)] | None = Field(
        None, description="The total that wins the match, in place of 365. A lower one makes a shorter match."
    )
    stalemate_laps: Annotated[Whole, Field(ge=1, le=10**6)] = Field(
        10, description="A round ends after this many laps in which nobody draws from a stock or plays."
    )
    rounds: Annotated[Whole, Field(ge=1, le=MOST_ROUNDS)] | None = Field(
        None, description="The match ends after this many rounds at the latest, and the highest total wins."
    )
    max_rounds: Annotated[Whole, Field(ge=1, le=MOST_ROUNDS)] = Field(
        20, description="A match that lasts this many rounds is cut short, with no winner."
    )
    max_steps: Annotated[Whole, Field(ge=1, le=10**9)] = Field(
        10_000, description="A match that takes this many actions is cut short, with no winner."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.seasons is not None and not len(self.seasons) == len(set(self.seasons)) == self.players:
            raise ValueError(f"seasons should name a different season for each of the {self.players} players")
        if self.seasons_in_year not in (0, 3, 4):
            raise ValueError(f"seasons_in_year should be 3, 0 or 4, not {self.seasons_in_year}")
        if self.leap_year and self.target_score not in (None, 366):
            raise ValueError(f"leap_year means 366 points, but target_score is {self.target_score}")
        return self

    @property
    def backs(self) -> list[int]:
        """Each seat's season."""
        return [SEASONS.index(name) for name in self.seasons or SEASONS[: self.players]]

    @property
    def target(self) -> int:
        return self.target_score or (366 if self.leap_year else 365)


def rules_record(options: SeasonsOptions, deck: Deck) -> np.ndarray:
    record = np.zeros(1, RULES)
    rules = record[0]
    for name in _COPIED:
        rules[name] = getattr(options, name)
    rules["rounds"] = options.rounds or 0
    rules["season"][: options.players] = options.backs
    rules["seat_of"] = NONE
    rules["seat_of"][options.backs] = range(options.players)
    rules["plane"][sorted(options.backs)] = range(options.players)
    rules["points"] = list(deck.points.model_dump().values())
    for season in range(len(SEASONS)):
        months = to_bits((season_start(season) + step) % MONTHS for step in range(4))
        rules["season_faces"][season] = months * EVERY_SUIT
    rules["holiday_before"] = NONE
    for face, holiday in enumerate(deck.holidays.in_order, FIRST_HOLIDAY):
        month = holiday.between[1] - 1
        rules["gap"][face - FIRST_HOLIDAY] = month
        rules["holiday_before"][month] = face
        rules["season_faces"][SEASONS.index(holiday.season)] |= 1 << face
    return record
