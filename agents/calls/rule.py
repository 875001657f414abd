"""A rule for the call that a person can carry to the table: four lines of counting, and a bar to clear."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import Game

Columns = Any  # features by name, a row for each call: a dictionary of arrays, or a DataFrame

SHIPPED = Path(__file__).with_name("call_rules.yaml")


class Term(NamedTuple):
    feature: str  # of `call_features`
    most: float  # no more than this is counted
    words: str

    def in_words(self, weight: int) -> str:
        """A limit is given in the count's own points, which is what a person at the table adds up."""
        limit = f", up to {abs(weight) * self.most:.0f} in all" if 1 < self.most < np.inf else ""
        return f"{'add' if weight > 0 else 'take off'} {abs(weight)} {self.words}{limit}"


LINES = (
    (
        Term("prospects", np.inf, "for each point that each uncaptured card would add for you"),
        Term(
            "rival_prospects",
            np.inf,
            "for each point that each uncaptured card outside your hand would add for a rival",
        ),
    ),
    (
        Term("month_gain", np.inf, "for each point that all cards of your hand's months would add together"),
        Term("hand_gain", 2, "for each point that your hand and its matches on the table would add"),
    ),
    (Term("safe_ready", 1, "if you can score from the table in a month that no rival seems to hold"),),
    (
        Term("points", 10, "for each point that stopping pays"),
        Term("rival_outs", 3, "for each of a rival's outs"),
        Term("rival_new_outs", np.inf, "for each fresh out"),
    ),
)
TERMS = tuple(term for line in LINES for term in line)


def counts(features: Columns) -> np.ndarray:
    """Calls × TERMS."""
    return np.column_stack([np.minimum(features[term.feature], float(term.most)) for term in TERMS])


def is_open(features: Columns) -> np.ndarray:
    """The calls that are worth counting for: a rule declares every Reaping, and stops on a last turn."""
    return (np.asarray(features["reaping"]) == 0) & (np.asarray(features["turns"]) > 0)


class CallRule(NamedTuple):
    """Continues when the weighted counts come to more than `bar`."""

    weights: dict[str, int]  # by the feature of each of TERMS; a missing one is not counted
    bar: int

    def tally(self, features: Columns) -> np.ndarray:
        return counts(features) @ np.array([self.weights.get(term.feature, 0) for term in TERMS], float)

    def continues(self, features: Columns) -> np.ndarray:
        return (self.tally(features) > self.bar) & is_open(features)

    def in_words(self) -> list[str]:
        lines = []
        for line in LINES:
            if parts := [
                term.in_words(weight) for term in line if (weight := self.weights.get(term.feature))
            ]:
                lines.append("; ".join(parts).capitalize() + ".")
        return [*lines, f"Continue if the total is above {self.bar} and you hold a card. Otherwise stop."]


@cache
def _shipped() -> dict[str, CallRule]:
    return {
        table: CallRule({name: int(weight) for name, weight in rule["weights"].items()}, int(rule["bar"]))
        for table, rule in read_yaml(SHIPPED).items()
    }


def shipped_name(game: Game) -> str:
    """The key of this game and table size in a shipped file."""
    return f"{game.name}-{game.players}"


def shipped_rule(game: Game) -> CallRule:
    """The rule that the call study fitted for this game and table size."""
    return _shipped()[shipped_name(game)]
