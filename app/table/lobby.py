"""What a page may choose from, and the matches that are open."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from threading import Lock
from typing import Any

from sunwise.agents import BUILT_IN, Agent, load_agent
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Gesture
from sunwise.app.table.preparation import STAGES, Preparation
from sunwise.app.table.words import RefusalError
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.schema import whole_number
from sunwise.envs import GAMES, CardEnv, Game, make_game
from sunwise.envs.fishing.calls import has_calls
from sunwise.envs.fishing.game import KoiKoi
from sunwise.envs.fishing.limits import DealError
from sunwise.envs.fishing.options import HOUSE_RULES
from sunwise.evaluation.calls.values import default_policy

MAX_MATCHES = 64
IDLE_SECONDS = 3600  # after which a match may be closed to make room
# A page sets no file, and none of the limits that keep a match finite.
_FIXED_RULES = ("players", "deck", "max_rounds", "max_steps")
_CHOICES = {"seasons_in_year": [0, 3, 4]}  # of numbers, which a schema does not list


def _shown_games() -> dict[str, type[Game]]:
    """A user's game may have no pictures or gestures, and then cannot be played here."""
    return {name: kind for name, kind in GAMES.items() if kind.art and kind.table_moves}


def _rule(name: str, schema: dict[str, Any], default: Any) -> dict[str, Any]:
    """A rule option as a field of the page's form."""
    schema, *or_null = schema.get("anyOf", [schema])
    limits = {
        "least": schema.get("minimum", schema.get("ge")),
        "most": schema.get("maximum", schema.get("le")),
    }
    choices = _CHOICES.get(name) or schema.get("items", schema).get("enum")
    field = {"name": name, "type": schema["type"], "choices": choices, "default": default}
    return field | limits | {"nullable": bool(or_null), "house": name in HOUSE_RULES}


def _form(game: Game) -> dict[str, Any]:
    """A game's rule options as fields, with this game's as their first values."""
    values = dict(game.options)
    fields = game.options_schema.model_json_schema()["properties"]
    form: dict[str, Any] = {
        "deals": getattr(game, "deals", {}),
        "house_rules_set": any(name in HOUSE_RULES for name in game.changed_rules()),
    }
    if isinstance(game, KoiKoi):
        form["styles"] = {
            style: game.options.model_copy(update={"style": style}).defaults() | {"style": style}
            for style in fields["style"]["enum"]
        }
        if not game.trump_months:
            del fields["first_month"]
    form["rules"] = [_rule(key, each, values[key]) for key, each in fields.items() if key not in _FIXED_RULES]
    return form


@dataclass
class _Open:
    match: Match
    lock: Lock = field(default_factory=Lock)
    used: float = field(default_factory=time.monotonic)


class Lobby:
    def __init__(
        self,
        agents: Sequence[str] = (),
        game: Game | None = None,
        adviser: str | None = None,
        seed: int | None = None,
        start: Callable[[Game], CardEnv] | None = None,
    ) -> None:
        """`agents` join the built-in ones. `game` gives the form's first choices, and that game's deck.

        `start` deals each match in place of a shuffle, for a program that wants positions of its own.
        """
        self._own = list(dict.fromkeys(agents))
        self._game, self._adviser, self._start = game, adviser, start
        self._seeds = None if seed is None else count(whole_number("seed", seed, 0))
        self._open: dict[str, _Open] = {}
        self._lock = Lock()
        self._preparation = Preparation(self._rehearse)

    def _table(self, name: str, players: int, rules: Mapping[str, Any]) -> Game:
        given = self._game.options if self._game and self._game.name == name else None
        fixed = {key: getattr(given, key) for key in _FIXED_RULES if hasattr(given, key)}
        return make_game(name, **{**rules, **fixed, "players": players})

    @cached_property
    def catalogue(self) -> dict[str, Any]:
        """The games, each with its rule options and the agents that can sit at each size of table."""
        games: list[dict[str, Any]] = []
        faults: dict[str, InputError] = {}
        named = [*self._own, *([] if self._adviser is None else [self._adviser])]
        for name, kind in _shown_games().items():
            tables: dict[int, list[str]] = {}
            for players in kind.table_sizes:
                game, tables[players] = self._table(name, players, {}), []
                for agent in dict.fromkeys([*named, "ppo", "heuristic", *BUILT_IN]):
                    try:
                        load_agent(agent, game, 0)
                        tables[players].append(agent)
                    except InputError as error:
                        faults.setdefault(agent, error)
            chosen = self._game if self._game and self._game.name == name else make_game(name)
            games.append({"name": name, "players": chosen.players, "agents": tables} | _form(chosen))
        for agent in named:
            if not any(agent in seated for game in games for seated in game["agents"].values()):
                raise faults[agent]
        return {"games": games, "first": self._game.name if self._game else self._suited_game(games)}

    def _suited_game(self, games: list[dict[str, Any]]) -> str:
        """The first that the user's first agent can play."""
        wanted = self._own[:1]
        return next(
            g["name"] for g in games if not wanted or any(wanted[0] in a for a in g["agents"].values())
        )

    def adviser_for(self, game: Game) -> Agent:
        if self._adviser is not None:
            with suppress(InputError):  # an agent trained for one game still leaves the others their hints
                return load_agent(self._adviser, game, 0)
        return default_policy(game)

    def _entry(self, name: str) -> dict[str, Any]:
        entry: dict[str, Any]
        for entry in self.catalogue["games"]:
            if entry["name"] == name:
                return entry
        raise InputError(unknown("game", name, _shown_games()))

    def new_match(self, name: str, opponents: Sequence[str], seat: int, rules: Mapping[str, Any]) -> Match:
        """Every word is checked against the catalogue before it can be taken for a file or a module."""
        entry = self._entry(name)
        for key in rules:
            if key not in (allowed := [rule["name"] for rule in entry["rules"]]):
                raise InputError(unknown("rule", key, allowed))
        try:
            game = self._table(name, len(opponents) + 1, rules)
        except InputError as error:
            raise RefusalError(
                "deal" if isinstance(error, DealError) else "rules", cause=str(error)
            ) from None
        for agent in opponents:
            if agent not in entry["agents"][game.players]:
                raise InputError(unknown("opponent", agent, entry["agents"][game.players]))
        seed = None if self._seeds is None else next(self._seeds)
        return start_match(game, opponents, seat, self.adviser_for(game), seed, self._start)

    def add(self, match: Match) -> str:
        """Opens a match and gives its id. When full, it closes the stalest that is finished or abandoned."""
        with self._lock:
            if len(self._open) >= MAX_MATCHES:
                idle = time.monotonic() - IDLE_SECONDS
                spare = [key for key, each in self._open.items() if each.used < idle or each.match.view.over]
                if not spare:
                    raise RefusalError("full", 429)
                del self._open[min(spare, key=lambda key: self._open[key].used)]
            key = secrets.token_urlsafe(12)
            self._open[key] = _Open(match)
            return key

    @contextmanager
    def match(self, key: str) -> Iterator[Match]:
        """An open match, for one request at a time."""
        if (found := self._open.get(key)) is None:
            raise RefusalError("unknown_match", 404)
        with found.lock:
            found.used = time.monotonic()
            yield found.match

    def close(self, key: str) -> None:
        with self._lock:
            self._open.pop(key, None)

    def prepare(self, name: str) -> dict[str, Any]:
        """Has a game compiled in the background, and says how far that is."""
        stage = self._preparation.choose(self._entry(name)["name"])
        return {"stage": stage, "done": STAGES.index(stage), "total": len(STAGES) - 1}

    def warm_up(self) -> None:
        """Compiles or loads all that a match of any game will need, so that no move waits for it."""
        for entry in self.catalogue["games"]:
            self._preparation.finish(entry["name"])

    def _rehearse(self, name: str) -> Iterator[str]:
        """Plays a little of everything, and yields the stage that it has come to."""
        env = CardEnv(game := self._table(name, 2, {}))
        env.reset(seed=0)
        view = env.view()
        yield "moves"
        env.step(view.legal_actions[0])
        yield "rivals"
        start_match(game, [default_policy(game).name], 1 - view.seat, default_policy(game), 0).as_json()
        yield "ready"
        match, called = start_match(game, ["greedy"], 0, default_policy(game), 0), not has_calls(game)
        while not (match.view.over or (called and match.sheet)):  # until a call and a scorepad are seen
            match.as_json()
            hint = match.hint()
            called |= hint["call"] is not None
            match.move(Gesture(**hint["choices"][0]["move"]), match.turn)
            yield "ready"
        for agent in [agent for agent in BUILT_IN if agent in self._entry(name)["agents"][2]]:
            load_agent("search,samples=2" if agent == "search" else agent, game, 0).act(view)
            yield "ready"


def start_match(
    game: Game,
    opponents: Sequence[str],
    seat: int,
    adviser: Agent,
    seed: int | None,
    start: Callable[[Game], CardEnv] | None = None,
) -> Match:
    seat = whole_number("seat", seat, 0, game.players - 1)
    if start is None:
        env = CardEnv(game)
        env.reset(seed=seed)
    else:
        env = start(game)
    rivals = [load_agent(name, game, None if seed is None else seed + i) for i, name in enumerate(opponents)]
    return Match(env, seat, rivals, adviser)
