"""How far the values of moves can be trusted, and how long a review takes.

python benchmarks/reviews.py losses bias coverage time
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np

from sunwise.agents.search.rollouts import as_array
from sunwise.agents.search.valuation import try_moves
from sunwise.envs import make_game
from sunwise.envs.compile.streams import derive
from sunwise.envs.fishing.state import CONTINUE
from sunwise.envs.fishing.stock import shuffle_stock
from sunwise.envs.records import read_records, write_records
from sunwise.evaluation import tournament
from sunwise.evaluation.calls.sampling import sample_calls
from sunwise.evaluation.calls.values import appraise, make_model
from sunwise.evaluation.moves import review
from sunwise.evaluation.reports.formatting import interval, margin
from sunwise.evaluation.statistics import mean, proportion, ratio, ratio_difference

SEED = 14_100


def losses(seed: int, folder: Path, matches: int = 40) -> None:
    """Over `ppo` against `greedy`, the difference of their losses should be `ppo`'s margin."""
    tournament("dovolno", ["ppo", "greedy"], matches, seed, records=folder / "losses.jsonl")
    rounds = review(folder / "losses.jsonl", seed=seed).rounds
    by_deal = rounds.groupby(["player", (rounds["match"] - 1) // 2])["loss"].agg(["sum", "count"])
    greedy, ppo = (
        (own["sum"].to_numpy(), own["count"].to_numpy()) for own in map(by_deal.xs, ("greedy", "ppo"))
    )
    for name, found in (
        ("greedy", ratio(*greedy)),
        ("ppo", ratio(*ppo)),
        ("more", ratio_difference(greedy, ppo)),
    ):
        print(f"Loss a round in {matches} matches, {name}: {interval(found, '.3f')}")
    truth = tournament("dovolno", ["ppo", "greedy"], 20_000, seed + 1).table.iloc[0]
    print(f"The true margin, in 20,000 matches: {margin(truth.to_dict())}")


def bias(seed: int, folder: Path, calls: int = 24_000, samples: int = 48) -> None:
    """The value of continuing, less the mean of playing on with the rival's real hand and shuffled stocks."""
    game = make_game("dovolno")
    model = make_model(game, None, None)
    real, match = sample_calls(game, model.agents, calls, derive(seed, 0), history=True)
    truth = []
    for part in np.array_split(np.arange(len(real)), len(real) // 200):
        deals = real.take(part.repeat(samples // 2))
        for lane, state in enumerate(deals.states):
            shuffle_stock(state, game.rules[0], derive(derive(seed, int(part[0]) + 1), lane))
        truth.append(
            try_moves(real.views(part), deals, as_array([(CONTINUE,)]), model, 0).margin.mean(axis=(1, 2))
        )
    views, groups = real.views(), np.bincount(match).astype(float)
    for name, reading in ("by belief", model.reading), ("uniformly", None):
        valued = appraise(views, model._replace(reading=reading), samples if reading is not None else 8, seed)
        errors = np.bincount(match, valued["continue_margin"] - np.concatenate(truth))
        found = interval(ratio(errors, groups), "+.3f")
        print(f"Hands dealt {name}: a bias of {found} over {len(views):,} calls")


def coverage(seed: int, folder: Path, calls: int = 400, samples: int = 384) -> None:
    """Samples share guesses at the hands, so each interval is tried against a far larger sample's value."""
    game = make_game("dovolno")
    model = make_model(game, None, None)
    views = sample_calls(game, model.agents, calls, derive(seed, 1), history=True)[0].views()
    first, truth = (
        appraise(views, model, samples, seed),
        appraise(views, model, 16 * samples, seed + 1)["gain"],
    )
    held = (first["gain_low"] <= truth) & (truth <= first["gain_high"])
    found = proportion(held.to_numpy(float), np.ones(len(held)))
    print(f"Intervals that hold the value by 16 times the samples: {interval(found, '.1%')}")


def seconds(seed: int, folder: Path, matches: int = 6) -> None:
    """The whole command, with a warm cache."""
    tournament("dovolno", ["medium", "ppo"], 2 * matches + 2, seed, records=folder / "all.jsonl")
    found = []
    for number, record in enumerate(islice(read_records(folder / "all.jsonl"), 0, None, 2)):
        write_records(path := folder / f"{number}.jsonl", [record])
        began = time.perf_counter()
        command = [sys.executable, "-m", "sunwise.app", "review", str(path), "--player", "medium"]
        subprocess.run(command, check=True, capture_output=True)
        found.append(time.perf_counter() - began)
    print(f"Seconds to review one player's match: {interval(mean(np.array(found[1:])), '.2f')}")


def main() -> None:
    parts = {"losses": losses, "bias": bias, "coverage": coverage, "time": seconds}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--seed", type=int, default=SEED)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts:
            parts[name](args.seed, Path(folder))  # type: ignore[operator]


if __name__ == "__main__":
    main()
