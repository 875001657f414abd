"""The yardstick: sheds cards as fast as it can, ignoring points. docs/games/seasons.md defines it."""

from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, OPEN, PLAY, STEAL, STOCK, TAKE
from sunwise.envs.seasons.cards import FACES, NONE, WILD
from sunwise.envs.seasons.links import run_links, set_links
from sunwise.envs.seasons.melds import Hand, hand_of
from sunwise.envs.seasons.outlook import cards_left_after
from sunwise.envs.seasons.play import taken_from
from sunwise.envs.seasons.scoring import face_in_hand
from sunwise.envs.seasons.state import DRAWING

DEEPEST_DIG = 6  # cards taken, while its own stock lasts
WILD_LINKS = 1000  # above any other card's


@kernel
def _links(hand: Hand, rules: Record, face: int, held: bool) -> int:
    return WILD_LINKS if face == WILD else run_links(hand, rules, face) + 2 * set_links(hand, face, held)


@kernel
def _draw(view: Record, rules: Record, hand: Hand, actions: Array) -> int:
    has_stock = view.stock_top[view.seat] < view.stock_end[view.seat]
    chosen, best = 0, (-1, 0, 0, 0)
    for action in actions:
        if action < TAKE:
            depth, liking = 0, (action == STOCK + rules.season[view.seat]) + 0
        else:
            back, at = taken_from(view, action + 0)
            depth = view.pile_size[back] - at
            liking = _links(hand, rules, view.piles[back, at] + 0, False)
        if depth <= DEEPEST_DIG or not has_stock:
            left = cards_left_after(view, rules, action + 0)
            rank = (left == 1) + 0, hand.size + max(depth, 1) - left, -depth, liking
            if rank > best:
                chosen, best = action + 0, rank
    return chosen


@kernel
def _least_connected(rules: Record, hand: Hand, actions: Array) -> int:
    """The discard whose card has the fewest links; of those, the one that would cost most in hand."""
    chosen, best = 0, (WILD_LINKS + 1, 0)
    for action in actions:
        face = (action - DISCARD) % FACES
        rank = _links(hand, rules, face, True), face_in_hand(rules, face)
        if rank < best:
            chosen, best = action + 0, rank
    return chosen


@kernel
def greedy(view: Record, rules: Record, actions: Array, key: int) -> int:
    hand = hand_of(view.hands[view.seat], rules)
    if view.phase == DRAWING:
        return _draw(view, rules, hand, actions)
    chosen, best = NONE + 0, (hand.size + 1, 0)
    for action in actions:
        if action >= NEW_RUN and (chosen == NONE or not STEAL <= action < PLAY):
            on_rival = OPEN <= action < STEAL and view.meld_owner[action - OPEN] != view.seat
            rank = cards_left_after(view, rules, action + 0), on_rival + 0
            if rank < best:
                chosen, best = action + 0, rank
    return _least_connected(rules, hand, actions) if chosen == NONE else chosen
