"""What an action leads to by the end of the turn, as far as the mover's view can tell."""

from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.verbs import Record
from sunwise.envs.seasons.actions import STOCK, TAKE
from sunwise.envs.seasons.cards import BACKS, FACES, NATURALS, WHOLE_DECK, WILD, joined
from sunwise.envs.seasons.knowledge import unseen_by
from sunwise.envs.seasons.legal import price
from sunwise.envs.seasons.links import all_links, fitting, meld_makers, run_links, set_links
from sunwise.envs.seasons.melds import Hand, hand_of
from sunwise.envs.seasons.play import play
from sunwise.envs.seasons.scoring import HAND_MONTHS, area_points, count_of, hand_points
from sunwise.envs.seasons.state import ACTING, STATE, WILDS
from sunwise.envs.seasons.tabling import finish_play, table_more

NO_RIVAL = -(10**9)


class Scene(NamedTuple):
    """What is the same for all of a view's actions. Each `fits` is a set of faces."""

    live: tuple[int, int, int, int]  # by back: cards that are unseen or in a discard pile
    hand: Hand
    piles: Hand
    rivals_known: Hand
    own_fits: int
    rival_fits: int
    rival_wants: int  # what gives some rival a meld with its known cards
    steal_fits: int
    own_area: int  # points
    rival_areas: int
    rivals: int  # still in the match
    rival_hands: float  # their mean points, at a guess
    best_rival: float  # the highest total that one would have if the round ended, at a guess
    fewest_cards: int  # in a rival's hand
    pressure: float  # the sum over rivals of 1 / cards in hand
    tabled: tuple[int, int]  # by `_tabled`


class Stage(NamedTuple):
    """Where the mover would stand before its discard."""

    gain: int  # points added to its area
    gift: int  # points added to rivals' areas
    left: int  # cards in hand; one means going out
    burden: int  # their points
    wilds: int
    links: int
    outs: int  # live cards that fit its own melds
    makers: int  # other live cards that would give it a new meld


class Outlook(NamedTuple):
    bound: Stage  # after what the action commits the mover to
    own: Stage  # after also tabling all it can in its own area
    every: Stage  # after also laying off on rivals


class Shedding(NamedTuple):
    """What a card in hand goes with."""

    run_links: int
    set_links: int
    pile_run_links: int
    pile_set_links: int
    rival_run_links: int
    rival_set_links: int
    fits_own: bool
    fits_rival: bool
    wanted: bool
    steals: bool


@kernel
def guessed_hand_points(view: Record, rules: Record, seat: int) -> int:
    """A rival's known cards, with each of its others taken for a month card."""
    face_down = 0
    for back in range(BACKS):
        face_down += view.held[seat, back] - size(view.known[seat, back])
    return hand_points(view.known[seat], rules, seat) + face_down * rules.points[HAND_MONTHS]


@kernel
def hand_size(view: Record, seat: int) -> int:
    count = 0
    for back in range(BACKS):
        count += view.held[seat, back]
    return count


@kernel
def _tabled(view: Record, rules: Record) -> tuple[int, int]:
    """A count for the viewer's area and one for its rivals'. Any play there raises it, even a steal."""
    own = every = 0
    for seat in range(rules.players):
        count = count_of(view.areas[seat], WHOLE_DECK) + count_of(view.areas[seat], NATURALS)
        own, every = count if seat == view.seat else own, every + count
    return own, every - own


@kernel
def survey(view: Record, rules: Record) -> Scene:
    seat = view.seat + 0
    live, piles, known = scratch(BACKS, np.int64), scratch(BACKS, np.int64), scratch(BACKS, np.int64)
    for back in range(BACKS):
        piles[back] = known[back] = 0
        for at in range(view.pile_size[back]):
            piles[back] = joined(piles[back], bit(view.piles[back, at]))
        live[back] = piles[back]
        for deck in range(rules.players):
            live[back] = joined(live[back], unseen_by(view, seat, deck, back))
    fits = wants = steals = areas = hands = rivals = 0
    best, fewest, pressure = NO_RIVAL + 0, BACKS * FACES, 0.0
    for rival in range(rules.players):
        if rival == seat or not view.active & bit(rival):
            continue
        area, hand = area_points(view, rules, rival), guessed_hand_points(view, rules, rival)
        rivals, areas, hands = rivals + 1, areas + area, hands + hand
        best, fewest = max(best, view.scores[rival] + area + hand), min(fewest, hand_size(view, rival))
        pressure += 1 / max(hand_size(view, rival), 1)
        fits |= fitting(view, rules, rival)
        wants |= meld_makers(hand_of(view.known[rival], rules))
        for back in range(BACKS):
            known[back] = joined(known[back], view.known[rival, back])
    for wild in range(WILDS):
        steals |= price(view, rules, seat, wild)
    return Scene(
        (live[0], live[1], live[2], live[3]),
        hand_of(view.hands[seat], rules),
        hand_of(piles, rules),
        hand_of(known, rules),
        fitting(view, rules, seat),
        fits,
        wants,
        steals,
        area_points(view, rules, seat),
        areas,
        max(rivals, 1),
        hands / max(rivals, 1),
        best + 0.0,
        fewest,
        pressure,
        _tabled(view, rules),
    )


@kernel
def stage(sketch: Record, rules: Record, scene: Scene, spare: int) -> Stage:
    """How a sketch of the turn so far compares with the view that `scene` is of."""
    seat, (own, others) = sketch.seat + 0, _tabled(sketch, rules)
    gain, gift, fits = 0, 0, scene.own_fits
    if own != scene.tabled[0]:
        gain, fits = area_points(sketch, rules, seat) - scene.own_area, fitting(sketch, rules, seat)
    if others != scene.tabled[1]:
        gift -= scene.rival_areas
        for rival in range(rules.players):
            if rival != seat and sketch.active & bit(rival):
                gift += area_points(sketch, rules, rival)
    hand = hand_of(sketch.hands[seat], rules)
    makers = meld_makers(hand) & ~fits
    outs = more = 0
    for back in range(BACKS):
        live = scene.live[back] & ~sketch.hands[seat, back] & ~sketch.areas[seat, back]
        outs, more = outs + size(live & fits), more + size(live & makers)
    return Stage(
        gain,
        gift,
        hand.size + spare,
        hand_points(sketch.hands[seat], rules, seat) + spare * rules.points[HAND_MONTHS],
        hand.wilds,
        all_links(hand),
        outs,
        more,
    )


@kernel
def sketch_out(sketch: Record, view: Record, rules: Record, action: int) -> int:
    """Takes any legal action but a discard, and all that it binds the mover to. Returns the spare cards."""
    copy_record(sketch, view)
    if action < TAKE:
        sketch.phase = ACTING
        return 1
    play(sketch, rules, action)
    finish_play(sketch, rules)
    return 0


@kernel
def cards_left_after(view: Record, rules: Record, action: int) -> int:
    """`look_ahead(...).every.left`, without the work of the rest."""
    sketch = scratch(1, STATE)[0]
    spare = sketch_out(sketch, view, rules, action)
    for in_own_area in (True, False):
        table_more(sketch, rules, spare, in_own_area)
    return hand_size(sketch, view.seat + 0) + spare


@kernel
def look_ahead(view: Record, rules: Record, scene: Scene, action: int) -> Outlook:
    """For any legal action but a discard. A card from a stock counts as a month card that fits nowhere."""
    sketch = scratch(1, STATE)[0]
    spare = sketch_out(sketch, view, rules, action)
    bound = own = every = stage(sketch, rules, scene, spare)
    for in_own_area in (True, False):
        if table_more(sketch, rules, spare, in_own_area):
            every = stage(sketch, rules, scene, spare)
            own = every if in_own_area else own
    return Outlook(bound, own, every)


@kernel
def stock_odds(view: Record, rules: Record, scene: Scene, action: int) -> tuple[float, float, float, float]:
    """The chances that a stock's top fits the mover's melds, makes a new one, fits a rival's, or is Wild."""
    deck = rules.seat_of[action - STOCK]
    pool = unseen_by(view, view.seat + 0, deck, view.stock_backs[view.stock_top[deck]] - 1)
    makers, each = meld_makers(scene.hand) & ~scene.own_fits, 1 / size(pool)
    fits_rival = size(pool & scene.rival_fits & ~scene.own_fits & ~makers)
    return (
        size(pool & scene.own_fits) * each,
        size(pool & makers) * each,
        fits_rival * each,
        size(pool >> WILD) * each,
    )


@kernel
def shedding(rules: Record, scene: Scene, face: int, held: bool) -> Shedding:
    """`held` says whether the card is in the mover's hand, or else in a pile."""
    return Shedding(
        run_links(scene.hand, rules, face),
        set_links(scene.hand, face, held),
        run_links(scene.piles, rules, face),
        set_links(scene.piles, face, not held),
        run_links(scene.rivals_known, rules, face),
        set_links(scene.rivals_known, face, False),
        scene.own_fits & bit(face) != 0,
        scene.rival_fits & bit(face) != 0,
        scene.rival_wants & bit(face) != 0,
        scene.steal_fits & bit(face) != 0,
    )
