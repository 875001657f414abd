"""Measures agents on the twelve-card «Довольно!», where the truth is known.

python benchmarks/small_game.py exact       the solver, and the built-in agents' exploitability
python benchmarks/small_game.py learners    each algorithm after two CPU-minutes
python benchmarks/small_game.py calls       perfect play's calls, and what other agents' calls lose
python benchmarks/small_game.py exploiter   how much of the true exploitability a trained exploiter finds
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sunwise.agents import Agent, load_agent
from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.trained import TrainedAgent
from sunwise.envs import make_game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.calls import at_call, margin_of
from sunwise.envs.fishing.state import CALL, CONTINUE
from sunwise.evaluation.exact import exploitability, solve
from sunwise.evaluation.exact.cfr import SEATS, best_response, equilibrium, plan_of
from sunwise.evaluation.exact.deals import deals_of, opening_tables
from sunwise.evaluation.exact.tree import Cuts, sequence_form
from sunwise.evaluation.statistics import Estimate, mean, proportion
from sunwise.training import SelfPlay, exploit, load_config

RULES: dict[str, Any] = {"months": [2, 4, 8], "hand_size": 2, "table_size": 4, "rounds": 1}
GAME = make_game("dovolno", **RULES)
LEARNERS: dict[str, dict[str, Any]] = {
    "ppo": {},
    "mmd": {},
    "dmc": {"ppo.batch_size": 512, "ppo.learning_rate": [2e-3, 0]},
}
MIXED = 0.01  # a call is mixed if each answer has at least this chance


def exact(args: argparse.Namespace) -> None:
    started = time.monotonic()
    solution = solve(GAME)
    print(f"Value {solution.value:+.5f}, exploitability {solution.exploitability:.6f}", end=" ")
    print(f"in {time.monotonic() - started:.1f} s.\n\n| Agent | Exploitability | Seconds |\n|---|--:|--:|")
    for name in args.agents or ["random", "greedy", "heuristic", "ppo,version=1"]:
        started = time.monotonic()
        gain = exploitability(name, GAME, workers=args.workers).gain
        print(f"| `{name}` | {gain:.5f} | {time.monotonic() - started:.1f} |", flush=True)


def learners(args: argparse.Namespace) -> None:
    import torch

    from algorithms import ByCpuTime

    torch.set_num_threads(1)
    print(f"Seed {args.seed}.\n\n| Algorithm | Steps | Exploitability |\n|---|--:|--:|")
    for name in args.agents or LEARNERS:
        settings = {"algorithm": name, "seed": args.seed, "minutes": args.minutes, "steps": 10**12}
        config = load_config("dovolno-small", settings | LEARNERS[name])
        SelfPlay(config).update()  # loads the compiled code
        model = ByCpuTime(config).learn()
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            model.save_agent(args.out / f"small-{name}.safetensors")
        agent = TrainedAgent(GAME, model.agent().network, args.temperature)
        gain = exploitability(agent, GAME, workers=args.workers).gain
        print(f"| `{name}` | {model.num_timesteps:,} | {gain:.4f} |", flush=True)


def play(
    perfect: SolvedAgent, caller: Agent | None, rounds: int, seed: int
) -> tuple[np.ndarray, pd.DataFrame]:
    """Seat 0's margins, and every call. Both seats play perfectly, but `caller` makes the calls of seat 0.

    One seed gives the same deals and the same lots, so two callers' rounds differ only where their calls do.
    """
    random, calls = np.random.default_rng(seed), []
    tables = Tables.dealt(GAME, random.integers(2**62, size=rounds))
    while len(lanes := np.flatnonzero(tables.counts)):
        views, actions = tables.views(lanes), np.full(rounds, WAIT)
        chances, lots = perfect.chances(views), random.random((rounds, 1))[lanes]
        actions[lanes] = views.options[np.arange(len(lanes)), (chances.cumsum(axis=1) > lots).argmax(axis=1)]
        calling = np.flatnonzero(at_call(views))
        if caller and len(own := calling[views.seat[calling] == 0]):
            actions[lanes[own]] = caller.decide(views.take(own))
        found = {
            "round": lanes,
            "seat": views.seat,
            "deals": views.seat == views.records["starter"],
            "cards": views.records["hand_sizes"][np.arange(len(lanes)), views.seat],
            "chance": chances[:, 1],
            "continues": actions[lanes] == CONTINUE,
        }
        calls.append(pd.DataFrame(found).iloc[calling])
        tables.play(actions)
    return margin_of(np.zeros(rounds, int), tables.scores), pd.concat(calls)


def share(calls: pd.DataFrame, marked: "pd.Series[Any]") -> str:
    counts = marked.groupby(calls["round"]).agg(["sum", "size"])
    found = proportion(counts["sum"].to_numpy(float), counts["size"].to_numpy(float))
    return f"{found.value:.1%} [{found.low:.1%}, {found.high:.1%}]"


def points(found: Estimate) -> str:
    return f"{found.value:.3f} [{found.low:.3f}, {found.high:.3f}]"


def calls(args: argparse.Namespace) -> None:
    solution = solve(GAME, tolerance=1e-6)
    game, alike, perfect = solution.game, solution.strategy.alike, solution.agent()
    deals = deals_of(game, [table for task in opening_tables(game, alike) for table in task], alike)
    for who, stops_with in ("the dealer", (2, 0)), ("the second seat", (0, 2)):
        form = sequence_form(game.rules, deals, alike, Cuts(stops_with))
        print(
            f"The dealer's margin if {who} must always stop: {equilibrium(form, 1e-6).value / form.ways:+.5f}"
        )
    form = sequence_form(game.rules, deals, alike, Cuts((0, 0)))
    policy, stops = equilibrium(form, 1e-6).policy, form.decisions["first"][form.decisions["phase"] == CALL]
    policy[stops] = policy[stops] >= 0.5
    policy[stops + 1] = 1 - policy[stops]
    gain = sum(best_response(form, seat, plan_of(form, policy))[0] for seat in SEATS) / 2 / form.ways
    print(f"Exploitability if it always gives its likelier answer: {gain:.6f}")

    margins, made = play(perfect, None, args.rounds, args.seed)
    free = made[made["cards"] > 0]
    print(
        f"\n{args.rounds:,} rounds, seed {args.seed}: {len(made):,} calls, {len(free):,} with a card in hand."
    )
    for who, own in ("Both", free), ("Dealer", free[free["deals"]]), ("Second", free[~free["deals"]]):
        mixes = own["chance"].between(MIXED, 1 - MIXED)
        print(f"{who}: continues {share(own, own['continues'])}, mixes {share(own, mixes)}")
    print("\n| Calls of | Continues | Never perfect | Continues with no card | Loss a round |")
    print("|---|--:|--:|--:|--:|")
    for name in args.agents or ["greedy", "heuristic", "ppo,version=1"]:
        theirs, made = play(perfect, load_agent(name, GAME, args.seed), args.rounds, args.seed)
        free, last = (made[(made["seat"] == 0) & (made["cards"] == cards)] for cards in (1, 0))
        wrong = (free["continues"] - free["chance"]).abs() > 1 - MIXED
        cells = share(free, free["continues"]), share(free, wrong), share(last, last["continues"])
        print(f"| `{name}` | {' | '.join(cells)} | {points(mean(margins - theirs))} |", flush=True)


def exploiter(args: argparse.Namespace) -> None:
    print(f"{args.steps:,} steps, seed {args.seed}; measured on {args.rounds:,} rounds.\n")
    print("| Agent | True | Found | Share |\n|---|--:|--:|--:|")
    for name in args.agents or ["heuristic", "ppo,version=1"]:
        true = exploitability(name, GAME, workers=args.workers).gain
        with tempfile.TemporaryDirectory() as folder:
            budget: dict[str, Any] = {"steps": args.steps, "matches": args.rounds, "seed": args.seed}
            row = exploit(name, "dovolno", rules=RULES, out=Path(folder, "run"), **budget).results.iloc[0]
        found = Estimate(row["margin_per_round"], row["margin_low"], row["margin_high"])
        low, high = found.low / true, found.high / true
        print(
            f"| `{name}` | {true:.3f} | {points(found)} | {found.value / true:.0%} [{low:.0%}, {high:.0%}] |"
        )


def main() -> None:
    parts = {part.__name__: part for part in (exact, learners, calls, exploiter)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("agents", nargs="*", help="in place of the usual agents, or algorithms")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=400_000)
    parser.add_argument("--minutes", type=float, default=2, help="of each learner")
    parser.add_argument("--temperature", type=float, default=0, help="of the learners; 1 samples their moves")
    parser.add_argument("--steps", type=int, default=2_000_000, help="of each exploiter")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the learners")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    parts[args.part](args)


if __name__ == "__main__":
    main()
