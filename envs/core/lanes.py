"""Compiled loops over many matches, or *lanes*. Each is specialised to a game by `Verbs.specialise`."""

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, copy_record
from sunwise.envs.compile.planes import scaled_bytes
from sunwise.envs.compile.streams import below, derive
from sunwise.envs.core.log import (
    DEAL,
    END,
    FIXED_DEAL,
    FULL,
    KEY_CELLS,
    LIMIT,
    POSITION,
    START,
    lacks_room,
    state_cells,
    write,
    write_begin,
    write_state,
)
from sunwise.envs.core.verbs import (
    PLAYING,
    ROUND_OVER,
    Array,
    begin,
    conceal,
    deal,
    describe,
    describe_hidden,
    encode,
    encode_state,
    legal,
    play,
    resample,
)

WAIT = -1  # the action of a lane that does not move in this step
STEADY = 10  # a loop over options that is mostly this long is quicker than a shorter one that varies


def begin_lanes(
    states: Array,
    rules: Array,
    setups: Array,
    lanes: Array,
    keys: Array,
    fixed: bool,
    tape: Array,
    marks: Array,
) -> int:
    for lane in lanes:
        if marks[lane, END] + 1 + KEY_CELLS > marks[lane, LIMIT]:
            return FULL
    for i, lane in enumerate(lanes):
        state = states[lane]
        if not fixed:
            clear_record(setups[lane])
        clear_record(state)
        begin(state, rules[0], keys[i], setups[lane])
        state.status = ROUND_OVER
        write_begin(tape, marks[lane], keys[i])
    return 0


def deal_lanes(
    states: Array,
    rules: Array,
    setups: Array,
    options: Array,
    counts: Array,
    fixed: bool,
    tape: Array,
    marks: Array,
) -> int:
    """After FULL, call it again for the lanes that are left."""
    for lane in range(len(states)):
        state, mark = states[lane], marks[lane]
        if state.status != ROUND_OVER:
            continue
        if mark[END] + (state_cells(state) if fixed else 1) > mark[LIMIT]:
            return FULL
        deal(state, rules[0], setups[lane])
        counts[lane] = legal(state, rules[0], options[lane])
        if fixed:
            write_state(tape, mark, FIXED_DEAL, state)
        elif mark[START] < mark[END]:
            write(tape, mark, DEAL + 0)
    return 0


def play_lanes(
    states: Array,
    rules: Array,
    actions: Array,
    options: Array,
    counts: Array,
    points: Array,
    status: Array,
    tape: Array,
    marks: Array,
) -> int:
    """Fills in each lane's points and status for this step, and counts the rounds that ended."""
    if len(states) and lacks_room(marks, 1, state_cells(states[0])):
        return FULL
    ended = 0
    for lane in range(len(states)):
        if actions[lane] == WAIT:
            continue
        state, mark = states[lane], marks[lane]
        if mark[START] == mark[END]:
            write_state(tape, mark, POSITION, state)
        write(tape, mark, actions[lane])
        for seat in range(points.shape[1]):
            points[lane, seat] = -state.scores[seat]
        play(state, rules[0], actions[lane])
        for seat in range(points.shape[1]):
            points[lane, seat] += state.scores[seat]
        status[lane] = state.status
        if state.status == PLAYING:
            counts[lane] = legal(state, rules[0], options[lane])
        else:
            counts[lane] = 0
            ended += 1
    return ended


def view_lanes(
    states: Array, rules: Array, lanes: Array, seats: Array, views: Array, options: Array, counts: Array
) -> None:
    """Views for any seats, with legal actions worked out from the view so that they reveal nothing."""
    for i, lane in enumerate(lanes):
        copy_record(views[i], states[lane])
        view = views[i]
        conceal(view, rules[0], seats[i])
        to_move = view.status == PLAYING and view.player == view.seat
        counts[i] = legal(view, rules[0], options[i]) if to_move else 0


def view_movers(states: Array, rules: Array, lanes: Array, views: Array) -> None:
    for i, lane in enumerate(lanes):
        copy_record(views[i], states[lane])
        conceal(views[i], rules[0], states[lane].player + 0)


def observe_lanes(states: Array, rules: Array, seats: Array, view: Array, out: Array) -> None:
    """Writes `cards` observations, through one reused `view`."""
    for lane in range(len(states)):
        copy_record(view[0], states[lane])
        conceal(view[0], rules[0], seats[lane])
        row = out[lane]
        for at in range(len(row)):
            row[at] = 0
        encode(view[0], rules[0], row)


def observe_bytes(states: Array, rules: Array, seats: Array, view: Array, scale: Array, out: Array) -> None:
    """`observe_lanes` into zeroed int8s."""
    for lane in range(len(states)):
        copy_record(view[0], states[lane])
        conceal(view[0], rules[0], seats[lane])
        encode(view[0], rules[0], scaled_bytes(out[lane], scale))


def observe_seat(
    states: Array, rules: Array, view: Array, options: Array, seat: int, count: int, out: Array, mask: Array
) -> None:
    """The first lane's `cards` observation and a mask of `count` of its options, into zeroed arrays."""
    copy_record(view[0], states[0])
    conceal(view[0], rules[0], seat)
    encode(view[0], rules[0], out)
    for i in range(count):
        mask[options[0, i]] = 1


def encode_views(views: Array, rules: Array, out: Array) -> None:
    for i in range(len(views)):
        encode(views[i], rules[0], out[i])


def describe_views(
    views: Array, rules: Array, options: Array, starts: Array, positions: Array, moves: Array
) -> None:
    for i in range(len(views)):
        start, stop = starts[i], starts[i + 1]
        describe(views[i], rules[0], options[i, : stop - start], positions[i], moves[start:stop])


def describe_hidden_lanes(states: Array, rules: Array, lanes: Array, out: Array) -> None:
    for i, lane in enumerate(lanes):
        describe_hidden(states[lane], rules[0], out[i])


def encode_states(states: Array, rules: Array, out: Array) -> None:
    for lane in range(len(states)):
        encode_state(states[lane], rules[0], out[lane])


def resample_views(views: Array, rules: Array, keys: Array, options: Array, counts: Array) -> None:
    for i in range(len(views)):
        resample(views[i], rules[0], keys[i])
        counts[i] = legal(views[i], rules[0], options[i]) if views[i].status == PLAYING else 0


@kernel
def first_illegal(actions: Array, options: Array, counts: Array) -> int:
    """The first lane whose action is not among its options, or -1."""
    least = min(options.shape[1], STEADY)
    for lane in range(len(actions)):
        found, action, count = False, actions[lane], counts[lane]
        for i in range(max(count, least)):
            found |= (options[lane, i] == action) & (i < count)
        if not found:
            return lane
    return -1


@kernel
def fill_masks(options: Array, counts: Array, masks: Array) -> None:
    for lane in range(len(counts)):
        for action in range(masks.shape[1]):
            masks[lane, action] = 0
        last = counts[lane] - 1
        for i in range(max(last + 1, STEADY) if last >= 0 else 0):
            masks[lane, np.uint16(options[lane, min(i, last)])] = 1


@kernel
def pick_uniformly(options: Array, counts: Array, key: int, actions: Array) -> None:
    for lane in range(len(counts)):
        actions[lane] = options[lane, below(derive(key, lane), counts[lane])]


@kernel
def clear_spare_options(options: Array, counts: Array) -> None:
    """Wipes what earlier movers left past each count: their options would give their hands away."""
    for lane in range(len(counts)):
        row = options[lane, counts[lane] :]
        for i in range(len(row)):
            row[i] = 0
