"""Performs a study's tasks on a runner, and keeps each result in a file, so that a study can resume."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from sunwise.agents.copies import fresh, seeded_globals
from sunwise.configs.files import write_atomically
from sunwise.envs.compile.streams import derive
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.tasks import Task, run_task
from sunwise.evaluation.jobs.checkpoints import Checkpoint, encode, nested, read_checkpoint
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.tournaments import Progress

Result = pd.DataFrame | Trials


@dataclass(frozen=True)
class _Tasks:
    """A job whose tasks are numbers, so that the settings travel once."""

    tasks: Sequence[Task]

    def __call__(self, number: int) -> Result:
        task = self.tasks[number]
        model = task.setting.model
        agents = [
            agent if agent.threadsafe else fresh(agent, derive(task.key, -1 - index))
            for index, agent in enumerate(model.agents)
        ]
        with seeded_globals(agents, task.key):
            return run_task(task._replace(setting=task.setting._replace(model=model._replace(agents=agents))))


def _stored(result: Result) -> Checkpoint:
    rest: dict[str, Any] = result._asdict() if isinstance(result, Trials) else {"calls": result}
    calls = rest.pop("calls")
    columns = {name: calls[name].to_numpy() for name in calls}
    return Checkpoint(nested("calls", columns) | rest, {"columns": list(columns)})


def _read(path: Path) -> Result | None:
    if (saved := read_checkpoint(path)) is None:
        return None
    calls = pd.DataFrame({name: saved.arrays.pop(f"calls/{name}") for name in saved.facts["columns"]})
    return Trials(calls, **saved.arrays) if saved.arrays else calls


def perform_tasks(
    tasks: Sequence[Task], runner: Runner, folder: Path | None, report: Progress
) -> tuple[list[Result], bool]:
    """Every result in order, and whether any is new. A task whose file is missing or damaged is performed."""
    paths = [folder / "tasks" / f"{number}.safetensors" for number in range(len(tasks))] if folder else []
    results = {number: result for number, path in enumerate(paths) if (result := _read(path)) is not None}
    missing = [number for number in range(len(tasks)) if number not in results]
    threadsafe = all(agent.threadsafe for task in tasks for agent in task.setting.model.agents)
    report("study", len(results), len(tasks))
    for number, result in zip(
        missing, runner.map(_Tasks(tasks), missing, len(missing), threadsafe), strict=True
    ):
        results[number] = result
        if paths:
            paths[number].parent.mkdir(exist_ok=True)
            write_atomically(paths[number], encode(_stored(result)))
        report("study", len(results), len(tasks))
    return [results[number] for number in range(len(tasks))], bool(missing)
