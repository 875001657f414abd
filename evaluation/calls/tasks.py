"""The study's heavy work as small tasks. A result depends on its task alone, and both can be pickled."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import Agent
from sunwise.agents.rollouts import play_out, seated
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive
from sunwise.envs.fishing.calls import call_features, margin_of
from sunwise.envs.fishing.state import CONTINUE
from sunwise.evaluation.calls.odds import leads
from sunwise.evaluation.calls.sampling import Trials, sample_calls, try_calls
from sunwise.evaluation.calls.values import Model, appraise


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


def run_task(task: Task) -> pd.DataFrame | Trials:
    if isinstance(task, TrialTask):
        _, game, (agents, reading, _), _ = task.setting
        return try_calls(game, agents, task.groups, task.key, reading if task.rollouts else None)
    return _value(task)


def _value(task: ValueTask) -> pd.DataFrame:
    _, game, model, match_player = task.setting
    agents = model.agents
    keys = [derive(task.key, index) for index in range(4)]
    tables, match = sample_calls(game, agents, task.calls, keys[0])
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
    # One more ending, with the cards as they really lay, checks the guesses at them.
    points = tables.play(np.full(len(tables), CONTINUE)).points + play_out(tables, move)
    values["actual_margin"] = margin_of(seats, points)
    return pd.DataFrame(columns).join(values.drop(columns="points"))
