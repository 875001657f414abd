"""`sunwise review`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import (
    AsJson,
    Goal,
    Ray,
    Resume,
    Seed,
    Workers,
    escaped,
    examples,
    print_json,
    print_table,
    progress_bars,
    quick_imports,
)
from sunwise.configs.machine import command_line

app = typer.Typer()


@app.command(
    epilog=examples(
        "review match.jsonl --player human --reward win",
        "review matches.jsonl --out review",
        "review matches.jsonl --out review --resume --ray auto",
    )
)
def review(
    records: Annotated[Path, typer.Argument(metavar="RECORDS", help="A file of recorded matches.")],
    reward: Goal = "margin",
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only this player's decisions. In a match that you saved, you are human."
        ),
    ] = None,
    agent: Annotated[
        str | None, typer.Option(help="Who plays the rollouts. Default: ppo, or hard with --reward win.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(help="Deals on which a loss is valued. Default: 384, or 128 in Seasons.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many of the costliest decisions to list.")] = 10,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder for report.html, summary.json and two CSV files."),
    ] = None,
    resume: Resume = False,
    as_json: AsJson = False,
) -> None:
    """Value every decision in recorded matches, explain the mistakes, and separate luck from skill."""
    with quick_imports():
        from sunwise.evaluation import moves

    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        found = moves.review(
            records,
            agent,
            samples,
            seed,
            reward,
            player=player,
            workers=workers,
            ray=ray,
            out=out,
            resume=resume,
            progress=progress,
        )
    if as_json:
        print_json(found.summary(top))
        return
    print(escaped(found.heading))
    for table in found.tables(0):
        print_table(table)
    if costliest := found.costliest(top).to_dict("records"):
        print("\nThe costliest decisions")
        for where, name, played, better, points, chance, why in found.tables(top)[-1].rows:
            lines = (
                f"{where}: {name} chose to {played}. Better: {better}.",
                f"  Loss: {points} points, {chance} of match chance.",
                f"  {why}",
            )
            print("", *map(escaped, lines), sep="\n")
        command = [
            "sunwise",
            "replay",
            records,
            "--match",
            costliest[0]["match"],
            "--move",
            costliest[0]["move"],
        ]
        print(f"\nTo see the first at the table:\n  {escaped(command_line(*command))}")
    if out is not None:
        print(
            "",
            escaped(f"Wrote {out / 'report.html'}, with summary.json and two CSV files beside it."),
            sep="\n",
        )
