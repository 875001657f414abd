"""A position typed in card names, as the mover's view. The mover is seat 0, and play goes up the seats."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import AnyCase, Schema, Whole, check_format, fold
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import game_class
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.typed import FORMAT, items, table_options
from sunwise.envs.core.verbs import NOBODY
from sunwise.envs.core.view import View, Views
from sunwise.envs.fishing.calls import has_calls, require_calls
from sunwise.envs.fishing.cards import is_lucky, whole_months
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.render import MONTH_NAMES
from sunwise.envs.fishing.rules import reaping_points
from sunwise.envs.fishing.scoring import score_combinations
from sunwise.envs.fishing.state import CALL, CARDS, MAX_SEATS, NO_CARD, PLAY, REAPING, STATE, TAKE

DEALERS = ("you", "rival", *(f"rival{number}" for number in range(2, MAX_SEATS)))  # by seat
_WHOSE = ("your", "the rival's", "the second rival's", *(f"{name}'s" for name in DEALERS[3:]))

Cards = Annotated[list[str], BeforeValidator(items), Field(max_length=CARDS)]
Totals = Annotated[list[Annotated[Whole, Field(ge=0, le=1_000_000)]], BeforeValidator(items)]


class Position(Schema):
    format: Annotated[Whole, Field(ge=1)] = FORMAT
    game: str = "dovolno"
    players: Whole | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    hand: Cards
    table: Cards
    captures: Cards = Field(default_factory=list)
    rival: Cards = Field(default_factory=list)  # the captures of the player who moves next
    rival2: Cards | None = None  # and those of a third player, and so on
    rival3: Cards | None = None
    rival4: Cards | None = None
    rival5: Cards | None = None
    rival6: Cards | None = None
    phase: Annotated[Literal["play", "take", "call"], AnyCase] | None = None
    pending: Cards | None = None  # the card that must take one of its two matches
    new: Cards | None = None  # table cards laid since the rival's last turn; None if not known
    round: Annotated[Whole, Field(ge=1)] = 1
    totals: Totals | None = None  # the caller's first
    continued: Totals | None = None  # how often each has continued in this round
    dealer: (
        Annotated[Literal["you", "rival", "rival2", "rival3", "rival4", "rival5", "rival6"], AnyCase] | None
    ) = None


def read_position(path: str | Path) -> View:
    return parse_position(read_yaml(Path(path)), str(path))


def parse_position(data: Mapping[str, Any], source: str = "the position") -> View:
    """The view for the keys of a call's position file. An InputError says why it cannot arise in play."""
    return typed_view(data, source, at_call=True)


def typed_view(data: Mapping[str, Any], source: str, at_call: bool = False) -> View:
    """For any decision. Without `phase`, it is the one that the count of face-up cards allows."""
    check_format(data, FORMAT, source)
    typed = Position.parse(data, source)
    try:
        named = [seat for seat, key in enumerate(DEALERS) if seat > 1 and getattr(typed, key) is not None]
        game = game_class(typed.game)(**table_options(typed.rules, typed.players, max([1, *named]) + 1))
        phase = typed.phase or ("take" if typed.pending else "call" if at_call or typed.format == 1 else None)
        if at_call or phase == "call":
            require_calls(game)
        assert isinstance(game, FishingGame)
        if named and named[-1] >= game.players:
            raise InputError(f"{DEALERS[named[-1]]} is given, but the table has {game.players} players")
        return _view(game, typed, phase or "play") if phase or not has_calls(game) else _either(game, typed)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _either(game: FishingGame, typed: Position) -> View:
    views, errors = [], []
    for phase in "play", "call":
        try:
            views.append(_view(game, typed, phase))
        except InputError as error:
            errors.append(error)
    if len(views) == 2:
        raise InputError("these cards fit both a turn to play and a call; say which, with phase play or call")
    if not views:
        raise (
            errors[0]
            if str(errors[0]) == str(errors[1])
            else InputError(f"{errors[0]}. Nor is it a call: {errors[1]}")
        )
    return views[0]


def _view(game: FishingGame, typed: Position, phase: str) -> View:
    keys = ["pending", "hand", "table", "captures", *DEALERS[1 : game.players]]
    pending, hand, table, *piles = _card_sets(game, typed, keys)
    records = np.zeros(1, STATE)
    state, rules = records[0], game.rules[0]
    state["hands"][0], state["table"], state["captures"][: game.players] = hand, table, piles
    state["pending"] = state["turn_card"] = state["drawn_card"] = NO_CARD
    state["snow_holder"], state["earlier_captures"] = NOBODY, piles[0]
    _set_match(game, typed, state)
    _check_months(game, hand, table, piles)
    if (phase == "take") != bool(pending):
        raise InputError("pending: name a card for the phase take, and for no other")
    if pending:
        _set_pending(game, state, members(pending))
    elif phase == "play" and not hand:
        raise InputError("hand: it is empty, so there is no card to play")
    else:
        state["phase"] = PLAY if phase == "play" else CALL
    turns = _set_turns(game, typed, state)
    if phase == "call" and turns[0]:
        _check_call(game, state)
    elif phase == "call":
        state["phase"] = REAPING
        if not reaping_points(rules, hand):
            raise InputError("a full hand has no call, unless it holds four of a month for Reaping")
    if rules["has_calls"]:
        _set_continued(game, typed, state, turns)
    elif typed.continued is not None:
        raise InputError(f"continued: {game.title} has no calls")
    if typed.new is not None:
        (new,) = _card_sets(game, typed, ["new"])
        if strays := members(new & ~table):
            raise InputError(f"new: {game.deck.cards[strays[0]].name} is not on the table")
        # What a third player laid is not told apart, so only the last rival to move is read.
        state["faced"][game.players - 1] = table & ~new if turns[-1] else 0
    options = np.zeros((1, game.max_legal), np.int16)
    return game.view_class(
        Views(game, records, options, np.array([game.verbs.legal(state, rules, options[0])]))
    )


def _set_pending(game: FishingGame, state: np.void, cards: list[int]) -> None:
    """It came from the stock if an odd number of cards has been added: then the hand's is among them."""
    if len(cards) > 1 or _months(int(state["table"]))[cards[0] // 4] != 2:
        raise InputError("pending: name one card, with exactly two of its month on the table")
    state["phase"], state["pending"], state["turn_card"] = TAKE, cards[0], cards[0]
    if (_face_up(state) - game.rules["table_size"][0]) % 2:
        state["drawn_card"] = cards[0]


def _face_up(state: np.void) -> int:
    return sum(len(members(cards)) for cards in (state["table"], *state["captures"]))


def _card_sets(game: FishingGame, typed: Position, keys: list[str]) -> list[int]:
    places: dict[int, str] = {}
    for key in keys:
        for name in getattr(typed, key) or []:
            try:  # a name may be copied from a printed table, with its month after it
                card = game.card_in_play(re.sub(rf"\s\(({'|'.join(MONTH_NAMES)})\)$", "", name))
            except InputError as error:
                raise InputError(f"{key}: {_missing_comma(game, name) or error}") from None
            if card in places:
                where = f"twice in {key}" if places[card] == key else f"in both {places[card]} and {key}"
                raise InputError(f"{game.deck.cards[card].name} is named {where}, but the deck has only one")
            places[card] = key
    return [to_bits(card for card, place in places.items() if place == key) for key in keys]


def _missing_comma(game: FishingGame, typed: str) -> str | None:
    names = (name for card in game.deck.cards for name in (card.name, card.ru))
    first = next(
        (name for name in sorted(names, key=len, reverse=True) if fold(typed).startswith(fold(name) + " ")),
        None,
    )
    return first and f"unknown card {typed!r:.60}; is a comma missing after {first}?"


def _by_seat(game: FishingGame, key: str, numbers: list[int]) -> list[int]:
    if len(numbers) != game.players:
        raise InputError(
            f"{key}: give {game.players} numbers between commas, yours first, not {len(numbers)}"
        )
    return numbers


def _set_match(game: FishingGame, typed: Position, state: np.void) -> None:
    rules, start = game.rules[0], game.starting_points
    if typed.round > rules["rounds"]:
        raise InputError(f"round: the match has {rules['rounds']} rounds, not {typed.round}")
    totals = _by_seat(game, "totals", [start] * game.players if typed.totals is None else typed.totals)
    if typed.round == 1 and set(totals) != {start}:
        raise InputError(f"totals: everyone has {start} in round 1; give the round too")
    if rules["loser_pays"] and (sum(totals) != start * game.players or not min(totals)):
        raise InputError(f"totals: they add up to {start * game.players} and are above 0 while a match lasts")
    state["round"], state["rounds_scored"], state["scores"][: game.players] = (
        typed.round,
        typed.round - 1,
        totals,
    )
    state["trump"] = rules["trumps"][typed.round - 1]


def _months(cards: int) -> Counter[int]:
    return Counter(card // 4 for card in members(cards))


def _check_months(game: FishingGame, hand: int, table: int, piles: list[int]) -> None:
    def suit(month: int) -> str:
        return f"{game.deck.months[month].suit} ({MONTH_NAMES[month]})"

    for whose, pile in zip(_WHOSE, piles, strict=False):
        for month, count in _months(pile).items():
            if count % 2:
                raise InputError(
                    f"{whose} captures have {count} of {suit(month)}, but cards are taken in pairs"
                )
    taken = _months(sum(piles))
    for month, count in _months(table).items():
        if count == 4:
            raise InputError(f"all four of {suit(month)} are on the table, where nobody could take them")
        if count > 1 and taken[month]:
            raise InputError(
                f"two of {suit(month)} lie on the table after a capture; one would take the other"
            )
    if game.rules["redeals_hands"][0] and whole_months(hand):
        raise InputError("a hand with four of a month is dealt again")
    if game.rules["lucky_hand"][0] and is_lucky(hand):
        raise InputError("a hand with four of a month, or four pairs, wins at once with no call")


def _set_turns(game: FishingGame, typed: Position, state: np.void) -> list[int]:
    """Finds the dealer from the count of face-up cards, since each turn adds two. Gives turns by seat."""
    rules, players = game.rules[0], game.players
    dealt, held = int(rules["hand_size"]), len(members(state["hands"][0]))
    if held > dealt:
        raise InputError(f"hand: it holds at most {dealt} cards with {players} players, not {held}")
    shown, own, is_before = _face_up(state), dealt - held, state["phase"] == PLAY
    # The seats from the dealer up to the mover have had this turn already, and the rest have not.
    turns = {
        dealer: [
            max(own + is_before * (seat > 0) - (0 < seat < (dealer or players)), 0) for seat in range(players)
        ]
        for dealer in range(players)
        if typed.dealer in (None, DEALERS[dealer])
    }
    if not turns:
        raise InputError(f"dealer: there is no {typed.dealer} with {players} players")
    if state["phase"] == TAKE and not own:
        raise InputError(f"hand: it holds at most {dealt - 1} cards once one has been played")
    # In the middle of a turn, its card is still pending, and its stock card may be yet to come.
    unplaced = 0 if state["phase"] != TAKE else 2 if state["drawn_card"] == NO_CARD else 1
    due = {dealer: int(rules["table_size"]) + 2 * sum(each) - unplaced for dealer, each in turns.items()}
    if shown not in due.values():
        cases = " or ".join(f"{count} (dealer: {DEALERS[dealer]})" for dealer, count in due.items())
        raise InputError(
            f"the table and all captures hold {shown} cards, but with {held} in your hand they hold {cases}; "
            "name every face-up card, plain ones too"
        )
    state["starter"] = dealer = next(dealer for dealer, count in due.items() if count == shown)
    state["hand_sizes"][:players] = [dealt - played for played in turns[dealer]]
    state["stock_size"] = 4 * len(game.months) - shown - state["hand_sizes"].sum() - (unplaced > 0)
    for whose, pile, played in zip(_WHOSE, state["captures"], turns[dealer], strict=False):
        if (months := len(_months(pile))) > 2 * played:
            raise InputError(f"{whose} captures have {months} months, too many for {played} turns")
    return turns[dealer]


def _check_call(game: FishingGame, state: np.void) -> None:
    if not game.standing(state, 0)[0]:
        rules, cards = game.rules[0], int(state["captures"][0])
        unspoiled, _ = score_combinations(rules, int(rules["combinations"]), cards, int(state["trump"]))
        spoiled = " that First Snow does not spoil" if unspoiled else ""
        raise InputError(f"your captures make no combination{spoiled}, so there is no call")
    if game.rules["last_turn_stops"][0] and not state["hands"][0]:
        raise InputError(f"{game.title} has no call on a last turn: the round just stops")


def _set_continued(game: FishingGame, typed: Position, state: np.void, turns: list[int]) -> None:
    """A seat with a combination must have continued, unless a card may be spoiling it, or it may be new."""
    is_new = [
        seat == 0 and (state["phase"] in (CALL, REAPING) or state["drawn_card"] != NO_CARD)
        for seat in range(game.players)
    ]
    least = [not new and game.standing(state, seat)[0] > 0 for seat, new in enumerate(is_new)]
    given = _by_seat(game, "continued", list(map(int, least)) if typed.continued is None else typed.continued)
    rules = game.rules[0]
    most, spoils = rules["max_continues"], rules["spoilable"] or rules["spoilers"]
    for seat, count in enumerate(given):
        if count > max(turns[seat] - (seat == 0 and state["phase"] != PLAY), 0):
            raise InputError(f"continued: {count} is more than {_WHOSE[seat]} earlier turns allow")
        if count >= most + (seat > 0 or state["phase"] in (PLAY, TAKE)):
            raise InputError(
                f"continued: with max_continues={most}, "
                + (
                    f"{_WHOSE[seat]} cannot be {count}"
                    if count > most or seat
                    else "your combination just stops the round"
                )
            )
        if not is_new[seat] and not spoils and bool(count) != least[seat]:
            raise InputError(
                f"continued: {_WHOSE[seat]} should be {'1 or more' if least[seat] else 0}, by its captures"
            )
    state["continued"][: game.players] = given
    if state["phase"] == TAKE and is_new[0] and not given[0]:  # any combination was made in this very turn
        state["earlier_captures"] = 0


def with_each_new(view: View) -> list[View]:
    """A typed call that does not say what is `new`, once for each answer. Any other view gives none.

    The caller has just captured with one of its two cards, so it has laid the other at most.
    """
    game, record, last = view.game, view.record, view.game.players - 1
    is_typed = not record["played"][last] and record["hand_sizes"][last] < game.rules["hand_size"][0]
    if record["phase"] != CALL or not is_typed or record["faced"][last]:
        return []
    views = []
    for new in 0, *(1 << card for card in members(record["table"])):
        records = view.batch.records.copy()
        records["faced"][0, last] = record["table"] & ~new
        views.append(Views(game, records, view.batch.options, view.batch.counts)[0])
    return views
