"""Plays a turn out on a *sketch*, a throwaway copy of the mover's view, by quick rules of thumb.

Callers try each legal action and let these finish the turn, so their order need not be the best.
`spare` counts cards that the mover holds besides those in the sketch: one, for a draw from a stock.
"""

from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Record
from sunwise.envs.seasons.actions import NEW_RUN, NEW_SET
from sunwise.envs.seasons.cards import (
    BACKS,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NATURALS,
    NONE,
    WILD,
    wilds_in,
)
from sunwise.envs.seasons.knowledge import give_up
from sunwise.envs.seasons.legal import new_melds, price
from sunwise.envs.seasons.links import run_links
from sunwise.envs.seasons.melds import (
    Hand,
    being_built,
    can_finish,
    extended,
    is_complete,
    lay_off,
    movers_hand,
    next_faces,
    spent,
    tally,
)
from sunwise.envs.seasons.play import add_to_meld, close_play, found_meld, open_lay_off, pay_for_wild
from sunwise.envs.seasons.state import ACTING, BUILDING, SET, STEALING, WILDS

LAST_RESORT = 100  # above any natural's other uses


@kernel
def _hand(sketch: Record, rules: Record, spare: int) -> Hand:
    faces, tallies, gaps, wilds, birthdays, count, dug = movers_hand(sketch, rules)
    return Hand(faces, tallies, gaps, wilds, birthdays, count + spare, dug)


@kernel
def _with_wilds(hand: Hand, wilds: int) -> Hand:
    return Hand(hand.faces, hand.tallies, hand.gaps, wilds, hand.birthdays, hand.size, hand.dug)


@kernel
def _card_with(sketch: Record, face: int) -> int:
    """A card with this face that the mover may table, the dug one if it can be; or NONE."""
    if sketch.dug != NONE and sketch.dug % FACES == face:
        return sketch.dug + 0
    for back in range(BACKS):
        held = sketch.hands[sketch.player, back]
        if held & bit(face) and (face != WILD or wilds_in(held) > sketch.stolen[back]):
            return FACES * back + face
    return NONE + 0


@kernel
def _table(sketch: Record, rules: Record, face: int, low: bool) -> None:
    card = _card_with(sketch, face)
    give_up(sketch, rules, sketch.player + 0, card)
    add_to_meld(sketch, rules, card, low)


@kernel
def _finish_meld(sketch: Record, rules: Record, hand: Hand) -> None:
    """Completes the play being built with the fewest Wilds, and the naturals that have least other use."""
    draft, hand = being_built(sketch, rules), _with_wilds(hand, (hand.dug == WILD) + 0)
    while hand.dug != NONE or not is_complete(draft):
        cheapest, chosen, at_low = LAST_RESORT + 1, NONE, False
        for low in (False, True):
            faces = next_faces(draft, rules, low) & hand.faces
            while faces:
                face = lowest(faces)
                faces = without_lowest(faces)
                cost = 0
                if face == WILD and face != hand.dug:
                    cost = LAST_RESORT
                elif face < FIRST_HOLIDAY and face != hand.dug:
                    cost = 1 + (
                        run_links(hand, rules, face) if draft.suit == SET else tally(hand, face % MONTHS)
                    )
                if cost >= cheapest or (face == WILD and not hand.wilds) or _card_with(sketch, face) == NONE:
                    continue
                if can_finish(extended(draft, rules, face, low), spent(hand, face, face == hand.dug), rules):
                    cheapest, chosen, at_low = cost, face, low
        if chosen == NONE:  # the play was legal, so it ends within the Wilds that are really held
            hand = _with_wilds(hand, hand.wilds + 1)
        else:
            _table(sketch, rules, chosen, at_low)
            draft, hand = extended(draft, rules, chosen, at_low), spent(hand, chosen, chosen == hand.dug)
    close_play(sketch)


@kernel
def _open_new_meld(sketch: Record, rules: Record, hand: Hand) -> bool:
    """Opens a set, or else a run, if the hand has one."""
    openers = new_melds(sketch, rules, hand)
    if openers:
        sets = openers & -bit(NEW_SET - NEW_RUN)
        suit, month = divmod(lowest(sets if sets else openers), MONTHS)
        found_meld(sketch, suit, month)
    return openers != 0


@kernel
def _open_any_lay_off(sketch: Record, rules: Record, hand: Hand, own: bool) -> bool:
    for meld in range(sketch.melds):
        suited = (sketch.meld_owner[meld] == sketch.player) == own
        if suited and can_finish(lay_off(sketch, rules, sketch.player + 0, meld), hand, rules):
            open_lay_off(sketch, meld)
            return True
    return False


@kernel
def _open_for_dug(sketch: Record, rules: Record, hand: Hand) -> None:
    """Opens a play for the dug card: in the mover's area if it can, and a steal only if it must."""
    for own in (True, False):
        for wilds in range((hand.dug == WILD) + 0, hand.wilds + 1):
            frugal = _with_wilds(hand, wilds)
            if _open_any_lay_off(sketch, rules, frugal, own) or (
                own and _open_new_meld(sketch, rules, frugal)
            ):
                return
    for wild in range(WILDS):
        if price(sketch, rules, sketch.player + 0, wild) & bit(hand.dug):
            sketch.phase, sketch.target = STEALING, wild


@kernel
def finish_play(sketch: Record, rules: Record) -> None:
    """Does what the mover is bound to do before it may discard."""
    if sketch.phase == ACTING and sketch.dug == NONE:
        return
    hand = movers_hand(sketch, rules)
    if sketch.phase == ACTING:
        _open_for_dug(sketch, rules, hand)
    if sketch.phase == BUILDING:
        _finish_meld(sketch, rules, hand)
    elif sketch.phase == STEALING:
        faces = price(sketch, rules, sketch.player + 0, sketch.target + 0) & hand.faces
        card = _card_with(sketch, lowest(faces) if hand.dug == NONE else hand.dug)
        give_up(sketch, rules, sketch.player + 0, card)
        pay_for_wild(sketch, card)


@kernel
def _lay_off_singly(sketch: Record, rules: Record, hand: Hand, own: bool) -> bool:
    """Lays off every card that fits by itself, on runs before sets. Wilds follow them onto rivals' melds."""
    before = hand.size
    for sets in (False, True):
        for meld in range(sketch.melds):
            if (sketch.meld_owner[meld] == sketch.player) != own or (sketch.meld_suit[meld] == SET) != sets:
                continue
            draft = lay_off(sketch, rules, sketch.player + 0, meld)
            for low in (False, True):
                while hand.size > 1:
                    faces = next_faces(draft, rules, low) & hand.faces
                    specials = faces & ~NATURALS & ~bit(WILD)  # first, or a natural would close the gap
                    if specials and not is_complete(extended(draft, rules, lowest(specials), low)):
                        faces, specials = faces ^ specials, 0
                    face = lowest(specials if specials else faces)
                    if not faces or (face == WILD and (own or draft.bare or not hand.wilds)):
                        break
                    sketch.target = meld
                    _table(sketch, rules, face, low)
                    draft, hand = extended(draft, rules, face, low), _after(sketch, hand, face)
    close_play(sketch)
    return hand.size < before


@kernel
def _after(sketch: Record, hand: Hand, face: int) -> Hand:
    """`spent`, for a hand that goes on to other melds. Its `gaps` are left stale."""
    faces, tallies, gaps, wilds, birthdays, count, dug = spent(hand, face, hand.dug == face)
    if _card_with(sketch, face) == NONE:
        faces &= ~bit(face)
    return Hand(faces, tallies, gaps, wilds, birthdays, count, dug)


@kernel
def table_more(sketch: Record, rules: Record, spare: int, own: bool) -> bool:
    """Tables what it can in the mover's own area, or else on rivals' melds. Says whether there was any."""
    hand = _hand(sketch, rules, spare)
    before, wilds = hand.size, 0
    while hand.size > 1:
        frugal = _with_wilds(hand, wilds)
        opened = own and _open_new_meld(sketch, rules, frugal)
        if opened or (wilds and _open_any_lay_off(sketch, rules, frugal, own)):
            _finish_meld(sketch, rules, hand)
        elif wilds or not _lay_off_singly(sketch, rules, hand, own):
            if wilds == hand.wilds:
                break
            wilds += 1
            continue
        hand, wilds = _hand(sketch, rules, spare), 0
    return hand.size < before
