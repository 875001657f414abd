"""`sunwise train`, `config` and `exploit`."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sunwise.app.exploit_search import exploit_by_search
from sunwise.app.solve import SMALL_GAME, exploit_exactly
from sunwise.app.terminal import (
    AsJson,
    Resume,
    Rules,
    Settings,
    Workers,
    examples,
    overrides_of,
    print_json,
    print_table,
    progress_bars,
)
from sunwise.configs import presets
from sunwise.configs.errors import InputError
from sunwise.configs.files import assignments, parse_assignments
from sunwise.configs.machine import command_line

if TYPE_CHECKING:
    from sunwise.training import Run

app = typer.Typer()

Source = Annotated[
    str,
    typer.Argument(metavar="PRESET_OR_FILE", help=f"A file, a run folder or one of: {', '.join(presets())}."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The run folder. Default: a free name in runs/.")
]


def _changed_rules(run: "Run") -> list[str]:
    """The run's rule options that are not the defaults, each as `--rule` takes it."""
    rules = run.config.games()[0].changed_rules()
    if "deck" in rules:
        rules["deck"] = str(run.folder / "deck.yaml")
    return assignments(rules)


def _summary(run: "Run") -> str:
    config, stages = run.config, []
    if config.start_from:
        stages.append(f"went on from {config.start_from}")
    if run.imitation_steps:
        stages.append(f"imitated {config.imitation.agent} for {run.imitation_steps:,} steps")
    if run.steps:
        stages.append(f"trained for {run.steps:,} steps in {run.seconds:.0f} s")
    told = ", then ".join(stages)
    return f"{told[0].upper()}{told[1:]}."


@app.command(
    epilog=examples(
        "train dovolno-quick",
        "train dovolno-quick --set seed=1 --rule doubling=true --out runs/doubling",
        "train dovolno-ppo --set algorithm=mmd",
        "train dovolno-ppo --set network.model=mine:Net --set encoder=history",
        "train my-config.yaml",
        "train dovolno-quick --resume",
        "train runs/doubling --resume",
    )
)
def train(
    source: Source, settings: Settings = None, rules: Rules = None, out: Out = None, resume: Resume = False
) -> None:
    """Train an agent by self-play, and play it against the baselines."""
    from sunwise import training
    from sunwise.agents.stored import agent_name
    from sunwise.agents.strategies import baselines
    from sunwise.evaluation.formatting import margin, percent

    overrides = overrides_of(settings, rules)
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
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
    print(f"\n{_summary(run)} Saved in {run.folder}; play it with:")
    words = [
        "sunwise",
        "tournament",
        run.config.game,
        agent_name(run.folder),
        baselines(run.config.games()[0])[-1],
    ]
    words += ["--players", str(run.config.players[0])] if run.config.players[0] != 2 else []
    words += [word for rule in _changed_rules(run) for word in ("--rule", rule)]
    print(f"  {command_line(*words)}")


@app.command(
    epilog=examples("config dovolno-quick > my-config.yaml", "config my-config.yaml --set steps=1e6")
)
def config(source: Source, settings: Settings = None, rules: Rules = None) -> None:
    """Check a config, and print it with every default filled in."""
    from sunwise.training import load_config

    with redirect_stdout(sys.stderr):  # a bot may print as it loads
        resolved = load_config(source, overrides_of(settings, rules))
    print(resolved.to_yaml(), end="")


class Method(StrEnum):
    TRAIN = "train"
    SEARCH = "search"
    EXACT = "exact"


# The options of `exploit` that belong to one method.
_OPTIONS_OF = {
    Method.TRAIN: ("minutes", "steps", "matches", "settings", "out", "resume"),
    Method.SEARCH: ("matches", "budget", "workers"),
    Method.EXACT: ("draws", "workers"),
}


@app.command(
    epilog=examples(
        "exploit greedy --minutes 1",
        "exploit runs/dovolno-quick --resume",
        "exploit ppo --game prigorok --players 3",
        "exploit ppo --method search --matches 40",
        f"exploit ppo --method exact {SMALL_GAME}",
    )
)
def exploit(
    context: typer.Context,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Any agent that `tournament` takes.")],
    game: Annotated[str | None, typer.Option(help="Default: an agent file's own, or dovolno.")] = None,
    players: Annotated[int | None, typer.Option(help="Default: an agent file's own, or 2.")] = None,
    method: Annotated[
        Method,
        typer.Option(
            case_sensitive=False, help="Train a response, search for one, or in a small game work it out."
        ),
    ] = Method.TRAIN,
    draws: Annotated[
        int | None, typer.Option(help="For exact: how often to ask a bot whose moves vary about each state.")
    ] = None,
    workers: Workers = None,
    minutes: Annotated[float | None, typer.Option(help="The budget. Default: 15, unless --steps.")] = None,
    steps: Annotated[int | None, typer.Option(help="A budget in steps, which a seed reproduces.")] = None,
    budget: Annotated[
        int | None, typer.Option(help="For search: rollouts a move. Default: as `expert`.")
    ] = None,
    matches: Annotated[
        int | None, typer.Option(help="For measuring the gain. Default: 20000, or far fewer for search.")
    ] = None,
    seed: int = 0,
    rules: Rules = None,
    settings: Settings = None,
    out: Out = None,
    resume: Resume = False,
    as_json: AsJson = False,
) -> None:
    """Find a best response to an agent, and report what it gains."""
    from sunwise import training

    for option in context.command.params:
        owners = [name for name, options in _OPTIONS_OF.items() if option.name in options]
        if owners and method not in owners and context.params[str(option.name)] not in (option.default, ()):
            raise InputError(f"{option.opts[0]} is for --method {' or '.join(owners)}, not {method}")
    options = parse_assignments(rules or [], "--rule")
    if method == Method.SEARCH:
        exploit_by_search(
            agent, game, players, options, as_json, matches=matches, budget=budget, seed=seed, workers=workers
        )
        return
    if method == Method.EXACT:
        exploit_exactly(agent, game, players, options, as_json, draws=draws, seed=seed, workers=workers)
        return
    with progress_bars() as progress, redirect_stdout(sys.stderr):
        run = training.exploit(
            agent,
            game,
            players=players,
            minutes=minutes,
            steps=steps,
            matches=20_000 if matches is None else matches,
            seed=seed,
            rules=options,
            overrides=parse_assignments(settings or [], "--set"),
            out=out,
            resume=resume,
            progress=progress,
        )
    if as_json:
        _print_gain_as_json(agent, run)
    else:
        _print_gain(agent, run)


def _plays_to_win(run: "Run") -> bool:
    return run.config.reward in ("win", "equity")


def _print_gain_as_json(agent: str, run: "Run") -> None:
    from sunwise.evaluation.results import json_records

    config = run.config
    [found] = json_records(run.results.drop(columns="baseline"))
    gain = {"gain": found["margin_per_round"], "gain_ci": found["margin_ci"]}
    if _plays_to_win(run):
        even = 1 / found["players"]
        ends = [None if end is None else end - even for end in found["win_rate_ci"]]
        gain = {"gain": found["win_rate"] - even, "gain_ci": ends}
    facts: dict[str, Any] = {
        "agent": agent,
        "game": config.game,
        "rules": config.rules,
        "reward": "win" if _plays_to_win(run) else config.reward,  # what the gain is counted in
    }
    facts |= {"seed": config.seed, "run": str(run.folder)}
    budget = {"steps": run.steps, "seconds": run.seconds}
    print_json(facts | gain | {"budget": budget, "evaluation_seed": config.evaluation.seed} | found)


def _print_gain(agent: str, run: "Run") -> None:
    from sunwise.evaluation.formatting import margin, percent

    row = run.results.to_dict("records")[0]
    wins, even = percent(row, "win_rate"), 1 / row["players"]
    if _plays_to_win(run):
        print(f"Playing to win, the exploiter wins {wins} against {agent}; an even share is {even:.1%}.")
        if not row["win_rate_low"] > even:
            print("That is within noise of an even share, or below it: no hole was found.")
    else:
        print(f"The exploiter gains {margin(row)} points a round on {agent}, and wins {wins}.")
        if not row["margin_low"] > 0:
            print("That is within noise of zero, or below it: no hole was found.")
    rules = ", ".join(_changed_rules(run)) or "the default rules"
    print(f"Game: {run.config.game} for {row['players']} players, with {rules}.")
    print(f"Budget: {run.steps:,} steps in {run.seconds:.0f} s, seed {run.config.seed}.")
    print(f"Measured on {row['matches']:,} fresh matches, seed {run.config.evaluation.seed}; 95% intervals.")
    print("This is a lower bound on exploitability: a larger budget or another method may find more.")
    print(f"The exploiter is saved in {run.folder}.")
