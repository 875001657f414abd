"""`sunwise records` and `sunwise import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import AsJson, escaped, examples, print_json, print_table

app = typer.Typer(help="Work with files of recorded matches.", no_args_is_help=True)
importers = typer.Typer(help="Convert other projects' matches to records.", no_args_is_help=True)


@app.command(epilog=examples("records check matches.jsonl", "records check matches.jsonl --json"))
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file of records.")], as_json: AsJson = False
) -> None:
    """Replay every match, and say what the file holds or name its first fault."""
    from sunwise.envs.records import read_records
    from sunwise.envs.records.summary import summarise

    rows = summarise(read_records(file))
    if as_json:
        print_json({"games": rows})
        return
    cells = [[value if isinstance(value, str) else f"{value:,}" for value in row.values()] for row in rows]
    print_table(str(file), "Every deal, move and score agrees with the rules.", list(rows[0]), cells)


@importers.command("koikoi-ai", epilog=examples("import koikoi-ai gamerecords --out koikoi.jsonl"))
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
