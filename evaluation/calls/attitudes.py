"""What attitudes to risk cost in the study's calls, and where in a match seeking risk is right."""

import numpy as np
import pandas as pd

from sunwise.agents.calls.attitudes import TYPICAL, Attitude
from sunwise.agents.search.valuation import Model
from sunwise.envs import Views
from sunwise.evaluation.calls.values import appraise

NEUTRAL, SEEKING = "neutral", "seeks risk"
ATTITUDES = {
    NEUTRAL: Attitude(),
    "neutral, but noisy": Attitude(noise=1.0),
    "dulled to large scores": Attitude(curvature=0.6),
    "typical of people": TYPICAL,
    "dreads losses": Attitude(loss_aversion=4.0),
    SEEKING: Attitude(1.3, 0.5),
}
EVERY = 8  # one call in so many is put to them
SAMPLES = 192  # on which they choose


def column_of(name: str) -> str:
    return f"continues_{ATTITUDES[name].policy_name}"


def attitudes_answers(views: Views, model: Model, key: int) -> pd.DataFrame:
    """Each attitude's chance of continuing at some of these calls, whose numbers are the frame's index."""
    asked = np.arange(0, len(views), EVERY)
    values = appraise(views.take(asked), model._replace(odds=None), SAMPLES, key, with_outcomes=True)
    outcomes, columns = [np.transpose(each) for each in values["outcomes"]], {}
    for name, attitude in ATTITUDES.items():
        means = np.array([attitude.value(margins) @ chances for margins, chances in outcomes])
        columns[column_of(name)] = attitude.chance(means - attitude.value(values["stop_margin"].to_numpy()))
    return pd.DataFrame(columns, asked)
