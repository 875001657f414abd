"""The Python face of a game: its options, sizes, names and text. The rules are its `verbs`."""

import inspect
from abc import ABCMeta
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Schema, Whole
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core import defaults
from sunwise.envs.core.events import KINDS
from sunwise.envs.core.layout import Layout, Part
from sunwise.envs.core.verbs import NOBODY, Verbs, common_fields

_COMMON = {field[0] for field in common_fields(1)}
ELIMINATED = -(10**9)  # in place of the total of a seat that is out of the match
_resolved = cache(resolve_name)


class Options(Schema):
    """The rule options of a game that declares none. A game's own schema may extend it."""

    players: Whole = 2


class Deal(NamedTuple):
    """How a round starts, as cards rather than as a seed."""

    starter: int
    cards: list[Any]  # as `reset` takes them: a fishing game's 48 ids, or a Seasons deck for each seat


class _Sealed(ABCMeta):
    """Makes the rules read-only once a subclass has filled them in."""

    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        game = super().__call__(*arguments, **options)
        game.__setstate__(vars(game))
        return game

    @property
    def __signature__(cls) -> inspect.Signature:
        return inspect.signature(partial(cls.__init__, None))  # type: ignore[misc]


class Game(metaclass=_Sealed):
    """One game with one set of rule options. It never changes, and holds no match.

    A subclass must give `name`, `verbs`, `state_dtype` and `num_actions`. The rest has defaults.
    """

    name: ClassVar[str]  # as typed: "dovolno"
    verbs: ClassVar[Verbs]
    state_dtype: ClassVar[np.dtype]
    num_actions: ClassVar[int]

    title: ClassVar[str]  # as printed: "«Довольно!»"
    version: ClassVar[int] = 0  # rises when rules, observations or actions change
    features_version: ClassVar[int] = 1  # rises when `describe` does, which outdates trained agents
    engine: ClassVar[str]  # games of one engine share verbs and dtypes
    table_sizes: ClassVar[range] = range(2, 3)
    options_schema: ClassVar[type[Schema]] = Options  # has `players`
    setup_dtype: ClassVar[np.dtype] = np.dtype([("unused", "i1")])
    max_legal: int  # the most actions that can be legal at once
    view_class: ClassVar[type | None] = None  # a subclass of View
    views_class: ClassVar[type | None] = None  # and of Views
    event_kinds: ClassVar[tuple[str, ...]] = KINDS
    num_cards: ClassVar[int] = 0  # how many card ids its events may name
    history_length: ClassVar[int] = 64  # tokens in the `history` encoder's observation

    # Hooks: each is an object, or `module:attribute` so that it loads only when it is used.
    baselines: ClassVar[Mapping[str, Any] | str] = {}  # strategies by name; `playout` is for search
    art: ClassVar[Any] = None  # an `Artist`, for pictures
    table_moves: ClassVar[Any] = None  # a `Moves`, for the table
    prompter: ClassVar[Any] = None  # a `Prompter` class, which puts views in words for language models
    insight: ClassVar[Any] = None  # an `Insight`, for `hard`, beliefs and luck
    exporter: ClassVar[Any] = None  # an `Exporter`, for `sunwise export`
    reasons: ClassVar[Any] = None  # a `Reasons`, to say why one move is better than another
    typed_view: ClassVar[Any] = None  # a function from a position's keys and source to its View
    house_rules: ClassVar[Mapping[str, Sequence[Any]]] = {}  # values of options, for `random_rules` to draw
    search_caution: ClassVar[float] = 0.0  # the default of search's `caution`

    environment: ClassVar[Callable[..., Any]]  # `CardEnv`, which views and records make and cannot import

    # A subclass's __init__ may set these.
    starting_points = 0  # each seat's total as a match begins
    target_total = 0  # if reaching some total ends the match
    knockout_lead = 0  # if some lead does
    deck: Any = None  # the deck file's schema
    rules: np.ndarray  # one record, read-only once the game is made
    deck_id = "none"  # a digest of the deck's data that bears on play
    lines: list[str]  # the scoring lines, in the order of the bits of a state's `made`
    cards_layout: Layout  # of `encode`
    state_layout: Layout  # of `encode_state`
    # These three are the same at every table size and option, so that one network can serve them all.
    position_layout: Layout  # of `describe`
    move_layout: Layout  # of `describe`
    hidden_layout: Layout  # of `describe_hidden`

    def __init_subclass__(cls) -> None:
        own = vars(cls)
        if "name" in own:
            cls.title, cls.engine = own.get("title", cls.name), getattr(cls, "engine", cls.name)
        if isinstance(own.get("verbs"), Verbs):
            verbs = {name: verb or getattr(defaults, name) for name, verb in vars(cls.verbs).items()}
            cls.verbs = Verbs(
                **{name: it if hasattr(it, "py_func") else kernel(it) for name, it in verbs.items()}
            )

    def __init__(self, deck_data: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        """`deck_data` is the contents of a deck file, in place of the option `deck`."""
        parsed: Any = self.options_schema.parse(options, f"{self.name} options")
        self.options = parsed
        self.has_custom_deck = deck_data is not None or getattr(parsed, "deck", None) is not None
        self.players: int = self.options.players
        if self.players not in self.table_sizes:
            least, most = self.table_sizes[0], self.table_sizes[-1]
            sizes = f"{least} to {most}" if least < most else least
            raise InputError(f"{self.name} options: players: should be {sizes}, not {self.players}")
        self._set_defaults()

    def _set_defaults(self) -> None:
        self.max_legal = getattr(self, "max_legal", self.num_actions)
        self.lines = list(getattr(self, "lines", ()))
        verbs, bits = self.verbs, defaults.bits_layout(self.state_dtype)
        if verbs.encode is defaults.encode:
            self.cards_layout = bits
        if verbs.encode_state is defaults.encode_state:
            self.state_layout = bits
        if verbs.describe is defaults.describe:
            self.position_layout, self.move_layout = bits, Layout([Part("action", self.num_actions)])
        if verbs.describe_hidden is defaults.describe_hidden:
            self.hidden_layout = bits
        numbers = {key: value for key, value in self.options if isinstance(value, int | float)}
        dtype = np.dtype([(key, np.asarray(value).dtype) for key, value in numbers.items()], align=True)
        self.rules = np.array([tuple(numbers.values())], dtype)

    def __setstate__(self, kept: dict[str, Any]) -> None:
        """Puts the rules in memory that nobody can write to, since every seat's view leads to them."""
        vars(self).update(kept, rules=np.frombuffer(kept["rules"].tobytes(), kept["rules"].dtype))

    @property
    def max_rounds(self) -> int:
        """The most rounds that a match can have."""
        return getattr(self.options, "rounds", 1)

    def totals(self, states: np.ndarray) -> np.ndarray:
        """States × seats, with ELIMINATED for a seat that can no longer win."""
        return states["scores"][:, : self.players].astype(float)

    def next_starters(self, states: np.ndarray) -> np.ndarray:
        """Who starts the round after each of these finished ones; NOBODY if chance decides."""
        return np.full(len(states), NOBODY)

    def is_midway(self, states: np.ndarray) -> np.ndarray:
        """Whether each mover is part of the way through a move that takes several actions."""
        return np.zeros(len(states), bool)

    def as_compared(self, states: np.ndarray) -> np.ndarray:
        """The states, in a form in which those that play alike have equal bytes. It is not for play."""
        return states

    def hook(self, name: str) -> Any:
        """One of the class's hooks, loaded."""
        given = getattr(type(self), name)
        if given is None:
            raise InputError(f"{self.name} has no {name.replace('_', ' ')}: its class sets no `{name}`")
        return _resolved(given) if isinstance(given, str) else given

    def copy(self) -> Self:
        """A game that shares nothing with this one, for code that might change it."""
        other = object.__new__(type(self))
        other.__setstate__(deepcopy(vars(self)))
        return other

    def same_as(self, other: "Game") -> bool:
        """Whether the two play alike."""
        return self is other or (self.name, self.rules.tobytes()) == (other.name, other.rules.tobytes())

    def changed_rules(self) -> dict[str, Any]:
        """The rule options that are not the defaults, apart from the table's size."""
        return self.options.model_dump(mode="json", exclude={"players"}, exclude_defaults=True)

    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        """One setup record from `reset`'s options. Unknown keys are ignored, as PettingZoo asks."""
        return np.zeros(1, self.setup_dtype)

    def dealt_cards(self, state: np.void) -> list[Any]:
        """The `Deal.cards` that give this state, in which nobody has moved yet."""
        raise InputError(f"{self.name} has no records: its class defines no `dealt_cards`")

    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        """A setup that fixes the round after `state` (all zeros before the first), if the rules allow it."""
        raise InputError(f"{self.name} has no records: its class defines no `setup_for`")

    def action_name(self, action: int) -> str:
        """An action id in words."""
        return f"action {action}"

    def own_fields(self, record: np.void) -> dict[str, Any]:
        """The fields of a view or state that follow the common ones."""
        return {name: record[name].tolist() for name in record.dtype.names or () if name not in _COMMON}

    def render(self, record: np.void) -> str:
        """A view as text, or a state with every hand shown."""
        totals = record["scores"][: self.players].tolist()
        own = [f"{name}: {value}" for name, value in self.own_fields(record).items()]
        return "\n".join([f"{self.title}, round {record['round']}, totals {totals}", *own])

    def render_round(self, state: np.void, points: list[int]) -> str:
        """What everyone sees as a round ends, given the state before the next deal and the round's points."""
        return f"Round {state['round']}: points {points}."

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.options})"
