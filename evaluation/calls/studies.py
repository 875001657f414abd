"""Runs the call study: plans its tasks, runs them on workers, and merges the results in order."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from sunwise.agents.networks.shipped import weights_as_in
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import user_path
from sunwise.envs import Game, make_game
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.evaluation.calls.fitting import fit_rule
from sunwise.evaluation.calls.results import CHOOSING_SAMPLES, SAMPLES, Study
from sunwise.evaluation.calls.sampling import GROUP, Trials
from sunwise.evaluation.calls.settings import DOUBLING, MAIN, THREE, settings
from sunwise.evaluation.calls.tasks import Setting, Task, TrialTask, ValueTask, perform_tasks
from sunwise.evaluation.jobs.folders import check_folder
from sunwise.evaluation.jobs.identity import describe_table
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import PLAN, plan_text, planned_folder
from sunwise.evaluation.jobs.runner import Runner

CALLS = 100_000
QUICK_CALLS = 2000
MAX_CALLS = 5_000_000
VARIANT_SAMPLES = 16  # other settings give only means over many calls
_TASK_CALLS = 1250
_TASK_GROUPS = 32


def _pieces(total: int, most: int) -> Iterator[tuple[int, int]]:
    return enumerate(min(most, total - start) for start in range(0, total, most))


def plan(chosen: Sequence[Setting], calls: int, seed: int) -> list[Task]:
    """Every size is in proportion to `calls`."""
    tasks: list[Task] = []
    for setting in chosen:
        main, fitted = setting.name == MAIN, setting.name in (MAIN, THREE)
        wanted = calls if main else calls * 3 // 10 if setting.name in (DOUBLING, THREE) else calls // 10
        samples = (SAMPLES, CHOOSING_SAMPLES) if main else (VARIANT_SAMPLES, 0)
        key = seed_key(seed, f"calls of {setting.name}")
        tasks += [ValueTask(setting, derive(key, i), n, *samples) for i, n in _pieces(wanted, _TASK_CALLS)]
        rounds = calls * (1.5 if main else 0.8 if fitted else 0.4)
        groups = max(int(rounds / GROUP / setting.game.rules["rounds"][0]), 4)
        for purpose in ("fit", "test") if fitted else ("test",):
            key, rollouts = seed_key(seed, f"{purpose} of {setting.name}"), fitted and purpose == "test"
            size = max(_TASK_GROUPS, -(-groups // 1000))
            count = -(-groups // size)  # equal pieces, since a tiny last one might hold no call
            each = -(-groups // count)
            tasks += [TrialTask(setting, derive(key, i), each, purpose, rollouts) for i in range(count)]
    return tasks


def merge(chosen: Sequence[Setting], tasks: Sequence[Task], results: Sequence[Any], seed: int) -> Study:
    """The study from each task's result."""
    parts: dict[str, dict[str, list[Any]]] = {"calls": {}, "fit": {}, "test": {}}
    for task, result in zip(tasks, results, strict=True):
        kind = task.purpose if isinstance(task, TrialTask) else "calls"
        earlier = parts[kind].setdefault(task.setting.name, [])
        if kind == "calls" and earlier:
            result = result.assign(match=result["match"] + earlier[-1]["match"].max() + 1)
        earlier.append(result)
    calls = {name: pd.concat(frames, ignore_index=True) for name, frames in parts["calls"].items()}
    fitting, testing = (
        {name: Trials.join(each) for name, each in parts[key].items()} for key in ("fit", "test")
    )
    rules = {name: fit_rule(trials) for name, trials in fitting.items()}
    return Study(seed, {setting.name: setting for setting in chosen}, calls, fitting, testing, rules)


def study(
    game: str | Game = "dovolno",
    agent: Any = None,
    calls: int = CALLS,
    seed: int = 0,
    *,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Study:
    """Collects and values calls, and tries call policies. The result depends on the seed alone.

    Args:
        game: a name, with its rule options as further keywords, or a Game.
        agent: who plays the cards at every seat (default: the shipped `ppo`, if there is one).
        calls: how many to value in the main setting. All other sizes follow from it.
        workers: how many cores to use (default: all).
        ray: instead of `workers`, the address of a Ray cluster.
        out: a new folder for calls.csv, summary.json, report.html and the figures.
        resume: go on with the study in `out`, which must have had the same arguments.
    """
    if isinstance(game, Game) and options:
        raise InputError(f"a Game already has its options, so {', '.join(options)} cannot be set")
    game = game if isinstance(game, Game) else make_game(game, **options)
    calls, seed = whole_number("calls", calls, 100, MAX_CALLS), whole_number("seed", seed, 0)
    if resume and out is None:
        raise InputError("only a study with a folder can resume; name it with --out")
    folder = None if out is None else user_path(out)
    if folder:
        check_folder(folder, PLAN, resume)
    with Runner(workers, ray) as runner, ExitStack() as stack:
        with weights_as_in(plan_text(folder)):
            chosen = list(settings(game, agent))
        tasks, main = plan(chosen, calls, seed), chosen[0]
        if folder:
            table = describe_table(game, [main.model.agents[0], *filter(None, [main.match_player])])
            facts = {"job": "call study", **table, "calls": calls, "seed": seed, "tasks": len(tasks)}
            stack.enter_context(planned_folder(folder, facts, resume))
        paths = [folder / "tasks" / f"{number}.safetensors" for number in range(len(tasks))] if folder else []
        results, any_new = perform_tasks(tasks, runner, paths, progress or (lambda *_: None))
        found = merge(chosen, tasks, results, seed)
        if folder and (any_new or not (folder / "report.html").exists()):
            from sunwise.evaluation.calls.report import write_study  # plotting is slow to import

            write_study(folder, found)
    return found
