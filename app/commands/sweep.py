"""`sunwise sweep`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import (
    AsJson,
    Ray,
    Rules,
    Settings,
    Workers,
    examples,
    overrides_of,
    print_json,
    print_table,
    progress_bars,
)
from sunwise.configs.errors import InputError

app = typer.Typer()


def _grid(words: list[str]) -> dict[str, str]:
    """Each key's values stay one text, since `[1e-3,0],[4e-3,0]` is not one YAML value."""
    grid: dict[str, str] = {}
    for word in words:
        key, equals, values = (part.strip() for part in word.partition("="))
        if not key or not equals or key in grid:
            raise InputError(f"--grid takes KEY=A,B once for each key, not {word!r}")
        grid[key] = values
    return grid


@app.command(
    epilog=examples(
        "sweep dovolno-quick --grid ppo.gae_lambda=0.6,0.8,0.95 --seeds 5 --out lambda",
        'sweep dovolno-quick --grid "ppo.learning_rate=[1e-3,0],[4e-3,0]" --grid network.width=32,64',
        "sweep my-sweep.yaml --seeds 0-9 --ray auto",
    )
)
def sweep(
    source: Annotated[
        str, typer.Argument(metavar="PRESET_OR_FILE", help="A preset, a config or a sweep file.")
    ],
    grid: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B",
            help="Values to try for a config's key; repeatable. A value that is a list goes in brackets. "
            "For real numbers write 0.0,1, since 0,1 could mean 0.1.",
        ),
    ] = None,
    seeds: Annotated[
        str | None,
        typer.Option(
            metavar="N|LIST", help="How many seeds, counted from 0, or which: 0,1,7 or 10-14. Default: 3."
        ),
    ] = None,
    settings: Settings = None,
    rules: Rules = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The sweep's folder. Default: runs/sweep-NAME-KEYS, after the config and the grid's keys.",
        ),
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
    _resume: Annotated[bool, typer.Option("--resume", help="Not needed: a sweep always resumes.")] = False,
) -> None:
    """Train a grid of settings over several seeds. Finished runs are skipped, and others resumed."""
    from sunwise import training

    values, overrides = _grid(grid or []), overrides_of(settings, rules)
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        found = training.sweep(
            source, values, seeds, overrides, out=out, workers=workers, ray=ray, progress=progress
        )
    if as_json:
        print_json(found.summary())
        return
    print_table(found.text_table())
    if len(found.differences):
        print_table(found.differences_table())
    print(
        f"\nWrote {found.folder / 'curves.png'}, as SVG and PDF too, with summary.json and CSV files beside "
        "it."
    )
