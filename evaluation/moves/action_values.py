"""The value of every legal action, as a column of a dataset."""

from typing import Any

import numpy as np

from sunwise.agents.search.rollouts import view_keys
from sunwise.agents.search.valuation import LANES, Model, sample_keys, sample_moves
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import cores
from sunwise.envs import Views
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.rewards import check_reward
from sunwise.evaluation.moves.models import MAX_SAMPLES, model_of


class ActionValues:
    """For `write_dataset`. Called with views, it gives views × actions, with NaN for illegal actions.

    All of a view's actions are tried on the same guesses at its hidden cards, and the round is played out.

    Args:
        policy: who plays on in every seat (default: `ppo`, or `hard` for the reward `win`).
        samples: how many guesses there are for each view.
        seed: decides them.
        reward: `margin` for the margin of the round, or `win` for the chance of winning the match.
    """

    def __init__(self, policy: Any = None, samples: int = 128, seed: int = 0, reward: str = "margin") -> None:
        self.policy, self.reward = policy, check_reward(reward)
        self.samples = whole_number("samples", samples, 1, MAX_SAMPLES)
        self.key = seed_key(whole_number("seed", seed, 0), "action values")
        self._models: dict[bytes, Model] = {}

    def __call__(self, views: Views) -> np.ndarray:
        game = views.game
        if (rules := game.rules.tobytes()) not in self._models:
            model = model_of(game, self.policy, None, self.reward, lend=True)
            self._models[rules] = model._replace(threads=cores())
        values = np.full((len(views), game.num_actions), np.nan, np.float32)
        for lane, key in enumerate(view_keys(views, self.key)):
            view, actions = views.take([lane]), views.options[lane, : views.counts[lane]].tolist()
            total, step = np.zeros(len(actions)), max(LANES // len(actions), 1)
            for start in range(0, self.samples, step):
                keys = sample_keys(np.array([key]), range(start, min(start + step, self.samples)))
                found, _ = sample_moves(view, [(action,) for action in actions], self._models[rules], keys)
                total += (found.margin if self.reward == "margin" else found.match)[0].sum(axis=0)
            values[lane, actions] = total / self.samples
        return values
