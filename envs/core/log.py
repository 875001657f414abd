"""What each lane has played since its match began: enough to replay it, at two bytes a move.

Every lane owns a stretch of one *tape*, and its row of *marks* says where. A cell is an action, or one
of the codes below with its data after it. No cell is written twice: a full tape is replaced by a new
one. So a copy of some marks, with the tape of that moment, is a past that never changes.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import record_bytes
from sunwise.envs.core.verbs import Array, Record

BEGIN = -1  # a match begins; its key follows
DEAL = -2  # a round is shuffled by that key
FIXED_DEAL = -3  # a round starts from the state that follows
POSITION = -4  # play goes on from the state that follows, and how it arose is not logged
KEY_CELLS = 4

# The columns of the marks. A lane has written tape[START:END], and may write up to LIMIT.
START, END, LIMIT = range(3)
LANE, MATCH = 3, 4  # its number, and how many matches it has begun
ORIGIN = 5  # 1 + which of `Log.origin` it was resampled from; else zero
COLUMNS = 6

FULL = -1  # what a loop returns if a lane needs a longer stretch
SPARE = 64


@kernel
def state_cells(state: Record) -> int:
    """What a code and a state take up."""
    return 1 + (len(record_bytes(state)) + 1) // 2


@kernel
def write(tape: Array, mark: Array, cell: int) -> None:
    tape[mark[END]] = cell
    mark[END] += 1


@kernel
def write_begin(tape: Array, mark: Array, key: int) -> None:
    mark[START], mark[ORIGIN] = mark[END], 0
    mark[MATCH] += 1
    write(tape, mark, BEGIN + 0)
    for cell in range(KEY_CELLS):
        write(tape, mark, key >> 16 * cell)


@kernel
def read_key(tape: Array, at: int) -> int:
    key = 0
    for cell in range(KEY_CELLS):
        key |= (tape[at + 1 + cell] & 0xFFFF) << 16 * cell
    return key


@kernel
def write_state(tape: Array, mark: Array, code: int, state: Record) -> None:
    source, at = record_bytes(state), mark[END]
    tape[at] = code
    tape[at + state_cells(state) - 1] = 0
    target = tape[at + 1 : at + state_cells(state)].view(np.uint8)
    for i in range(len(source)):
        target[i] = source[i]
    mark[END] += state_cells(state)


@kernel
def read_state(tape: Array, at: int, state: Record) -> None:
    source, target = tape[at + 1 : at + state_cells(state)].view(np.uint8), record_bytes(state)
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def lacks_room(marks: Array, cells: int, more_if_empty: int) -> bool:
    lacking = False
    for lane in range(len(marks)):
        empty = marks[lane, START] == marks[lane, END]
        lacking |= marks[lane, END] + cells + empty * more_if_empty > marks[lane, LIMIT]
    return lacking


@kernel
def _copy_stretches(old: Array, marks: Array, limits: Array, new: Array) -> None:
    for lane in range(len(marks)):
        start = limits[lane - 1] if lane else 0
        source, target = old[marks[lane, START] : marks[lane, END]], new[start : limits[lane]]
        for i in range(len(source)):
            target[i] = source[i]
        marks[lane, START], marks[lane, END], marks[lane, LIMIT] = start, start + len(source), limits[lane]


class Log:
    """The tape and marks of one set of tables."""

    def __init__(self, size: int, state_dtype: np.dtype) -> None:
        self.tape = np.empty(0, np.int16)
        self.marks = np.zeros((size, COLUMNS), np.int64)
        self.marks[:, LANE] = np.arange(size)
        self.state_cells = 1 + (state_dtype.itemsize + 1) // 2
        self.fixed = False  # whether a deal may come from a setup, so that its key would not give it again
        self.origin: Any = None  # the views that lanes were resampled from
        self.notes: Any = None  # what agents remember of these lanes

    def branch(self, marks: np.ndarray) -> Self:
        """A log for copies of some lanes. It reads this tape until it first writes."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), marks=marks, notes=None)
        marks[:, LIMIT], marks[:, LANE] = 0, np.arange(len(marks))
        return other

    def make_room(self) -> None:
        """Moves to a new tape, on which each lane can take a step and a deal. Finished matches are left."""
        lengths = self.marks[:, END] - self.marks[:, START]
        spare = SPARE + 2 * int(lengths.sum()) // len(lengths) + 2 * self.fixed * self.state_cells
        self._rewrite(2 * lengths + spare + (lengths == 0) * self.state_cells)

    def keep_room(self) -> None:
        """Makes room now if the next step might, since that cannot be done while threads are writing."""
        if lacks_room(self.marks, 2 + KEY_CELLS + max(self.fixed * self.state_cells, 1), self.state_cells):
            self.make_room()

    def _rewrite(self, widths: np.ndarray) -> None:
        limits = widths.cumsum()
        old, self.tape = self.tape, np.empty(limits[-1] if len(limits) else 0, np.int16)
        _copy_stretches(old, self.marks, limits, self.tape)

    def packed(self) -> Self:
        """A copy with nothing on its tape but these lanes' present matches."""
        other = self.branch(self.marks.copy())
        other._rewrite(self.marks[:, END] - self.marks[:, START])
        return other


class Past(NamedTuple):
    """Some lanes' matches up to one moment, hidden cards included. Only `narration` should read it."""

    log: Log
    tape: np.ndarray
    marks: np.ndarray

    def take(self, indices: Any) -> "Past":
        return Past(self.log, self.tape, self.marks.take(indices, axis=0))

    def as_log(self) -> Log:
        """For tables that go on from this moment."""
        log = self.log.branch(self.marks.copy())
        log.tape = self.tape
        return log

    def __reduce__(self) -> tuple[Any, ...]:
        log = self.as_log().packed()
        return Past, (log, log.tape, log.marks)
