"""`sunwise replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunwise.app.commands.table_options import DEFAULT_PORT, Adviser, Port
from sunwise.app.terminal import examples
from sunwise.configs.errors import InputError

if TYPE_CHECKING:
    from sunwise.agents import Agent
    from sunwise.envs import Game

app = typer.Typer()


@app.command(
    epilog=examples(
        "replay match.jsonl",
        "replay matches.jsonl --match 3 --seat 1 --adviser runs/dovolno-quick",
        "replay matches.jsonl --match 3 --move 41",
        "replay match.jsonl --gif round.gif --round 1",
    )
)
def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A file of match records.")],
    match: Annotated[int, typer.Option(help="Which of the file's matches, from 1.")] = 1,
    move: Annotated[
        int | None, typer.Option(help="Open just before this move, from 1, as reviews number them.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="Show only what this seat saw, from 0. Default: all cards.")
    ] = None,
    adviser: Adviser = None,
    port: Port = DEFAULT_PORT,
    gif: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a new GIF instead of serving a page.")
    ] = None,
    round: Annotated[int | None, typer.Option(help="With --gif: this round alone.")] = None,
) -> None:
    """Step through and review recorded matches in a browser, or export one as a GIF."""
    from sunwise.agents import load_agent
    from sunwise.app.table.replays import Replay, Shelf
    from sunwise.configs.io.schema import whole_number
    from sunwise.envs.records import read_records

    if round is not None and gif is None:
        raise InputError("--round goes with --gif")
    if move is not None and gif is not None:
        raise InputError("--move opens the page at a move; with --gif, choose a --round")
    records = list(read_records(record))
    first = whole_number("--match", match, 1, len(records)) - 1
    if move is not None:
        whole_number("--move", move, 1, len(records[first].actions))
    if gif is not None:
        from sunwise.app.table.gif import write_gif

        print(f"Wrote {gif}: {write_gif(Replay(records[first], seat), gif, round)} frames.")
        return

    from sunwise.app.table.server import serve

    def adviser_for(game: "Game") -> "Agent | None":
        return load_agent(adviser, game, 0) if adviser else None

    serve(lambda: Shelf(records, adviser_for, first, seat, move), port)
