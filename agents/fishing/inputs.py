"""Further inputs for a network in the fishing games."""

import numpy as np

from sunwise.agents.insight import Input
from sunwise.envs import Game
from sunwise.envs.compile.bits import lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.layout import put_all
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import months_of
from sunwise.envs.fishing.knowledge import unseen_cards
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
def _add_months(view: Record, rules: Record, actions: Array, position: Array, moves: Array, at: int) -> None:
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
def _add_cards(view: Record, rules: Record, actions: Array, position: Array, moves: Array, at: int) -> None:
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
def _add_rules(view: Record, rules: Record, actions: Array, position: Array, moves: Array, at: int) -> None:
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


INPUTS = {
    "months": Input(lambda game: (8 * tracks_size(game), 0), _add_months),
    "cards": Input(lambda _: (6 * CARDS, CARDS), _add_cards),
    "rules": Input(lambda _: (6, 0), _add_rules),
}
