"""Simulated participants, to try a design or an analysis on before anyone takes part."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sunwise.agents.calls import Attitude
from sunwise.envs.compile.streams import seed_key
from sunwise.evaluation.risk.choices import Gambles, read_task


def simulate_responses(task: str | Path, attitudes: Mapping[str, Attitude], seed: int = 0) -> pd.DataFrame:
    """The responses to the task in a folder, of participants who have these attitudes and know the odds."""
    trials, random = read_task(task).trials, np.random.default_rng(seed_key(seed, "participants") % 2**64)
    gambles, rows = Gambles(trials), []
    for name, attitude in attitudes.items():
        chances = attitude.chance(gambles.gains(attitude.curvature, attitude.loss_aversion))
        answers = np.where(random.random(len(trials)) < chances, "continue", "stop").tolist()
        rows += [(name, trial.id, answer) for trial, answer in zip(trials, answers, strict=True)]
    return pd.DataFrame(rows, columns=["participant", "trial", "answer"])
