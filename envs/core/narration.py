"""Replays a lane's log, and tells it as one seat saw it. A game narrates from that seat's views alone."""

import numpy as np

from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, copy_record
from sunwise.envs.core import events, log
from sunwise.envs.core.events import NONE, ROW, Told, digest, keep_private, tell
from sunwise.envs.core.game import Game
from sunwise.envs.core.log import END, KEY_CELLS, ORIGIN, START, Past, read_key, read_state, state_cells
from sunwise.envs.core.verbs import (
    ROUND_OVER,
    TERMINATED,
    Array,
    Record,
    begin,
    conceal,
    deal,
    narrate,
    narrate_start,
    play,
)

NOTHING_TOLD = Told(np.empty(0, ROW), np.zeros(1, np.int64))


def replay(state: Record, rules: Record, no_setup: Record, tape: Array, at: int) -> int:
    """Applies the log's entry at `at` to the state, and returns where the next one is."""
    cell = tape[at] + 0
    if cell >= 0:
        play(state, rules, cell)
    elif cell == log.DEAL:
        deal(state, rules, no_setup)
    elif cell == log.BEGIN:
        clear_record(state)
        begin(state, rules, read_key(tape, at), no_setup)
        state.status = ROUND_OVER
        return at + 1 + KEY_CELLS
    else:
        read_state(tape, at, state)
        return at + state_cells(state)
    return at + 1


@kernel
def _tell_scores(before: Record, after: Record, players: int, rows: Array, at: int) -> int:
    for seat in range(players if after.rounds_scored > before.rounds_scored else 0):
        at = tell(rows, at, events.SCORE, seat, NONE, NONE, after.scores[seat] - before.scores[seat])
        lines = after.made[seat] + 0
        while lines:
            at = tell(rows, at, events.LINE, seat, NONE, NONE, lowest(lines))
            lines = without_lowest(lines)
    if after.status >= TERMINATED:
        at = tell(rows, at, events.END, NONE, NONE, NONE, after.winners + 0)
    return at


@kernel
def _inherit(earlier: Array, own: bool, rows: Array, at: int) -> int:
    """A resampled lane keeps its seat's history. The other seats get the public part of it."""
    for i in range(len(earlier)):
        if own or not earlier[i].private:
            if at < len(rows):
                copy_record(rows[at], earlier[i])
            at += 1
    return at


def narrate_lanes(
    views: Array,
    rules: Array,
    players: int,
    latest: bool,
    tape: Array,
    marks: Array,
    origin: tuple[Array, Array, Array],
    work: Array,
    no_setup: Array,
    rows: Array,
    starts: Array,
) -> None:
    state, before, after = work[0], work[1], work[2]
    origin_rows, origin_starts, origin_seats = origin
    at = 0
    for i in range(len(views)):
        seat, place, end = views[i].seat + 0, marks[i, START], marks[i, END]
        source, known = marks[i, ORIGIN] - 1, False
        if source >= 0:
            known = origin_seats[source] == seat
            at = _inherit(origin_rows[origin_starts[source] : origin_starts[source + 1]], known, rows, at)
        unlogged = place == end
        while unlogged or place < end:
            cell, mover = log.POSITION if unlogged else tape[place] + 0, state.player + 0
            if unlogged:
                copy_record(after, views[i])
                unlogged = False
            else:
                place = replay(state, rules[0], no_setup[0], tape, place)
                if cell == log.BEGIN or (latest and state.round < views[i].round):
                    continue
                copy_record(after, state)
                conceal(after, rules[0], seat)
            if cell >= 0:
                at = narrate(before, after, rules[0], mover, cell, rows, at)
                at = _tell_scores(before, after, players, rows, at)
            elif cell != log.POSITION:
                at = tell(rows, at, events.DEAL, after.starter + 0, NONE, NONE, after.round + 0)
                at = narrate_start(after, rules[0], rows, at)
            elif not known:
                first = at
                at = tell(rows, at, events.POSITION, NONE, NONE, NONE, digest(after))
                at = keep_private(rows, first, narrate_start(after, rules[0], rows, at))
            copy_record(before, after)
        starts[i + 1] = at


def tell_past(
    game: Game, views: np.ndarray, past: Past, latest: bool, origin: Told, origin_seats: np.ndarray
) -> Told:
    """The history of each view. With `latest`, rounds before the present one may be left out."""
    loop = game.verbs.specialise(narrate_lanes, replay=game.verbs.specialise(replay))
    work, no_setup = np.zeros(3, game.state_dtype), np.zeros(1, game.setup_dtype)
    starts = np.zeros(len(views) + 1, np.int64)
    cells = 0 if latest else int((past.marks[:, END] - past.marks[:, START]).sum())
    size = game.history_length * len(views) + 5 * cells + len(origin.rows)
    given = views, game.rules, game.players, latest, past.tape, past.marks, (*origin, origin_seats)
    while True:
        rows = np.empty(size, ROW)
        loop(*given, work, no_setup, rows, starts)
        if starts[-1] <= size:
            return Told(rows[: starts[-1]], starts)
        size = starts[-1]
