"""A position of Seasons as its mover would type it, with no hidden card. The mover is seat 0."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import AnyCase, Schema, Whole, check_format
from sunwise.envs.core.typed import FORMAT, items, table_options
from sunwise.envs.core.view import View
from sunwise.envs.seasons.cards import FACES, SEASONS, card_name, card_words, parse_cards
from sunwise.envs.seasons.fixed_decks import unused_cards
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.positions import tables_at, typed_meld
from sunwise.envs.seasons.state import HAND_SIZE
from sunwise.envs.seasons.typed_cards import Groups, by_seat, cards, melds

RIVALS = ("rival", "rival2", "rival3")
Melds = Annotated[list[str], BeforeValidator(melds)]
BySeat = Annotated[Any, BeforeValidator(by_seat)]
Numbers = Annotated[list[Whole], BeforeValidator(items)]


class Position(Schema):
    format: Annotated[Whole, Field(ge=1)] = FORMAT
    game: str = "seasons"
    players: Whole | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    phase: Annotated[Literal["draw", "play"], AnyCase] | None = None
    hand: Annotated[str, BeforeValidator(cards)]
    melds: Melds = Field(default_factory=list)
    rival: Melds | None = None
    rival2: Melds | None = None
    rival3: Melds | None = None
    piles: BySeat | None = None
    foreign: BySeat | None = None
    holds: Numbers | None = None  # by rival
    known: BySeat | None = None  # by rival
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
    implied = max(2, *named, typed.piles.sure if typed.piles else 0, len(typed.holds or ()) + 1)
    game = Seasons(**table_options(typed.rules, typed.players, min(implied, len(SEASONS))))
    seats, backs = game.players, game.backs
    if max(named, default=2) > seats:
        raise InputError(f"{RIVALS[named[-1] - 2]} is given, but the table has {seats} players")

    for key, given in ("totals", typed.totals), ("foreign", typed.foreign and typed.foreign.groups):
        if typed.round == 1 and any(given or ()):
            raise InputError(f"{key}: there are none in round 1; give the round too")
    if max(typed.totals or [0]) >= game.target_total:
        raise InputError(f"totals: a match ends when one reaches {game.target_total}")

    def each(key: str, count: int, default: Any) -> list[Any]:
        given = getattr(typed, key)
        given = given.fitted(count) if isinstance(given, Groups) else given
        if given is not None and len(given) != count:
            whose = (
                f"each of the {count} seats, yours first" if count == seats else f"each of the {count} rivals"
            )
            gaps = "between semicolons, with none for an empty one" if default == "" else "between commas"
            raise InputError(
                f"{key}: give one for {whose}, {gaps}; there are {len(given)}. "
                "For another table size, give players"
            )
        return [default] * count if given is None else given

    areas = [
        list(filter(None, area or ())) for area in (typed.melds, *(getattr(typed, key) for key in RIVALS))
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
    for groups in [typed.hand], piles, foreign, known:
        shown += [card for seat, group in enumerate(groups) for card in parse_cards(group, backs[seat])]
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
