"""`sunwise fit-luck`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import Rules, escaped, examples, progress_bars
from sunwise.configs.io.writing import new_path, write_new
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.configs.machine import command_line

app = typer.Typer()


@app.command(
    epilog=examples(
        "fit-luck dovolno --out luck.safetensors",
        "fit-luck dovolno --players 2 --rule deck=mine.yaml --agent heuristic --out luck.safetensors",
    )
)
def fit_luck(
    game: Annotated[str, typer.Argument(metavar="GAME", help="dovolno, prigorok, seasons or koikoi.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file for the value function.")],
    players: Annotated[
        int | None, typer.Option(help="The one table size to fit. Default: every size.")
    ] = None,
    rules: Rules = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", help="Who plays the rounds; repeatable. Default: ppo, heuristic and greedy."),
    ] = None,
    positions: Annotated[int, typer.Option(help="How many positions to learn from.")] = 20_000_000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A value function to go on from. Default: none.")
    ] = None,
) -> None:
    """Fit the value function by which `tournament --adjust-luck` measures luck.

    One is shipped for each game, so you need this only to suit your own rules or agents. It needs torch.
    """
    from sunwise.training import fit_forecast

    path, options = new_path(out), parse_assignments(rules or [], "--rule")
    with progress_bars() as progress, redirect_stdout(sys.stderr):
        forecast = fit_forecast(game, players, options, agents, positions, seed, progress, start)
    write_new(path, forecast.encoded())
    command = command_line(
        "sunwise", "tournament", forecast.facts.game, "heuristic", "greedy", "--luck-values", path
    )
    print(escaped(f"Saved in {path}; use it with:"), escaped(f"  {command}"), sep="\n")
