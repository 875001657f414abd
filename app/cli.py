"""The `sunwise` command. Each subcommand imports what it needs, so that --help is quick."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from sunwise.app import bench, calls, play, records, score, sweep, tournament, train
from sunwise.app.terminal import escaped, examples
from sunwise.configs.errors import InputError

app = typer.Typer(
    help="Train and compare players of «Довольно!» (dovolno), «Пригорок» (prigorok), Seasons (seasons) "
    "and Koi-Koi (koikoi).",
    epilog=examples("train dovolno-quick", "tournament dovolno ppo heuristic greedy"),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in train.app, sweep.app, tournament.app, bench.app, play.app:
    app.add_typer(commands)
app.add_typer(score.app, name="score")
app.add_typer(calls.app, name="calls")
app.add_typer(records.app, name="records")
app.add_typer(records.importers, name="import")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sunwise {version('sunwise')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="sunwise")
    except InputError as error:
        message = "\n".join([f"sunwise: {error}", *getattr(error, "__notes__", ())])
        print(*map(escaped, message.split("\n")), sep="\n", file=sys.stderr)
        sys.exit(2)
