"""The Python face of a game: its options, sizes, names and text. The rules are its `verbs`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.schema import Schema
from sunwise.envs.core.layout import Layout
from sunwise.envs.core.verbs import Verbs

if TYPE_CHECKING:
    from sunwise.envs.core.view import View


class Deal(NamedTuple):
    """How a round starts, as cards rather than as a seed."""

    starter: int
    cards: list[Any]  # as `reset` takes them: a fishing game's 48 ids, or a Seasons deck for each seat


class Game(ABC):
    """One game with one set of rule options. It never changes, and holds no match."""

    name: ClassVar[str]  # as typed: "dovolno"
    title: ClassVar[str]  # as printed: "«Довольно!»"
    version: ClassVar[int] = 0  # rises when rules, observations or actions change
    features_version: ClassVar[int] = 1  # rises when `describe` does, which outdates trained agents
    engine: ClassVar[str]  # games of one engine share verbs and dtypes
    table_sizes: ClassVar[range]
    options_schema: ClassVar[type[Schema]]  # has `players` and `deck`
    verbs: ClassVar[Verbs]
    view_class: ClassVar[type["View"]]
    state_dtype: ClassVar[np.dtype]
    setup_dtype: ClassVar[np.dtype]
    num_actions: ClassVar[int]
    max_legal: int  # the most actions that can be legal at once

    # A subclass's __init__ sets these.
    starting_points = 0  # each seat's total as a match begins
    deck: Any  # the deck file's schema
    rules: np.ndarray  # one record
    deck_id: str  # a digest of the deck's data that bears on play
    lines: list[str]  # the scoring lines, in the order of the bits of a state's `made`
    cards_layout: Layout  # of `encode`
    state_layout: Layout  # of `encode_state`
    # These three are the same at every table size and option, so that one network can serve them all.
    position_layout: Layout  # of `describe`
    move_layout: Layout  # of `describe`
    hidden_layout: Layout  # of `describe_hidden`

    def __init__(self, deck_data: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        """`deck_data` is the contents of a deck file, in place of the option `deck`."""
        parsed: Any = self.options_schema.parse(options, f"{self.name} options")
        self.options = parsed
        self.has_custom_deck = deck_data is not None or self.options.deck is not None
        self.players: int = self.options.players
        if self.players not in self.table_sizes:
            least, most = self.table_sizes[0], self.table_sizes[-1]
            sizes = f"{least} to {most}" if least < most else least
            raise InputError(f"{self.name} options: players: should be {sizes}, not {self.players}")

    def changed_rules(self) -> dict[str, Any]:
        """The rule options that are not the defaults, apart from the table's size."""
        return self.options.model_dump(mode="json", exclude={"players"}, exclude_defaults=True)

    @abstractmethod
    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        """One setup record from `reset`'s options. Unknown keys are ignored, as PettingZoo asks."""

    @abstractmethod
    def dealt_cards(self, state: np.void) -> list[Any]:
        """The `Deal.cards` that give this state, in which nobody has moved yet."""

    @abstractmethod
    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        """A setup that fixes the round after `state` (all zeros before the first), if the rules allow it."""

    @abstractmethod
    def action_name(self, action: int) -> str:
        """An action id in words."""

    @abstractmethod
    def render(self, record: np.void) -> str:
        """A view as text, or a state with every hand shown."""

    @abstractmethod
    def render_round(self, state: np.void, points: list[int]) -> str:
        """What everyone sees as a round ends, given the state before the next deal and the round's points."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.options})"
