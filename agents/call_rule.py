"""A rule for the call that a person can carry to the table: a few reasons to continue, or else stop."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.files import read_yaml
from sunwise.envs import Game

Columns = Any  # features by name, a row for each call: a dictionary of arrays, or a DataFrame

SHIPPED = Path(__file__).with_name("call_rules.yaml")

# Each feature that a rule may test, in words. {} stands for an amount, such as "at most 2".
WORDS = {
    "points": "stopping pays {}",
    "turns": "you hold {} card(s)",
    "need": "you are {} card(s) from more points",
    "useful": "{} card(s) in your hand would add points once captured",
    "ready": "{} card(s) in your hand can add points from the table",
    "helpers": "{} uncaptured card(s) would each add to your points",
    "rival_need": "the nearest rival is {} card(s) from scoring",
    "rival_outs": "{} unseen card(s) would let a rival score from the table",
    "rival_new_outs": "{} unseen card(s) would let a rival score from a card laid since its turn",
}


class Condition(NamedTuple):
    feature: str
    at_most: bool  # or else at least
    limit: int

    def holds(self, features: Columns) -> np.ndarray:
        values = np.asarray(features[self.feature])
        return values <= self.limit if self.at_most else values >= self.limit

    def __str__(self) -> str:
        return f"{self.feature} {'<=' if self.at_most else '>='} {self.limit}"

    def in_words(self) -> str:
        amount = f"at {'most' if self.at_most else 'least'} {self.limit}" if self.limit else "no"
        return WORDS[self.feature].format(amount).replace("(s)", "s" if self.limit > 1 else "")


Line = tuple[Condition, ...]


class CallRule(NamedTuple):
    """Continues when every condition of some line holds. It declares every Reaping."""

    lines: tuple[Line, ...]

    @classmethod
    def parse(cls, lines: list[str]) -> Self:
        """From lines such as `points <= 5 and turns >= 3`."""

        def condition(text: str) -> Condition:
            found = re.fullmatch(rf"({'|'.join(WORDS)}) *([<>])= *(\d+)", text.strip())
            if found is None:
                raise InputError(f"{text!r} is not a condition such as `points <= 5` on {', '.join(WORDS)}")
            return Condition(found[1], found[2] == "<", int(found[3]))

        return cls(tuple(tuple(map(condition, line.split(" and "))) for line in lines))

    def written(self) -> list[str]:
        """What `parse` reads."""
        return [" and ".join(map(str, line)) for line in self.lines]

    def continues(self, features: Columns) -> np.ndarray:
        found = np.zeros(len(features["points"]), bool)
        for line in self.lines:
            found |= np.all([condition.holds(features) for condition in line], axis=0)
        return found & (np.asarray(features["reaping"]) == 0)

    def in_words(self) -> list[str]:
        lines = []
        for line in self.lines:
            *first, last = (condition.in_words() for condition in line)
            lines.append(f"Continue if {', '.join(first)}{', and ' if first else ''}{last}.")
        return [*lines, "Otherwise stop."]


@cache
def _shipped() -> dict[str, CallRule]:
    return {table: CallRule.parse(lines) for table, lines in read_yaml(SHIPPED).items()}


def shipped_rule(game: Game) -> CallRule:
    """The rule that the call study fitted for this game and table size."""
    return _shipped()[f"{game.name}-{game.players}"]
