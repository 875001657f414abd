"""The `cards` observation and the whole state, as flat arrays.

Seats are counted from the observer's. A *card plane* has 54 entries for each back in play, in the
order of the action ids; a *face plane* adds the backs together.
"""

from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import inline_kernel, kernel
from sunwise.envs.compile.planes import add_plane, takes_bytes
from sunwise.envs.core.layout import Layout, Part, put, squash
from sunwise.envs.core.standings import seat_after
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.cards import BACKS, DECK_SIZE, FACES, MONTHS, NONE, WILD, wilds_in
from sunwise.envs.seasons.knowledge import unseen_by
from sunwise.envs.seasons.state import BUILDING, HAND_SIZE, PHASES, SET, SHORTEST_MELD, STEALING

MELD_ENTRIES = 6
PHASE_COUNT = len(PHASES)


def _table_parts(players: int) -> list[Part]:
    return [
        Part("piles", FACES * players),
        Part("deeper_wilds", players),
        Part("areas", FACES * players, high=2 * players),
        Part("melds", MELD_ENTRIES * ((DECK_SIZE * players - 1) // SHORTEST_MELD)),
        Part("wilds", 2 * 2 * players),
        Part("seasons", BACKS * players),
        Part("hand_backs", players * players),
        Part("stock_tops", players * players),
        Part("stock_sizes", players),
        Part("active", players),
        Part("to_move", players),
        Part("scores", players, low=-1),
        Part("phase", PHASE_COUNT),
        Part("dug", FACES + players),
        Part("stolen", players, high=2),
        Part("play_suit", SET + 1),
        Part("play_low", MONTHS),
        Part("play_high", MONTHS),
        Part("play_flags", 3),
        Part("stalemate"),
        Part("rounds_left"),
    ]


def cards_layout(players: int) -> Layout:
    return Layout(
        [
            Part("hand", FACES * players, high=2),
            Part("known", FACES * (players - 1), high=2 * players),
            Part("unseen", FACES * players, high=2 * players),
            *_table_parts(players),
        ]
    )


def state_layout(players: int) -> Layout:
    planes = FACES * players * players
    return Layout(
        [
            Part("hands", planes, high=2),
            Part("known", FACES * players, high=2 * players),
            Part("stocks", planes),
            *_table_parts(players),
        ]
    )


@kernel
def _count_in(out: Array, at: int, faces: int) -> None:
    add_plane(out, at, faces, FACES)
    if wilds_in(faces) == 2:
        out[at + WILD] += 1


@inline_kernel
def _put_faces(out: Array, at: int, rules: Record, cards: Array) -> int:
    for back in rules.season[: rules.players]:
        _count_in(out, at, cards[back])
    return at + FACES


@kernel
def _put_cards(out: Array, at: int, rules: Record, cards: Array) -> int:
    for back in rules.season[: rules.players]:
        _count_in(out, at + FACES * rules.plane[back], cards[back])
    return at + FACES * rules.players


@inline_kernel
def _put_piles(out: Array, at: int, record: Record, rules: Record) -> int:
    """A discard is 1 on top of its pile, 1/2 under one card, and so on."""
    for back in range(BACKS):
        plane, count = rules.plane[back], record.pile_size[back]
        for place in range(count):
            entry = at + FACES * plane + record.piles[back, place]
            if out[entry]:
                out[at + FACES * rules.players + plane] = out[entry]
            out[entry] = 1 / (count - place)
    return at + (FACES + 1) * rules.players


@inline_kernel
def _put_melds(out: Array, at: int, record: Record, rules: Record, observer: int) -> int:
    for meld in range(record.melds):
        row, place = at + MELD_ENTRIES * meld, record.meld_owner[meld] - observer
        out[row] = (1 + place + (rules.players if place < 0 else 0)) * 0.25
        out[row + 1] = (1 + record.meld_suit[meld]) * 0.2
        out[row + 2] = (1 + record.meld_month[meld]) * (1 / MONTHS)
        out[row + 3] = record.meld_span[meld] * (1 / 24)
        out[row + 4] = size(record.meld_holidays[meld]) * 0.25
        out[row + 5] = record.meld_birthdays[meld] * 0.25
    slots = (DECK_SIZE * rules.players - 1) // SHORTEST_MELD
    at += MELD_ENTRIES * slots
    for wild in range(2 * BACKS):
        if record.wild_meld[wild] != NONE:
            row = at + 4 * rules.plane[wild // 2] + 2 * (wild % 2)
            out[row], out[row + 1] = (
                (1 + record.wild_meld[wild]) / slots,
                (1 + record.wild_month[wild]) / MONTHS,
            )
    return at + 4 * rules.players


@inline_kernel
def _put_seats(out: Array, at: int, record: Record, rules: Record, observer: int) -> int:
    players = rules.players
    hand_backs = at + BACKS * players
    stock_tops = hand_backs + players * players
    counters = stock_tops + players * players
    for place in range(players):
        seat = seat_after(observer, place, players)
        out[at + BACKS * place + rules.season[seat]] = 1
        for other in range(players):
            back = rules.season[other]
            out[hand_backs + players * place + rules.plane[back]] = squash(record.held[seat, back], HAND_SIZE)
        top, end = record.stock_top[seat], record.stock_end[seat]
        if top < end:
            out[stock_tops + players * place + rules.plane[record.stock_backs[top] - 1]] = 1
        out[counters + place] = squash(end - top, DECK_SIZE)
        out[counters + players + place] = (record.active & bit(seat)) != 0
        out[counters + 2 * players + place] = record.player == seat
        out[counters + 3 * players + place] = squash(record.scores[seat], rules.target)
    return counters + 4 * players


@inline_kernel
def _put_turn(out: Array, at: int, record: Record, rules: Record) -> int:
    out[at + record.phase] = 1
    at += PHASE_COUNT
    if record.dug != NONE:
        out[at + record.dug % FACES] = out[at + FACES + rules.plane[record.dug // FACES]] = 1
    at += FACES + rules.players
    for back in range(BACKS):
        out[at + rules.plane[back]] += record.stolen[back]
    at += rules.players
    months, flags = at + SET + 1, at + SET + 1 + 2 * MONTHS
    if record.phase == BUILDING or record.phase == STEALING:
        stealing = record.phase == STEALING
        meld = record.wild_meld[record.target] if stealing else record.target
        low = record.wild_month[record.target] if stealing else record.meld_month[meld]
        above = 0 if stealing or record.meld_suit[meld] == SET else max(record.meld_span[meld] - 1, 0)
        out[at + record.meld_suit[meld]] = out[months + low] = out[
            months + MONTHS + (low + above) % MONTHS
        ] = 1
        out[flags], out[flags + 1] = record.founding, record.bare
        out[flags + 2] = record.meld_owner[meld] == record.player
    return flags + 3


@kernel
def rounds_left(record: Record, rules: Record) -> int:
    """The most rounds that can still be scored, this one included."""
    return min(rules.rounds if rules.rounds else rules.max_rounds, rules.max_rounds) - record.rounds_scored


@inline_kernel
def _put_table(out: Array, at: int, record: Record, rules: Record, observer: int) -> int:
    at = _put_piles(out, at, record, rules)
    for place in range(rules.players):
        at = _put_faces(out, at, rules, record.areas[seat_after(observer, place, rules.players)])
    at = _put_melds(out, at, record, rules, observer)
    at = _put_seats(out, at, record, rules, observer)
    at = _put_turn(out, at, record, rules)
    at = put(out, at, min(record.quiet_turns / (rules.stalemate_laps * max(size(record.active), 1)), 1.0))
    return put(out, at, squash(rounds_left(record, rules), 4))


@takes_bytes
@inline_kernel
def encode(view: Record, rules: Record, out: Array) -> int:
    seat = view.seat + 0
    at = _put_cards(out, 0, rules, view.hands[seat])
    for place in range(1, rules.players):
        at = _put_faces(out, at, rules, view.known[seat_after(seat, place, rules.players)])
    for place in range(rules.players):
        deck = seat_after(seat, place, rules.players)
        for back in rules.season[: rules.players]:
            _count_in(out, at, unseen_by(view, seat, deck, back))
        at += FACES
    return _put_table(out, at, view, rules, seat)


@kernel
def encode_state(state: Record, rules: Record, out: Array) -> int:
    """Seats are counted from seat 0. A stock's card is 1 on top, 1/2 under one card, and so on."""
    at = 0
    for seat in range(rules.players):
        at = _put_cards(out, at, rules, state.hands[seat])
    for seat in range(rules.players):
        at = _put_faces(out, at, rules, state.known[seat])
    for seat in range(rules.players):
        for place in range(state.stock_end[seat] - 1, state.stock_top[seat] - 1, -1):
            back, face = divmod(state.stocks[place] + 0, FACES)
            out[at + FACES * rules.plane[back] + face] = 1 / (1 + place - state.stock_top[seat])
        at += FACES * rules.players
    return _put_table(out, at, state, rules, 0)
