"""Checks tournament intervals by simulation: their coverage, and how much replaying deals narrows them.

python benchmarks/intervals.py
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd

from sunwise.agents import load_agent
from sunwise.envs import Game, View, Views, make_game
from sunwise.envs.core.rewards import margins
from sunwise.envs.fishing.state import CONTINUE, REAPING
from sunwise.evaluation import tournament
from sunwise.evaluation.statistics import proportion, ratio
from sunwise.evaluation.tournaments import against_table

AGENTS = ["heuristic", "greedy"]
FIRST_SEED = 10_000
# Short matches keep the simulation quick, and are the harder case: their results are the least normal.
TABLES = [("dovolno", 2, 3), ("dovolno", 3, 3), ("prigorok", 4, 1), ("seasons", 2, 1)]


class NoReaping:
    """`greedy` but for one rare choice, so that nearly every replayed deal is a tie."""

    def __init__(self) -> None:
        self.greedy = load_agent("greedy", make_game("dovolno"))

    def act(self, view: View) -> int:
        return int(self.act_batch(view.batch)[0])

    def act_batch(self, views: Views) -> np.ndarray:
        return np.where(views.records["phase"] == REAPING, CONTINUE, self.greedy.act_batch(views))


def share(hits: list[bool]) -> str:
    value, low, high = proportion(np.array(hits, float), np.ones(len(hits)))
    return f"{value:.1%} [{low:.1%}, {high:.1%}]"


def coverage(game: Game, agents: list[Any], deals: int, seeds: range) -> str:
    trials = pd.DataFrame(against_table(game, agents[0], agents[1], deals * game.players, s) for s in seeds)
    truths = {"margin": trials["margin_per_round"].mean(), "win_rate": trials["win_rate"].mean()}
    return " | ".join(
        share(((trials[f"{stem}_low"] <= truth) & (truth <= trials[f"{stem}_high"])).tolist())
        for stem, truth in truths.items()
    )


def narrowing(matches: pd.DataFrame, players: int, random: np.random.Generator) -> str:
    """An interval's width with replayed deals, over its width with as many matches on separate deals."""
    matches = matches[matches["lineup"] == 0]
    own = matches.filter(like="agent_").to_numpy() == AGENTS[0]
    by_deal = margins(matches.filter(like="score_").to_numpy())[own].reshape(-1, players)
    draws = (by_deal[random.integers(len(by_deal), size=len(by_deal))] for _ in range(300))
    widths = [deals.mean(axis=1).std() * players**0.5 / deals.std() for deals in (by_deal, *draws)]
    low, high = np.quantile(widths[1:], [0.025, 0.975])
    return f"{widths[0]:.2f} [{low:.2f}, {high:.2f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=1000, help="tournaments for each table")
    parser.add_argument("--deals", type=int, default=50, help="in each of them")
    args = parser.parse_args()
    seeds = range(FIRST_SEED + 1, FIRST_SEED + 1 + args.trials)
    print(f"{args.trials} tournaments of {args.deals} deals, seeds from {seeds[0]}; the truth is their mean.")
    print("\n| Table | Margin covered | Win rate covered | Width with replay |\n|---|--:|--:|--:|")
    for name, players, rounds in TABLES:
        game = make_game(name, players=players, rounds=rounds)
        covered = coverage(game, AGENTS, args.deals, seeds)
        kept = tournament(game, AGENTS, 5000 * players, FIRST_SEED, keep_matches=True).matches
        width = narrowing(kept, players, np.random.default_rng(FIRST_SEED))
        print(f"| {name}, {players} players, rounds={rounds} | {covered} | {width} |", flush=True)
    covered = coverage(make_game("dovolno", rounds=1), [NoReaping(), "greedy"], args.deals, seeds)
    print(f"| dovolno, 2 players, rounds=1, `greedy` with and without Reaping | {covered} | |")

    game, precision = make_game("dovolno", rounds=3), 0.2
    sized = pd.DataFrame(
        tournament(game, AGENTS, seed=seed, precision=precision).table.iloc[0] for seed in seeds
    )
    truth = ratio(
        (sized["margin_per_round"] * sized["matches"]).to_numpy(), sized["matches"].to_numpy()
    ).value
    holds = ((sized["margin_low"] <= truth) & (truth <= sized["margin_high"])).tolist()
    reached = (sized["margin_high"] - sized["margin_per_round"] <= precision).tolist()
    print(
        f"\nWith precision={precision} on the first table: covered {share(holds)}, reached {share(reached)}."
    )


if __name__ == "__main__":
    main()
