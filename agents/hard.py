"""A trained agent that plays to win, and that looks at whether a move would end the match."""

import numpy as np

from sunwise.agents.insight import compiled, foresee
from sunwise.agents.trained import TrainedAgent
from sunwise.envs import Views
from sunwise.envs.core.verbs import Array

DECISIVE = 1000.0  # beside a network's scores


def foresee_each(views: Array, rules: Array, options: Array, counts: Array, verdicts: Array) -> None:
    at = 0
    for i in range(len(views)):
        if counts[i]:
            foresee(views[i], rules[0], options[i, : counts[i]], verdicts[at : at + counts[i]])
        at += counts[i]


def verdicts(views: Views) -> np.ndarray:
    """For each legal action of each view in turn: WINS, LOSES or 0."""
    found, game = np.zeros(views.counts.sum(), np.float32), views.game
    compiled(game, foresee_each, "foresee")(views.records, game.rules, views.options, views.counts, found)
    return found


class HardAgent(TrainedAgent):
    """It takes a sure win, and never a sure loss while it has another move. A network alone does both."""

    def bias(self, views: Views) -> np.ndarray:
        return DECISIVE * verdicts(views)
