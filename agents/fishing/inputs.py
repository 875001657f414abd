"""Further inputs for a network in the fishing games."""

import numpy as np

from sunwise.agents.fishing.prospects import PROSPECTS
from sunwise.agents.insight import Input
from sunwise.envs import Game
from sunwise.envs.compile.bits import lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.layout import put_all, squash
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import months_of
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.scoring import call_bonus, doubled, payout, score_seat
from sunwise.envs.fishing.state import CARDS, MAX_HAND

_EVEN_SLOTS, _LOW_PAIRS = 0x555555555555, 0x333333333333


@kernel
def paired(cards: int) -> int:
    """Those that share their month with another of the set."""
    beside = (cards & _EVEN_SLOTS) << 1 | (cards >> 1) & _EVEN_SLOTS
    half = cards | beside
    return cards & (beside | (half & _LOW_PAIRS) << 2 | (half >> 2) & _LOW_PAIRS)


@kernel
def put_tracks(out: Array, at: int, rules: Record, trump: int, cards: int) -> int:
    """How many cards these are, and how many of them each track holds."""
    out[at] = size(cards) / 6
    for index in range(rules.track_count):
        track = rules.tracks[index] or trump
        out[np.uint64(at + 1 + index)] = size(track & cards) * (0.6 if size(track) <= 4 else 0.3)
    return at + 1 + rules.track_count


def tracks_size(game: Game) -> int:
    return 1 + int(game.rules["track_count"][0])


@kernel
def _add_months(
    view: Record, rules: Record, actions: Array, _table: Array, position: Array, moves: Array, at: int
) -> None:
    """Cards by where the others of their month are, and by what the next seat has left on the table."""
    following = (view.seat + 1) % rules.players
    hand, table, unseen = view.hands[view.seat], view.table, unseen_cards(view, rules, view.seat + 0)
    shunned = months_of(view.passed[following] | (view.faced[following] & table))
    at = 0
    for cards in (
        hand & months_of(table),
        paired(hand),
        table & months_of(hand),
        (hand | table) & months_of(hand) & (shunned | ~months_of(unseen)),
        table & months_of(unseen) & ~shunned,
        unseen & months_of(table),
        unseen & months_of(hand),
        unseen & shunned,
    ):
        at = put_tracks(position, at, rules, view.trump, cards)


@kernel
def _add_cards(
    view: Record, rules: Record, actions: Array, _table: Array, position: Array, moves: Array, at: int
) -> None:
    """The cards themselves, with what the next seat has played and passed over."""
    me, following = view.seat, (view.seat + 1) % rules.players
    sets = view.hands[me], view.table, view.captures[me], view.captures[following]
    for plane, cards in enumerate((*sets, view.played[following], view.passed[following])):
        while cards:
            position[CARDS * plane + lowest(cards)] = 0.5
            cards = without_lowest(cards)
    for i, action in enumerate(actions):
        if action < CARDS:
            moves[i, at + action] = 1


@kernel
def _add_rules(
    view: Record, rules: Record, actions: Array, _table: Array, position: Array, moves: Array, at: int
) -> None:
    """The house rules that bear on the call."""
    me, penalised = view.seat, min(rules.penalty - 1.0, 3.0)
    stakes = (
        penalised,
        penalised * (view.continued[me] == 0),
        min(rules.continue_bonus / 2, 3.0),
        1.0 * (rules.doubling_from > 0),
        1.0 * (rules.max_continues < MAX_HAND),
        1.0 * (rules.max_continues - view.continued[me] <= 1),
    )
    put_all(position, 0, stakes)


@kernel
def _add_stakes(
    view: Record, rules: Record, actions: Array, _table: Array, position: Array, moves: Array, at: int
) -> None:
    """Each house rule apart, on scales that hold any value of it, and what it does to the payouts at hand."""
    me, rival, scale = view.seat + 0, (view.seat + 1) % rules.players, rules.scale
    points, made = score_seat(rules, view.hands[me], view.captures[me], view.trump)
    rivals, lines = score_seat(rules, 0, view.captures[rival], view.trump)
    calls, theirs, more = view.continued[me] + 0, view.continued[rival] + 0, int(scale) // 2 + 1
    now = payout(view, rules, me, points + call_bonus(rules, points, made, calls))
    later = payout(view, rules, me, points + more + call_bonus(rules, points + more, made, calls + 1))
    lost = doubled(rules, rivals + more + call_bonus(rules, rivals + more, lines, theirs)) * rules.penalty
    whole = now + later + lost + 1e-9
    at = put_all(position, 0, (3 * now / whole, 3 * later / whole, 3 * lost / whole))
    bonus, penalty = rules.continue_bonus + 0.0, rules.penalty - 1.0
    at = put_all(position, at, (bonus / (bonus + scale), 2 * bonus / (bonus + 6 * scale)))
    at = put_all(position, at, (penalty / (penalty + 1), 2 * penalty / (penalty + 8)))
    short = squash(rules.doubling_from - points, scale) if rules.doubling_from else 0.0
    left = min(rules.max_continues - calls, 3), min(rules.max_continues - theirs, 3)
    at = put_all(position, at, (short, 1 - left[0] / 3, 1 - left[1] / 3))
    put_all(position, at, (rules.hand_size / 4 - 2, view.stock_size / 16, 4 - size(rules.in_play) / 12))


INPUTS = {
    "months": Input(lambda game: (8 * tracks_size(game), 0), _add_months),
    "cards": Input(lambda _: (6 * CARDS, CARDS), _add_cards),
    "rules": Input(lambda _: (6, 0), _add_rules),
    "stakes": Input(lambda _: (13, 0), _add_stakes),
    "prospects": PROSPECTS,
}
