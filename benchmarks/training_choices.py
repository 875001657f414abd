"""Compares training choices on two-player «Довольно!», each over the same seeds and for the same steps.

python benchmarks/training_choices.py
"""

import argparse
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import torch

from sunwise.agents import Agent
from sunwise.evaluation.statistics import mean
from sunwise.evaluation.tournaments.running import against_table
from sunwise.training import Config, SelfPlayPPO

EVALUATION_SEED = 500
LEAGUE = {"current": 0.7, "snapshots": 0.2, "heuristic": 0.05, "greedy": 0.05}
PLAIN: dict[str, Any] = {
    "opponents": {"current": 1},
    "network": {"critic_sees_hidden": False},
    "ppo": {"entropy": [0.035, 0.005]},
}
CHOICES: dict[str, dict[str, Any]] = {
    "plain self-play, entropy 0.035": {},
    "league, hardest snapshots": {"opponents": LEAGUE, "league": {"snapshot_every": 150_000}},
    "critic sees hidden cards": {"network": {"critic_sees_hidden": True}},
    **{f"entropy {start}": {"ppo": {"entropy": [start, 0.005]}} for start in (0.01, 0.1, 0.2)},
}


def compare(trials: Mapping[str, Callable[[int], Agent]], seeds: int, matches: int) -> None:
    """Prints how the agents that each trial trains from a seed do, beside those of the first trial."""
    torch.set_num_threads(1)
    print(f"Margin a round over heuristic: {matches:,} matches a run, seed {EVALUATION_SEED}.")
    print("Intervals are 95%, across training seeds.\n")
    print("| Choice | By seed | Mean | Gain on the first | Least CPU-seconds |\n|---|---|--:|--:|--:|")
    found = []
    for name, trained in trials.items():
        agents, seconds = [], []
        for seed in range(seeds):
            began = time.process_time()
            agents.append(trained(seed))
            seconds.append(time.process_time() - began)
        rows = [against_table(agent.game, agent, "heuristic", matches, EVALUATION_SEED) for agent in agents]
        found.append(margins := np.array([row["margin_per_round"] for row in rows]))
        cells = [f"{e.value:+.3f} ± {e.half_width:.3f}" for e in (mean(margins), mean(margins - found[0]))]
        each = ", ".join(f"{margin:+.3f}" for margin in margins)
        print(
            f"| {name} | {each} | {cells[0]} | {cells[1] if len(found) > 1 else ''} | {min(seconds):.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--matches", type=int, default=10_000)
    args = parser.parse_args()

    def trained(name: str, seed: int) -> Agent:
        settings = {"game": "dovolno", "seed": seed, "steps": args.steps, **PLAIN, **CHOICES[name]}
        return SelfPlayPPO(Config.parse(settings, name)).learn().agent()

    compare({name: partial(trained, name) for name in CHOICES}, args.seeds, args.matches)


if __name__ == "__main__":
    main()
