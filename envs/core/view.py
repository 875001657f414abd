"""What agents are given: one seat's knowledge, singly or in a batch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from sunwise.configs.io.schema import whole_number
from sunwise.envs.core.concealed import Concealed, Features, take_records
from sunwise.envs.core.events import Event, events_text, read_events
from sunwise.envs.core.game import Game
from sunwise.envs.core.observations import encoding
from sunwise.envs.core.verbs import TERMINATED

__all__ = ["Environment", "Features", "View", "Views", "take_records"]


class Views(Concealed):
    """Many views of one game, with their fields as arrays. Index or iterate it for single views.

    Making one gives the game's own subclass, which adds its cards and phase.
    """

    def __new__(
        cls, game: Game, records: np.ndarray, options: np.ndarray, counts: np.ndarray, past: object = None
    ) -> Self:
        return object.__new__(game.views_class or cls)

    def __getitem__(self, index: int) -> "View":
        if isinstance(index, slice):
            raise TypeError("index views with one number, or choose several with take(indices)")
        index = range(len(self))[index]
        return (self.game.view_class or View)(self.take([index]))

    def __iter__(self) -> Iterator["View"]:
        return (self[index] for index in range(len(self)))

    def field(self, name: str) -> np.ndarray:
        """A copy of one field of the game's state, with a row for each view."""
        return self.records[name].astype(np.int64 if self.records[name].dtype.kind in "iu" else None)

    @property
    def seat(self) -> np.ndarray:
        """The seat whose view each is."""
        return self.field("seat")

    @property
    def player(self) -> np.ndarray:
        """The seat to move."""
        return self.field("player")

    @property
    def players(self) -> int:
        return self.game.players

    @property
    def round(self) -> np.ndarray:
        """The round's number, from 1."""
        return self.field("round")

    @property
    def scores(self) -> np.ndarray:
        """Running totals, views × seats."""
        return self.field("scores")[:, : self.players]

    @property
    def over(self) -> np.ndarray:
        """Whether each match has ended."""
        return self.records["status"] >= TERMINATED

    def from_viewer(self, by_seat: np.ndarray) -> np.ndarray:
        """An array of views × seats × …, turned so that each view's own seat comes first."""
        seats = (self.seat[:, None] + np.arange(self.players)) % self.players
        return by_seat[np.arange(len(self))[:, None], seats]

    def observation(self, encoder: "str | Callable[[Views], np.ndarray]" = "cards") -> np.ndarray:
        """The array that an environment with this encoder would give for each view."""
        return encoding(encoder)(self)


class Environment(Protocol):
    """What a view or a record can make: a `CardEnv`, which is built on both."""

    game: Game
    agents: list[str]
    agent_selection: str
    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    infos: dict[str, dict[str, Any]]

    def step(self, action: int | np.integer | None) -> None: ...
    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]: ...
    def agent_iter(self, max_iter: int = ...) -> Iterator[str]: ...
    def observe(self, agent: str) -> Mapping[str, np.ndarray]: ...
    def view(self, agent: str | None = None) -> "View": ...
    def clone(self) -> Self: ...
    def __getattr__(self, name: str) -> Any: ...


class View:
    """What one seat knows. Each game's subclass adds its cards as readable fields."""

    fields: ClassVar[Sequence[str]] = (
        "legal_actions",
        "seat",
        "player",
        "players",
        "round",
        "scores",
        "over",
    )

    def __init_subclass__(cls) -> None:
        """A subclass's properties are its readable fields."""
        cls.fields = (*cls.fields, *(name for name, it in vars(cls).items() if isinstance(it, property)))

    def __init__(self, batch: Views) -> None:
        self.batch = batch  # of this view alone
        self.game = batch.game
        self.record = batch.records[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.batch,)

    @property
    def legal_actions(self) -> list[int]:
        """The legal actions in ascending order; empty unless this seat is to move."""
        return self.batch.options[0, : self.batch.counts[0]].tolist()

    @property
    def action_mask(self) -> np.ndarray:
        """An array with a 1 for each legal action."""
        return self.batch.action_mask[0]

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return int(self.record["seat"])

    @property
    def player(self) -> int:
        """The seat to move."""
        return int(self.record["player"])

    @property
    def players(self) -> int:
        """The number of seats."""
        return self.game.players

    @property
    def round(self) -> int:
        """The round's number, from 1."""
        return int(self.record["round"])

    @property
    def scores(self) -> list[int]:
        """Running totals, by seat."""
        return self.record["scores"][: self.players].tolist()

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        return bool(self.record["status"] >= TERMINATED)

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """The whole match as this seat saw it, oldest first."""
        return read_events(self.batch.told().rows, self.game.event_kinds)

    @cached_property
    def information_state(self) -> str:
        """Equal for two views exactly when the seat has seen the same things in the same order."""
        return f"seat {self.seat}{events_text(self.batch.told().rows, self.game.event_kinds)}"

    def as_json(self) -> dict[str, Any]:
        """The readable fields and the history, as plain lists, mappings, numbers and text."""
        fields = {name: getattr(self, name) for name in self.fields}
        if type(self) is View:
            fields = self.game.own_fields(self.record) | fields
        history = [event._asdict() for event in self.history]
        return {"game": self.game.name, **_plain(fields), "history": history}

    def prompt(self, language: str = "en") -> str:
        """What a language model is given: the rules, the history, the position and the legal moves."""
        return self.game.hook("prompter")(self.game, language).prompt(self)

    def resampled(self, seed: int | None = None) -> Environment:
        """A new environment that this seat cannot tell from the real one: hidden cards are dealt afresh."""
        return self.game.environment(self.game).imagine(self, seed)

    def observation(self, encoder: str | Callable[[Views], np.ndarray] = "cards") -> np.ndarray:
        """The array that an environment with this encoder would give."""
        return self.batch.observation(encoder)[0]

    def action_name(self, action: int) -> str:
        """An action in words."""
        return self.game.action_name(whole_number("action", action, 0, self.game.num_actions - 1))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, View)
            and self.game.rules.tobytes() == other.game.rules.tobytes()
            and self.batch.records.tobytes() == other.batch.records.tobytes()
        )

    def __hash__(self) -> int:
        return hash(self.batch.records.tobytes())

    def __str__(self) -> str:
        return self.game.render(self.record)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seat {self.seat}, round {self.round}>"


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
