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


def _game(typed: Position) -> Seasons:
    """With as many players as the position shows, unless it says how many."""
    named = [seats for seats, key in enumerate(RIVALS, 2) if getattr(typed, key) is not None]
    implied = max(2, *named, typed.piles.sure if typed.piles else 0, len(typed.holds or ()) + 1)
    game = Seasons(**table_options(typed.rules, typed.players, min(implied, len(SEASONS))))
    if max(named, default=2) > game.players:
        raise InputError(f"{RIVALS[named[-1] - 2]} is given, but the table has {game.players} players")
    return game


def _check_match(typed: Position, game: Seasons) -> None:
    for key, given in ("totals", typed.totals), ("foreign", typed.foreign and typed.foreign.groups):
        if typed.round == 1 and any(given or ()):
            raise InputError(f"{key}: there are none in round 1; give the round too")
    if max(typed.totals or [0]) >= game.target_total:
        raise InputError(f"totals: a match ends when one reaches {game.target_total}")


def _each(typed: Position, key: str, seats: int, default: Any) -> list[Any]:
    """A key's value for each seat, or for each rival."""
    is_of_rivals = key in ("known", "holds")
    count, given = seats - is_of_rivals, getattr(typed, key)
    if given is None:
        return [default] * count
    given = given.fitted(count) if isinstance(given, Groups) else given
    if len(given) != count:
        whose = f"{count} rivals" if is_of_rivals else f"{count} seats, yours first"
        gaps = "semicolons, with none for an empty one" if default == "" else "commas"
        raise InputError(
            f"{key}: give one for each of the {whose}, between {gaps}; there are {len(given)}. "
            "For another table size, give players"
        )
    return given


def _unseen(backs: list[int], areas: list[list[str]], groups: list[list[str]]) -> list[list[str]]:
    """For each seat, the cards of its back that are named nowhere. A group has cards for each seat."""
    shown = [
        card
        for area, back in zip(areas, backs, strict=True)
        for meld in area
        for card in typed_meld(meld, back).cards
    ]
    for group in groups:
        shown += [
            card for cards, back in zip(group, backs, strict=False) for card in parse_cards(cards, back)
        ]
    unseen = unused_cards(backs, shown)
    return [[card_name(card) for card in unseen if card // FACES == back] for back in backs]


def _made_up_hand(rival: str, held: int, known: str, stock: list[str]) -> str:
    """Takes its hidden cards out of `stock`. The view forgets them again."""
    least = len(card_words(known))
    if not least <= held <= least + len(stock):
        raise InputError(f"holds: {rival} can hold {least} to {least + len(stock)} cards, not {held}")
    return " ".join([known, *(stock.pop(0) for _ in range(held - least))])


def _view(typed: Position) -> View:
    if typed.phase is None:
        raise InputError("phase: say whether you are to draw, or have drawn and are to play")
    game = _game(typed)
    _check_match(typed, game)
    seats = game.players
    areas = [list(filter(None, getattr(typed, key) or ())) for key in ("melds", *RIVALS)[:seats]]
    piles, foreign = _each(typed, "piles", seats, ""), _each(typed, "foreign", seats, "")
    known = ["", *_each(typed, "known", seats, "")]
    stocks = _unseen(game.backs, areas, [[typed.hand], piles, foreign, known])
    holds = _each(typed, "holds", seats, HAND_SIZE)
    hands = [typed.hand, *map(_made_up_hand, RIVALS, holds, known[1:], stocks[1:])]
    tables = tables_at(
        game,
        hands,
        stocks=[[*stock, *card_words(more)] for stock, more in zip(stocks, foreign, strict=True)],
        piles=piles,
        areas=areas,
        known=known,
        scores=_each(typed, "totals", seats, 0),
        drawn=typed.phase == "play",
        round=typed.round,
    )
    return tables.views()[0]
