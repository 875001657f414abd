"""The study's heavy work as small tasks. A result depends on its task alone, and is kept for resuming."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import Agent
from sunwise.agents.copies import fresh, seeded_globals
from sunwise.agents.search.rollouts import seated
from sunwise.agents.search.valuation import Model
from sunwise.configs.io.writing import write_atomically
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.odds import leads
from sunwise.envs.core.playing import play_out
from sunwise.envs.fishing.calls import call_features, margin_of
from sunwise.envs.fishing.state import CONTINUE
from sunwise.evaluation.calls.attitudes import attitudes_answers
from sunwise.evaluation.calls.sampling import Trials, sample_calls, try_calls
from sunwise.evaluation.calls.values import appraise
from sunwise.evaluation.jobs.checkpoints import Checkpoint, encode, nested, read_checkpoint
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.runner import Runner


class Setting(NamedTuple):
    """One set of rules and players that the study looks at."""

    name: str
    game: Game
    model: Model
    match_player: Agent | None = None  # one that plays to win the match, to be asked at each call too


class ValueTask(NamedTuple):
    """Samples calls and values them. Gives a row for each."""

    setting: Setting
    key: int
    calls: int
    samples: int  # for valuing
    choosing: int  # further samples, for choosing between the answers; may be 0


class TrialTask(NamedTuple):
    setting: Setting
    key: int
    groups: int
    purpose: str  # "fit" or "test"
    rollouts: bool


Task = ValueTask | TrialTask
Result = pd.DataFrame | Trials


def run_task(task: Task) -> Result:
    if isinstance(task, TrialTask):
        game, model = task.setting.game, task.setting.model
        return try_calls(game, model.agents, task.groups, task.key, model.reading if task.rollouts else None)
    return _value(task)


def _value(task: ValueTask) -> pd.DataFrame:
    _, game, model, match_player = task.setting
    agents = model.agents
    keys = [derive(task.key, index) for index in range(4)]
    tables, match = sample_calls(game, agents, task.calls, keys[0], history=True)
    views, seats = tables.views(), tables.player
    move = seated(agents, seats, keys[1])
    columns = {
        "match": match,
        "round": tables.states["round"].copy(),
        "rounds_left": game.rules["rounds"][0] - tables.states["round"],
        "lead": leads(tables.scores, seats).min(axis=1),
        "place": (seats - tables.states["starter"]) % game.players + 1,
        **call_features(views),
        "agent_continues": move(tables, np.arange(len(tables))) == CONTINUE,
    }
    if match_player is not None:
        columns["match_player_continues"] = match_player.reseeded(keys[1]).decide(views) == CONTINUE
    values = appraise(views, model, task.samples, keys[2])
    if task.choosing:
        choice = appraise(views, model, task.choosing, keys[3])
        values["choosing_gain"] = choice["gain"]
        values["choosing_match_gain"] = choice["match_if_continue"] - choice["match_if_stop"]
        uniform = appraise(views, Model(agents, None, None), 2, keys[3])
        values["uniform_margin"] = uniform["continue_margin"]
        values = values.join(attitudes_answers(views, model, derive(task.key, 4)))
    # One more ending, with the cards as they really lay, checks the guesses at them.
    points = tables.play(np.full(len(tables), CONTINUE)).points + play_out(tables, move)
    values["actual_margin"] = margin_of(seats, points)
    return pd.DataFrame(columns).join(values.drop(columns="points"))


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
    tasks: Sequence[Task], runner: Runner, paths: Sequence[Path], report: Progress
) -> tuple[list[Result], bool]:
    """Every result in order, and whether any is new. A task whose file is missing or damaged is performed."""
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
