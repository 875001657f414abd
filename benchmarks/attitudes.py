"""How well a fit recovers the attitudes of simulated participants, and how long it takes.

python benchmarks/attitudes.py [--participants 40] [--trials 150] [--experiments 5]
"""

import argparse
import tempfile
import time

import numpy as np

from sunwise.agents.calls import Attitude
from sunwise.app.experiment.writing import write_task
from sunwise.evaluation.risk import fit_attitudes, simulate_responses
from sunwise.evaluation.statistics import mean

SEED = 28000
RANGES = (0.5, 1.2), (0.7, 3.0), (0.3, 2.0)  # uniform, and so not of the form that the fit assumes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--participants", type=int, default=40)
    parser.add_argument("--trials", type=int, default=150)
    parser.add_argument("--experiments", type=int, default=5)
    given, found, seconds = parser.parse_args(), [], []
    with tempfile.TemporaryDirectory() as folder:
        write_task(folder, trials=given.trials, seed=SEED)
        for seed in range(SEED, SEED + given.experiments):
            low, high = np.transpose(RANGES)
            truth = np.random.default_rng(seed).uniform(low, high, (given.participants, 3))
            people = {f"{at:05}": Attitude(*row) for at, row in enumerate(truth)}
            responses, began = simulate_responses(folder, people, seed), time.perf_counter()
            players = fit_attitudes(responses, folder, seed=seed).players
            seconds.append(time.perf_counter() - began)
            found.append(
                [
                    (
                        np.corrcoef(players[name], own)[0, 1],
                        np.mean((players[f"{name}_low"] <= own) & (own <= players[f"{name}_high"])),
                    )
                    for name, own in zip(Attitude._fields, truth.T, strict=True)
                ]
            )
    print("| Parameter | Correlation with the truth | Intervals that hold it |\n|---|--:|--:|")
    for name, (correlations, covered) in zip(Attitude._fields, np.transpose(found, (1, 2, 0)), strict=True):
        print(
            "| {} | {:.2f} [{:.2f}, {:.2f}] | {:.0%} [{:.0%}, {:.0%}] |".format(
                name, *mean(correlations), *np.minimum(mean(covered), 1)
            )
        )
    print("\nA fit takes {:.0f} [{:.0f}, {:.0f}] s.".format(*mean(np.array(seconds))))


if __name__ == "__main__":
    main()
