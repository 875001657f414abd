"""What a page may choose from, and how a match is seated."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from sunwise.agents import BUILT_IN, LEVELS, Agent, load_agent
from sunwise.app.table.advice import preferences
from sunwise.app.table.forms import FIXED_RULES, form
from sunwise.app.table.legend import ENGINES, check_drawn
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Gesture
from sunwise.app.table.open_matches import OpenMatches
from sunwise.app.table.preparation import STAGES, Preparation, compile_beside
from sunwise.app.table.saved import Note
from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import RefusalError
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import cores
from sunwise.envs import GAMES, CardEnv, Game, make_game
from sunwise.envs.compile.jit import kernels_compiled
from sunwise.envs.fishing.calls import at_call, has_calls
from sunwise.envs.fishing.limits import DealError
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
            raise RefusalError(
                "deal" if isinstance(error, DealError) else "rules", cause=str(error)
            ) from None
        for agent in opponents:
            if agent not in entry["agents"][game.players]:
                raise InputError(unknown("opponent", agent, entry["agents"][game.players]))
        return start_match(game, opponents, seat, self.adviser_for(game), self._next_seed(), self._start)

    def _on_offer(self, agent: str, game: Game) -> bool:
        """A name from a file is loaded only if this server's own menu has it."""
        return agent in self._entry(game.name)["agents"][game.players] and _fits(agent, game)

    def _resume(self, record: Record, note: Note) -> Match:
        game, seat = record.game, whole_number("the saved seat", note.seat, 0, record.game.players - 1)
        rivals = [name for at, name in enumerate(record.names) if at != seat]
        if record.finished:  # nobody will move
            rivals = ["random"] * len(rivals)
        elif missing := [name for name in rivals if not self._on_offer(name, game)]:
            raise RefusalError("opponent", 409, f"start the table with the opponent {missing[0]!r} to go on")
        match = resume_match(record, len(record.actions), rivals, seat, self.adviser_for(game), note.seed)
        match.names, match.turn, match.scenes = record.names, note.turn, []
        return match

    def try_again(self, record: Record, move: int, adviser: Agent | None, own: bool) -> Match:
        """A new match at the position before a record's action, from 1, with the person in the mover's seat.

        Only a match of this table's `own` keeps its opponents.
        """
        game, played = record.game, whole_number("move", move, 1, len(record.actions)) - 1
        env = record.after(played)
        if moves_of(game).is_midway(env.snapshot()):
            raise InputError(f"move {move} is in the middle of a play; choose the move that opens it")
        seat = env.view().seat
        rivals = [name for at, name in enumerate(record.names) if at != seat]
        rivals = [name if own and self._on_offer(name, game) else _stand_in(game) for name in rivals]
        return resume_match(record, played, rivals, seat, adviser, None)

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
        env, agents = CardEnv(game := self._table(name, 2, {})), self._entry(name)["agents"][2]
        rival, before = next(agent for agent in agents if agent in (*LEVELS, *BUILT_IN)), kernels_compiled()
        env.reset(seed=0)
        view = env.view()
        helper = compile_beside(name, rival) if kernels_compiled() > before and cores() > 1 else None
        yield "moves"
        env.step(view.legal_actions[0])
        env.record()
        yield "rivals"
        start_match(game, ["greedy"], 1 - view.seat, None, 0).as_json()
        if helper:
            helper.wait()
        start_match(game, [rival], 1 - view.seat, None, 0).as_json()
        yield "ready"
        match = start_match(game, ["greedy"], 0, None, 0)
        match.hint()
        yield "ready"
        player, called = load_agent("greedy", game, 0), not has_calls(game)
        while not (match.view.over or (called and match.sheet)):  # until a call and a scorepad are seen
            match.as_json()
            if not called and (called := at_call(match.view.batch)[0]):
                match.hint()
            match.move(Gesture(**preferences(player, match.view)[0]["move"]), match.turn)
            yield "ready"
        for agent in [agent for agent in agents if agent in (*LEVELS, *BUILT_IN)]:
            load_agent("search,samples=2" if agent == "search" else agent, game, 0).act(view)
            yield "ready"


def _seated(
    env: CardEnv, opponents: Sequence[str], seat: int, adviser: Agent | None, seed: int, played: Sequence[int]
) -> Match:
    rivals = [load_agent(name, env.game, seed + at) for at, name in enumerate(opponents)]
    return Match(env, seat, rivals, adviser, played, seed)


def _some_seed(seed: int | None) -> int:
    """A match needs one even if the user gave none, to deal the same rounds after a restart."""
    return secrets.randbits(62) if seed is None else seed


def start_match(
    game: Game,
    opponents: Sequence[str],
    seat: int,
    adviser: Agent | None,
    seed: int | None,
    start: Callable[[Game], CardEnv] | None = None,
) -> Match:
    seat, seed = whole_number("seat", seat, 0, game.players - 1), _some_seed(seed)
    if start is None:
        env = CardEnv(game)
        env.reset(seed=seed)
    else:
        env = start(game)
    return _seated(env, opponents, seat, adviser, seed, ())


def resume_match(
    record: Record, played: int, opponents: Sequence[str], seat: int, adviser: Agent | None, seed: int | None
) -> Match:
    """A match after this many of a record's actions. `seed` deals the rounds after that one."""
    env, seed = CardEnv(record.game), _some_seed(seed)
    env.follow([each.deal for each in record.rounds[: record.after(played).view().round]], seed)
    return _seated(env, opponents, seat, adviser, seed, record.actions[:played])
