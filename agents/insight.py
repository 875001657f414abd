"""The `insight` hook: what an engine tells agents and analysts, beyond its rules.

As in `verbs`, the functions here have no bodies: loops that serve every engine are compiled with one
engine's kernels in their place.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sunwise.envs import Game
from sunwise.envs.core.verbs import Array, Record

MOST_SEATS = 8
LOSES, WINS = -1, 1


def standing(view: Record, rules: Record, now: Array, ending: Array) -> None:
    """Writes the totals with what each seat has made sure of so far, and those if the mover ends the round."""


def foresee(view: Record, rules: Record, actions: Array, verdicts: Array) -> None:
    """Marks, in zeros, the actions that WIN the match, and those that LOSE or stall it needlessly."""


def add_input(view: Record, rules: Record, actions: Array, position: Array, moves: Array, at: int) -> None:
    """Writes more features into zeroed float32s: all of `position`, and each row of `moves` from `at` on."""


class Input(NamedTuple):
    """Features that a network may read besides the `rich` ones."""

    sizes: Callable[[Game], tuple[int, int]]  # of a position and of a move
    add: Callable[..., None]  # an `add_input`


@dataclass(frozen=True)
class Insight:
    standing: Callable[..., None]
    foresee: Callable[..., None]
    inputs: Mapping[str, Input]


def insight_of(game: Game) -> Insight:
    return game.hook("insight")


def compiled(game: Game, template: Any, *names: str, **others: Any) -> Callable[..., Any]:
    """A loop over the game's verbs and over these kernels of its insight."""
    return game.verbs.specialise(
        template, **{name: getattr(insight_of(game), name) for name in names}, **others
    )
