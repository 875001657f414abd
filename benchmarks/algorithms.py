"""Gives each algorithm's preset the same CPU time on two-player «Довольно!», and measures what it learned.

python benchmarks/algorithms.py
"""

import argparse

import torch

from sunwise.evaluation.reports.formatting import margin
from sunwise.evaluation.tournaments.running import against_table
from sunwise.training import SelfPlay, load_config

PRESETS = {"ppo": "dovolno-ppo", "mmd": "dovolno-mmd", "dmc": "dovolno-dmc"}
RIVALS = "greedy", "heuristic", "ppo,version=1"
EVALUATION_SEED = 1000


class ByCpuTime(SelfPlay):
    """Counts `minutes` on the CPU's clock, so that a busy machine changes nothing."""

    @property
    def progress(self) -> float:
        return self.cpu_seconds / (60 * (self.config.minutes or 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--matches", type=int, default=4000)
    args = parser.parse_args()
    torch.set_num_threads(1)

    print(f"{args.minutes:g} CPU-minutes each, seed {args.seed}. Margin a round, with 95% intervals,")
    print(f"over {args.matches:,} matches, seed {EVALUATION_SEED}.\n")
    print(f"| Algorithm | Preset | Steps | {' | '.join(f'Over `{rival}`' for rival in RIVALS)} |")
    print("|---|---|--:|" + "--:|" * len(RIVALS))
    for name, preset in PRESETS.items():
        config = load_config(preset, {"seed": args.seed, "minutes": args.minutes})
        SelfPlay(config).update()  # loads the compiled code
        model = ByCpuTime(config).learn()
        game, agent = model.games[0], model.agent()
        cells = [margin(against_table(game, agent, rival, args.matches, EVALUATION_SEED)) for rival in RIVALS]
        print(f"| `{name}` | `{preset}` | {model.num_timesteps:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
