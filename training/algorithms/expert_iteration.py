"""Expert iteration (Anthony et al., 2017): search teaches the network, which then plays in the search."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from sunwise.agents.networks.forecast import Forecast, described, shipped_forecast
from sunwise.agents.networks.scorer import FrozenNetwork, choose_by
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.verbs import PLAYING
from sunwise.envs.core.view import Features
from sunwise.evaluation.jobs.runner import Runner
from sunwise.training.algorithms.base import Algorithm
from sunwise.training.algorithms.forecast_learner import Examples, ForecastLearner
from sunwise.training.algorithms.labelling import Followed, Labeller, Task, pick_actions
from sunwise.training.algorithms.soap import Soap
from sunwise.training.selfplay.arena import Arena
from sunwise.training.selfplay.collector import Collector
from sunwise.training.selfplay.league import LEARNER
from sunwise.training.selfplay.rollout import Rollout

LOGIT = 0.008  # what one is worth, in usual swings of a round; about as in a policy that PPO has trained
PLAYED_OUT = 0.3  # beside a forecast's labels, the weight of those from whole rounds, which are noisier
FORECAST_RATE = 0.5  # the forecast's learning rate, beside the network's
WARM_UP = 0.01  # the share of the run over which both rise from nothing


class ExpertIteration(Algorithm):
    """Each update plays a rollout, has search value its likely actions, and fits the logits to those.

    The forecast that ends the search's rollouts learns from them too, so it keeps up with the network.
    """

    def start(self) -> None:
        game, settings, start = self.policy.game, self.config.expert_iteration, None
        with suppress(InputError):
            start = shipped_forecast(game, settings.value_function) if settings.horizon else None
        learner = ForecastLearner(game, start, 0) if start else None
        self.learner = learner if learner and learner.start else None  # a new one would mislead
        self.policy.optimizer = Soap(self.policy.named_weights().values())
        self.tasks: list[Task] = []
        self.targets = self.shares = np.zeros(0, np.float32)  # for each of the rollout's actions
        self.followed: list[tuple[Game, Followed]] = []

    def forecast(self) -> Forecast | None:
        decks, history = [self.policy.game.deck_id], {"by": "expert iteration"}
        return self.learner.frozen(decks, history) if self.learner else None

    def collect(self, collector: Collector, runner: Runner) -> int:
        """Fills the collector's rollout with the valued actions. Gives how many decisions were played."""
        network, rollout, settings = self.policy.acting(), collector.rollout, self.config.expert_iteration
        rollout.clear()
        self.tasks = []
        steps = collector.watch(lambda *at: self._decide(network, rollout, *at), self.config.ppo.rollout)
        agents = collector.league.agents | {LEARNER: TrainedAgent(self.policy.game, network, seed=0)}
        job = Labeller(
            agents, self.forecast(), settings.horizon, settings.samples, self.config.reward != "margin"
        )
        is_threadsafe = all(agent.threadsafe for agent in agents.values())
        labels = list(runner.map(job, self.tasks, len(self.tasks), is_threadsafe))
        shares = [PLAYED_OUT if self.learner and not each.followed else 1.0 for each in labels]
        self.targets = np.concatenate([np.zeros(0, np.float32), *(each.values for each in labels)])
        self.shares = np.repeat(shares, [len(each.values) for each in labels]).astype(np.float32)
        pairs = zip(self.tasks, labels, strict=True)
        self.followed = [(task.tables.game, each.followed) for task, each in pairs if each.followed]
        return steps

    def _key(self) -> int:
        return int(self.random.integers(2**63))

    def _decide(
        self, network: FrozenNetwork, rollout: Rollout, arena: Arena, lanes: np.ndarray
    ) -> np.ndarray:
        settings, views = self.config.expert_iteration, arena.tables.views(lanes)
        features = network.describe(views)
        scores = network.scores(features, self._key())
        slots, _ = choose_by(scores.copy(), features.starts, self.temperature, self._key())
        picked, counts = np.zeros((len(lanes), settings.moves), np.int64), np.empty(len(lanes), np.int64)
        pick_actions(scores, features.starts, settings.breadth, self._key(), picked, counts)
        for rival in np.unique(arena.opponent[lanes[counts > 1]]).tolist():
            some = np.flatnonzero((counts > 1) & (arena.opponent[lanes] == rival))
            rows, owners = (
                picked[some][np.arange(settings.moves) < counts[some, None]],
                some.repeat(counts[some]),
            )
            actions = views.options[owners, rows - features.starts[owners]].astype(np.int64)
            self.tasks.append(Task(arena.tables.take(lanes[some]), rival, counts[some], actions, self._key()))
            starts, unused = np.append(0, counts[some].cumsum()), np.zeros(len(some))
            rollout.add(
                Features(features.positions[some], features.moves[rows], starts), None, unused, unused
            )
        return views.options[np.arange(len(lanes)), slots]

    def update(self, rollout: Rollout) -> Mapping[str, float]:
        settings, losses = self.config.ppo, []
        rate = self.along(self.config.expert_iteration.learning_rate) * min(0.1 + self.progress / WARM_UP, 1)
        for _ in range(settings.epochs if rollout.size else 0):
            for rows in rollout.batches(settings.batch_size):
                losses.append(self.step(self._loss(rollout, rows), rate))
        figures = {
            "loss": float(np.mean(losses or [0])),
            "learning_rate": rate,
            "valued_decisions": rollout.size,
        }
        if forecast_losses := self._fit_forecast(FORECAST_RATE * rate):
            figures["value_loss"] = float(np.mean(forecast_losses))
        return figures

    def _loss(self, rollout: Rollout, rows: slice) -> torch.Tensor:
        """Only differences within a decision count, so the luck that its actions share drops out."""
        inputs, moves = rollout.inputs(rows), slice(rollout.starts[rows.start], rollout.starts[rows.stop])
        errors = LOGIT * self.policy.move_scores(inputs) - rollout.tensor(self.targets[moves])
        counts = torch.bincount(inputs.owners)
        errors = (
            errors
            - (errors.new_zeros(len(counts)).index_add_(0, inputs.owners, errors) / counts)[inputs.owners]
        )
        return (rollout.tensor(self.shares[moves]) * errors.square()).sum() / len(counts)

    def _fit_forecast(self, rate: float) -> list[float]:
        learner, size, losses = self.learner, self.config.ppo.batch_size // 2, []
        waiting: dict[int, list[Examples]] = {}  # by table size
        for at in self.random.permutation(len(self.followed)) if learner else ():
            game, (states, points, spreads) = self.followed[at]
            assert learner
            states = states.view(game.state_dtype)
            features, banked = described(game, states, learner.width, game.deck_id == learner.game.deck_id)
            rows, parts = (
                features.moves.reshape(*banked.shape, learner.width),
                waiting.setdefault(game.players, []),
            )
            wanted = points - banked, spreads[:, None].repeat(game.players, axis=1)
            examples = Examples(
                features.positions, rows, *((each / learner.scale).astype(np.float32) for each in wanted)
            )
            parts.append(examples.part(states["status"] == PLAYING))  # settling may have ended a round
            if sum(len(part.points) for part in parts) >= size:
                losses.append(learner.learn(Examples(*map(np.concatenate, zip(*parts, strict=True))), rate))
                parts.clear()
        return losses

    def state_dict(self) -> dict[str, Any]:
        return {"forecast": self.learner.weights, "optimizer": self.learner.optimizer} if self.learner else {}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Those parts have been filled in where they stand."""
