"""Progress bars, tables and the options that several commands share."""

import gc
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import parse_assignments

if TYPE_CHECKING:
    from sunwise.evaluation.reports.formatting import TextTable

Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help="A rule option, such as rounds=3; repeatable."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Sets a key of the training config, such as ppo.games=512; repeatable.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from where an interrupted run stopped.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Goal = Annotated[str, typer.Option(help="Play for points (margin) or for the match (win).")]
Workers = Annotated[int | None, typer.Option(help="How many cores to use. Default: all.")]
MoveLimit = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop, naming it, if a bot of yours takes longer for a move."),
]
Ray = Annotated[
    str | None,
    typer.Option(
        "--ray", metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT, ray://HOST:PORT or auto."
    ),
]

# Control characters, the marks that reorder a line, and halves of surrogate pairs, which cannot be encoded.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def examples(*commands: str) -> str:
    """An epilog for --help."""
    return "Examples:\n\n\b\n" + "\n".join(f"  sunwise {command}" for command in commands)


def rule_options(rules: list[str] | None, players: int | None) -> dict[str, Any]:
    options = parse_assignments(rules or [], "--rule")
    if players is not None:
        if "players" in options:
            raise InputError("give the table size once, with --players")
        options["players"] = players
    return options


def overrides_of(settings: list[str] | None, rules: list[str] | None) -> dict[str, Any]:
    """Changes to a training config, from --set and --rule."""
    overrides = parse_assignments(settings or [], "--set")
    for name, value in parse_assignments(rules or [], "--rule").items():
        key = "players" if name.lower() == "players" else f"rules.{name}"
        if key.lower() in map(str.lower, overrides):
            raise InputError(f"{name} is given by both --rule and --set")
        overrides[key] = value
    return overrides


@contextmanager
def quick_imports() -> Iterator[None]:
    """For importing the engine, which would lose much time seeking garbage among lasting objects.

    They are passed over at exit too. So a user's code is loaded later, since it may have files to flush.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage, on standard error. In a log, a slow stage gets a line now and then."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description:<10}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    logged: dict[str, tuple[int, float]] = {}  # the tenths and the seconds of each stage's last line
    with progress.Progress(
        *columns, console=console, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done, total=total)
            task, tenths = bars.tasks[tasks[stage]], 10 * done // total
            (tenths_then, then), now = logged.get(stage, (0, 0.0)), task.elapsed or 0.0
            if not console.is_terminal and now > 3 and (tenths > tenths_then or now > 1.2 * then + 5):
                logged[stage] = tenths, now
                console.print(bars.make_tasks_table([task]))

        try:
            yield report
        except (KeyboardInterrupt, SystemExit) as stop:
            for note in getattr(stop, "__notes__", ()):  # these say how to resume
                print(*map(escaped, note.split("\n")), sep="\n", file=sys.stderr)
            raise


def escaped(text: str) -> str:
    """Text from a file, made safe to print: a terminal would obey its control characters."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def print_table(shown: "TextTable", width: int = 1000) -> None:
    """All text is `escaped`, and none is read as markup or cut short. In a file it wraps at `width`."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = width
    rows = [list(map(escaped, row)) for row in shown.rows]
    if sum(max(map(len, column)) + 3 for column in zip(*rows, strict=True)) > console.width:
        rows = [
            [re.sub(r"(?<=[\d%]) (?=\[)", "\n", cell) for cell in row] for row in rows
        ]  # intervals go below
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(shown.header):
        table.add_column(Text(escaped(name)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console.print(Text(f"\n{escaped(shown.title)}", "bold"))
    console.print(table)
    if shown.note:
        console.print(Text(escaped(shown.note), "dim"))


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))
