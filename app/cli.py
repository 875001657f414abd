"""The `sunwise` command. Each subcommand imports what it needs, so that --help is quick."""

import os
import sys
from importlib import import_module, metadata
from io import TextIOWrapper
from typing import Annotated, NoReturn

import typer

from sunwise.app.terminal import escaped, examples
from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import NO_ROOM

# In the order of --help. Each is a module of `commands`, and a group has commands of its own.
_COMMANDS = (
    "train",
    "config",
    "sweep",
    "tournament",
    "evaluate",
    "leaderboard",
    "exploit",
    "review",
    "advise",
    "fit-luck",
    "solve",
    "bench",
    "play",
    "replay",
    "export",
)
_GROUPS = "score", "calls", "records", "import"


def _application(first_word: str = "") -> typer.Typer:
    """With every command or, to start sooner, with the one that the first word names."""
    app = typer.Typer(
        help="Train and compare players of «Довольно!» (dovolno), «Пригорок» (prigorok), Seasons (seasons) "
        "and Koi-Koi (koikoi).\n\n"
        "A GAME is one of those names, or your own as module:Class. An AGENT is a built-in name such as ppo, "
        "a run folder, an agent file, your own bot as module:attribute or exec:COMMAND, or a language "
        "model as llm:MODEL,url=URL. Its settings "
        "follow commas, as in search,samples=64.",
        epilog=examples("train dovolno-quick", "tournament dovolno ppo heuristic greedy"),
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    every = *_COMMANDS, *_GROUPS
    for name in [first_word] if first_word in every else every:
        module = "importing" if name == "import" else name.replace("-", "_")
        app.add_typer(
            import_module(f"sunwise.app.commands.{module}").app, name=name if name in _GROUPS else None
        )
    return app


def __getattr__(name: str) -> typer.Typer:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _application()


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sunwise {metadata.version('sunwise')}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
    games: Annotated[
        list[str] | None,
        typer.Option(
            "--game",
            metavar="MODULE:CLASS",
            help="Add a game of your own, so that a stored agent or a record may name it; repeatable.",
        ),
    ] = None,
) -> None:
    for name in games or ():
        from sunwise.envs import import_game

        import_game(name)


def _speak_utf8() -> None:
    """Pipes and files get UTF-8. Windows would use a code page, which may have no Cyrillic or box lines."""
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        raise


def _refuse(error: Exception) -> NoReturn:
    message = "\n".join([f"sunwise: {error}", *getattr(error, "__notes__", ())])
    print(*map(escaped, message.split("\n")), sep="\n", file=sys.stderr)
    sys.exit(2)


def main(arguments: list[str] | None = None) -> None:
    _speak_utf8()
    try:
        try:
            words = sys.argv[1:] if arguments is None else arguments
            _application(*words[:1])(arguments, prog_name="sunwise")
        finally:
            _flush_output()
    except InputError as error:
        _refuse(error)
    except BrokenPipeError:  # its reader, such as `head`, has had enough
        sys.exit(1)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        _refuse(InputError(f"cannot write {error.filename or 'the output'}: {error.strerror}"))
