"""Many matches of one game, with no observations or restarts. Everything that plays is built on this."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sunwise.configs.errors import InputError
from sunwise.envs.compile.direct import entry_point
from sunwise.envs.core import lanes
from sunwise.envs.core.concealed import new_records, take_records
from sunwise.envs.core.game import Game
from sunwise.envs.core.log import END, FULL, MATCH, ORIGIN, START, Log, Past
from sunwise.envs.core.view import Views

_BY_LANE = "states", "setups", "options", "counts", "marks"


class Outcome(NamedTuple):
    """What one step did in each lane."""

    points: np.ndarray  # lanes × seats, scored in this step
    status: np.ndarray  # PLAYING unless this step ended a round or the match
    ended: int  # how many lanes are not PLAYING


class Loops(NamedTuple):
    begin: Callable[..., int]
    deal: Callable[..., int]
    play: Callable[..., int]
    observe: Callable[..., None]


class Tables:
    """`size` lanes. A step is `play` and then `deal`; between them a finished round can be inspected.

    `options[lane, :counts[lane]]` are a lane's legal actions. A finished lane has none.
    Moves are logged for views' histories, so code that changes `states` after a deal or a move must
    call `forget_past`.
    """

    def __init__(self, game: Game, size: int) -> None:
        self.game = game
        self.states = np.zeros(size, game.state_dtype)
        self.setups = np.zeros(size, game.setup_dtype)
        self.options = np.zeros((size, game.max_legal), np.int16)
        self.counts = np.zeros(size, np.int64)
        self.log = Log(size, game.state_dtype)
        self.marks = self.log.marks  # of these lanes, which may be a part of the log's
        self._view = np.zeros(1, game.state_dtype)

    @classmethod
    def dealt(cls, game: Game, keys: np.ndarray) -> Self:
        """A new match for each key."""
        tables = cls(game, len(keys))
        tables.begin(np.arange(len(keys)), keys)
        return tables

    @classmethod
    def ended(cls, game: Game, states: np.ndarray, past: Past) -> Self:
        """Lanes as they stood at the end of a round."""
        tables = cls(game, len(states))
        tables.states, tables.log = states, past.as_log()
        tables.marks = tables.log.marks
        return tables

    @classmethod
    def resampled(cls, views: Views, keys: np.ndarray) -> Self:
        """A lane for each view, with the cards that it cannot see dealt afresh by its key."""
        game, tables = views.game, cls(views.game, len(views))
        tables.states = take_records(views.records, np.arange(len(views)))
        resample = game.verbs.specialise(lanes.resample_views)
        resample(tables.states, game.rules, keys, tables.options, tables.counts)
        tables.log.origin, tables.marks[:, ORIGIN] = views, np.arange(1, len(views) + 1)
        return tables

    def __len__(self) -> int:
        return len(self.states)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves compiled code out of copies and pickles, and copies states with their padding."""
        kept = {name: value for name, value in vars(self).items() if name != "_loops"}
        log = self.log.branch(self.marks.copy()).packed()
        return {**kept, "states": self.states.view(np.uint8), "log": log, "marks": log.marks}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept, states=kept["states"].view(kept["game"].state_dtype))

    def saved(self) -> dict[str, np.ndarray]:
        """Plain arrays for a checkpoint, of tables whose deals are not fixed."""
        log = self.log.packed()
        arrays = {f"states/{name}": self.states[name].copy() for name in self.states.dtype.names or ()}
        return arrays | {"options": self.options, "counts": self.counts, "tape": log.tape, "marks": log.marks}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Takes back what `saved` gave. Without a log, histories begin here."""
        for name in self.states.dtype.names or ():
            self.states[name] = arrays[f"states/{name}"]
        self.options[:], self.counts[:] = arrays["options"], arrays["counts"]
        self.forget_past()
        if "tape" in arrays:
            self.log.tape, self.marks[:] = np.array(arrays["tape"], np.int16), arrays["marks"]

    def forget_past(self, which: np.ndarray | slice = slice(None)) -> None:
        """Makes these lanes new matches, whose histories begin with the states that they next move from."""
        self.marks[which, START], self.marks[which, ORIGIN] = self.marks[which, END], 0
        self.marks[which, MATCH] += 1

    def past(self, which: np.ndarray) -> Past:
        return Past(self.log, self.log.tape, self.marks.take(which, axis=0))

    @cached_property
    def _loops(self) -> Loops:
        templates = lanes.begin_lanes, lanes.deal_lanes, lanes.play_lanes, lanes.observe_lanes
        return Loops(*map(self.game.verbs.specialise, templates))

    @property
    def player(self) -> np.ndarray:
        """The seat to move in each lane."""
        return self.states["player"].astype(np.int64)

    @property
    def scores(self) -> np.ndarray:
        """Running totals, lanes × seats."""
        return self.states["scores"][:, : self.game.players].copy()

    def _with_lanes(self, pick: Callable[[np.ndarray], np.ndarray]) -> Self:
        other = object.__new__(type(self))
        lanes = {name: pick(getattr(self, name)) for name in _BY_LANE}
        vars(other).update(vars(self), **lanes, _view=new_records(1, self.game.state_dtype))
        return other

    def part(self, span: slice) -> Self:
        """Tables that share these lanes' memory, for one thread to work on."""
        return self._with_lanes(lambda array: array[span])

    def take(self, which: np.ndarray) -> Self:
        """A copy of the chosen lanes."""
        other = self._with_lanes(lambda array: take_records(array, which))
        other.log = self.log.branch(other.marks)
        return other

    def begin(self, which: np.ndarray, keys: np.ndarray, setups: np.ndarray | None = None) -> None:
        """Starts and deals a new match in each lane of `which`. Equal keys give equal shuffles."""
        log, given = self.log, setups is not None
        if setups is not None:
            self.setups[which] = setups
            log.fixed = log.fixed or bool(setups.tobytes().strip(b"\0"))
        lanes = self.states, self.game.rules, self.setups, which, keys, given
        while self._loops.begin(*lanes, log.tape, self.marks) == FULL:
            log.make_room()
        self.deal()

    def play(self, actions: np.ndarray) -> Outcome:
        """Takes an int64 action in each lane, or WAIT. They must be legal: see `checked_actions`."""
        points = np.zeros((len(actions), self.game.players), np.int32)
        status = np.zeros(len(actions), np.int8)
        log, given = (
            self.log,
            (self.states, self.game.rules, actions, self.options, self.counts, points, status),
        )
        while (ended := self._loops.play(*given, log.tape, self.marks)) == FULL:
            log.make_room()
        return Outcome(points, status, ended)

    def mover(self) -> Callable[[int], Outcome | None]:
        """`play` for one lane, to call many times. It gives an outcome only for a move that ends a round."""
        game, log, marks = self.game, self.log, self.marks
        actions, points, status = (
            np.zeros(1, np.int64),
            np.zeros((1, game.players), np.int32),
            np.zeros(1, np.int8),
        )
        kept = self.states, game.rules, actions, self.options, self.counts, points, status
        loop = entry_point(self._loops.play, (game.state_dtype, game.rules.dtype), *kept, log.tape, marks)
        play, cell = partial(loop, *kept), actions.data

        def move(action: int) -> Outcome | None:
            cell[0] = action
            while (ended := play(log.tape, marks)) == FULL:
                log.make_room()
            return Outcome(points, status, ended) if ended else None

        return move

    def deal(self, setups: np.ndarray | None = None) -> None:
        """Starts the next round in each lane that has just finished one, from these setups if given."""
        log = self.log
        if setups is not None:
            self.setups[:], log.fixed = setups, True
        lanes = self.states, self.game.rules, self.setups, self.options, self.counts
        while self._loops.deal(*lanes, log.fixed, log.tape, self.marks) == FULL:
            log.make_room()

    def views(self, which: np.ndarray | None = None, seats: np.ndarray | None = None) -> Views:
        """Views of the chosen lanes (default: all) for the given seats (default: each lane's mover)."""
        game = self.game
        which = np.arange(len(self)) if which is None else which
        records = new_records(len(which), game.state_dtype)
        if seats is None:
            game.verbs.specialise(lanes.view_movers)(self.states, game.rules, which, records)
            options, counts = self.options.take(which, axis=0), self.counts[which]
            lanes.clear_spare_options(options, counts)
            return Views(game, records, options, counts, self.past(which))
        options, counts = np.zeros((len(which), game.max_legal), np.int16), np.empty_like(which)
        view = game.verbs.specialise(lanes.view_lanes)
        view(self.states, game.rules, which, seats, records, options, counts)
        return Views(game, records, options, counts, self.past(which))

    def revealed(self) -> Views:
        """Each lane with nothing concealed, for onlookers. Such a view has no seat and no legal actions."""
        records = take_records(self.states, np.arange(len(self)))
        return Views(self.game, records, np.zeros_like(self.options), np.zeros_like(self.counts))

    def observe_cards(self, seats: np.ndarray, out: np.ndarray) -> None:
        self._loops.observe(self.states, self.game.rules, seats, self._view, out)

    def observer(self) -> Callable[[int, int, np.ndarray, np.ndarray], None]:
        """`lanes.observe_seat` for these tables, to call many times with contiguous float32s and int8s."""
        game, kept = self.game, (self.states, self.game.rules, self._view, self.options)
        example = *kept, 0, 0, np.empty(0, np.float32), np.empty(0, np.int8)
        loop = game.verbs.specialise(lanes.observe_seat)
        return partial(entry_point(loop, (game.state_dtype, game.rules.dtype), *example), *kept)

    def observe_bytes(self, seats: np.ndarray, scale: np.ndarray, out: np.ndarray) -> None:
        out.fill(0)
        self.game.verbs.specialise(lanes.observe_bytes)(
            self.states, self.game.rules, seats, self._view, scale, out
        )

    def encoded_states(self) -> np.ndarray:
        """Each lane's whole state, hidden cards included."""
        out = np.zeros((len(self), self.game.state_layout.size), np.float32)
        self.game.verbs.specialise(lanes.encode_states)(self.states, self.game.rules, out)
        return out

    def hidden_features(self, which: np.ndarray) -> np.ndarray:
        """Features of what each chosen lane's mover cannot see."""
        out = np.zeros((len(which), self.game.hidden_layout.size), np.float32)
        self.game.verbs.specialise(lanes.describe_hidden_lanes)(self.states, self.game.rules, which, out)
        return out


class IllegalActionError(InputError):
    """An action that the rules do not allow. Nothing has changed."""

    # Libraries raise a worker's error again from its message alone, so these are no arguments.
    action: object = None
    legal: Sequence[int] = ()
    lane: int | None = None
    advice = ""

    @classmethod
    def of(cls, game: Game, action: object, legal: Sequence[int], lane: int | None = None) -> Self:
        where = "" if lane is None else f" in lane {lane}"
        names = ", ".join(f"{option} ({game.action_name(option)})" for option in legal)
        error = cls(f"illegal action {action!r}{where}; the legal ones are {names or 'none'}{cls.advice}")
        error.action, error.legal, error.lane = action, legal, lane
        return error


class MaskIgnoredError(IllegalActionError):
    """An illegal action in an environment, which mostly means that an algorithm knows nothing of masks."""

    advice = ". Choose one whose action_mask is 1; some libraries' checks and algorithms ignore that mask"


def checked_actions(
    actions: ArrayLike, at: Tables | Views, error: type[IllegalActionError] = IllegalActionError
) -> np.ndarray:
    """`actions` as a fresh int64 array that compiled code can trust: one legal action for each lane."""
    given = np.asarray(actions)
    if given.shape != (len(at),) or given.dtype.kind not in "iu":
        raise InputError(f"expected {len(at)} integer actions, got {given.dtype} of shape {given.shape}")
    checked = given.astype(np.int64)
    lane = lanes.first_illegal(checked, at.options, at.counts)
    if lane >= 0:
        legal = at.options[lane, : at.counts[lane]].tolist()
        raise error.of(at.game, int(given[lane]), legal, lane)
    return checked
