"""A risk-averse reward, and how it changes the calls of «Довольно!».

python examples/cautious_reward.py [--small]

Two copies of the shipped agent train on, one for points and one for a reward under which a lost point hurts
three times as much as a won one pleases. Both then answer the same calls.
"""

import argparse

import numpy as np
from scipy.stats import binomtest

from sunwise import load_agent, make_batch
from sunwise.envs import Ended
from sunwise.training import SelfPlay, load_config

CONTINUE = 49  # the action that plays on; 48 stops
SEED = 0


def cautious(ended: Ended) -> np.ndarray:
    """For two players: lanes × seats."""
    margin = ended.points - ended.points[:, ::-1]
    return np.where(margin < 0, 1.5 * margin, 0.5 * margin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--small", action="store_true", help="a few seconds, to see that it runs")
    small = parser.parse_args().small

    # Matches are out of step after a while, so some are at a call. Each gives one, so no two are related.
    batch = make_batch("dovolno", 2000 if small else 50_000, seed=SEED)
    batch.reset()
    player = load_agent("heuristic", batch)
    for _ in range(60):
        step = batch.step(player.act_batch(batch.views()))
    calls = batch.views().take(np.flatnonzero(step.action_mask[:, CONTINUE]))

    print(f"Plays on at {len(calls):,} calls, with 95% intervals (seed {SEED}):")
    for name, reward in ("margin", "margin"), ("cautious", cautious):
        config = {
            "game": "dovolno",
            "seed": SEED,
            "reward": reward,
            "start_from": "ppo",
            "steps": 30_000 if small else 1_000_000,
            "ppo": {"learning_rate": [2e-3, 0], "entropy": 0.01},
        }
        agent = SelfPlay(load_config(config)).learn().agent(name)
        share = binomtest(int((agent.act_batch(calls) == CONTINUE).sum()), len(calls))
        low, high = share.proportion_ci()
        print(f"  {name:9}{share.statistic:.1%} [{low:.1%}, {high:.1%}]")


if __name__ == "__main__":
    main()
