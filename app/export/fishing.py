"""The `exporter` hook of the fishing games."""

from sunwise.app.export.engine import MISDEAL, OUT_OF_RANGE, WRONG_CARDS, Exporter, Field
from sunwise.app.table.words import phrase
from sunwise.envs.art.decks import DeckArt
from sunwise.envs.compile.bits import as_int64, bit, lowest, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, scratch
from sunwise.envs.core.lists import BREAK, put_item, put_items, put_members
from sunwise.envs.core.verbs import NOBODY, Array, Record
from sunwise.envs.fishing.fixed_deals import list_deal
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.rules import is_misdeal, lay_out
from sunwise.envs.fishing.scoring import combination_points, score_seat, stake
from sunwise.envs.fishing.state import CARDS, MAX_ROUNDS, NO_CARD, PHASES, STATE

FIELDS = (
    Field("phase", "one", "What the seat to move is asked.", PHASES),
    Field("dealer", "one", "The seat that moved first in this round."),
    Field("trump_month", "maybe", "From 1 to 12, in a game that has one."),
    Field("hand", "list", "The cards in this seat's hand."),
    Field("table", "list", "The face-up cards that can be captured."),
    Field("pending", "maybe", "The card that waits for a choice between two table cards."),
    Field("stock_size", "one", "How many cards the stock holds."),
    Field("hand_sizes", "list", "By seat: how many cards it holds."),
    Field("continued", "list", "By seat: how often it has played on in this round."),
    Field(
        "stakes", "list", "By seat: what stopping would pay, or what it has so far in a game with no calls."
    ),
    Field("captures", "lists", "By seat: the cards that it has captured in this round."),
    Field(
        "line_points", "lists", "By seat: the points of each combination, in the order of the scoring lines."
    ),
)
PHASE, DEALER, TRUMP, HAND, TABLE, PENDING, STOCK, HAND_SIZES, CONTINUED, STAKES, CAPTURES, LINE_POINTS = (
    range(len(FIELDS))
)


@kernel
def read_field(view: Record, rules: Record, field: int, index: int, out: Array) -> int:
    none, players = as_int64(0), rules.players
    if field in (PHASE, DEALER, STOCK):
        return put_item(
            out,
            none,
            0 + (view.phase if field == PHASE else view.starter if field == DEALER else view.stock_size),
        )
    if field == TRUMP:
        return put_item(out, none, lowest(view.trump) // 4 + 1) if view.trump else 0
    if field == PENDING:
        return put_item(out, none, view.pending + 0) if view.pending != NO_CARD else 0
    if field in (HAND, TABLE):
        return put_members(out, none, view.table if field == TABLE else view.hands[view.seat])
    if field in (HAND_SIZES, CONTINUED):
        return put_items(
            out, none, view.continued[:players] if field == CONTINUED else view.hand_sizes[:players]
        )
    if field == STAKES:
        for seat in range(players):
            put_item(out, seat, stake(view, rules, seat)[0])
        return players
    if field > LINE_POINTS or index >= players:
        return OUT_OF_RANGE
    cards = view.captures[index]
    if field == CAPTURES:
        return put_members(out, none, cards)
    made = score_seat(rules, view.hands[index], cards, view.trump)[1]
    for k in range(size(rules.combinations)):
        points = combination_points(rules, k, cards, view.trump) + rules.raised[k] * (
            view.continued[index] > 0
        )
        put_item(out, k, points * (made >> k & 1))
    return size(rules.combinations)


@kernel
def fix_deal(rules: Record, first: int, cards: Array, setup: Record) -> int:
    state, length = scratch(1, STATE)[0], size(rules.in_play) + 1
    if len(cards) % length or len(cards) > MAX_ROUNDS * length:
        return WRONG_CARDS
    setup.has_dealer, setup.dealer, setup.deal_count = first != NOBODY, max(first, 0), len(cards) // length
    for number in range(setup.deal_count):
        deal, seen = cards[number * length :][:length], 0
        for place in range(length - 1):
            seen |= bit(deal[place] + 0) if 0 <= deal[place] < CARDS else 0
            setup.deals[number, place] = deal[place]
        if seen != rules.in_play or deal[length - 1] != BREAK:
            return WRONG_CARDS
        clear_record(state)
        lay_out(state, rules, setup.deals[number])
        if is_misdeal(state, rules):
            return MISDEAL
    return 0


def _actions(game: FishingGame, language: str) -> list[tuple[str, int | None]]:
    calls = [(phrase(f"do.{verb}", game.name, language), None) for verb in ("stop", "continue")]
    return [*((DeckArt(game, language).name(card), card) for card in range(CARDS)), *calls]


EXPORTER = Exporter(
    FIELDS,
    read_field,
    fix_deal,
    list_deal,
    lambda game: game.max_rounds * (2 * CARDS + game.players),  # a card, two choices and a call in each turn
    _actions,
    lambda _: {"dealOptions": ["deals", "dealer"]},
)
