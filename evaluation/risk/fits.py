"""Fits each player's attitude to risk, and compares that model with simpler ones on answers held out."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import new_folder
from sunwise.envs.compile.streams import seed_key
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.reports.formatting import flatten
from sunwise.evaluation.risk.choices import Choices, read_task
from sunwise.evaluation.risk.models import PROSPECT, models_for
from sunwise.evaluation.risk.pooling import Model, Parameter, Pool, log_likelihoods
from sunwise.evaluation.risk.recorded import recorded_choices
from sunwise.evaluation.risk.responses import SUFFIXES, read_responses
from sunwise.evaluation.risk.results import Fit
from sunwise.evaluation.statistics import Estimate, ratio

FOLDS = 5
# A player's own answers do not identify a parameter if they leave it this much of the spread that it had
# beforehand, or if they press it against an end of its range.
LITTLE_LEARNT, AT_AN_END = 0.7, 0.1
MANY_PLAYERS = 10  # from which whole players are the groups of an interval, and not their folds


def _estimate(parameter: Parameter, weights: np.ndarray) -> Estimate:
    """The median and the central 95%, with each point of the grid standing for its whole cell."""
    edges = np.append(parameter.grid - parameter.step / 2, parameter.grid[-1] + parameter.step / 2)
    return Estimate(
        *parameter.shown(np.interp([0.5, 0.025, 0.975], np.append(0, weights.cumsum()), edges)).tolist()
    )


def _deviation(parameter: Parameter, weights: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(weights @ parameter.grid**2 - (weights @ parameter.grid) ** 2, 0))


def _unidentified(pool: Pool) -> np.ndarray:
    """Parameters × players, by each player's own answers."""
    parameters = pool.model.parameters
    loose = [
        *(each.centre for each in parameters),
        *(np.hypot(each.doubt, each.spread) for each in parameters),
    ]
    found = []
    for parameter, own in zip(parameters, pool.marginals(pool.posteriors(np.array([loose]))), strict=True):
        is_vague = _deviation(parameter, own) > LITTLE_LEARNT * _deviation(parameter, parameter.unpooled())
        found.append(is_vague | (np.maximum(own[:, :2].sum(axis=1), own[:, -2:].sum(axis=1)) > AT_AN_END))
    return np.array(found)


def _players(pool: Pool, populations: np.ndarray, choices: Choices) -> pd.DataFrame:
    calls, continued = np.bincount(choices.player), np.bincount(choices.player, choices.continued)
    marginals, rows = pool.marginals(pool.posteriors(populations)), []
    unknown = _unidentified(pool) | (continued == 0) | (continued == calls)
    for at, name in enumerate(choices.names):
        row: dict[str, Any] = {"name": name, "calls": int(calls[at]), "continued": int(continued[at])}
        for parameter, weights in zip(pool.model.parameters, marginals, strict=True):
            row[parameter.name] = _estimate(parameter, weights[at])
        lacking = (
            each.name
            for each, is_unknown in zip(pool.model.parameters, unknown[:, at], strict=True)
            if is_unknown
        )
        rows.append(flatten(row) | {"unidentified": " ".join(lacking)})
    return pd.DataFrame(rows)


def _population(pool: Pool, populations: np.ndarray) -> dict[str, Estimate]:
    """Its median player."""
    found = {}
    for parameter, weights in zip(pool.model.parameters, pool.weights(populations), strict=True):
        medians = [_estimate(parameter, each).value for each in weights]
        found[parameter.name] = Estimate(*np.quantile(medians, [0.5, 0.025, 0.975]).tolist())
    return found


def _held_out(model: Model, choices: Choices, folds: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Folds × players: the log-likelihood of a fold's answers, when the model is fitted to the others."""
    found = []
    for fold in range(FOLDS):
        own = log_likelihoods(model, choices, folds == fold)
        pool, top = Pool(model, whole - own), own.max(axis=1)
        chances = (pool.posteriors(pool.mode()) * np.exp((own - top[:, None]).astype(float))).sum(axis=1)
        found.append(top + np.log(chances + 1e-300))
    return np.array(found)


def _compared(held_out: dict[str, np.ndarray], counts: np.ndarray) -> pd.DataFrame:
    def a_call(sums: np.ndarray) -> Estimate:
        if counts.shape[1] >= MANY_PLAYERS:
            return ratio(sums.sum(axis=0), counts.sum(axis=0))
        return ratio(sums[counts > 0], counts[counts > 0])

    first = held_out[PROSPECT.name]
    rows = (
        {"model": name, "held_out": a_call(own), "behind": a_call(first - own)}
        for name, own in held_out.items()
    )
    return pd.DataFrame(map(flatten, rows))


def fit_choices(choices: Choices, seed: int, progress: Progress | None = None) -> Fit:
    random, report = np.random.default_rng(seed_key(seed, "fit") % 2**64), progress or (lambda *_: None)
    folds, everything = np.empty(len(choices.player), np.int64), np.ones(len(choices.player), bool)
    folds[np.lexsort([random.random(len(folds)), choices.player])] = np.arange(len(folds)) % FOLDS
    counts = np.zeros((FOLDS, len(choices.names)))
    np.add.at(counts, (folds, choices.player), 1)
    models, held_out = models_for(choices.gambles), {}
    report("fitting", 0, 3)
    whole = log_likelihoods(PROSPECT, choices, everything)
    populations = (pool := Pool(PROSPECT, whole)).sampled(random)
    report("fitting", 1, 3)
    for model in models:
        logs = whole if model is PROSPECT else log_likelihoods(model, choices, everything)
        held_out[model.name] = _held_out(model, choices, folds, logs)
        report("fitting", 2 + (model is models[-1]), 3)
    return Fit(
        _players(pool, populations, choices),
        _population(pool, populations),
        _compared(held_out, counts),
        choices,
        seed,
    )


def fit_attitudes(
    source: Any,
    task: str | Path | None = None,
    *,
    agent: Any = None,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fits a curvature, a loss aversion and a noise to each player's calls, with partial pooling.

    Args:
        source: with `task`, the responses to it: a CSV file, a folder of them or a DataFrame. Without, a file
            of match records, or records.
        task: the folder that `sunwise calls task` wrote.
        agent: for records, who plays on from each call to find its outcomes. Default: `ppo`.
        samples: for records, the deals behind each call's outcomes. Default: 1,000.
        workers: for records, how many cores to use (default: all).
        out: a new folder for summary.json, players.csv and report.html.
    """
    folder = None if out is None else new_folder(out)
    if task is not None:
        if agent is not None or samples is not None:
            raise InputError(
                "a task's outcomes are in its trials.json, so --agent and --samples are only for records"
            )
        choices = read_responses(source, read_task(task))
    elif isinstance(source, pd.DataFrame) or (
        isinstance(source, str | Path) and (Path(source).is_dir() or Path(source).suffix.lower() in SUFFIXES)
    ):
        raise InputError("responses need the task that they answer; name its folder with --task")
    else:
        choices = recorded_choices(source, agent, samples, seed, workers, progress)
    found = fit_choices(choices, seed, progress)
    if folder:
        from sunwise.evaluation.risk.report import write_fit  # plotting is slow to import

        write_fit(folder, found)
    return found
