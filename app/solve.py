"""`sunwise solve`, and the exact method of `sunwise exploit`."""

import sys
import time
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from sunwise.app.terminal import AsJson, Rules, Workers, escaped, examples, print_json, progress_bars
from sunwise.configs.files import assignments, new_path, parse_assignments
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
        Path | None, typer.Option(metavar="FILE", help="The agent's file. Default: a free name in runs/.")
    ] = None,
    tolerance: Annotated[float, typer.Option(help="The exploitability to reach, in points.")] = 1e-5,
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


def exploit_exactly(
    agent: str, game: str | None, players: int | None, rules: dict[str, Any], as_json: bool, **settings: Any
) -> None:
    from sunwise.agents.own_table import own_table
    from sunwise.envs import make_game
    from sunwise.evaluation import exact

    started = time.monotonic()
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        game, players, rules = own_table(agent, game, players, rules)
        table = make_game(game, players=players, **rules)
        found = exact.exploitability(agent, table, progress=progress, **settings)
    seconds, (low, high) = time.monotonic() - started, found.gain_ci
    if as_json:
        facts = {"agent": agent, "game": table.name, "rules": table.changed_rules(), "method": "exact"}
        print_json(facts | vars(found) | {"exact": found.exact, "seed": settings["seed"], "seconds": seconds})
        return
    gain = f"exactly {found.gain:+z.5f}" if found.exact else f"{found.gain:+.3f} [{low:+.3f}, {high:+.3f}]"
    print(escaped(f"A best response gains {gain} points a round on {agent}."))
    print(f"It wins {found.gain_as_dealer:+.5f} when it deals, and {found.gain_as_second:+.5f} when not.")
    if not found.exact:
        print("This is an estimate with a 95% interval: the agent's moves vary, by unknown chances.")
        print(f"It was asked at least {found.draws} times about each state, with seed {settings['seed']}.")
        print("More --draws narrow it. A bot that plays by its preferences(view) gets an exact answer.")
    print(
        escaped(
            f"Game: {table.name}, with {', '.join(assignments(table.changed_rules()))}. Took {seconds:.1f} s."
        )
    )
