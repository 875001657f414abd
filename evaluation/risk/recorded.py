"""The calls of recorded matches, as choices between gambles."""

from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.fishing.state import CONTINUE
from sunwise.envs.records import Record
from sunwise.evaluation.calls.reviews import CallReviewer, call_tasks
from sunwise.evaluation.calls.values import appraise
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.reviewing import Records, matches_of
from sunwise.evaluation.risk.choices import Choices, Gambles, gambles_of

SAMPLES = 1000


class _Gambler(CallReviewer):
    def __call__(self, task: tuple[int, Record, np.ndarray]) -> dict[Any, list[Any]]:
        number, record, moves = task
        positions = record.positions()
        views = positions.views.take(moves)
        with self.model_for(record.game, derive(seed_key(self.seed, "agent"), number)) as model:
            key = seed_key(self.seed, "values")
            values = appraise(
                views, model._replace(odds=None), self.samples or SAMPLES, key, with_outcomes=True
            )
        names, continued = [record.names[seat] for seat in views.seat], positions.actions[moves] == CONTINUE
        return {"rows": list(zip(gambles_of(views, values), names, continued, strict=True))}


def recorded_choices(
    records: Records,
    agent: Any,
    samples: int | None,
    seed: int,
    workers: int | None,
    progress: Progress | None,
) -> Choices:
    tasks = call_tasks(*matches_of(records, None), None)
    games = [record.game for ((_, record, _),) in tasks.values()]
    if len(titles := {game.title for game in games}) > 1:
        raise InputError(
            f"these records have calls of {' and '.join(sorted(titles))}; fit one game at a time"
        )
    with Runner(workers) as runner:
        found, _ = _Gambler(games, agent, samples, seed, "margin").run(tasks, runner, None, progress)
    gambles, names, continued = zip(*(row for each in found.values() for row in each["rows"]), strict=True)
    numbers = {name: at for at, name in enumerate(sorted(set(names)))}
    players = np.array([numbers[name] for name in names])
    return Choices(Gambles(gambles), list(numbers), players, np.arange(len(gambles)), np.array(continued))
