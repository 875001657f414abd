"""`sunwise evaluate`."""

import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import (
    AsJson,
    MoveLimit,
    Ray,
    Resume,
    Workers,
    escaped,
    examples,
    print_json,
    print_table,
    progress_bars,
    quick_imports,
)
from sunwise.configs.io.schema import fold

app = typer.Typer()


@app.command(
    epilog=examples(
        "evaluate hard,version=2 --out hard",
        "evaluate runs/dovolno-quick --game dovolno --positions 1000 --dev",
        "evaluate mybot:MyBot,label=Mine --positions 5000 --out mine --resume",
        "evaluate llm:MODEL,url=http://127.0.0.1:8080/v1 --positions 200 --out model",
        "evaluate human,label=Me --game koikoi --positions 30 --out me",
    )
)
def evaluate(
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT", help="Any agent, llm:MODEL,url=URL for a language model, or human for you."
        ),
    ],
    games: Annotated[
        list[str] | None,
        typer.Option("--game", metavar="GAME", help="A game to score; repeatable. Default: all four."),
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", help="Matches against each of the panel at each table. Default: 600."),
    ] = None,
    positions: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Instead of matches: the first N positions of each game. 5000 takes them all."
        ),
    ] = None,
    dev: Annotated[bool, typer.Option("--dev", help="Use the development set, which is for tuning.")] = False,
    two_players: Annotated[bool, typer.Option("--two-players", help="Leave the larger tables out.")] = False,
    workers: Workers = None,
    ray: Ray = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder for result.json and report.html. Resuming needs it."),
    ] = None,
    resume: Resume = False,
    move_limit: MoveLimit = None,
    as_json: AsJson = False,
) -> None:
    """Score an agent on the frozen suite sunwise-1, by matches or by positions."""
    with quick_imports():
        from sunwise.evaluation import benchmark
        from sunwise.evaluation.benchmark import tables

    bars = (
        nullcontext() if fold(agent.partition(",")[0]) == "human" else progress_bars()
    )  # they would cover its text
    with bars as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        result = benchmark.evaluate(
            agent,
            games,
            matches=matches,
            positions=positions,
            development=dev,
            two_players=two_players,
            workers=workers,
            ray=ray,
            out=out,
            resume=resume,
            move_limit=move_limit,
            progress=progress,
        )
    if as_json:
        print_json(result.summary)
        return
    for table in tables.details(result):
        if table.title != "Loss by turn":
            print_table(table)
    print_table(tables.scores(result)._replace(title=tables.heading(result)))
    for remark in tables.remarks(result):
        print(f"\n{remark}")
    if out is not None:
        print("", escaped(f"Wrote {out / 'report.html'}, with result.json beside it."), sep="\n")
