"""A call typed in card names, as the caller's view. The caller is seat 0, and play goes up the seats."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from sunwise.configs.errors import InputError
from sunwise.configs.files import read_yaml
from sunwise.configs.schema import AnyCase, Schema, Whole, check_format, fold
from sunwise.envs import game_class
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.verbs import NOBODY
from sunwise.envs.core.view import View, Views
from sunwise.envs.fishing.calls import require_calls
from sunwise.envs.fishing.cards import is_lucky, whole_months
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.render import MONTH_NAMES
from sunwise.envs.fishing.rules import reaping_points
from sunwise.envs.fishing.scoring import score_combinations
from sunwise.envs.fishing.state import CALL, CARDS, CONTINUE, NO_CARD, REAPING, STATE, STOP

FORMAT = 1
DEALERS = ("you", "rival", "rival2")  # by seat
_WHOSE = ("your", "the rival's", "the second rival's")
_NOTHING = ("", "-", "none", "нет")


def _items(value: Any) -> Any:
    """A list, from one or from text with commas or semicolons."""
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[,;\n]", value) if fold(item) not in _NOTHING]
    return [] if value is None else value


Cards = Annotated[list[str], BeforeValidator(_items), Field(max_length=CARDS)]
Totals = Annotated[list[Annotated[Whole, Field(ge=0, le=1_000_000)]], BeforeValidator(_items)]


class Position(Schema):
    format: Annotated[Whole, Field(ge=1)] = FORMAT
    game: str = "dovolno"
    players: Whole | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    hand: Cards
    table: Cards
    captures: Cards = Field(default_factory=list)
    rival: Cards = Field(default_factory=list)  # the captures of the player who moves next
    rival2: Cards | None = None  # and those of a third player
    new: Cards | None = None  # table cards laid since the rival's last turn; None if not known
    round: Annotated[Whole, Field(ge=1)] = 1
    totals: Totals | None = None  # the caller's first
    continued: Totals | None = None  # how often each has continued in this round
    dealer: Annotated[Literal["you", "rival", "rival2"], AnyCase] | None = None


def read_position(path: str | Path) -> View:
    return parse_position(read_yaml(Path(path)), str(path))


def parse_position(data: Mapping[str, Any], source: str = "the position") -> View:
    """The view for the keys of a position file. An InputError says why it cannot arise in play."""
    check_format(data, FORMAT, source)
    typed = Position.parse(data, source)
    try:
        game = game_class(typed.game)(**_options(typed))
        require_calls(game)
        assert isinstance(game, FishingGame)
        return _view(game, typed)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _options(typed: Position) -> dict[str, Any]:
    """The rule options, with the table's size."""
    if "players" in map(fold, typed.rules):
        if typed.players is not None:
            raise InputError("players is given twice, by itself and under rules")
        return typed.rules
    implied = 2 if typed.rival2 is None else 3
    return {**typed.rules, "players": implied if typed.players is None else typed.players}


def _view(game: FishingGame, typed: Position) -> View:
    if typed.rival2 is not None and game.players < 3:
        raise InputError(f"rival2 is given, but the table has {game.players} players")
    hand, table, *piles = _card_sets(game, typed, ["hand", "table", "captures", *DEALERS[1 : game.players]])
    records = np.zeros(1, STATE)
    state, rules = records[0], game.rules[0]
    state["hands"][0], state["table"], state["captures"][: game.players] = hand, table, piles
    state["pending"] = state["turn_card"] = state["drawn_card"] = NO_CARD
    state["snow_holder"], state["earlier_captures"] = NOBODY, piles[0]
    _set_match(game, typed, state)
    _check_months(game, hand, table, piles)
    turns = _set_turns(game, typed, state)
    if turns[0]:
        state["phase"] = CALL
        _check_call(game, state)
    else:
        state["phase"] = REAPING
        if not reaping_points(rules, hand):
            raise InputError("a full hand has no call, unless it holds four of a month for Reaping")
    _set_continued(game, typed, state, turns)
    if typed.new is not None:
        (new,) = _card_sets(game, typed, ["new"])
        if strays := members(new & ~table):
            raise InputError(f"new: {game.deck.cards[strays[0]].name} is not on the table")
        # What a third player laid is not told apart, so only the last rival to move is read.
        state["faced"][game.players - 1] = table & ~new if turns[-1] else 0
    options = np.zeros((1, game.max_legal), np.int16)
    options[0, :2] = STOP, CONTINUE
    return game.view_class(Views(game, records, options, np.array([2])))


def _card_sets(game: FishingGame, typed: Position, keys: list[str]) -> list[int]:
    places: dict[int, str] = {}
    for key in keys:
        for name in getattr(typed, key) or []:
            try:  # a name may be copied from a printed table, with its month after it
                card = game.card_in_play(re.sub(rf"\s\(({'|'.join(MONTH_NAMES)})\)$", "", name))
            except InputError as error:
                raise InputError(f"{key}: {error}") from None
            if card in places:
                where = f"twice in {key}" if places[card] == key else f"in both {places[card]} and {key}"
                raise InputError(f"{game.deck.cards[card].name} is named {where}, but the deck has only one")
            places[card] = key
    return [to_bits(card for card, place in places.items() if place == key) for key in keys]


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
    shown, own = sum(len(members(cards)) for cards in (state["table"], *state["captures"])), dealt - held
    # The seats from the dealer up to the caller have had as many turns as it has, and the rest one fewer.
    turns = {
        dealer: [max(own - (0 < seat < (dealer or players)), 0) for seat in range(players)]
        for dealer in range(players)
        if typed.dealer in (None, DEALERS[dealer])
    }
    if not turns:
        raise InputError(f"dealer: there is no {typed.dealer} with {players} players")
    due = {dealer: int(rules["table_size"]) + 2 * sum(each) for dealer, each in turns.items()}
    if shown not in due.values():
        cases = " or ".join(f"{count} (dealer: {DEALERS[dealer]})" for dealer, count in due.items())
        raise InputError(
            f"the table and all captures hold {shown} cards, but with {held} in your hand they hold {cases}; "
            "name every face-up card, plain ones too"
        )
    state["starter"] = dealer = next(dealer for dealer, count in due.items() if count == shown)
    state["hand_sizes"][:players] = [dealt - played for played in turns[dealer]]
    state["stock_size"] = 4 * len(game.months) - shown - state["hand_sizes"].sum()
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
    """A rival with a combination must have continued, unless a card may be spoiling it."""
    least = [seat > 0 and game.standing(state, seat)[0] > 0 for seat in range(game.players)]
    given = _by_seat(game, "continued", list(map(int, least)) if typed.continued is None else typed.continued)
    rules = game.rules[0]
    most, spoils = rules["max_continues"], rules["spoilable"] or rules["spoilers"]
    for seat, count in enumerate(given):
        if count > max(turns[seat] - (seat == 0), 0):
            raise InputError(f"continued: {count} is more than {_WHOSE[seat]} earlier turns allow")
        if count >= most + (seat > 0):
            raise InputError(
                f"continued: with max_continues={most}, "
                + (f"{_WHOSE[seat]} cannot be {count}" if seat else "your combination just stops the round")
            )
        if seat and not spoils and bool(count) != least[seat]:
            raise InputError(
                f"continued: {_WHOSE[seat]} should be {'1 or more' if least[seat] else 0}, by its captures"
            )
    state["continued"][: game.players] = given
