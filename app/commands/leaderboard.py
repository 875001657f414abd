"""`sunwise leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import escaped, examples, print_table, progress_bars, quick_imports

app = typer.Typer()


@app.command(
    epilog=examples("leaderboard hard mine model", "leaderboard results/*.json --verify --out board")
)
def leaderboard(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT...", help="Result files of `evaluate`, or their folders.")
    ],
    verify: Annotated[
        bool, typer.Option("--verify", help="First replay each result's choices, and check its figures.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder for leaderboard.md and its plot, leaderboard.png."),
    ] = None,
) -> None:
    """Rank results of the benchmark in a table and a plot."""
    with quick_imports():
        from sunwise.evaluation.benchmark import leaderboard, read_result

    read = []
    with progress_bars() as progress:
        for done, path in enumerate(results):
            progress("verifying" if verify else "reading", done, len(results))
            read.append(read_result(path, verify))
        progress("verifying" if verify else "reading", 1, 1)
    for table in leaderboard.tables(read):
        print_table(table)
    if verify:
        print("\nVerified: every score follows from its recorded choices.")
    if out is None:
        print("\nFor a page and a plot, add --out DIR.")
    else:
        leaderboard.write_leaderboard(out, read)
        print("", escaped(f"Wrote {out / leaderboard.PAGE} and {out / leaderboard.PLOT}."), sep="\n")
