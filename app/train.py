"""`sunwise train`, `config` and `exploit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import (
    AsJson,
    Resume,
    Rules,
    Settings,
    examples,
    print_json,
    print_table,
    progress_bars,
)
from sunwise.configs import presets
from sunwise.configs.files import parse_assignments

app = typer.Typer()

Source = Annotated[
    str,
    typer.Argument(metavar="PRESET_OR_FILE", help=f"A file, a run folder or one of: {', '.join(presets())}."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The run folder. Default: a free name in runs/.")
]


@app.command(
    epilog=examples(
        "train dovolno-quick",
        "train dovolno-quick --set seed=1 --set rules.doubling=true --out runs/doubling",
        "train my-config.yaml",
        "train dovolno-quick --resume",
        "train runs/doubling --resume",
    )
)
def train(source: Source, settings: Settings = None, out: Out = None, resume: Resume = False) -> None:
    """Train an agent by self-play, and play it against the baselines."""
    from sunwise import training
    from sunwise.evaluation.formatting import margin, percent

    overrides = parse_assignments(settings or [], "--set")
    with progress_bars() as progress:
        run = training.train(source, overrides, out=out, resume=resume, progress=progress)
    print_table(
        f"The trained agent against each baseline, seed {run.config.evaluation.seed}",
        "Brackets hold 95% intervals. Every deal is replayed with the seats rotated.",
        ["baseline", "players", "matches", "win rate", "margin a round"],
        [
            [
                row["baseline"],
                str(row["players"]),
                f"{row['matches']:,}",
                percent(row, "win_rate"),
                margin(row),
            ]
            for row in run.results.to_dict("records")
        ],
    )
    print(f"\nTrained for {run.steps:,} steps in {run.seconds:.0f} s. Saved in {run.folder}; play it with:")
    words = ["sunwise", "tournament", run.config.game, str(run.folder), "heuristic"]
    words += ["--players", str(run.config.players[0])] if run.config.players[0] != 2 else []
    words += ["--rule", f"deck={run.folder / 'deck.yaml'}"] if run.config.rules["deck"] else []
    print(f"  {shlex.join(words)}")


@app.command(
    epilog=examples("config dovolno-quick > my-config.yaml", "config my-config.yaml --set steps=1e6")
)
def config(source: Source, settings: Settings = None) -> None:
    """Check a config, and print it with every default filled in."""
    from sunwise.training import load_config

    print(load_config(source, parse_assignments(settings or [], "--set")).to_yaml(), end="")


@app.command(
    epilog=examples(
        "exploit greedy --minutes 1", "exploit runs/dovolno-quick", "exploit ppo --game prigorok --players 3"
    )
)
def exploit(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Any agent that `tournament` takes.")],
    game: Annotated[str | None, typer.Option(help="Default: an agent file's own, or dovolno.")] = None,
    players: Annotated[int | None, typer.Option(help="Default: an agent file's own, or 2.")] = None,
    minutes: Annotated[float | None, typer.Option(help="The budget. Default: 15, unless --steps.")] = None,
    steps: Annotated[int | None, typer.Option(help="A budget in steps, which a seed reproduces.")] = None,
    matches: Annotated[int, typer.Option(help="For measuring the gain.")] = 20_000,
    seed: int = 0,
    rules: Rules = None,
    settings: Settings = None,
    out: Out = None,
    resume: Resume = False,
    as_json: AsJson = False,
) -> None:
    """Train a best response to an agent, and report what it gains."""
    from sunwise import training
    from sunwise.evaluation.formatting import margin, percent
    from sunwise.evaluation.results import json_records

    with progress_bars() as progress:
        run = training.exploit(
            agent,
            game,
            players=players,
            minutes=minutes,
            steps=steps,
            matches=matches,
            seed=seed,
            rules=parse_assignments(rules or [], "--rule"),
            overrides=parse_assignments(settings or [], "--set"),
            out=out,
            resume=resume,
            progress=progress,
        )
    row = run.results.to_dict("records")[0]
    if as_json:
        [found] = json_records(run.results.drop(columns="baseline"))
        gain = {"gain": found["margin_per_round"], "gain_ci": found["margin_ci"]}
        budget = {"steps": run.steps, "seconds": run.seconds}
        facts = {"agent": agent, "game": run.config.game, "seed": seed, "run": str(run.folder)}
        print_json(facts | gain | {"budget": budget, "evaluation_seed": run.config.evaluation.seed} | found)
        return
    print(
        f"The exploiter gains {margin(row)} points a round on {agent}, and wins {percent(row, 'win_rate')}."
    )
    if not row["margin_low"] > 0:
        print("That is within noise of zero, or below it: no hole was found.")
    print(f"Budget: {run.steps:,} steps in {run.seconds:.0f} s, seed {seed}.")
    print(f"Measured on {row['matches']:,} fresh matches, seed {run.config.evaluation.seed}; 95% intervals.")
    print("This is a lower bound on exploitability: a larger budget or another method may find more.")
    print(f"The exploiter is saved in {run.folder}.")
