"""Matches that start from a position typed in card notation.

>>> env = env_at(
...     make_game("seasons"),
...     hands=["C8 M8 P8", "S1 S2"],
...     piles=["S8 C2", ""],
...     areas=[[], ["M3 M4 W M6"]],
... )
>>> env.step(actions.take("S8@spring"))
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs.aec import CardEnv
from sunwise.envs.compile.bits import to_bits
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.game import Game
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons.cards import (
    BIRTHDAY,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    SEASONS,
    Typed,
    card_name,
    card_words,
    joined,
    parse_cards,
)
from sunwise.envs.seasons.fixed_decks import unused_cards
from sunwise.envs.seasons.knowledge import receive_openly, receive_secretly
from sunwise.envs.seasons.rounds import clear_table, show_stock_top
from sunwise.envs.seasons.state import ACTING, DRAWING
from sunwise.envs.seasons.typed_melds import TypedMeld, lay_meld

REST = "..."


def tables_at(
    game: Game,
    hands: Sequence[Typed],
    *,
    stocks: Sequence[Typed] | None = None,
    piles: Sequence[Typed] | None = None,
    areas: Sequence[Sequence[Typed]] | None = None,
    known: Sequence[Typed] | None = None,
    scores: Sequence[int] | None = None,
    player: int = 0,
    drawn: bool = False,
    round: int = 1,
    quiet_turns: int = 0,
    eliminated: Sequence[int] = (),
    seed: int | None = 0,
) -> Tables:
    """One lane at a position. Each list has an entry for each seat, whose back its unmarked cards have.

    - `stocks` go from the top down. A closing `...` stands for every card of the seat's back that
      is named nowhere, in id order; that is also the default. Other unnamed cards have left the game.
    - `piles` go from the bottom up, so the top card is last.
    - `areas` are lists of melds, numbered seat after seat. A run goes from low to high. A meld with
      naturals of one month and no Holiday is a set, unless it starts with the word `run`.
    - `known` are the cards of each hand that everyone saw. The others came face down from its deck.
    - `player` is to move: before its draw, or after it if `drawn`.
    - `eliminated` seats have no hand, stock or area. `seed` decides later shuffles.

    A position that no match could hold raises InputError, which names the cause.
    """
    rules, seats = game.rules[0], range(game.players)
    backs = rules["season"][: game.players].tolist()
    out = [whole_number("an eliminated seat", seat, 0, seats[-1]) for seat in eliminated]
    active = [seat for seat in seats if seat not in out]
    if whole_number("player", player, 0, seats[-1]) in out or len(active) < 2:
        raise InputError("the seat to move and at least one other must still be in the match")

    def cards_by_seat(name: str, typed: Any) -> list[list[int]]:
        return [parse_cards(cards, backs[seat]) for seat, cards in enumerate(_by_seat(game, name, typed, ""))]

    stock_words = [card_words(stock) for stock in _by_seat(game, "stocks", stocks, REST)]
    stacked = cards_by_seat(
        "stocks", [words[:-1] if words[-1:] == [REST] else words for words in stock_words]
    )
    held, seen = cards_by_seat("hands", hands), cards_by_seat("known", known)
    discards = cards_by_seat("piles", piles)
    melds = [
        [typed_meld(meld, backs[seat]) for meld in ([area] if isinstance(area, str) and area else area)]
        for seat, area in enumerate(_by_seat(game, "areas", areas, ()))
    ]
    groups = [*held, *stacked, *discards, *(meld.cards for area in melds for meld in area)]
    rest = unused_cards(backs, [card for group in groups for card in group])

    tables = Tables(game, 1)
    state = tables.states[0]
    clear_table(state)
    for seat, back in enumerate(backs):
        if seat in out and (held[seat] or stacked[seat] or melds[seat]):
            raise InputError(f"seat {seat} is eliminated, so it has no hand, stock or area")
        if seat in active and not held[seat]:
            raise InputError(f"seat {seat} has no cards in hand, so the round would be over")
        if seat in active and stock_words[seat][-1:] == [REST]:
            stacked[seat] += [card for card in rest if card // FACES == back]
        _give_deck(state, seat, held[seat], seen[seat], stacked[seat], sum(map(len, stacked[:seat])))
        _give_pile(state, back, discards[seat])
        for meld in melds[seat]:
            lay_meld(state, rules, seat, meld)

    for seat, total in enumerate(_by_seat(game, "scores", scores, 0)):
        state["scores"][seat] = whole_number(f"seat {seat}'s score", total, -(10**9), rules["target"] - 1)
    last_round = min(rules["rounds"] or rules["max_rounds"], rules["max_rounds"])
    state["round"] = whole_number("round", round, 1, last_round)
    stalemate = rules["stalemate_laps"] * len(active)
    state["quiet_turns"] = whole_number("quiet_turns", quiet_turns, 0, stalemate - 1)
    state["key"], state["rounds_scored"], state["active"] = (
        seed_key(seed, "deals"),
        round - 1,
        to_bits(active),
    )
    state["player"] = state["starter"] = player
    state["phase"], state["stirred"] = ACTING if drawn else DRAWING, False
    tables.counts[0] = game.verbs.legal(state, rules, tables.options[0])
    if not tables.counts[0]:
        raise InputError(f"seat {player} has nothing to draw")
    return tables


def env_at(
    game: Game, hands: Sequence[Typed], *, env: Mapping[str, Any] | None = None, **rest: Any
) -> CardEnv:
    """`tables_at` as an environment that is ready to step. `env` holds `CardEnv`'s own keywords."""
    made = CardEnv(game, **(env or {}))
    made.reset(seed=rest.get("seed", 0))
    made._tables = tables_at(game, hands, **rest)
    made._take_seats()
    return made


def _by_seat(game: Game, name: str, given: Any, default: Any) -> Sequence[Any]:
    if given is None:
        return [default] * game.players
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != game.players:
        raise InputError(f"{name} should be a list with an entry for each of the {game.players} seats")
    return given


def typed_meld(typed: Typed, back: int) -> TypedMeld:
    words = card_words(typed)
    if words and words[0].lower() in ("run", "set"):
        return TypedMeld(words[0].lower(), parse_cards(words[1:], back))
    cards = parse_cards(words, back)
    faces = [card % FACES for card in cards]
    months = {face % MONTHS for face in faces if face < FIRST_HOLIDAY}
    is_run = len(months) > 1 or any(FIRST_HOLIDAY <= face < BIRTHDAY for face in faces)
    return TypedMeld("run" if is_run else "set", cards)


def _give_deck(
    state: np.void, seat: int, hand: list[int], seen: list[int], stock: list[int], at: int
) -> None:
    face_down = list(hand)
    for card in seen:
        if card not in face_down:
            raise InputError(f"{card_name(card)} is known to be in seat {seat}'s hand, but is not there")
        face_down.remove(card)
        receive_openly(state, seat, card)
    for card in face_down:
        receive_secretly(state, seat, seat, card)
    for back, face in (divmod(card, FACES) for card in (*face_down, *stock)):
        state["unseen"][seat, back] = joined(state["unseen"][seat, back], 1 << face)
    state["stocks"][at : at + len(stock)] = stock
    state["stock_top"][seat], state["stock_end"][seat] = at, at + len(stock)
    show_stock_top(state, seat)


def _give_pile(state: np.void, back: int, cards: list[int]) -> None:
    for at, card in enumerate(cards):
        if card // FACES != back:
            raise InputError(f"{card_name(card)} cannot lie in the {SEASONS[back]} discard pile")
        state["piles"][back, at] = card % FACES
    state["pile_size"][back] = len(cards)
