"""`sunwise solve`."""

import time
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import AsJson, Rules, Workers, escaped, examples, print_json, progress_bars
from sunwise.configs.io.writing import new_path
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.configs.machine import command_line

app = typer.Typer()

SMALL_GAME = "--rule months=2,4,8 --rule hand_size=2 --rule table_size=4 --rule rounds=1"


@app.command(
    epilog=examples(
        f"solve dovolno {SMALL_GAME} --out perfect.safetensors",
        f"solve dovolno {SMALL_GAME} --rule penalty=2 --json",
        "solve koikoi --rule months=3,8,9 --rule hand_size=2 --rule table_size=4 --rule rounds=1",
    )
)
def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="dovolno, prigorok or koikoi.")],
    rules: Rules = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file for the strategy. Default: a free name in runs/."),
    ] = None,
    tolerance: Annotated[float, typer.Option(help="The exploitability to reach, in points a round.")] = 1e-5,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find perfect play for one round of a small two-player game, and save it as an agent."""
    from sunwise.envs import make_game
    from sunwise.evaluation import exact

    table, started = make_game(game, **parse_assignments(rules or [], "--rule")), time.monotonic()
    path = out and new_path(out)
    with progress_bars() as progress:
        solution = exact.solve(table, tolerance=tolerance, workers=workers, progress=progress)
    names = (Path("runs", f"solved-{table.name}{f'-{n}' * (n > 1)}.safetensors") for n in count(1))
    path = solution.save(path or next(name for name in names if not name.exists()))
    facts, seconds = solution.strategy.facts, time.monotonic() - started
    if as_json:
        print_json(facts.model_dump(exclude={"format"}) | {"seconds": seconds, "file": str(path)})
        return
    print(f"Under perfect play the dealer's margin is {facts.value:+.5f} points a round.")
    print(f"The strategy's exploitability is {facts.exploitability:.6f}.")
    print(f"Solved {facts.information_states:,} information states in {seconds:.1f} s.")
    print(escaped(f"Saved in {path}; play it with:"))
    print(
        escaped(f"  {command_line('sunwise', 'tournament', table.name, path, 'heuristic', *facts.flags())}")
    )
