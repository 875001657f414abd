"""`sunwise play`."""

import gc
from contextlib import ExitStack
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sunwise.app.commands.table_options import DEFAULT_PORT, Adviser, Port
from sunwise.app.terminal import Rules, examples, quick_imports, rule_options
from sunwise.configs.errors import InputError

if TYPE_CHECKING:
    from sunwise.envs import Game

app = typer.Typer()


@app.command(
    epilog=examples(
        "play",
        "play runs/dovolno-quick mybot:MyBot --port 9000",
        "play seasons --players 3 --rule leap_year=true",
        "play dovolno heuristic --terminal --rule rounds=3 --save match.jsonl",
    )
)
def play(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME] [AGENT]...",
            help="The game to start with, then opponents to offer besides the built-in ones: run folders, "
            "agent files or module:attribute. In a terminal they take the other seats in turn, "
            "and the default is medium.",
            show_default=False,
        ),
    ] = None,
    port: Port = DEFAULT_PORT,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play in text instead of a browser.")] = False,
    players: Annotated[int | None, typer.Option(help="Seats at the table. Default: 2.")] = None,
    rules: Rules = None,
    adviser: Adviser = None,
    seed: Annotated[
        int | None,
        typer.Option(
            help="Makes the deals repeatable: match n is dealt from this seed + n. Default: random."
        ),
    ] = None,
    seat: Annotated[int | None, typer.Option(help="With --terminal: your seat, from 0. Default: 0.")] = None,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="With --terminal: a new file for the match's record. If you quit or an opponent fails, it "
            "holds the match so far, marked as unfinished.",
        ),
    ] = None,
) -> None:
    """Play against the agents, in a browser or in text.

    In a browser, the game, --players and --rule fill in the starting form. Each agent that you name is
    offered wherever it can play, and the first becomes the default.
    """
    with quick_imports():
        from sunwise.app.table.lobby import Lobby
        from sunwise.app.table.saved import usual_folder
        from sunwise.envs import make_game

    agents, options = list(words or []), rule_options(rules, players)
    name = agents.pop(0) if agents and _is_game(agents[0]) else None
    name, options = _with_own_deck(name, agents, options)
    if terminal:
        if players is None and "players" not in options and len(agents) > 1:
            options["players"] = len(agents) + 1
        _play_in_text(make_game(name or "dovolno", **options), agents, adviser, seed, seat or 0, save)
        return
    if seat is not None or save is not None:
        raise InputError("--seat and --save go with --terminal; the page has its own controls for them")

    from sunwise.app.table.server import serve

    def prepare() -> Lobby:
        game = make_game(name or "dovolno", **options) if name or options else None
        lobby = Lobby(agents, game, adviser, seed, folder=usual_folder())
        _ = lobby.catalogue  # which refuses an agent that fits no game
        gc.set_threshold(100_000)  # the compiler makes many objects, and little garbage
        return lobby

    serve(prepare, port)


def _with_own_deck(
    name: str | None, agents: list[str], options: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    """The game and its options, with any deck that the first stored agent was trained on."""
    from sunwise.agents.names import is_built_in, is_path, split_name

    bases = ((agent, split_name(agent)[0]) for agent in agents)
    if not (
        stored := next((agent for agent, base in bases if is_path(base) and not is_built_in(base)), None)
    ):
        return name, options

    from sunwise.agents.loading.own_table import own_table

    own_game, _, rules = own_table(stored, name, None, {})
    if not rules.get("deck") or "deck" in map(str.lower, options):
        return name, options
    return own_game, options | {"deck": rules["deck"]}


def _is_game(word: str) -> bool:
    """Whether the first word names a game rather than an agent. A misspelt game is refused as one."""
    from sunwise.agents import BUILT_IN
    from sunwise.agents.names import is_path, is_program
    from sunwise.configs.code.parts import import_part, names_code
    from sunwise.configs.io.schema import fold
    from sunwise.envs import GAMES, Game

    if names_code(word) and not is_program(word) and not is_path(word):
        named = import_part(word, "game or bot")
        return isinstance(named, type) and issubclass(named, Game)
    games = {fold(title): kind.name for kind in GAMES.values() for title in (kind.name, kind.title)}
    if fold(word) in games:
        return True
    near = get_close_matches(fold(word), [*games, *BUILT_IN], n=1)
    if near and near[0] in games and not set(word) & set("/\\:,.") and not Path(word).exists():
        raise InputError(f"unknown game {word!r}; did you mean {games[near[0]]!r}?")
    return False


def _play_in_text(
    game: "Game", agents: list[str], adviser: str | None, seed: int | None, seat: int, save: Path | None
) -> None:
    from sunwise.agents import load_agent
    from sunwise.app.table.lobby import usual_opponent
    from sunwise.app.table.match import start_match
    from sunwise.app.table.terminal_table import TerminalTable
    from sunwise.envs.records import record_writer

    if len(agents) >= game.players:
        raise InputError(f"{len(agents)} opponents are too many for a table of {game.players}")
    opponents = ((agents or [usual_opponent(game)]) * game.players)[: game.players - 1]
    with ExitStack() as stack:
        write = stack.enter_context(record_writer(save)) if save else None  # refused now, not after the match
        match = start_match(game, opponents, seat, load_agent(adviser, game, 0) if adviser else None, seed)
        try:
            TerminalTable(match).play()
        finally:  # a failing bot, or Ctrl+C while one thinks, loses only the move in progress
            if write:
                write(record := match.record_so_far())
                print(f"Wrote {save}{'' if record.finished else ', with the match unfinished'}.")
