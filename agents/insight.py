"""The `insight` hook: what an engine tells agents and analysts, beyond its rules.

As in `verbs`, the functions here only give the form: loops that serve every engine are compiled with one
engine's kernels in their place.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sunwise.envs import Game, Views
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import Array, Record

MOST_SEATS = 8
LOSES, WINS = -1, 1
NO_TABLE = np.zeros(0, np.int8)


def standing(view: Record, rules: Record, now: Array, ending: Array) -> None:
    """Writes the totals with what each seat is sure of so far, and those if the mover ends the round."""


def foresee(view: Record, rules: Record, actions: Array, verdicts: Array) -> None:
    """Marks, in zeros, the actions that WIN the match, and those that LOSE or stall it needlessly."""


@kernel
def quick_move(view: Record, rules: Record, actions: Array) -> int:
    """One of `actions` by rules of thumb, far cheaper than a network's choice; or WAIT for the network's."""
    return WAIT


def add_input(
    view: Record, rules: Record, actions: Array, table: Array, position: Array, moves: Array, at: int
) -> None:
    """Writes more features into zeroed float32s: all of `position`, and each row of `moves` from `at` on."""


def outcomes(state: Record, rules: Record, action: int) -> int:
    """Among how many equally likely cards of a stock to measure the action's draw; 0 if it draws none."""
    raise NotImplementedError


def rig(state: Record, rules: Record, action: int, outcome: int) -> None:
    """Reorders the stock so that the action has this one of its `outcomes`. Outcome 0 is the real one."""


def reshuffle(state: Record, rules: Record, key: int) -> None:
    """Shuffles the stocks afresh, as far as nobody could tell."""


def settle(state: Record, rules: Record) -> None:
    """Plays on by rules of thumb, without drawing, to a state that `describe_seats` reads well."""


def describe_seats(
    state: Record, rules: Record, own_deck: bool, rows: Array, banked: Array, work: Array
) -> None:
    """Writes a zeroed row for each seat from every hand, but not from the order of a stock, and its points.

    Without `own_deck` it leaves out what depends on the deck's combinations. `work` has room for `describe`.
    """


def add_to_seat(state: Record, rules: Record, seat: int, table: Array, out: Array) -> None:
    """Writes more of a seat's row for a forecast."""


def recall(
    state: Record, rules: Record, seat: int, events: Array, states: Array, actions: Array, at: int
) -> int:
    """Writes rivals' earlier decisions as they were if the hidden cards lie as in `state`, with the actions.

    `events` are the round as `seat` saw it. Returns where the next goes; past the end it only counts.
    """
    raise NotImplementedError


class Input(NamedTuple):
    """Features that a network may read besides the `rich` ones."""

    sizes: Callable[[Game], tuple[int, int]]  # of a position and of a move
    add: Callable[..., None]  # an `add_input`
    table: Callable[[Game], np.ndarray] = lambda _: NO_TABLE  # int8s for it to look things up in


@dataclass(frozen=True)
class Insight:
    standing: Callable[..., None]
    foresee: Callable[..., None]
    outcomes: Callable[..., int]
    rig: Callable[..., None]
    reshuffle: Callable[..., None]
    settle: Callable[..., None]
    describe_seats: Callable[..., None]
    recall: Callable[..., int]
    seat_sizes: Callable[[Game], tuple[int, int]]  # of a row: what every deck has, and the whole
    inputs: Mapping[str, Input]
    # Each way in which a view's hidden cards may lie, if there are no more than so many.
    every_deal: Callable[[Views, int], Tables | None] = lambda _view, _most: None
    # Odds for `guessed`, from how some agents play; with none, guesses start out uniform.
    learn_reading: Callable[[Game, Sequence[Any]], np.ndarray] = lambda _game, _agents: np.zeros(0)
    # A deal for each mover's view and key, leaning by those odds; and by how much each deal was favoured.
    guessed: Callable[[Views, np.ndarray, np.ndarray], Tables] = lambda views, keys, _odds: Tables.resampled(
        views, keys
    )
    log_odds: Callable[[Tables, np.ndarray], np.ndarray] = lambda tables, _odds: np.zeros(len(tables))
    seat_input: Input | None = None  # an `add_to_seat`, which newer forecasts read on a deck that they know
    quick_move: Callable[..., int] = quick_move
    luck_weight: float = 1.0  # below 1 where forecasts are so noisy that they overstate luck
    horizon: int = 0  # the laps of the table after which a forecast ends a rollout; 0 plays the round out


def insight_of(game: Game) -> Insight:
    return game.hook("insight")


def compiled(game: Game, template: Any, *names: str, **others: Any) -> Callable[..., Any]:
    """A loop over the game's verbs and over these kernels of its insight."""
    kernels = {name: getattr(insight_of(game), name) for name in names}
    return game.verbs.specialise(template, **kernels, **others)
