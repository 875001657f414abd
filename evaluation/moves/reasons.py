"""Why one move is worse than another, in a sentence that a player can check. `reasons.yaml` has the words."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import Game, View

LANGUAGES = ("en", "ru")
WORSE, BETTER = 0, 1


class Words(NamedTuple):
    """A name, in each of LANGUAGES."""

    en: str
    ru: str

    @classmethod
    def listing(cls, names: list["Words"]) -> "Words":
        def joined(parts: tuple[str, ...], last: str) -> str:
            return f" {last} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))

        return cls(*map(joined, zip(*names, strict=True), ("and", "и")))


@cache
def _phrases() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("reasons.yaml"))


class Reason(NamedTuple):
    """Why one move is better than another: keys of `reasons.yaml`, and the facts that they name."""

    keys: tuple[str, ...]
    facts: dict[str, Any]
    of_next: bool = False  # whether it is told beside the better move, and so is about the next best

    def text(self, language: str = "en") -> str:
        """The reason in words, in English (`en`) or Russian (`ru`)."""
        if language not in LANGUAGES:
            raise InputError(unknown("language", language, LANGUAGES))
        facts = {
            name: getattr(it, language) if isinstance(it, Words) else it for name, it in self.facts.items()
        }
        facts |= _phrases()["next" if self.of_next else "this"][language]
        text = " ".join(_phrases()[key][language].format(**facts) for key in self.keys)
        return re.sub(r"(?<=\d)\.(?=\d)", ",", text) if language == "ru" else text

    def __str__(self) -> str:
        return self.text()


class Contrast(NamedTuple):
    """Two moves of one view, tried on the same deals. Each pair has the worse one first."""

    view: View
    reward: str
    moves: tuple[Move, Move]
    endings: tuple[np.ndarray, np.ndarray]  # the states in which their rollouts ended
    stop_chances: tuple[list[float], list[float]]  # that the mover stops the round, a rival, and nobody
    margins: tuple[float, ...]
    chances: tuple[float, ...]

    def reason(self, *keys: str, **facts: Any) -> Reason:
        """Where the match is at stake and points are not, that comes first."""
        figures = {"margins": self.margins, "chances": self.chances}
        if self.reward == "win" and not any(key.startswith("match") for key in keys):
            margin_misleads = keys == ("margin",) and self.margins[WORSE] > self.margins[BETTER]
            keys = ("match",) if margin_misleads else (*keys, "match")
        if abs(self.margins[WORSE] - self.margins[BETTER]) < 0.1:  # they would be printed alike
            keys = tuple("level" if key == "margin" else key for key in keys)
        return Reason(keys, facts | figures)


class Reasons:
    """The `reasons` hook of a game. This one knows nothing of the cards."""

    def kind(self, view: Any, move: Move) -> str:
        """Of the decision, in a word."""
        return "move"

    def name(self, view: Any, move: Move) -> str:
        return ", ".join(map(view.game.action_name, move))

    def is_final(self, view: Any, move: Move) -> bool:
        """Whether it ends the round with a result that no hidden card can change."""
        return False

    def continues(self, view: Any, move: Move) -> bool | None:
        """At a call, whether the move plays on."""
        return None

    def stoppers(self, game: Game, states: np.ndarray) -> np.ndarray:
        """Lanes × seats, for rounds that are over: who won by stopping the round."""
        return np.zeros((len(states), game.players), bool)

    def left_open(self, view: Any) -> tuple[str, list[View]]:
        """A question that a typed position does not answer, and the position under each answer."""
        return "", []

    def explain(self, contrast: Contrast) -> Reason:
        return contrast.reason("margin")


def reasons_of(game: Game) -> Reasons:
    return game.hook("reasons") if game.reasons else Reasons()
