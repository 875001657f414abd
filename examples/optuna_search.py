"""Tunes the learning rate and the entropy bonus with Optuna, which stops the runs that lag behind.

pip install optuna && python examples/optuna_search.py [--small]
"""

import argparse
from tempfile import TemporaryDirectory
from typing import Any

import optuna

from sunwise import train


def objective(trial: optuna.Trial, steps: int) -> float:
    """The margin a round over `heuristic`."""

    def report(metrics: dict[str, Any]) -> bool:
        for point in metrics["curve"]:
            trial.report(point["margin_per_round"], round(4 * metrics["progress"]))
        return not (metrics["curve"] and trial.should_prune())

    settings = {
        "steps": steps,
        "ppo.learning_rate": [trial.suggest_float("learning_rate", 1e-4, 1e-2, log=True), 0],
        "ppo.entropy": [trial.suggest_float("entropy", 0.01, 0.3, log=True), 0.005],
        "evaluation": {"baselines": ["heuristic"], "curve_points": 4, "curve_matches": 400, "matches": 2000},
    }
    with TemporaryDirectory() as folder:
        run = train("dovolno-quick", settings, out=folder, callback=report)
    if run.results.empty:  # it was stopped
        raise optuna.TrialPruned
    return run.results["margin_per_round"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--small", action="store_true", help="a few seconds, to see that it runs")
    trials, steps = (2, 20_000) if parser.parse_args().small else (20, 1_000_000)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(lambda trial: objective(trial, steps), trials)
    print(f"Best: {study.best_params}, with {study.best_value:+.2f} points a round over heuristic.")
    print("That figure was picked from many, so measure the winner again on another seed.")


if __name__ == "__main__":
    main()
