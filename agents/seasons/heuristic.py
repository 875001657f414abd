"""Plays for points: takes the action that `appraisal` values most."""

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import DISCARD, MAX_LEGAL, NEW_RUN
from sunwise.envs.seasons.appraisal import WEIGHTS, Weights, best_action, discard_worth, play_worth
from sunwise.envs.seasons.outlook import look_ahead, survey


@kernel
def best_by(view: Record, rules: Record, actions: Array, weights: Weights) -> int:
    scene, worths = survey(view, rules), scratch(MAX_LEGAL, np.float64)
    for i in range(len(actions)):
        action = actions[i] + 0
        if DISCARD <= action < NEW_RUN:
            worths[i] = discard_worth(view, rules, scene, action - DISCARD, weights)
        else:
            worths[i] = play_worth(
                view, rules, scene, action, look_ahead(view, rules, scene, action), weights
            )
    return actions[best_action(view, rules, scene, actions, worths, weights)] + 0


@kernel
def heuristic(view: Record, rules: Record, actions: Array, key: int) -> int:
    return best_by(view, rules, actions, WEIGHTS)
