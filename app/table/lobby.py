"""What a page may choose from, and the matches that it may start or resume."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from sunwise.agents import BUILT_IN, LEVELS, Agent, load_agent
from sunwise.agents.baselines import baselines
from sunwise.agents.names import without_server
from sunwise.app.table.forms import FIXED_RULES, form
from sunwise.app.table.legend import ENGINES, check_drawn
from sunwise.app.table.match import Match, resume_match, start_match
from sunwise.app.table.open_matches import OpenMatches
from sunwise.app.table.preparation import STAGES, Preparation
from sunwise.app.table.rehearsal import rehearse
from sunwise.app.table.saved import Note, Retry
from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import RefusalError
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import whole_number
from sunwise.envs import GAMES, CardEnv, Game, make_game
from sunwise.envs.records import Record

USUAL_LEVEL = "medium"
STAND_INS = ("hard", "heuristic")  # the first that fits takes the seat of a rival who cannot be loaded
_SEATED_AS = {"expert": "hard"}  # it fits the same tables, and loading it would compile the game


def _shown_games() -> dict[str, type[Game]]:
    """A user's game can be played here only if it builds on one of ours, and keeps its hooks."""
    drawn = (kind for kind in GAMES.values() if kind.engine in ENGINES)
    return {kind.name: kind for kind in drawn if kind.art and kind.table_moves}


def _fits(agent: str, game: Game) -> bool:
    with suppress(InputError):
        return load_agent(agent, game, 0) is not None
    return False


def usual_opponent(game: Game) -> str:
    return USUAL_LEVEL if _fits(USUAL_LEVEL, game) else baselines(game)[-1]


def _stand_in(game: Game) -> str:
    return next(agent for agent in STAND_INS if _fits(agent, game))


class Lobby:
    def __init__(
        self,
        agents: Sequence[str] = (),
        game: Game | None = None,
        adviser: str | None = None,
        seed: int | None = None,
        start: Callable[[Game], CardEnv] | None = None,
        folder: Path | None = None,
    ) -> None:
        """`agents` join the built-in ones. `game` gives the form's first choices, and that game's deck.

        `start` deals each match in place of a shuffle, for a program that wants positions of its own.
        Matches are saved in `folder`; with none, they last as long as the lobby.
        """
        if game:
            check_drawn(game, "play it with --terminal")
        self._own = list(dict.fromkeys(agents))
        self._game, self._adviser, self._start = game, adviser, start
        self._seeds = None if seed is None else count(whole_number("seed", seed, 0))
        self.matches = OpenMatches(folder, self._resume)
        self._preparation = Preparation(self._rehearse)

    def _table(self, name: str, players: int, rules: Mapping[str, Any]) -> Game:
        given = self._game.options if self._game and self._game.name == name else None
        fixed = {key: getattr(given, key) for key in FIXED_RULES if hasattr(given, key)}
        return make_game(name, **{**rules, **fixed, "players": players})

    @cached_property
    def catalogue(self) -> dict[str, Any]:
        """The games, each with its rule options and the agents that can sit at each size of table.

        The first agent of a list is the default. `given` is new for each server whose command named a game
        or an agent, so that a page knows to put those before the choices that it remembers.
        """
        games: list[dict[str, Any]] = []
        faults: dict[str, InputError] = {}
        advisers = [] if self._adviser is None else [self._adviser]
        named = [*self._own, *advisers]
        offered = dict.fromkeys([*self._own, USUAL_LEVEL, *LEVELS, *advisers, "ppo", "heuristic", *BUILT_IN])
        for name, kind in _shown_games().items():
            tables: dict[int, list[str]] = {}
            for players in kind.table_sizes:
                game, tables[players] = self._table(name, players, {}), []
                for agent in offered:
                    try:
                        load_agent(agent if agent in named else _SEATED_AS.get(agent, agent), game, 0)
                        tables[players].append(agent)
                    except InputError as error:
                        faults.setdefault(agent, error)
            chosen = self._game if self._game and self._game.name == name else make_game(name)
            games.append({"name": name, "players": chosen.players, "agents": tables} | form(chosen))
        for agent in named:
            if not any(agent in seated for game in games for seated in game["agents"].values()):
                raise faults[agent]
        return {
            "games": games,
            "first": self._game.name if self._game else self._suited_game(games),
            "levels": list(LEVELS),
            "given": secrets.token_hex(4) if self._game or self._own else None,
        }

    def _suited_game(self, games: list[dict[str, Any]]) -> str:
        """The first that the user's first agent can play."""
        wanted = self._own[:1]
        return next(
            g["name"] for g in games if not wanted or any(wanted[0] in a for a in g["agents"].values())
        )

    def adviser_for(self, game: Game) -> Agent | None:
        if self._adviser is not None:
            with suppress(InputError):  # an agent trained for one game still leaves the others their hints
                return load_agent(self._adviser, game, 0)
        return None

    def _entry(self, name: str) -> dict[str, Any]:
        entry: dict[str, Any]
        for entry in self.catalogue["games"]:
            if entry["name"] == name:
                return entry
        raise InputError(unknown("game", name, _shown_games()))

    def _next_seed(self) -> int | None:
        return None if self._seeds is None else next(self._seeds)

    def new_match(self, name: str, opponents: Sequence[str], seat: int, rules: Mapping[str, Any]) -> Match:
        """Every word is checked against the catalogue before it can be taken for a file or a module."""
        entry = self._entry(name)
        for key in rules:
            if key not in (allowed := [rule["name"] for rule in entry["rules"]]):
                raise InputError(unknown("rule", key, allowed))
        try:
            game = self._table(name, len(opponents) + 1, rules)
        except InputError as error:
            code = moves_of(make_game(name)).why_not_rules(error)
            raise RefusalError(code, cause=str(error)) from None
        for agent in opponents:
            if agent not in entry["agents"][game.players]:
                raise InputError(unknown("opponent", agent, entry["agents"][game.players]))
        return start_match(game, opponents, seat, self.adviser_for(game), self._next_seed(), self._start)

    def _on_offer(self, name: str, game: Game) -> str | None:
        """A name from a file is loaded only as this server's own menu has it."""
        offered = self._entry(game.name)["agents"][game.players]
        return next(
            (agent for agent in offered if without_server(agent) == name and _fits(agent, game)), None
        )

    def _resume(self, record: Record, note: Note) -> Match:
        game, seat = record.game, whole_number("the saved seat", note.seat, 0, record.game.players - 1)
        rivals = [name for at, name in enumerate(record.names) if at != seat]
        if record.finished:  # nobody will move
            rivals = ["random"] * len(rivals)
        elif missing := [name for name in rivals if not self._on_offer(name, game)]:
            raise RefusalError("opponent", 409, f"start the table with the opponent {missing[0]!r} to go on")
        else:
            rivals = [str(self._on_offer(name, game)) for name in rivals]
        match = resume_match(record, len(record.actions), rivals, seat, self.adviser_for(game), note.seed)
        match.names, match.turn, match.retry, match.scenes = record.names, note.turn, note.retry, []
        return match

    def try_again(self, record: Record, move: int, adviser: Agent | None, original: str | None) -> Match:
        """A new match at the position before a record's action, from 1, with the person in the mover's seat.

        `original` is the id of the record's match, if it is this table's own. Only then are its opponents
        kept.
        """
        game, played = record.game, whole_number("move", move, 1, len(record.actions)) - 1
        env = record.after(played)
        if moves_of(game).is_midway(env.snapshot()):
            raise InputError(f"move {move} is in the middle of a play; choose the move that opens it")
        seat = env.view().seat
        rivals = [name for at, name in enumerate(record.names) if at != seat]
        rivals = [(original and self._on_offer(name, game)) or _stand_in(game) for name in rivals]
        match = resume_match(record, played, rivals, seat, adviser, None)
        match.retry = Retry(move=move, original=original)
        return match

    def prepare(self, name: str) -> dict[str, Any]:
        """Has a game compiled in the background, and says how far that is."""
        stage = self._preparation.choose(self._entry(name)["name"])
        return {"stage": stage, "done": STAGES.index(stage), "total": len(STAGES) - 1}

    def warm_up(self) -> None:
        """Compiles or loads all that a match of any game will need, so that no move waits for it."""
        for entry in self.catalogue["games"]:
            self._preparation.finish(entry["name"])

    def _rehearse(self, name: str) -> Iterator[str]:
        agents = [agent for agent in self._entry(name)["agents"][2] if agent in (*LEVELS, *BUILT_IN)]
        yield from rehearse(self._table(name, 2, {}), agents)
