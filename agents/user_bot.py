"""A user's own bot: any object with `act(view)`, named as `module:attribute`."""

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import partial
from typing import Any, Protocol

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.copies import reseeded_copy
from sunwise.configs.code.parts import FAILURES, describe_failure, import_part, typed_setting, wanted_by
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, View, Views
from sunwise.envs.core.tables import IllegalActionError, checked_actions

# Where this is set, it makes each call to a bot. It gets the bot's name, the number of moves asked for
# and the call, and raises TimeoutError for a bot that is late.
supervisor: ContextVar[Callable[[str, int, Callable[[], Any]], Any]] = ContextVar("supervisor")


class Bot(Protocol):
    """Any object with `act(view)`, which returns a legal action.

    It may also have `act_batch(views)` to answer many views at once, `preferences(view)` to give a weight for
    each legal action, and `stateful = True` to get a fresh copy of itself for each seat of each match. One
    that mostly waits can set `concurrency = N`, to play N deals side by side.
    """

    def act(self, view: Any, /) -> int | np.integer: ...


class BotError(InputError):
    """A user's bot raised, or chose an illegal action."""

    view: View | None = None  # the one that it failed on, where that is known
    results: Any = None  # in a tournament, those of the matches that were finished before

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args


class _Owner:
    """Stands for one bot among the notes that tables keep."""


class UserBot(Agent):
    """Checks what a bot answers before compiled code sees it. A bot with `act_batch` gets whole batches.

    All that the bot is shown is a copy, the game included, so nothing but its moves can change a result.
    """

    threadsafe = False
    lanes = 128

    def __init__(self, game: Game, bot: Bot, name: str) -> None:
        super().__init__(game)
        if not callable(getattr(bot, "act", None)):
            raise InputError(f"{name} is not an agent: it has no act(view) method")
        self.bot = bot
        self.name = name
        self.stateful = bool(getattr(bot, "stateful", False))
        if (concurrency := getattr(bot, "concurrency", None)) is not None:
            self.concurrency, self.lanes = whole_number(f"the concurrency of {name}", concurrency, 1, 1024), 1
        self._owner = _Owner()
        self._games: tuple[Game, Game] | None = None  # the latest that was played, and the bot's copy of it
        if self.stateful:
            self._new_copy(0)

    def decide(self, views: Views) -> np.ndarray:
        shown = self.shown(views)
        if self.stateful or not hasattr(self.bot, "act_batch"):
            bots = self._seated(views) if self.stateful else [self.bot] * len(views)
            asks = (partial(self._ask, bot, shown[i], views, i) for i, bot in enumerate(bots))
            return np.array([self._supervised(ask, views, i) for i, ask in enumerate(asks)], np.int64)
        return np.asarray(self._supervised(partial(self._ask_batch, self.bot, shown, views), views), np.int64)

    def _supervised(self, ask: Callable[[], Any], views: Views, index: int | None = None) -> Any:
        if (supervise := supervisor.get(None)) is None:
            return ask()
        try:
            return supervise(self.name, len(views) if index is None else 1, ask)
        except TimeoutError as error:
            raise self._failure(InputError(error), None if index is None else views[index]) from None

    def _ask_batch(self, bot: Any, shown: Views, views: Views) -> np.ndarray:
        try:
            return checked_actions(bot.act_batch(shown), views)
        except FAILURES as error:
            lane = error.lane if isinstance(error, IllegalActionError) else None
            raise self._failure(error, None if lane is None or lane >= len(views) else views[lane]) from error

    @property
    def preferences(self) -> Callable[[View], dict[int, float]]:
        """Like the bot, this has no such attribute unless the bot has one."""
        if not hasattr(self.bot, "preferences"):
            raise AttributeError(f"the bot {self.name} has no preferences(view)")
        return self._preferences

    def _preferences(self, view: View) -> dict[int, float]:
        """The bot's weights for legal actions, scaled to add up to 1."""
        bot: Any = self._seated(view.batch)[0] if self.stateful else self.bot
        try:
            given = bot.preferences(self.shown(view.batch)[0])
            weights = np.array([*given.values()] if isinstance(given, Mapping) else [], float)
            if not (0 < weights.sum() < np.inf and weights.min() >= 0):
                raise InputError(f"preferences should map actions to weights of 0 or more, not {given!r:.80}")
            shares = {
                action: share for action, share in zip(given, weights / weights.sum(), strict=True) if share
            }
            if illegal := [action for action in shares if action not in view.legal_actions]:
                raise IllegalActionError.of(view.game, illegal[0], view.legal_actions)
        except FAILURES as error:
            raise self._failure(error, view) from error
        return {int(action): float(share) for action, share in shares.items()}

    def shown(self, views: Views) -> Views:
        """A copy for the bot."""
        if self._games is None or self._games[0] is not views.game:
            self._games = views.game, views.game.copy()
        shown = views.take(np.arange(len(views)))
        shown.game = self._games[1]
        return shown

    def code(self) -> list[object]:
        return [self.bot]

    def close(self) -> None:
        """A `close` of the bot's own is for its owner to call."""

    def _seated(self, views: Views) -> list[Bot]:
        """The copy that plays each view's seat. The tables keep it, until that lane begins another match."""
        notes, matches = views.matches()
        copies: dict[tuple[int, int], tuple[int, Bot]] = notes.setdefault(self._owner, {})
        bots = []
        for (lane, match), seat in zip(matches, views.seat.tolist(), strict=True):
            if (lane, seat) not in copies or copies[lane, seat][0] != match:
                copies[lane, seat] = match, self._new_copy(self.next_key())
            bots.append(copies[lane, seat][1])
        return bots

    def _new_copy(self, key: int) -> Bot:
        try:
            return reseeded_copy(self.bot, key)
        except FAILURES as error:
            raise BotError(
                f"the bot {self.name} is stateful, so each seat needs a copy, but deepcopy failed: "
                f"{type(error).__name__}: {error}"
            ) from error

    def _ask(self, bot: Bot, view: View, views: Views, index: int) -> int:
        legal = view.legal_actions
        try:
            action = bot.act(view)
            given = np.array(action)
            if given.shape != () or given.dtype.kind not in "iu" or int(given) not in legal:
                raise IllegalActionError.of(views.game, action, legal)
        except FAILURES as error:
            raise self._failure(error, views[index]) from error
        return int(given)

    def _failure(self, error: BaseException, view: View | None) -> BotError:
        cause = str(error) if isinstance(error, InputError) else describe_failure(error)
        if "read-only" in cause:
            cause += "; a game's rules are read-only, so work on a copy"
        failure = BotError(
            f"the bot {self.name} failed: {cause}" + (f"\nIts view was:\n{view}" if view else "")
        )
        failure.view = view
        return failure


def import_bot(name: str, game: Game, seed: int | None, settings: Mapping[str, Any]) -> UserBot:
    return made_bot(import_part(name, "bot"), name, game, seed, settings)


def made_bot(found: Any, name: str, game: Game, seed: int | None, settings: Mapping[str, Any]) -> UserBot:
    """`found` is a bot, or a class or function that makes one.

    A maker is passed `game` and `seed` if it has such parameters, and the settings as keywords.
    """
    if inspect.isclass(found) or (callable(found) and not hasattr(found, "act")):
        try:
            offered = wanted_by(found, {"game": game.copy(), "seed": seed})
            found = found(**offered | {key: typed_setting(value) for key, value in settings.items()})
        except FAILURES as error:
            raise InputError(f"cannot make the bot {name}: {type(error).__name__}: {error}") from error
    elif settings:
        raise InputError(f"{name} is a ready-made bot, so it takes no settings")
    return UserBot(game, found, name)
