"""Features of a position: from the mover's view for a policy, and of the hidden cards for a critic.

Points are squashed so that ordinary play spreads over about ±1 and nothing leaves that range far behind.
"""

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.layout import Layout, Part, put
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.appraisal import WEIGHTS, danger, rival_outs, verdict
from sunwise.envs.seasons.cards import BACKS, BIRTHDAY, FACES, HOLIDAYS, NONE, WILD, wilds_in
from sunwise.envs.seasons.encode import PHASE_COUNT, rounds_left
from sunwise.envs.seasons.links import all_links, fitting, meld_makers
from sunwise.envs.seasons.melds import hand_of
from sunwise.envs.seasons.outlook import Scene, Stage, guessed_hand_points, hand_size
from sunwise.envs.seasons.scoring import area_points, count_of, hand_points
from sunwise.envs.seasons.state import BUILDING, SEATS, SET, WILDS

SEAT_FEATURES = (
    *("in_match", "cards", "nearly_out", "known_cards", "known_wilds", "hand_points", "area_points"),
    *("sets", "runs", "outs", "stock", "deck_cards", "progress"),
)
PER_SEAT = len(SEAT_FEATURES)


def signed(*names: str) -> list[Part]:
    return [Part(name, low=-2, high=2) for name in names]


# Rivals are in turn order, and those who are out of the match or absent leave zeros at the end.
POSITION = Layout(
    [
        *(
            part
            for who in ("own", "rival_1", "rival_2", "rival_3")
            for part in signed(*(f"{who}.{name}" for name in SEAT_FEATURES))
        ),
        Part("phase", PHASE_COUNT),
        *signed("dug", "founding", "building_own", "stolen"),
        *signed("hand_points", "wilds", "holidays", "birthdays", "links", "makers", "tabled_birthdays"),
        *signed("danger", "fewest_cards", "rival_outs", "margin", "lead", "lead_after", "verdict"),
        *signed("pile_cards", "pile_wilds", "pile_outs", "tabled_wilds", "can_steal"),
        *signed("turns", "stalemate", "rounds_left", "last_round"),
    ]
)

HIDDEN = Layout(
    [
        *signed("next_card.fits", "next_card.makes_meld", "next_card.wild", "rival_hands"),
        *(
            part
            for who in ("rival_1", "rival_2", "rival_3")
            for part in signed(*(f"{who}.{name}" for name in ("wilds", "links", "stuck", "next_card_helps")))
        ),
    ]
)


@kernel
def scaled(value: float, typical: float) -> float:
    """1 at a typical large value, and never as much as 2."""
    return 2 * value / (abs(value) + typical)


@kernel
def _put_seat(out: Array, at: int, view: Record, rules: Record, scene: Scene, seat: int) -> int:
    sets = runs = known = wilds = deck = outs = 0
    for meld in range(view.melds):
        if view.meld_owner[meld] == seat:
            sets += view.meld_suit[meld] == SET
            runs += view.meld_suit[meld] != SET
    fits = fitting(view, rules, seat)
    for back in range(BACKS):
        known, wilds = known + size(view.known[seat, back]), wilds + wilds_in(view.known[seat, back])
        deck, outs = deck + size(view.areas[seat, back]), outs + size(scene.live[back] & fits)
    cards, stock = hand_size(view, seat), view.stock_end[seat] - view.stock_top[seat]
    deck += cards + stock + view.pile_size[rules.season[seat]]
    for value in (
        1.0,
        scaled(cards, 12),
        1 / max(cards, 1),
        scaled(known, 8),
        scaled(wilds, 2),
        scaled(guessed_hand_points(view, rules, seat), 60),
        scaled(area_points(view, rules, seat), 120),
        scaled(sets, 4),
        scaled(runs, 4),
        scaled(outs, 25),
        scaled(stock, 40),
        scaled(deck - 55, 25),
        scaled(view.scores[seat], rules.target),
    ):
        at = put(out, at, value)
    return at


@kernel
def describe_position(view: Record, rules: Record, scene: Scene, now: Stage, out: Array) -> None:
    seat, at, lead = view.seat + 0, 0, 10**9
    for place in range(rules.players):
        other = (seat + place) % rules.players
        if other == seat or view.active & bit(other):
            at = _put_seat(out, at, view, rules, scene, other)
            lead = min(lead, view.scores[seat] - view.scores[other]) if place else lead
    at = SEATS * PER_SEAT
    out[at + view.phase] = 1
    at += PHASE_COUNT
    stolen = tabled_wilds = 0
    for back in range(BACKS):
        stolen += view.stolen[back]
    for wild in range(WILDS):
        tabled_wilds += view.wild_meld[wild] != NONE
    margin = scene.own_area + now.burden - scene.rival_areas / scene.rivals - scene.rival_hands
    for value in (
        (view.dug != NONE) * 1.0,
        view.founding * 1.0,
        (view.phase == BUILDING and view.meld_owner[view.target] == seat) * 1.0,
        scaled(stolen, 1),
        scaled(now.burden, 60),
        scaled(now.wilds, 2),
        scaled(size(scene.hand.faces & HOLIDAYS), 2),
        scaled(scene.hand.birthdays, 1),
        scaled(now.links, 10),
        scaled(now.makers, 20),
        scaled(count_of(view.areas[seat], bit(BIRTHDAY)), 1),
        danger(scene, WEIGHTS),
        scaled(scene.fewest_cards, 8),
        scaled(rival_outs(scene), 25),
        scaled(margin, 100),
        scaled(lead, 150),
        scaled(view.scores[seat] + scene.own_area + now.burden - scene.best_rival, 150),
        verdict(view, rules, scene, now.burden, 0) * 1.0,
        scaled(scene.piles.size, 12),
        scaled(scene.piles.wilds, 1),
        scaled(size(scene.piles.faces & scene.own_fits), 2),
        scaled(tabled_wilds, 4),
        (scene.hand.faces & scene.steal_fits != 0) * 1.0,
        scaled(view.turns + 0, 30),
        scaled(view.quiet_turns + 0, rules.stalemate_laps * (scene.rivals + 1)),
        1 / max(rounds_left(view, rules), 1),
        (rounds_left(view, rules) == 1) * 1.0,
    ):
        at = put(out, at, value)


@kernel
def _next_face(state: Record, seat: int) -> int:
    """The top of a seat's stock as a set of faces."""
    top = state.stock_top[seat]
    return bit(state.stocks[top] % FACES) if top < state.stock_end[seat] else 0


@kernel
def describe_hidden(state: Record, rules: Record, out: Array) -> None:
    seat, anywhere = state.player + 0, 0
    for other in range(rules.players):
        anywhere |= fitting(state, rules, other)
    coming = _next_face(state, seat)
    out[0] = coming & fitting(state, rules, seat) != 0
    out[1] = coming & meld_makers(hand_of(state.hands[seat], rules)) != 0
    out[2] = coming == bit(WILD)
    at, rivals, surprise = 4, 0, 0
    for place in range(1, rules.players):
        rival = (seat + place) % rules.players
        if state.active & bit(rival):
            hand = hand_of(state.hands[rival], rules)
            stuck = hand.size - hand.wilds - count_of(state.hands[rival], anywhere)
            helps = _next_face(state, rival) & (anywhere | meld_makers(hand) | bit(WILD)) != 0
            for value in scaled(hand.wilds, 2), scaled(all_links(hand), 10), scaled(stuck, 6), helps * 1.0:
                at = put(out, at, value)
            surprise += hand_points(state.hands[rival], rules, rival) - guessed_hand_points(
                state, rules, rival
            )
            rivals += 1
    out[3] = scaled(surprise / max(rivals, 1), 25)
