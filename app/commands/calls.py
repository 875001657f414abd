"""`sunwise calls`."""

import sys
from contextlib import redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer

from sunwise.app.commands.advise import position_flags, typed
from sunwise.app.terminal import (
    AsJson,
    Goal,
    Ray,
    Resume,
    Rules,
    Seed,
    Settings,
    Workers,
    escaped,
    examples,
    print_json,
    print_table,
    progress_bars,
    rule_options,
)
from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.configs.machine import command_line

WIDTH = 100  # of a study's text, when it is not printed to a terminal

app = typer.Typer(help="Study the call: stop («Довольно!») or continue («Продолжаем»).", no_args_is_help=True)

Players = Annotated[int | None, typer.Option(help="Seats at the table. Default: 2.")]
Policy = Annotated[
    str | None,
    typer.Option(
        "--agent", help="Who plays the cards and later calls. Default: ppo, or heuristic where it cannot."
    ),
]


@app.command(
    epilog=examples(
        "calls study --quick",
        "calls study --seed 5000 --out runs/calls",
        "calls study --seed 5000 --out runs/calls --resume --ray auto",
        "calls study koikoi --calls 20000",
        "calls study --agent heuristic --rule doubling=true --quick",
    )
)
def study(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help="dovolno or koikoi.")] = "dovolno",
    agent: Policy = None,
    players: Players = None,
    rules: Rules = None,
    calls: Annotated[int | None, typer.Option(help="How many to value. Default: 100000.")] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="2000 calls: a first look, with wide intervals.")
    ] = False,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the results. Default: runs/calls-N.")
    ] = None,
    resume: Resume = False,
    as_json: AsJson = False,
) -> None:
    """Collect and value calls, fit a lookup table and a rule, and write calls.csv and report.html."""
    from sunwise.envs import make_game
    from sunwise.evaluation.calls import conclusions, findings, studies

    if quick and calls is not None:
        raise InputError("give either --quick or --calls, not both")
    size = calls if calls is not None else studies.QUICK_CALLS if quick else studies.CALLS
    table = make_game(game, **rule_options(rules, players))
    free = next(n for n in count(1) if not Path(f"runs/calls-{n}").exists())
    out = out or Path(f"runs/calls-{max(free - 1, 1) if resume else free}")
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        found = studies.study(
            table, agent, size, seed, workers=workers, ray=ray, out=out, resume=resume, progress=progress
        )
    if as_json:
        print_json({**findings.summary(found), "out": str(out)})
        return
    tables, wrapped = findings.findings(found), partial(fill, width=WIDTH)
    print(wrapped(findings.heading(found)))
    print_table(tables["table"].text(), WIDTH)
    print("", *map(wrapped, map(escaped, conclusions.conclusion(found, tables))), sep="\n")
    for key in "turns", "policies":
        print_table(tables[key].text(), WIDTH)
    print("\nThe rule fitted here:")
    for line in *found.rules[studies.MAIN].in_words(), findings.OUTS:
        print(wrapped(line, initial_indent="  ", subsequent_indent="    "))
    print(f"\nWrote {out / 'report.html'}, with calls.csv, summary.json and the figures beside it.")


@app.command(
    epilog=examples(
        "calls stakes penalty=2 penalty=3 continue_bonus=2 hand_size=6",
        "calls stakes penalty=2,continue_bonus=3 --rule doubling_from=7 --seeds 5 --set steps=2e6",
        "calls stakes penalty=1 max_continues=2 --game koikoi --rule style=nintendo",
    )
)
def stakes(
    settings: Annotated[
        list[str],
        typer.Argument(
            metavar="SETTING...",
            help="Each is compared with the base: rule options, as KEY=VALUE, between commas.",
        ),
    ],
    game: Annotated[str, typer.Option(help="dovolno or koikoi.")] = "dovolno",
    players: Players = None,
    rules: Rules = None,
    seeds: Annotated[
        str, typer.Option(metavar="N|LIST", help="How many, counting from 0, or which: 0,1,7 or 0-4.")
    ] = "3",
    rounds: Annotated[int, typer.Option(help="How many each agent plays to be measured.")] = 100_000,
    changes: Settings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: runs/sweep-GAME-stakes-KEYS.")
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
    _resume: Annotated[bool, typer.Option("--resume", help="Not needed: it always resumes.")] = False,
) -> None:
    """Train an agent for each rule setting, and find the score below which continuing pays."""
    from sunwise import training

    overrides, base = parse_assignments(changes or [], "--set"), rule_options(rules, players)
    with progress_bars() as progress, redirect_stdout(sys.stderr):
        where: dict[str, Any] = {"out": out, "workers": workers, "ray": ray, "progress": progress}
        found = training.stakes(settings, game, seeds, overrides, rounds=rounds, rules=base, **where)
    if as_json:
        print_json({**found.summary(), "out": str(found.folder)})
        return
    print(escaped(found.heading), "Brackets hold 95% intervals across the seeds.", sep="\n")
    for finding in found.findings.values():
        print_table(finding.text())
    print(f"\nWrote {found.folder / 'stakes.png'}, with stakes.csv, stakes.json and the runs beside it.")


@app.command(
    epilog=examples(
        "calls advise position.yaml",
        'calls advise --hand "Синица, Капель, Соловей, Кузнечик, Кабан, Лис, Заяц" '
        '--captures "Hive, Bee, Birch Sap, Birch 1" '
        '--table "Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1"',
    )
)
def advise(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The position, instead of flags.")
    ] = None,
    hand: Annotated[
        str | None, typed("Your hand after your turn: English or Russian names between commas.")
    ] = None,
    table: Annotated[str | None, typed("The table after your turn.")] = None,
    captures: Annotated[str | None, typed("All your captures, plain cards too.")] = None,
    rival: Annotated[str | None, typed("The captures of the player who moves next.")] = None,
    rival2: Annotated[str | None, typed("The captures of a third player.")] = None,
    new: Annotated[str | None, typed("Table cards laid since the last rival's turn, or none.")] = None,
    number: Annotated[
        int | None, typer.Option("--round", help="It sets the trump month. Default: 1.")
    ] = None,
    totals: Annotated[str | None, typer.Option(metavar="N,N", help="The match so far, yours first.")] = None,
    continued: Annotated[
        str | None, typer.Option(metavar="N,N", help="How often each has continued in this round, you first.")
    ] = None,
    dealer: Annotated[
        str | None, typer.Option(help="you, rival or rival2. Default: by counting cards.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="dovolno (default) or koikoi.")] = None,
    players: Players = None,
    rules: Rules = None,
    agent: Policy = None,
    rivals: Annotated[str | None, typer.Option(help="Who plays the other seats. Default: the agent.")] = None,
    reward: Goal = "margin",
    samples: Annotated[int, typer.Option(help="Deals of the hidden cards.")] = 4000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Say whether to stop or continue in a typed position, and why."""
    from sunwise.envs.fishing.positions import parse_position, read_position
    from sunwise.evaluation import calls

    flags = {
        **{"hand": hand, "table": table, "captures": captures, "rival": rival, "rival2": rival2, "new": new},
        **{"round": number, "totals": totals, "continued": continued, "dealer": dealer, "game": game},
        "rules": rule_options(rules, players) or None,
    }
    given = position_flags(file, flags)
    if file is None and not {"hand", "table"} <= set(given):
        raise InputError("give a position file, or flags: --hand and --table, and each player's captures")
    view = parse_position(given) if file is None else read_position(file)
    with redirect_stdout(sys.stderr):
        advice = calls.advise(view, agent, rivals, samples, seed, reward)
    if as_json:
        print_json(advice.summary())
    else:
        print(view, advice, sep="\n\n")


@app.command(
    epilog=examples(
        "calls review matches.jsonl",
        "calls review match.jsonl --player human",
        "calls review matches.jsonl --top 20 --out calls.csv",
        "calls review matches.jsonl --out calls.csv --resume --ray auto",
    )
)
def review(
    records: Annotated[Path, typer.Argument(metavar="RECORDS", help="A file of recorded matches.")],
    agent: Policy = None,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only this player's calls. In a match that you saved, you are human."
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many of the costliest calls to list.")] = 10,
    samples: Annotated[int, typer.Option(help="Deals to choose on, and as many to value on.")] = 500,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new CSV file of every call. --resume needs it.")
    ] = None,
    resume: Resume = False,
    as_json: AsJson = False,
) -> None:
    """Value each call in recorded matches, and list the costliest."""
    from sunwise.evaluation import calls

    with progress_bars() as progress, redirect_stdout(sys.stderr):
        job: dict[str, Any] = {"workers": workers, "ray": ray, "out": out, "resume": resume}
        found = calls.review(records, agent, samples, seed, player=player, progress=progress, **job)
    if as_json:
        print_json(found.summary(top))
        return
    print_table(found.overview().text())
    players, listing = found.by_player(), found.listing(top)
    if len(players.cells) > 1:
        print_table(players.text())
    if listing.cells:
        print_table(listing.text())
        first = listing.cells["1"]
        command = ["sunwise", "replay", records, "--match", first["match"], "--move", first["move"]]
        command += [] if agent is None else ["--adviser", agent]
        print(f"\nTo see the first at the table:\n  {escaped(command_line(*command))}")


@app.command(
    epilog=examples(
        "calls task --out task",
        "calls task --out task --trials 150 --show-odds --language ru",
        "calls task --game koikoi --rule style=nintendo --out task",
    )
)
def task(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    game: Annotated[str, typer.Option(help="dovolno or koikoi.")] = "dovolno",
    trials: Annotated[int, typer.Option(help="How many real calls each participant answers.")] = 60,
    show_odds: Annotated[
        bool, typer.Option("--show-odds", help="Show how continuing may end, at each call.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(metavar="en|ru", help="Default: that of each participant's browser.")
    ] = None,
    players: Players = None,
    rules: Rules = None,
    agent: Policy = None,
    seed: Seed = 0,
) -> None:
    """Write an experiment that asks participants to stop or continue at real calls, for any static host."""
    from sunwise.app.experiment.writing import write_task

    with progress_bars() as progress, redirect_stdout(sys.stderr):
        more: dict[str, Any] = {"rules": rule_options(rules, players), "agent": agent, "language": language}
        folder = write_task(out, game, trials, show_odds, seed, progress=progress, **more)
    serve = command_line("python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder)
    print(escaped(f"Saved in {folder}. To try it, run this and open http://127.0.0.1:8000/?participant=me"))
    print(escaped(f"  {serve}"))


@app.command(
    epilog=examples(
        "calls fit responses.csv --task task",
        "calls fit downloads/ --task task --out fit",
        "calls fit matches.jsonl --json",
    )
)
def fit(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="RESPONSES_OR_RECORDS",
            help="A CSV file or a folder of them, or a file of recorded matches.",
        ),
    ],
    task: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The task that the responses answer.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(help="For records: who plays on from each call. Default: ppo.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(help="For records: the deals behind each call's odds. Default: 1000.")
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the results. Default: runs/fit-N.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit each player's attitude to risk, compare it with simpler models, and write report.html."""
    from sunwise.evaluation.risk import fit_attitudes

    out = out or next(path for n in count(1) if not (path := Path(f"runs/fit-{n}")).exists())
    with progress_bars() as progress, redirect_stdout(sys.stderr):
        job: dict[str, Any] = {"agent": agent, "samples": samples, "seed": seed, "workers": workers}
        found = fit_attitudes(source, task, out=out, progress=progress, **job)
    if as_json:
        print_json({**found.summary(), "out": str(out)})
        return
    print(found.heading, "", *(fill(line, WIDTH) for line in found.conclusion()), sep="\n")
    for table in found.tables():
        print_table(table, WIDTH + 30)
    print("", escaped(f"Wrote {out / 'report.html'}, with players.csv and summary.json beside it."), sep="\n")
