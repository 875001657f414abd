"""The `exporter` hook: what an engine tells an export, beyond its rules. The functions only give the form."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sunwise.envs.core.verbs import Array, Record

# What an exported function returns if it refuses. Then it has changed nothing.
ERRORS = {
    "NOT_STARTED": "the match has not been started",
    "OVER": "the match is over",
    "ILLEGAL_ACTION": "that action is not legal now",
    "OUT_OF_RANGE": "there is no such seat, round, field or index",
    "WRONG_CARDS": "a deal should hold each card in play exactly once",
    "MISDEAL": "the rules would have that deal made again",
    "DAMAGED": "the save is damaged, or is not a saved match",
    "NEWER_SAVE": "the save has a newer format than this export reads",
    "OTHER_EXPORT": "the save is from another export, with another game, rules or opponent",
}
NOT_STARTED, OVER, ILLEGAL_ACTION, OUT_OF_RANGE, WRONG_CARDS, MISDEAL, DAMAGED, NEWER_SAVE, OTHER_EXPORT = (
    range(-1, -1 - len(ERRORS), -1)
)


class Field(NamedTuple):
    """Something that a view shows, as whole numbers. Where Python's view has the name, it is the same."""

    name: str
    shape: str  # "one", "flag", "maybe" for one or none, "list", or "lists" for one at each index
    about: str
    words: Sequence[str] = ()  # that its numbers stand for, if any


def read_field(view: Record, rules: Record, field: int, index: int, out: Array) -> int:
    """Writes one of the engine's own fields, and counts its numbers. `index` is not negative."""
    raise NotImplementedError


def fix_deal(rules: Record, first: int, cards: Array, setup: Record) -> int:
    """Fills a zeroed setup, or gives an error. `first` is a seat or NOBODY, and a BREAK ends each list."""
    raise NotImplementedError


def list_deal(state: Record, rules: Record, cards: Array) -> int:
    """Writes the cards that give a state in which nobody has moved, and counts them."""
    raise NotImplementedError


class Exporter(NamedTuple):
    fields: Sequence[Field]
    read_field: Callable[..., int]
    fix_deal: Callable[..., int]
    list_deal: Callable[..., int]
    most_actions: Callable[[Any], int]  # in a match of this game
    # For each action: its name in a language, and the card that it is made with, if it names one.
    actions: Callable[[Any, str], list[tuple[str, int | None]]]
    facts: Callable[[Any], dict[str, Any]]  # what else the JavaScript needs, with its `dealOptions`
