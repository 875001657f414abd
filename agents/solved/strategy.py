"""A solved game's strategy, and its file."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from sunwise.agents.solved.keys import all_distinct
from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.configs.io.schema import Schema, check_format
from sunwise.configs.io.writing import write_new
from sunwise.configs.io.yaml_files import assignments
from sunwise.configs.machine import command_line
from sunwise.envs import Game

FORMAT = 1
_HEADER_KEY = "solution"
_TYPES = {"moves": np.int64, "chances": np.float32, "alike": np.int64}


class SolvedFor(Schema):
    """A file's header: the one game that its strategy is for, and how good it is there."""

    format: int = FORMAT
    game: str
    environment: str
    deck: str
    rules: dict[str, Any]  # the options that are not the defaults
    value: float  # the dealer's margin when both seats play it
    exploitability: float
    information_states: int

    def flags(self) -> list[str]:
        """What gives a command these rules."""
        return [word for rule in assignments(self.rules) for word in ("--rule", rule)]


@dataclass(frozen=True, eq=False)
class Strategy:
    facts: SolvedFor
    moves: np.ndarray  # ascending keys, each of an information state and a move that is made there
    chances: np.ndarray
    alike: np.ndarray  # the cards that the keys count as one

    def chances_of(self, moves: np.ndarray) -> np.ndarray:
        """0 for a key that it does not hold."""
        if not len(self.moves):
            return np.zeros(moves.shape)
        at = np.searchsorted(self.moves, moves).clip(max=len(self.moves) - 1)
        return np.where(self.moves[at] == moves, self.chances[at].astype(float), 0.0)

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in _TYPES}

    def check_game(self, game: Game, name: str) -> None:
        """Refuses any other rules, under which the strategy would mean nothing."""
        facts, refusal = self.facts, f"{name} was solved for"
        if facts.environment != environment_of(game):
            raise InputError(f"{refusal} the game {facts.environment}, not {environment_of(game)}")
        rules = {key: value for key, value in facts.rules.items() if key != "deck"}
        solved = type(game)(game.deck.model_dump(mode="json", exclude_unset=True), **rules)
        if solved.deck_id != facts.deck:
            raise InputError(f"{refusal} another deck: {facts.rules.get('deck', 'the shipped one')}")
        if solved.rules.tobytes() != game.rules.tobytes():
            differing = [
                key for key, own in solved.options if key != "deck" and own != getattr(game.options, key)
            ]
            theirs, ours = (
                ", ".join(assignments({key: getattr(each.options, key) for key in differing}))
                for each in (solved, game)
            )
            raise InputError(f"{refusal} {theirs}, not {ours}; it plays with {command_line(*facts.flags())}")

    def save(self, path: str | Path) -> Path:
        return write_new(path, encode_arrays(_HEADER_KEY, self.arrays, self.facts.model_dump()))


def environment_of(game: Game) -> str:
    return f"{game.name}-v{game.version}"


def holds_strategy(path: Path) -> bool:
    """Whether this is a file of `sunwise solve`, going by its header alone."""
    with suppress(safetensors.SafetensorError, OSError), safetensors.safe_open(path, "np") as file:
        return _HEADER_KEY in (file.metadata() or {})
    return False


def read_strategy(path: Path) -> Strategy:
    try:
        arrays, facts, _ = read_arrays(_HEADER_KEY, path)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    check_format(facts, FORMAT, str(path))
    if {name: (array.dtype, array.ndim) for name, array in arrays.items()} != {
        name: (kind, 1) for name, kind in _TYPES.items()
    }:
        raise InputError(f"{path} is damaged: it should hold the lists {', '.join(_TYPES)}")
    strategy = Strategy(SolvedFor.parse(facts, str(path)), **arrays)
    chances = strategy.chances
    shapes = chances.shape == strategy.moves.shape and strategy.alike.shape == all_distinct().shape
    if not (shapes and ((chances > 0) & (chances <= 1)).all() and (strategy.alike & all_distinct()).all()):
        raise InputError(f"{path} is damaged: it should hold a chance for each move, and a set for each card")
    return strategy
