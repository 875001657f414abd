"""One match, as an export keeps and plays it. The rules check no bounds, so these kernels check all input.

Each gives a count, or one of the `ERRORS`. A list is written as far as it fits, and counted whole.
"""

from typing import NamedTuple

import numpy as np

from sunwise.app.export.engine import (
    ILLEGAL_ACTION,
    NOT_STARTED,
    OUT_OF_RANGE,
    OVER,
    Field,
    fix_deal,
    list_deal,
    read_field,
)
from sunwise.app.export.seeds import AGENT, DEALS, key_of
from sunwise.envs.compile.bits import as_int64
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, copy_record, scratch
from sunwise.envs.compile.streams import derive
from sunwise.envs.core import log
from sunwise.envs.core.lists import put_item, put_items, put_members
from sunwise.envs.core.log import COLUMNS, END, write, write_begin
from sunwise.envs.core.narration import narrate_lanes, replay
from sunwise.envs.core.verbs import (
    NOBODY,
    PLAYING,
    ROUND_OVER,
    TERMINATED,
    Array,
    Record,
    begin,
    conceal,
    deal,
    legal,
    play,
)

MOST_GIVEN = 600  # cards and breaks, in fixed deals
SEED, FIRST, GIVEN, AGENT_KEY, NOTES = range(5)
FIELDS = (
    Field("seat", "one", "The seat whose view this is."),
    Field("player", "one", "The seat to move, as far as this seat can tell."),
    Field("round", "one", "The round's number, from 1."),
    Field("over", "flag", "Whether the match has ended."),
    Field("scores", "list", "By seat: the running total."),
    Field("winners", "list", "The seats that have won the match, or share the win."),
)
SEAT, PLAYER, ROUND, IS_OVER, SCORES, WINNERS, OWN_FIELDS = range(len(FIELDS) + 1)
PARTS = "starter", "deal", "actions", "scores"  # of a round in a record
STARTER, DEAL, ACTIONS, POINTS = range(len(PARTS))
_LONGEST_DEAL = 256


class Match(NamedTuple):
    """All zeros until it is started. What follows `tape` is only room to work in."""

    notes: np.ndarray
    given: np.ndarray  # the cards that it was started with
    states: np.ndarray  # the one state
    setups: np.ndarray
    marks: np.ndarray
    tape: np.ndarray  # as in a `Log`, but the setup stands in for its fixed deals
    spare_states: np.ndarray
    spare_setups: np.ndarray
    spare_given: np.ndarray
    options: np.ndarray


def new_match(state: np.dtype, setup: np.dtype, most_legal: int, cells: int) -> Match:
    given, states, setups = (MOST_GIVEN, np.int32), (1, state), (1, setup)
    kept = (
        (NOTES, np.int64),
        given,
        states,
        setups,
        ((1, COLUMNS), np.int64),
        (1 + log.KEY_CELLS + cells, np.int16),
    )
    return Match(*(np.zeros(*each) for each in (*kept, (4, state), setups, given, (most_legal, np.int16))))


def deal_first(state: Record, rules: Record, setup: Record, seed: int, first: int, cards: Array) -> int:
    """Fills in the setup and the state, as `reset` would."""
    if not NOBODY <= first < rules.players:
        return OUT_OF_RANGE
    clear_record(setup)
    error = fix_deal(rules, first, cards, setup)
    if error:
        return error
    clear_record(state)
    begin(state, rules, derive(derive(key_of(seed, DEALS), as_int64(0)), as_int64(0)), setup)
    deal(state, rules, setup)
    return 0


def advance(state: Record, rules: Record, setup: Record, options: Array, action: int) -> int:
    """Takes the action if it is legal. Gives 1 if it then deals the next round."""
    if state.status != PLAYING:
        return OVER
    is_legal = False
    for at in range(legal(state, rules, options)):
        is_legal |= options[at] == action
    if not is_legal:
        return ILLEGAL_ACTION
    play(state, rules, action)
    if state.status != ROUND_OVER:
        return 0
    deal(state, rules, setup)
    return 1


def start(match: Match, rules: Array, seed: int, first: int, cards: Array) -> int:
    error = deal_first(match.spare_states[0], rules[0], match.spare_setups[0], seed, first, cards)
    if error:
        return error
    copy_record(match.states[0], match.spare_states[0])
    copy_record(match.setups[0], match.spare_setups[0])
    notes, mark = match.notes, match.marks[0]
    notes[SEED], notes[FIRST], notes[AGENT_KEY] = seed, first, key_of(seed, AGENT)
    notes[GIVEN], mark[END] = put_items(match.given, as_int64(0), cards), 0
    write_begin(match.tape, mark, match.states[0].key)
    write(match.tape, mark, log.DEAL + 0)
    return 0


def take_action(match: Match, rules: Array, action: int) -> int:
    if not match.states[0].round:
        return NOT_STARTED
    dealt = advance(match.states[0], rules[0], match.setups[0], match.options, action)
    for cell in range(1 + dealt if dealt >= 0 else 0):
        write(match.tape, match.marks[0], log.DEAL if cell else action)
    return min(dealt, 0)


@kernel
def seat_to_move(match: Match) -> int:
    state = match.states[0]
    return NOT_STARTED if not state.round else state.player + 0 if state.status == PLAYING else OVER


def legal_actions(match: Match, rules: Array, out: Array) -> int:
    if match.states[0].status != PLAYING or not match.states[0].round:
        return 0 if match.states[0].round else NOT_STARTED
    return put_items(out, as_int64(0), match.options[: legal(match.states[0], rules[0], match.options)])


def look(match: Match, rules: Record, seat: int) -> int:
    """Makes the last of the spare states this seat's view."""
    if not match.states[0].round or not 0 <= seat < rules.players:
        return OUT_OF_RANGE if match.states[0].round else NOT_STARTED
    copy_record(match.spare_states[3], match.states[0])
    conceal(match.spare_states[3], rules, seat)
    return 0


def view_field(match: Match, rules: Array, seat: int, field: int, index: int, out: Array) -> int:
    error = look(match, rules[0], seat)
    if error:
        return error
    view, none = match.spare_states[3], as_int64(0)
    if field < 0 or index < 0:
        return OUT_OF_RANGE
    if field >= OWN_FIELDS:
        return read_field(view, rules[0], field - OWN_FIELDS, index, out)
    if field == SCORES:
        return put_items(out, none, view.scores[: rules[0].players])
    if field == WINNERS:
        return put_members(out, none, view.winners + 0)
    return put_item(
        out, none, (seat, view.player + 0, view.round + 0, (view.status >= TERMINATED) + 0)[field]
    )


def history(match: Match, rules: Array, seat: int, rows: Array) -> int:
    error = look(match, rules[0], seat)
    if error:
        return error
    starts, players, views = scratch(2, np.int64), rules[0].players, match.spare_states[3:]
    origin = rows[:0], starts[:0], scratch(1, np.int8)
    narrate_lanes(
        views,
        rules,
        players,
        players < 0,
        match.tape,
        match.marks,
        origin,
        match.spare_states,
        match.setups,
        rows,
        starts,
    )
    return starts[1]


def round_part(match: Match, rules: Array, number: int, part: int, out: Array) -> int:
    """One of the PARTS of a round. The deal shows every hidden card."""
    if not (1 <= number <= match.states[0].round and 0 <= part <= POINTS):
        return OUT_OF_RANGE if match.states[0].round else NOT_STARTED
    state, dealt, at, count = match.spare_states[0], match.spare_states[1], 0, 0
    while at < match.marks[0, END]:
        cell = match.tape[at] + 0
        if cell == log.DEAL and state.round == number:
            break
        at = replay(state, rules[0], match.setups[0], match.tape, at)
        if cell == log.DEAL:
            copy_record(dealt, state)
        elif part == ACTIONS and state.round == number:
            count = put_item(out, count, cell)
    if part == DEAL:
        cards = scratch(_LONGEST_DEAL, np.int64)
        return put_items(out, count, cards[: list_deal(dealt, rules[0], cards)])
    for seat in range(rules[0].players if part == POINTS and state.rounds_scored == number else 0):
        count = put_item(out, count, state.scores[seat] - dealt.scores[seat])
    return put_item(out, count, dealt.starter + 0) if part == STARTER else count
