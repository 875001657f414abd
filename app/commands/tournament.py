"""`sunwise tournament`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import (
    AsJson,
    MoveLimit,
    Ray,
    Resume,
    Rules,
    Workers,
    escaped,
    examples,
    print_json,
    print_table,
    progress_bars,
    quick_imports,
    rule_options,
)

app = typer.Typer()


@app.command(
    epilog=examples(
        "tournament dovolno heuristic greedy random",
        "tournament prigorok ppo heuristic --players 5 --rule rounds=3",
        "tournament dovolno runs/dovolno-quick search,samples=64 --matches 200",
        "tournament dovolno expert hard --matches 40 --adjust-luck",
        "tournament dovolno mybot:MyBot heuristic --precision 0.05 --out report",
        "tournament dovolno mybot:Slow greedy --matches 100 --move-limit 5 --out slow --resume",
        "tournament seasons heuristic greedy --matches 20 --records matches.jsonl",
        "tournament dovolno search heuristic --matches 100000 --out long --resume --ray auto",
    )
)
def tournament(
    game: Annotated[str, typer.Argument(metavar="GAME", help="dovolno, prigorok, seasons or koikoi.")],
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="random, greedy, heuristic, search, ppo, easy, medium, hard, expert, ismcts, a run folder, "
            "an agent file, module:attribute, exec:COMMAND or llm:MODEL,url=URL. Settings follow commas, "
            "such as "
            "label=NAME.",
        ),
    ],
    players: Annotated[int | None, typer.Option(help="Seats at the table. Default: 2.")] = None,
    rules: Rules = None,
    matches: Annotated[
        int | None,
        typer.Option(help="Matches for each line-up, rounded up to whole rotations. Default: 2000."),
    ] = None,
    precision: Annotated[
        float | None, typer.Option(help="Instead of --matches: the half-width wanted of a margin's interval.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="A new folder for matches.csv, summary.json and report.html. Resuming needs it.",
        ),
    ] = None,
    resume: Resume = False,
    records: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for a record of each match.")
    ] = None,
    move_limit: MoveLimit = None,
    chunk: Annotated[
        int | None,
        typer.Option(
            metavar="MATCHES",
            help="Play at most this many matches together, so that a slow bot's matches end and are saved "
            "sooner. Default: depends on the agents.",
        ),
    ] = None,
    adjust_luck: Annotated[
        bool, typer.Option("--adjust-luck", help="Also give results with the luck of the cards taken out.")
    ] = False,
    luck_values: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Adjust by this value function, from `fit-luck`.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Print every table, seat advantage and combinations included.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play 2 to 32 agents against each other on duplicate deals, with 95% intervals."""
    with quick_imports():
        from sunwise import evaluation
        from sunwise.envs import make_game
        from sunwise.evaluation.tournaments import tables

    table = make_game(game, **rule_options(rules, players))
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        results = evaluation.tournament(
            table,
            agents,
            matches,
            seed,
            precision=precision,
            workers=workers,
            ray=ray,
            out=out,
            resume=resume,
            records=records,
            move_limit=move_limit,
            chunk=chunk,
            adjust_luck=luck_values or adjust_luck,
            progress=progress,
        )
    if as_json:
        print_json(results.summary())
        return
    print_table(tables.standings(results)._replace(title=results.heading))
    if results.luck:
        print_table(tables.adjusted(results))
    print("", *map(escaped, [*results.verdicts(), *results.remarks]), sep="\n")
    if details or len(agents) > 2:
        for other in tables.all_tables(results)[1 + bool(results.luck) :][: None if details else 2]:
            print_table(other)
    if out is not None:
        print(f"\nWrote {out / 'report.html'}, with matches.csv and summary.json beside it.")
