"""A position of Seasons as its mover would type it, with no hidden card. The mover is seat 0."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from sunwise.configs.errors import InputError
from sunwise.configs.schema import AnyCase, Schema, Whole, check_format
from sunwise.envs.core.typed import FORMAT, NOTHING, items, table_options
from sunwise.envs.core.view import View
from sunwise.envs.seasons.cards import FACES, SEASONS, card_name, card_words, parse_cards
from sunwise.envs.seasons.fixed_decks import unused_cards
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.positions import tables_at, typed_meld
from sunwise.envs.seasons.state import HAND_SIZE

RIVALS = ("rival", "rival2", "rival3")


def _cards(value: Any) -> str:
    return " ".join(word for word in card_words(value or "") if word.lower() not in NOTHING)


def _groups(value: Any) -> Any:
    """Groups of cards: a list of them, or text with semicolons between them."""
    groups = re.split(r"[;\n]", value.strip()) if isinstance(value, str) else value or []
    return list(map(_cards, groups)) if isinstance(groups, list) else value


Groups = Annotated[list[str], BeforeValidator(_groups)]
Numbers = Annotated[list[Whole], BeforeValidator(items)]


class Position(Schema):
    format: Annotated[Whole, Field(ge=1)] = FORMAT
    game: str = "seasons"
    players: Whole | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    phase: Annotated[Literal["draw", "play"], AnyCase] | None = None
    hand: Annotated[str, BeforeValidator(_cards)]
    melds: Groups = Field(default_factory=list)
    rival: Groups | None = None
    rival2: Groups | None = None
    rival3: Groups | None = None
    piles: Groups | None = None  # by seat
    foreign: Groups | None = None  # by seat
    holds: Numbers | None = None  # by rival
    known: Groups | None = None  # by rival
    round: Annotated[Whole, Field(ge=1)] = 1
    totals: Numbers | None = None


def typed_view(data: Mapping[str, Any], source: str) -> View:
    check_format(data, FORMAT, source)
    typed = Position.parse(data, source)
    try:
        return _view(typed)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _view(typed: Position) -> View:
    if typed.phase is None:
        raise InputError("phase: say whether you are to draw, or have drawn and are to play")
    named = [at for at, key in enumerate(RIVALS, 2) if getattr(typed, key) is not None]
    implied = max(2, *named, len(typed.piles or ()), len(typed.holds or ()) + 1)
    game = Seasons(**table_options(typed.rules, typed.players, min(implied, len(SEASONS))))
    seats, backs = game.players, game.backs
    if max(named, default=2) > seats:
        raise InputError(f"{RIVALS[named[-1] - 2]} is given, but the table has {seats} players")

    for key in "totals", "foreign":
        if typed.round == 1 and any(getattr(typed, key) or ()):
            raise InputError(f"{key}: there are none in round 1; give the round too")
    if max(typed.totals or [0]) >= game.target_total:
        raise InputError(f"totals: a match ends when one reaches {game.target_total}")

    def each(key: str, count: int, default: Any) -> list[Any]:
        given = getattr(typed, key)
        if given is not None and len(given) != count:
            whose = (
                f"each of the {count} seats, yours first" if count == seats else f"each of the {count} rivals"
            )
            gaps = "between semicolons, with none for an empty one" if default == "" else "between commas"
            raise InputError(f"{key}: give one for {whose}, {gaps}; there are {len(given)}")
        return [default] * count if given is None else given

    areas = [
        list(filter(None, melds or ())) for melds in (typed.melds, *(getattr(typed, key) for key in RIVALS))
    ][:seats]
    piles, foreign, known = (
        each("piles", seats, ""),
        each("foreign", seats, ""),
        ["", *each("known", seats - 1, "")],
    )
    shown = [
        card
        for seat, area in enumerate(areas)
        for meld in area
        for card in typed_meld(meld, backs[seat]).cards
    ]
    for by_seat in [typed.hand], piles, foreign, known:
        shown += [card for seat, cards in enumerate(by_seat) for card in parse_cards(cards, backs[seat])]
    unseen = unused_cards(backs, shown)
    # The hidden cards are made up, and the view forgets them again.
    stocks = [[card_name(card) for card in unseen if card // FACES == back] for back in backs]
    hands = [typed.hand]
    for seat, held in enumerate(each("holds", seats - 1, HAND_SIZE), 1):
        hidden = held - len(card_words(known[seat]))
        if not 0 <= hidden <= len(stocks[seat]):
            least = held - hidden
            raise InputError(
                f"holds: {RIVALS[seat - 1]} can hold {least} to {least + len(stocks[seat])} cards, not {held}"
            )
        hands.append(" ".join([known[seat], *stocks[seat][:hidden]]))
        del stocks[seat][:hidden]
    tables = tables_at(
        game,
        hands,
        stocks=[[*stock, *card_words(more)] for stock, more in zip(stocks, foreign, strict=True)],
        piles=piles,
        areas=areas,
        known=known,
        scores=each("totals", seats, 0),
        drawn=typed.phase == "play",
        round=typed.round,
    )
    return tables.views()[0]
