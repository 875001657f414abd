"""Self-play PPO: sb3-contrib's MaskablePPO update, fed by a collector that learns from every seat."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Discrete
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from sunwise.agents import Agent
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.errors import InputError
from sunwise.envs import Views
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.encoders import RichEncoder
from sunwise.envs.core.view import Features
from sunwise.training.algorithms.policy import ScoringPolicy
from sunwise.training.config import Config
from sunwise.training.selfplay.arena import Arena, Chooser
from sunwise.training.selfplay.league import League
from sunwise.training.selfplay.participants import Cast
from sunwise.training.selfplay.rollout import Rollout


def along(schedule: list[float], progress: float) -> float:
    return schedule[0] + (schedule[-1] - schedule[0]) * min(progress, 1.0)


def _device(name: str) -> str:
    """Stable-Baselines3 would fall back to the CPU in silence."""
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            f"device: torch {torch.__version__} finds no CUDA GPU here; set device to cpu or auto"
        )
    return name


class SelfPlayPPO(MaskablePPO):
    """PPO (Schulman et al., 2017) for a config. A step is one decision of the learner, in any seat.

    The loss and the update are MaskablePPO's own. Schedules follow the absolute step count, and no
    global random generator is seeded or used.
    """

    policy: Any  # a ScoringPolicy and a Rollout, which offer what `train` needs of the stock classes
    rollout_buffer: Any

    def __init__(self, config: Config, cast: Cast | None = None) -> None:
        ppo = config.ppo
        policy_class: Any = ScoringPolicy
        no_env: Any = None
        super().__init__(
            policy_class,
            no_env,
            learning_rate=lambda _: along(ppo.learning_rate, self._begun_at),
            n_steps=ppo.rollout,
            batch_size=ppo.batch_size,
            n_epochs=ppo.epochs,
            gamma=ppo.gamma,
            gae_lambda=ppo.gae_lambda,
            clip_range=FloatSchedule(ppo.clip_range),
            vf_coef=ppo.value_weight,
            max_grad_norm=ppo.max_grad_norm,
            device=_device(config.device),
            _init_setup_model=False,
        )
        self.config = config
        self.cast = cast or Cast(config)
        self.games = self.cast.games
        self.teacher: Agent | None = None
        self.random = np.random.default_rng(seed_key(config.seed, "training") % 2**64)
        self.imitated = 0  # steps of imitation, which `num_timesteps` does not count
        self.seconds = 0.0  # spent in PPO, collecting and updating
        self.cpu_seconds = 0.0
        self._begun_at = 0.0  # `progress` before this update, so that the last one has a learning rate too
        self._setup_model()

    def _setup_model(self) -> None:
        config, game = self.config, self.games[0]
        self._setup_lr_schedule()
        self.set_logger(Logger(None, []))
        self.observation_space, self.action_space = (
            RichEncoder(game).layout.space(),
            Discrete(game.num_actions),
        )
        self.n_envs = config.ppo.games
        self.policy = ScoringPolicy(game, config.network, self._key(), self.device)
        if config.start_from:
            start = self.cast.agent(config.start_from, game)
            assert isinstance(start, TrainedAgent)
            self.policy.start_from(start.network.weights)
        self.rollout_buffer = Rollout(
            self.policy.situation_size, game.move_layout.size, self.random, self.device
        )
        self.league = League(config, self.cast, self.random)
        self._take_snapshot()
        lanes = config.ppo.games // len(self.games)
        self.arenas = [Arena(each, lanes, config, self.league, self.random) for each in self.games]

    def _key(self) -> int:
        return int(self.random.integers(2**63))

    @property
    def progress(self) -> float:
        """The share of the run that is done, by steps or by minutes, whichever runs out first."""
        by_time = self.seconds / (60 * self.config.minutes) if self.config.minutes else 0.0
        return max(self.num_timesteps / self.config.steps, by_time)

    def _take_snapshot(self) -> None:
        if self.league.snapshot_share:
            self.league.add_snapshot(self.policy.frozen())

    def _collect(self, choose: Chooser, wanted: int) -> int:
        """Plays until the buffer has `wanted` new decisions, some of them closed; returns how many."""
        rollout, steps = self.rollout_buffer, 0
        rollout.reset()
        while steps < wanted or rollout.size < 2 + sum(int((a.open_rows >= 0).sum()) for a in self.arenas):
            steps += sum(arena.step(choose, rollout) for arena in self.arenas)
        with torch.no_grad():
            values = (
                self.policy.predict_values(rollout.tensor(rollout.situations[: rollout.size])).cpu().numpy()
            )
        carried = rollout.finish(values, self.gamma, self.gae_lambda)
        for arena in self.arenas:
            arena.renumber(carried)
        return steps

    def collect_rollouts(self, *_args: Any, **_kwargs: Any) -> bool:
        network = self.policy.frozen()
        self.num_timesteps += self._collect(
            lambda _, features: network.choose(features, 1.0, self._key()), self.n_steps
        )
        return True

    @property
    def is_imitating(self) -> bool:
        return self.imitated < self.config.imitation.steps

    def imitate(self) -> None:
        """One rollout of the warm start: the teacher plays, and actor and critic are fitted."""
        settings, optimizer = self.config.imitation, self.policy.optimizer
        teacher = self.teacher = self.teacher or self.cast.agent(settings.agent, self.games[0], self._key())

        def teach(views: Views, _: Features) -> tuple[np.ndarray, np.ndarray]:
            slots = (views.options == teacher.decide(views)[:, None]).argmax(axis=1)
            return slots, np.zeros(len(slots), np.float32)

        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - 0.9 * self.imitated / settings.steps)
        self.imitated += self._collect(teach, self.n_steps)
        for batch in self.rollout_buffer.get(self.batch_size):
            values, log_probs, _ = self.policy.evaluate_actions(batch.observations, batch.actions)
            loss = -log_probs.mean() + self.vf_coef * torch.nn.functional.mse_loss(values, batch.returns)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            optimizer.step()
        self.logger.record("imitation/cross_entropy", -log_probs.mean().item())
        self.logger.dump(self.imitated)
        if not self.is_imitating:
            optimizer.state.clear()
            self._take_snapshot()

    def update(self) -> None:
        """One rollout of PPO."""
        started, cpu_started, before = time.perf_counter(), time.process_time(), self.num_timesteps
        self._begun_at = self.progress
        self.ent_coef = along(self.config.ppo.entropy, self._begun_at)
        self.collect_rollouts()
        self.train()
        every = self.config.league.snapshot_every
        if self.num_timesteps // every > before // every:
            self._take_snapshot()
            self.league.release({int(id_) for arena in self.arenas for id_ in np.unique(arena.opponent)})
        cpu_seconds = time.process_time() - cpu_started
        self.seconds += time.perf_counter() - started
        self.cpu_seconds += cpu_seconds
        self.logger.record(
            "time/steps_per_cpu_second", (self.num_timesteps - before) / max(cpu_seconds, 1e-9)
        )
        self.logger.record("train/entropy_weight", self.ent_coef)
        self.logger.dump(self.num_timesteps)

    def updates(self) -> Iterator[None]:
        """PPO to the end of the run, pausing after each update."""
        while self.progress < 1:
            self.update()
            yield

    def learn(self, total_timesteps: int | None = None) -> "SelfPlayPPO":  # type: ignore[override]
        """Trains for that many more steps, or to the end of the config's run."""
        stop = np.inf if total_timesteps is None else self.num_timesteps + total_timesteps
        while self.is_imitating:
            self.imitate()
        for _ in self.updates():
            if self.num_timesteps >= stop:
                break
        return self

    def agent(self, name: str = "trained") -> TrainedAgent:
        """The policy as it is now, frozen."""
        agent = TrainedAgent(self.games[0], self.policy.frozen())
        agent.name = name
        return agent
