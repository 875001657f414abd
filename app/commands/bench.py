"""`sunwise bench`."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from sunwise.app.terminal import AsJson, Seed, examples, print_json, print_table, progress_bars
from sunwise.configs.errors import InputError

app = typer.Typer()


@app.command(epilog=examples("bench", "bench dovolno --training", "bench seasons --players 4 --json"))
def bench(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="The games to measure. Default: all.")
    ] = None,
    players: Annotated[int, typer.Option(help="Seats at the table.")] = 2,
    seconds: Annotated[float, typer.Option(help="The length of one repeat of one measurement.")] = 0.5,
    repeats: Annotated[int, typer.Option(min=2, help="How often each measurement is repeated.")] = 5,
    seed: Seed = 0,
    training: Annotated[
        bool, typer.Option("--training", help="Also time two-player self-play and stock MaskablePPO.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure decisions a second under random play, observation and mask included."""
    from sunwise.envs import GAMES, make, make_game
    from sunwise.evaluation.reports.formatting import TextTable
    from sunwise.evaluation.speed import LARGE_BATCH, aec_workload, batch_workload, rate, repeat
    from sunwise.evaluation.statistics import mean

    if not 0 < seconds <= 3600:
        raise InputError(f"--seconds should be above 0 and at most 3600, not {seconds}")
    fitting = [name for name, game in GAMES.items() if players in game.table_sizes] or list(GAMES)
    measures: dict[tuple[str, str], Callable[[], float]] = {}
    for game in [make_game(name, players=players).name for name in games or fitting]:
        measures[game, "batch of 1,024"] = partial(
            rate, batch_workload(game, 1024, seed, players=players), seconds
        )
        measures[game, "AEC loop"] = partial(rate, aec_workload(make(game, players=players), seed), seconds)
        for threads, words in (1, "one thread"), (2, "two threads"):
            work = batch_workload(game, LARGE_BATCH, seed, threads, players=players)
            measures[game, f"batch of {LARGE_BATCH:,}, {words}*"] = partial(
                rate, work, seconds, time.perf_counter
            )
        if training:
            from sunwise.training.speed import self_play_rate, stock_rate

            measures[game, "self-play training"] = partial(self_play_rate, game, 4 * seconds, seed)
            measures[game, "stock MaskablePPO"] = partial(stock_rate, game, 4 * seconds, seed)
    with progress_bars() as progress:
        speeds = {key: mean(rates) for key, rates in repeat(measures, repeats, progress).items()}

    if as_json:
        rows = [
            {"game": game, "measure": what.rstrip("*"), "clock": "wall" if what.endswith("*") else "cpu"}
            | {"per_second": speed.value, "per_second_ci": [speed.low, speed.high]}
            for (game, what), speed in speeds.items()
        ]
        print_json({"players": players, "seed": seed, "repeats": repeats, "results": rows})
        return
    print_table(
        TextTable(
            f"{players} players, seed {seed}",
            f"CPU time, or * the wall clock. 95% intervals over {repeats} repeats.",
            ["game", "measure", "decisions a second"],
            [[*key, f"{speed.value:,.0f} ± {speed.half_width:,.0f}"] for key, speed in speeds.items()],
        )
    )
