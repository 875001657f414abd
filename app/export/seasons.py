"""The `exporter` hook of Seasons."""

from typing import Any

import numpy as np

from sunwise.app.export.engine import MISDEAL, OUT_OF_RANGE, WRONG_CARDS, Exporter, Field
from sunwise.app.table.words import phrase
from sunwise.envs.art.decks import DeckArt
from sunwise.envs.compile.bits import as_int64
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.lists import BREAK, put_item, put_items, put_members
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.cards import (
    BACKS,
    CARDS,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NONE,
    SEASONS,
    WILD,
    card_name,
)
from sunwise.envs.seasons.fixed_decks import list_deal, put_cards
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.outlook import hand_size
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import ALL_CARDS, BUILDING, HAND_SIZE, LINES, MOST_MELDS, PHASES, STEALING
from sunwise.envs.seasons.view import order_meld

FIELDS = (
    Field("phase", "one", "The stage of the mover's turn.", PHASES),
    Field("starter", "one", "The seat that moved first in this round."),
    Field("active", "list", "The seats that have not been eliminated."),
    Field("hand", "list", "The cards in this seat's hand."),
    Field("dug", "maybe", "The card that the mover has dug for and has yet to play."),
    Field("open_meld", "maybe", "The index of the meld that is being built, added to or stolen from."),
    Field("meld_owners", "list", "By meld: the seat in whose area it lies."),
    Field("hand_sizes", "list", "By seat: how many cards it holds."),
    Field("stock_sizes", "list", "By seat: how many cards its stock holds."),
    Field(
        "stock_tops",
        "list",
        "By seat: the back of its stock's top card, from 0 for spring, or -1 if it is empty.",
    ),
    Field("points", "list", "By seat: what it would score now. Rivals' hands are left out."),
    Field("known", "lists", "By seat: the cards that everyone saw enter its hand."),
    Field("held_backs", "lists", "By seat: how many cards it holds of each back, from spring on."),
    Field("piles", "lists", "By seat: the discard pile of its back, with the top card last."),
    Field("meld_cards", "lists", "By meld: its cards. A run's go from low to high."),
    Field(
        "meld_months",
        "lists",
        "By meld and card: the month that a Wild stands for, and 0 for any other card.",
    ),
)
PHASE, STARTER, ACTIVE, HAND, DUG, OPEN_MELD, OWNERS, HAND_SIZES, STOCK_SIZES, STOCK_TOPS, POINTS = range(11)
KNOWN, HELD_BACKS, PILES, MELD_CARDS, MELD_MONTHS = range(POINTS + 1, len(FIELDS))


@kernel
def _of_seat(view: Record, rules: Record, field: int, seat: int) -> int:
    stock = view.stock_end[seat] - view.stock_top[seat]
    if field == STOCK_TOPS:
        return view.stock_backs[view.stock_top[seat]] - 1 if stock else NONE
    if field == POINTS:
        return score_lines(view, rules, seat, scratch(LINES, np.int64))
    return stock if field == STOCK_SIZES else hand_size(view, seat)


@kernel
def read_field(view: Record, rules: Record, field: int, index: int, out: Array) -> int:
    none = as_int64(0)
    if field in (PHASE, STARTER):
        return put_item(out, none, 0 + (view.phase if field == PHASE else view.starter))
    if field == ACTIVE:
        return put_members(out, none, view.active + 0)
    if field == HAND:
        return put_cards(out, none, view.hands[view.seat])
    if field == DUG:
        return put_item(out, none, view.dug + 0) if view.dug != NONE else 0
    if field == OPEN_MELD:
        meld = view.wild_meld[view.target] if view.phase == STEALING else view.target
        return put_item(out, none, meld + 0) if view.phase >= BUILDING else 0
    if field == OWNERS:
        return put_items(out, none, view.meld_owner[: view.melds])
    if field <= POINTS:
        for seat in range(rules.players):
            put_item(out, seat, _of_seat(view, rules, field, seat))
        return rules.players
    if field > MELD_MONTHS or index >= (rules.players if field <= PILES else view.melds):
        return OUT_OF_RANGE
    if field == KNOWN:
        return put_cards(out, none, view.known[index])
    if field == HELD_BACKS:
        return put_items(out, none, view.held[index])
    if field == PILES:
        back = rules.season[index]
        for at in range(view.pile_size[back]):
            put_item(out, at, FACES * back + view.piles[back, at])
        return view.pile_size[back] + 0
    cards, months = scratch(ALL_CARDS, np.int64), scratch(ALL_CARDS, np.int64)
    count = order_meld(view, rules, index, cards, months)
    return put_items(out, none, cards[:count] if field == MELD_CARDS else months[:count])


@kernel
def fix_deal(rules: Record, first: int, cards: Array, setup: Record) -> int:
    left, seat, count, turns_up = scratch(CARDS, np.int8), 0, 0, 0
    for card in range(CARDS):
        left[card] = (rules.seat_of[card // FACES] != NONE) * (1 + (card % FACES == WILD))
    setup.first = 1 + first
    for card in cards:
        if seat == rules.players or not (card == BREAK or (0 <= card < CARDS and left[card])):
            return WRONG_CARDS
        if card == BREAK:
            seat += 1
            continue
        turns_up |= (setup.sizes[seat] >= HAND_SIZE and card // FACES == rules.season[seat]) << seat
        left[card], setup.cards[count], count = left[card] - 1, card, count + 1
        setup.sizes[seat] += 1
    if len(cards) and (seat < rules.players or count < rules.players * (FACES + 1)):
        return WRONG_CARDS
    return MISDEAL if turns_up != (1 << seat) - 1 else 0


def _actions(game: Seasons, language: str) -> list[tuple[str, int | None]]:
    """In the order of their ids."""
    art, backs = (
        DeckArt(game, language),
        [phrase(f"season.{back}", language=language) for back in range(BACKS)],
    )

    def named(key: str, card: int | None = None, **fields: Any) -> tuple[str, int | None]:
        return phrase(key, language=language).format(cards=card is None or art.name(card), **fields), card

    return [
        *(named("step.stock", back=back) for back in backs),
        *(named("do.take", card) for card in range(CARDS)),
        *(named("step.deeper", FACES * back + WILD) for back in range(BACKS)),
        *(named("do.discard", card) for card in range(CARDS)),
        *(named("step.run", face=art.name(face).split(" (")[0]) for face in range(FIRST_HOLIDAY)),
        *(named("step.set", month=month + 1) for month in range(MONTHS)),
        *(named("brief.lay", number=index + 1) for index in range(MOST_MELDS)),
        *(named(key, back=back) for back in backs for key in ("step.steal", "step.steal_second")),
        *(named("step.add", card) for card in range(CARDS)),
        *(named(f"step.low_{kind}", back=back) for kind in ("month", "wild", "holiday") for back in backs),
        named("step.commit"),
    ]


def _facts(game: Seasons) -> dict[str, Any]:
    seasons, codes = [SEASONS[back] for back in game.backs], list(map(card_name, range(CARDS)))
    return {"dealOptions": ["decks", "first"], "seasons": seasons, "cardCodes": codes}


EXPORTER = Exporter(
    FIELDS, read_field, fix_deal, list_deal, lambda game: game.options.max_steps, _actions, _facts
)
