"""`sunwise import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import escaped, examples

app = typer.Typer(help="Convert other projects' matches to records.", no_args_is_help=True)


@app.command("koikoi-ai", epilog=examples("import koikoi-ai gamerecords --out koikoi.jsonl"))
def koikoi_ai(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A match's JSON file, or a folder of them.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file for the records.")],
) -> None:
    """Convert matches of the KoiKoi-AI project. Unfinished or damaged files are named and skipped."""
    from sunwise.envs.records.koikoi_ai import import_matches

    def skipped(fault: str) -> None:
        print(f"sunwise: skipped {escaped(fault)}", file=sys.stderr)

    count = import_matches(path, out, skipped)
    print(f"Wrote {count:,} {'match' if count == 1 else 'matches'} to {out}.")
