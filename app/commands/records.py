"""`sunwise records`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import AsJson, escaped, examples, print_json, print_table, progress_bars

app = typer.Typer(help="Work with files of recorded matches.", no_args_is_help=True)


@app.command(epilog=examples("records check matches.jsonl", "records check matches.jsonl --json"))
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file of records.")], as_json: AsJson = False
) -> None:
    """Replay every match, and say what the file holds or name its first fault.

    For each game and number of `players`, it prints the `matches`, how many are `unfinished`, and their
    `rounds` and `moves`. For an impossible deal, an illegal move or a wrong score, it names the line, the
    round and the move, and exits with status 2.
    """
    from sunwise.envs.records import read_records
    from sunwise.envs.records.summary import summarise
    from sunwise.evaluation.reports.formatting import TextTable

    rows = summarise(read_records(file))
    if as_json:
        print_json({"games": rows})
        return
    cells = [[value if isinstance(value, str) else f"{value:,}" for value in row.values()] for row in rows]
    print_table(
        TextTable(str(file), "Every deal, move and score agrees with the rules.", list(rows[0]), cells)
    )


@app.command(
    epilog=examples(
        "records dataset matches.jsonl --out matches.npz",
        "records dataset matches.jsonl --out ppo.npz --player ppo --encoder history --reward win",
        "records dataset matches.jsonl --out valued.npz --values",
    )
)
def dataset(
    file: Annotated[Path, typer.Argument(metavar="RECORDS", help="A file of records.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .npz file, for numpy.load.")],
    encoder: Annotated[
        str, typer.Option(help="Makes the observations: cards, rich, history or module:attribute.")
    ] = "cards",
    reward: Annotated[
        str, typer.Option(help="Makes the returns: margin, win, equity or module:attribute.")
    ] = "margin",
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep this player's moves alone.")
    ] = None,
    values: Annotated[
        bool,
        typer.Option(
            "--values",
            help="Add every legal move's value by rollouts: the round's margin, or with --reward win "
            "or equity the chance of the match.",
        ),
    ] = False,
    policy: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="Plays those rollouts. Default: ppo, or hard for the match."),
    ] = None,
    samples: Annotated[int, typer.Option(help="Guesses at the hidden cards, for each value.")] = 128,
    seed: Annotated[int, typer.Option(help="Decides those guesses.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Write each move's observation, mask, action, seat and return as arrays, for offline learning."""
    from sunwise.configs.errors import InputError
    from sunwise.configs.io.json_files import read_lines
    from sunwise.configs.io.schema import fold
    from sunwise.configs.machine import user_path
    from sunwise.envs.records import Record, read_records, write_dataset

    def counted(report: Callable[[str, int, int], None]) -> Iterator[Record]:
        total = sum(1 for _ in read_lines(user_path(file))) if user_path(file).is_file() else 0  # not a pipe
        for done, record in enumerate(read_records(file), 1):
            yield record
            if total:
                report("matches", done, total)

    valuer = None
    if values:
        from sunwise.evaluation.moves import ActionValues

        valuer = ActionValues(policy, samples, seed, "win" if fold(reward) in ("win", "equity") else "margin")
    elif policy is not None:
        raise InputError("--policy plays the rollouts of --values, so it needs that too")
    with progress_bars() as report:
        rows = write_dataset(counted(report), out, encoder, reward, player, valuer)
    if as_json:
        print_json({"decisions": rows, "out": str(out)})
    else:
        print(f"Wrote {rows:,} {'decision' if rows == 1 else 'decisions'} to {escaped(str(out))}.")
