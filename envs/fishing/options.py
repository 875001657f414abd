"""The rule options of the fishing games, house rules included."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from sunwise.configs.io.schema import AnyCase, Schema, Whole, fold
from sunwise.envs.fishing.deck import Points
from sunwise.envs.fishing.state import MAX_HAND, MAX_ROUNDS, MONTHS


def _listed(value: Any) -> Any:
    """A list, from one or from text such as `2,4,8`. Months are never decimals, so a comma parts two."""
    if isinstance(value, str):
        return [item for item in re.split(r"[,;\s]+", value.strip("[]() ")) if item]
    if isinstance(value, list):
        return [str(item) if isinstance(item, str) else item for item in value]  # plain text, unmarked
    return [value] if isinstance(value, int) else value


def _in_order(months: list[int]) -> list[int] | None:
    """The whole year is None, so that equal games have equal options."""
    if not months:
        raise ValueError("should list at least one month, as in [2, 4, 8]")
    if repeated := [month for month in months if months.count(month) > 1]:
        raise ValueError(f"month {repeated[0]} is listed twice")
    return sorted(months) if len(months) < MONTHS else None


_OrNone = BeforeValidator(lambda value: None if isinstance(value, str) and fold(value) == "none" else value)
_Month = Annotated[Whole, Field(ge=1, le=MONTHS)]
_Rounds = Annotated[Whole, Field(ge=1, le=MAX_ROUNDS, description="How many rounds a match lasts.")]
_FirstMonth = Annotated[_Month, Field(description="The first round's trump month. Later ones follow it.")]
_NextDealer = Annotated[
    Literal["rotate", "winner"],
    AnyCase,
    Field(description="Who deals the next round: the next seat, or this round's winner."),
]

NINTENDO = {
    "rounds": 12,
    "starting_points": 0,
    "loser_pays": False,
    "draw_passes_deal": True,
    "lucky_hand": 6,
    "continue_bonus": 0,
    "doubling_from": 7,
    "penalty": 2,
    "max_continues": 1,
}
HOUSE_RULES = (
    *("hand_size", "table_size", "months"),
    *("continue_bonus", "doubling_from", "penalty", "max_continues"),
    *("loser_pays", "draw_passes_deal", "lucky_hand"),
)
# What is stored always names these. It names any other option only where that changes the rules.
_ALWAYS_STORED = {"players", "rounds", "next_dealer", "deck", "first_snow", "doubling", "starting_points"}


class DealOptions(Schema):
    """What every fishing game has."""

    always_stored: ClassVar = _ALWAYS_STORED

    players: Whole = Field(2, description="The number of seats.")
    rounds: _Rounds = 12
    deck: Path | None = Field(None, description="A deck file, in place of the shipped one.")
    hand_size: Annotated[Annotated[Whole, Field(ge=1, le=MAX_HAND)] | None, _OrNone] = Field(
        None, description="Cards dealt to each hand. By default, the game's own number for this many players."
    )
    table_size: Annotated[Annotated[Whole, Field(ge=0, le=3 * MONTHS)] | None, _OrNone] = Field(
        None, description="Cards dealt to the table. By default, the game's own number for this many players."
    )
    months: Annotated[
        Annotated[list[_Month], BeforeValidator(_listed), AfterValidator(_in_order)] | None, _OrNone
    ] = Field(None, description="Only these months' cards are used. Fewer months need smaller hands.")

    def defaults(self) -> dict[str, Any]:
        """What each option would be if it were left out."""
        return {name: field.default for name, field in type(self).model_fields.items()}

    @model_serializer(mode="wrap")
    def _stored(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A house rule that is not used changes nothing in a plan, a config or a record."""
        usual = self.defaults()
        kept = self.always_stored | {name for name, value in self if value != usual[name]}
        return {name: value for name, value in dump(self).items() if name in kept}


class FishingOptions(DealOptions):
    next_dealer: _NextDealer = "rotate"


class CallOptions(DealOptions):
    """The stakes of the call, in the order in which they apply."""

    continue_bonus: Annotated[Points | None, _OrNone] = Field(
        None,
        description="Points added for each time that the round's winner played on. "
        "If it is left out there are none, except in Koi-Koi, which has its own scale.",
    )
    doubling_from: Annotated[Annotated[Points, Field(ge=1)] | None, _OrNone] = Field(
        None, description="A winning score of this much or more is doubled."
    )
    penalty: Annotated[Whole, Field(ge=1, le=1000)] = Field(
        1, description="The winner's score is multiplied by this if a rival played on in that round."
    )
    max_continues: Annotated[Annotated[Whole, Field(ge=0)] | None, _OrNone] = Field(
        None, description="A player who has played on this often must stop at the next combination."
    )


class DovolnoOptions(CallOptions, FishingOptions):
    always_stored: ClassVar = _ALWAYS_STORED | {"first_month"}

    first_month: _FirstMonth = 1
    first_snow: Annotated[Literal["hand", "captures", "never"], AnyCase] = Field(
        "hand", description="When First Snow makes a player's Harvest and Revels worth nothing."
    )
    doubling: bool = Field(
        False, description="A big winning score is doubled: 8 or more, with the usual deck."
    )


class KoiKoiOptions(CallOptions):
    rounds: _Rounds = 8
    style: Annotated[Literal["recorded", "nintendo"], AnyCase] = Field(
        "recorded", description="The rules to start from. Any other option overrides them."
    )
    starting_points: Annotated[Whole, Field(ge=0, le=10**6)] = Field(
        30, description="Where both players' totals start."
    )
    loser_pays: bool = Field(
        True,
        description="The loser pays the winner's points, and a total of 0 ends the match.",
    )
    draw_passes_deal: bool = Field(False, description="The deal passes after a round in which nobody stops.")
    lucky_hand: Points = Field(
        0,
        description="What four of a month or four pairs in a dealt hand wins at once. "
        "With 0, four of a month means a new deal.",
    )
    first_month: _FirstMonth = 1

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | (NINTENDO if self.style == "nintendo" else {})

    @model_validator(mode="after")
    def _in_its_style(self) -> Self:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        vars(self).update(self.defaults() | given)  # past the freeze, as it is still being built
        if self.loser_pays and not self.starting_points:
            raise ValueError("starting_points: should be at least 1 where the loser pays (loser_pays=true)")
        return self


# The values that random rule sets draw from.
DEAL_VALUES: dict[str, list[Any]] = {
    "rounds": [1, 2, 3, 4, 6],
    "hand_size": list(range(2, MAX_HAND + 1)),
    "table_size": [0, 2, 4, 6, 10, 12],
    "months": [
        [month for month in range(1, MONTHS + 1) if (month + shift) % step]
        for step in (2, 3, 4, 6, 12)
        for shift in range(step)
    ],
}
CALL_VALUES: dict[str, list[Any]] = {
    "continue_bonus": [0, 1, 2, 3, 5, 10, 20, 50],
    "doubling_from": [3, 5, 7, 10, 15],
    "penalty": [2, 2, 3, 5, 10, 20],
    "max_continues": [0, 1, 1, 2, 3],
}
DEALER_VALUES = {"next_dealer": ["winner"]}
DOVOLNO_VALUES = DEAL_VALUES | CALL_VALUES | DEALER_VALUES | {"first_snow": ["captures", "never"]}
KOIKOI_VALUES: dict[str, Any] = {
    **DEAL_VALUES,
    **CALL_VALUES,
    "style": ["nintendo"],
    "loser_pays": [False],
    "lucky_hand": [6],
}
