"""Calls as gambles, the answers given to them, and the file in which a task keeps its own."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from sunwise.agents.calls.table import shipped_table
from sunwise.configs.errors import InputError
from sunwise.configs.io.json_files import parse_object
from sunwise.configs.io.schema import check_format
from sunwise.configs.io.yaml_files import read_text
from sunwise.configs.machine import user_path
from sunwise.envs import Game, Views
from sunwise.envs.fishing.calls import call_features

FORMAT = 1
TRIALS = "trials.json"
_MOST_BYTES = 200_000_000

_Finite = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]


class Gamble(BaseModel):
    """A sure margin against a spread of them."""

    id: Annotated[str, BeforeValidator(str)] = ""
    stop: _Finite
    outcomes: Annotated[list[tuple[_Finite, Annotated[float, Field(ge=0, le=1)]]], Field(min_length=1)]
    points: _Finite | None = None  # that stopping pays, where those are not the margin
    table_continues: bool | None = None  # the shipped call table's answer
    pair: int | None = None  # shared with another of equal mean and different spread

    @cached_property
    def spread(self) -> float:
        margins, chances = np.transpose(self.outcomes)
        return float(np.sqrt(np.cov(margins, aweights=chances, ddof=0)))


def gambles_of(views: Views, values: pd.DataFrame) -> list[Gamble]:
    """`values` are those calls' columns from `appraise`, with their outcomes."""
    game: Game = views.game
    answers = shipped_table(game).continues(call_features(views)).tolist()
    rows = zip(values["stop_margin"], values["outcomes"], values["points"], answers, strict=True)
    return [
        Gamble(stop=stop, outcomes=ends, points=paid, table_continues=on) for stop, ends, paid, on in rows
    ]


class Gambles:
    """Many, as arrays."""

    def __init__(self, each: Sequence[Gamble]) -> None:
        self.each, self.stops = each, np.array([one.stop for one in each])
        self.margins = np.unique([margin for one in each for margin, _ in one.outcomes])
        self.chances = np.zeros((len(self.margins), len(each)))  # margins × gambles
        for at, one in enumerate(each):
            margins, chances = np.transpose(one.outcomes)
            np.add.at(self.chances[:, at], np.searchsorted(self.margins, margins), chances / chances.sum())

    def __len__(self) -> int:
        return len(self.each)

    def take(self, which: Iterable[int]) -> "Gambles":
        return Gambles([self.each[at] for at in which])

    def gains(self, curvature: Any, loss_aversion: Any) -> np.ndarray:
        """The value of continuing less that of stopping. The arguments broadcast; gambles come last."""
        curvature, loss_aversion = np.asarray(curvature)[..., None], np.asarray(loss_aversion)[..., None]
        sizes, stops = np.abs(self.margins) ** curvature, np.abs(self.stops) ** curvature
        won, lost = (
            (sizes * (sign * self.margins > 0)) @ self.chances - stops * (sign * self.stops > 0)
            for sign in (1, -1)
        )
        return won - loss_aversion * lost


class Choices(NamedTuple):
    """The last three have an item for each answer."""

    gambles: Gambles
    names: list[str]
    player: np.ndarray
    gamble: np.ndarray
    continued: np.ndarray


class Task(BaseModel):
    """What the fit needs of trials.json."""

    task: str = ""  # a name that the page adds to its responses
    trials: Annotated[list[Gamble], Field(min_length=1)]


def read_task(name: str | Path) -> Task:
    """From a task's folder, or its trials.json."""
    path = user_path(name) / TRIALS if user_path(name).is_dir() else user_path(name)
    data = parse_object(read_text(path, _MOST_BYTES), str(path))
    check_format(data, FORMAT, str(path))
    try:
        task = Task.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    seen = {""}
    for number, trial in enumerate(task.trials, 1):
        if trial.id in seen:
            raise InputError(f"{path}: trial {number} should have an id of its own")
        if abs((total := sum(chance for _, chance in trial.outcomes)) - 1) > 0.02:
            raise InputError(f"{path}: the probabilities of trial {trial.id} add up to {total:g}, not 1")
        seen.add(trial.id)
    return task
