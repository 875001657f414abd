"""Joins a policy, an algorithm and the collector: self-play in memory, one update at a time."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from sunwise.agents import Agent
from sunwise.agents.copies import fresh
from sunwise.agents.networks.agent_file import StoredModel, save_agent
from sunwise.agents.networks.scorer import FrozenNetwork, NotFiniteError
from sunwise.agents.networks.spec import name_of
from sunwise.agents.networks.torch_module import ModuleNetwork, seeded
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.code.parts import FAILURES, describe_failure
from sunwise.configs.errors import InputError
from sunwise.configs.machine import cores, user_path
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.evaluation.jobs.runner import Runner
from sunwise.training.algorithms.base import Algorithm, made_algorithm
from sunwise.training.algorithms.expert_iteration import ExpertIteration
from sunwise.training.algorithms.module_policy import ModulePolicy
from sunwise.training.algorithms.policy import Policy
from sunwise.training.algorithms.scorer import ScoringPolicy
from sunwise.training.schema import ALGORITHMS, EXPERT_ITERATION, Config, NetworkConfig
from sunwise.training.selfplay.arena import Choices
from sunwise.training.selfplay.collector import Collector
from sunwise.training.selfplay.league import League
from sunwise.training.selfplay.participants import Participants
from sunwise.training.selfplay.rollout import Rollout

PROBED = 64  # decisions that the network must still score in finite numbers after each update


class DivergedError(InputError):
    """Training has left numbers that are not finite. Resuming would only do so again."""


def _device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    device = torch.device("cuda" if name == "auto" else name)
    if not torch.cuda.is_available() or (device.index or 0) >= torch.cuda.device_count():
        which = "CUDA GPU" if name == "cuda" else f"CUDA GPU {name}"
        raise InputError(
            f"device: torch {torch.__version__} finds no {which} here; set device to cpu or auto"
        )
    return device


@contextmanager
def _meanwhile(work: Callable[[], None], on_thread: bool) -> Iterator[None]:
    """Does the work on another thread as the block runs, or else before it."""
    if not on_thread:
        work()
        yield
        return
    with ThreadPoolExecutor(1, initializer=torch.set_num_threads, initargs=(1,)) as thread:
        done = thread.submit(work)
        try:
            yield
        finally:
            done.result()


class SelfPlay:
    """The trainer, without a run folder. Make one as `SelfPlay(load_config(...))`.

    It trains the config's network by the config's algorithm. A step is one decision of the learner, in any
    seat. Schedules follow the absolute step count, and the global random generators are left as they were.
    """

    def __init__(
        self,
        config: Config,
        participants: Participants | None = None,
        algorithm: Algorithm | None = None,
        ray: str | None = None,
    ) -> None:
        self.config = config
        self.device = _device(config.device)
        self.participants = participants or Participants(config)
        self.games = self.participants.games
        self.teacher: Agent | None = None
        self.random = np.random.default_rng(seed_key(config.seed, "training") % 2**64)
        self.num_timesteps = 0
        self.imitated = 0  # steps of imitation, which `num_timesteps` does not count
        self.seconds = 0.0  # spent collecting and updating, after any imitation
        self.cpu_seconds = 0.0
        self.losses: dict[str, float] = {}  # and the other figures of the latest update
        self._logger = Logger(None, [])

        self.policy: Any = self._make_policy()
        policy, named = self.policy, self.participants.parts.algorithm
        sizes = policy.situation_size, policy.move_size
        self._is_built_in = self.participants.is_built_in and algorithm is None
        self.rollout_buffer: Any = Rollout(*sizes, self.random, self.device, policy.hidden_size)
        self.rollout_buffer.lends_memory = self._is_built_in
        # What is learned from while the next rollout is played. A user's code is never run on two threads.
        is_scorer = self.participants.parts.spec is None and self.device.type == "cpu"
        is_taught = named == EXPERT_ITERATION and algorithm is None
        self._runner = Runner(None if ray else config.threads, ray) if is_taught else None
        overlaps = config.overlap and is_scorer and isinstance(named, str) and not (algorithm or is_taught)
        self._has_second_thread = overlaps and (config.threads or cores()) > 1
        self._behind = Rollout(*sizes, self.random, self.device, policy.hidden_size) if overlaps else None
        if self._behind:
            self._behind.lends_memory = True
        maker = resolve_name(ALGORITHMS[named]) if isinstance(named, str) else named
        with nullcontext() if self._is_built_in else seeded(seed_key(config.seed, "algorithm")):
            self.algorithm = algorithm or made_algorithm(maker, config)
        self.algorithm.policy, self.algorithm.config, self.algorithm.random = policy, config, self.random
        with self._seeded():
            with self._blaming_the_algorithm():
                self.algorithm.start()
            self.league = League(config, self.participants, self.random, self._exploration()[0])
            self._take_snapshot()
            self.collector = Collector(
                config, self.participants, self.league, self.rollout_buffer, self.random
            )
        self.arenas = self.collector.arenas

    def _make_policy(self) -> Policy:
        config, game, parts, key = self.config, self.games[0], self.participants.parts, self._key()
        start: Any = self.participants.start and fresh(self.participants.start, 0)
        if start:
            parts.check_start(start.network)
        if parts.spec is None:
            assert isinstance(config.network, NetworkConfig)
            scorer = ScoringPolicy(game, config.network, key, self.device)
            if start:
                scorer.start_from(start.network.weights)
            return scorer
        seed = start.network.spec.seed if start else key
        policy = ModulePolicy(game, replace(parts.spec, seed=seed), self.device)
        if start:
            policy.load_arrays(start.network.weights)
        return policy

    def _key(self) -> int:
        return int(self.random.integers(2**63))

    @property
    def logger(self) -> Logger:
        return self._logger

    def set_logger(self, logger: Logger) -> None:
        self._logger = logger

    @property
    def progress(self) -> float:
        """The share of the run that is done, by steps or by minutes, whichever runs out first."""
        by_time = self.seconds / (60 * self.config.minutes) if self.config.minutes else 0.0
        return max(self.num_timesteps / self.config.steps if self.config.steps else 1.0, by_time)

    @property
    def is_imitating(self) -> bool:
        return self.imitated < self.config.imitation.steps

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """Users' code draws by the seed and the step, so that a resumed run draws as an unbroken one."""
        key = derive(seed_key(self.config.seed, "parts"), self.num_timesteps + self.imitated)
        kept = vars(self.algorithm).values()
        modules = (value for value in kept if isinstance(value, torch.nn.Module))
        with nullcontext() if self._is_built_in else seeded(key, *modules):
            yield

    @contextmanager
    def naming_the_step(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            step = f"step {self.num_timesteps + self.imitated:,}"
            if isinstance(error, NotFiniteError) and self.policy.optimizer.state:
                rate = "imitation" if self.is_imitating else "ppo"
                raise DivergedError(
                    f"training diverged at {step}: {error}. A lower {rate}.learning_rate often helps"
                ) from error
            error.args = (f"at {step}, {error}",)
            raise

    @contextmanager
    def _blaming_the_algorithm(self) -> Iterator[None]:
        parts = self.participants.parts
        try:
            yield
        except FAILURES as error:
            if isinstance(error, InputError) or (isinstance(parts.algorithm, str) and not parts.spec):
                raise
            on = f" on the network {parts.spec.model_name}" if parts.spec else ""
            name = name_of(self.config.algorithm)
            raise InputError(f"the algorithm {name} failed{on}: {describe_failure(error)}") from error

    def _exploration(self) -> tuple[float, float]:
        with self._blaming_the_algorithm():
            temperature, epsilon = float(self.algorithm.temperature), float(self.algorithm.epsilon)
        if not (temperature >= 0 and 0 <= epsilon <= 1):
            raise InputError(
                f"the algorithm {name_of(self.config.algorithm)} should have a temperature of 0 or more and "
                f"an epsilon from 0 to 1, not {temperature} and {epsilon}"
            )
        return temperature, epsilon

    def _take_snapshot(self) -> None:
        if self.league.snapshot_share:
            self.league.add_snapshot(self.policy.frozen())

    def _finish(
        self, rollout: Rollout, values_of: Callable[[Rollout], torch.Tensor], monte_carlo: bool
    ) -> np.ndarray:
        ppo = self.config.ppo
        with torch.no_grad(), self._blaming_the_algorithm():
            values = values_of(rollout).float().cpu().numpy().copy()
        if values.shape != (rollout.size,):  # compiled code trusts this
            name = name_of(self.config.algorithm)
            raise InputError(
                f"the algorithm {name} gave values of shape {values.shape}, not {(rollout.size,)}"
            )
        return rollout.finish(values, ppo.gamma, 1.0 if monte_carlo else ppo.gae_lambda, monte_carlo)

    def _finish_rollout(self) -> None:
        algorithm = self.algorithm
        self.collector.renumber(self._finish(self.rollout_buffer, algorithm.values, algorithm.monte_carlo))

    def _play(self, network: FrozenNetwork, go_on: Callable[[], bool] = lambda: True) -> bool:
        """Fills the rollout, unless `go_on` stops it after some move."""
        temperature, epsilon = self._exploration()

        def choose(views: Views) -> Choices:
            features = network.describe(views)
            return features, *network.choose(features, temperature, self._key(), epsilon)

        for made in self.collector.play(choose, self.config.ppo.rollout, self.algorithm.monte_carlo):
            self.num_timesteps += made
            if not go_on():
                return False
        return True

    def _collect(self, go_on: Callable[[], bool]) -> bool:
        if self._runner and isinstance(self.algorithm, ExpertIteration):
            self.num_timesteps += self.algorithm.collect(self.collector, self._runner)
            return go_on()
        if is_full := self._play(self.policy.acting(), go_on):
            self._finish_rollout()
        return is_full

    def collect_rollouts(self, *_args: Any, **_kwargs: Any) -> bool:
        """Plays one rollout. Gives whether there is one to learn from."""
        return self._collect(lambda: True)

    def train(self) -> None:
        """Has the algorithm learn from the rollout."""
        self._learn_from(self.rollout_buffer)

    def _learn_from(self, rollout: Rollout) -> None:
        self.policy.train()
        with self._blaming_the_algorithm():
            self.losses = {
                name: float(value) for name, value in dict(self.algorithm.update(rollout) or {}).items()
            }
            for name, value in self.losses.items():
                self.logger.record(f"train/{name}", value)
        self._check_finite(rollout)

    def _learn_while_playing(self, behind: Rollout) -> None:
        """Learns from one rollout while the weights from before that play the next, which then waits."""
        rollout, algorithm, network = self.rollout_buffer, self.algorithm, self.policy.acting()
        if rollout.is_finished or rollout.ready(algorithm.monte_carlo).sum() < 2:
            self._play(network)
        self.collector.renumber(rollout.hand_over(behind, algorithm.monte_carlo))
        behind.random = np.random.default_rng(self._key())

        def learn() -> None:
            self._finish(behind, algorithm.values, algorithm.monte_carlo)
            self._learn_from(behind)

        with _meanwhile(learn, self._has_second_thread):
            if self.progress < 1:
                self._play(network)

    def _check_finite(self, rollout: Rollout) -> None:
        """Weights can be finite and yet so large that the next move's logits are not."""
        self.policy.eval()
        if not all(weight.isfinite().all() for weight in self.policy.parameters() if weight.requires_grad):
            raise NotFiniteError("the weights are no longer finite")
        if not rollout.size:
            return
        with torch.no_grad():
            answers = self.policy.score(rollout.inputs(slice(PROBED)))
        if not torch.cat(answers).isfinite().all():
            raise NotFiniteError("the network's answers are no longer finite")

    def imitate(self) -> None:
        """One rollout of the warm start: the teacher plays, and actor and critic are fitted."""
        with self._seeded(), self.naming_the_step():
            self._imitate()
        self.logger.dump(self.imitated)
        if not self.is_imitating:
            self.policy.optimizer.state.clear()
            self._take_snapshot()

    def _imitate(self) -> None:
        settings, ppo, network = self.config.imitation, self.config.ppo, self.policy.acting()
        teacher = self.teacher = self.teacher or self.participants.agent(
            settings.agent, self.games[0], self._key()
        )

        def teach(views: Views) -> Choices:
            slots = (views.options == teacher.decide(views)[:, None]).argmax(axis=1)
            return network.describe(views), slots, np.zeros(len(slots), np.float32)

        rate = settings.learning_rate * (1 - 0.9 * self.imitated / settings.steps)
        made = sum(self.collector.play(teach, ppo.rollout, False))
        critic = partial(Algorithm.values, self.algorithm)
        self.collector.renumber(self._finish(self.rollout_buffer, critic, False))
        self.policy.train()
        for batch in self.rollout_buffer.get(ppo.batch_size):
            values, log_probs, _ = self.policy.evaluate_actions(batch.observations, batch.actions)
            loss = -log_probs.mean() + ppo.value_weight * torch.nn.functional.mse_loss(values, batch.returns)
            Algorithm.step(self.algorithm, loss, rate)
        self._check_finite(self.rollout_buffer)
        self.imitated += made
        self.losses = {"cross_entropy": -log_probs.mean().item()}
        self.logger.record("imitation/cross_entropy", self.losses["cross_entropy"])

    def update(self) -> None:
        """One rollout, and what the algorithm learns from it."""
        started, cpu_started, before = time.perf_counter(), time.process_time(), self.num_timesteps
        self.algorithm.progress = self.progress  # as the rollout begins, so that the last has a learning rate
        with self._seeded(), self.naming_the_step():
            if self._behind:
                self._learn_while_playing(self._behind)
            elif self.collect_rollouts():
                self.train()
        every = self.config.league.snapshot_every
        if self.num_timesteps // every > before // every:
            self._take_snapshot()
            self.collector.release_snapshots()
        cpu_seconds = time.process_time() - cpu_started
        self.seconds += time.perf_counter() - started
        self.cpu_seconds += cpu_seconds
        self.logger.record(
            "time/steps_per_cpu_second", (self.num_timesteps - before) / max(cpu_seconds, 1e-9)
        )
        self.logger.dump(self.num_timesteps)

    def updates(self) -> Iterator[None]:
        """Goes to the end of the run, pausing after each update."""
        while self.progress < 1:
            self.update()
            yield

    def learn(self, total_timesteps: int | None = None) -> Self:
        """Trains for that many more steps, or to the end of the config's run."""
        stop = np.inf if total_timesteps is None else self.num_timesteps + total_timesteps
        while self.is_imitating:
            self.imitate()
        for _ in self.updates():
            if self.num_timesteps >= stop:
                break
        return self

    def close(self) -> None:
        """Ends any workers, and any programs that play as its opponents or its teacher."""
        if self._runner:
            self._runner.close()
        for agent in *self.league.agents.values(), *filter(None, [self.teacher]):
            agent.close()

    def agent(self, name: str = "trained") -> TrainedAgent:
        """The policy as it is now, frozen."""
        agent = TrainedAgent(self.games[0], self.policy.frozen())
        agent.name = name
        return agent

    def save_agent(self, path: str | Path, history: Mapping[str, Any] | None = None) -> None:
        """Writes the policy as an agent file, with `history` in its header."""
        config, model = self.config, None
        if isinstance(network := self.policy.acting(), ModuleNetwork):
            made = network.spec
            model = StoredModel(
                name=made.model_name,
                keywords=dict(made.keywords),
                encoder=made.encoder_name,
                seed=made.seed,
                observation_size=network.observation_size,
            )
        facts = {"players": config.players, "steps": self.num_timesteps, **(history or {})}
        facts["config"] = config.model_dump(mode="json")
        others = self.participants.other_games + self.participants.random_games
        if decks := {game.deck_id for game in others} - {self.games[0].deck_id}:
            facts["other_decks"] = sorted(decks)
        inputs = getattr(network, "inputs", ())
        weights = network.weights
        if self._runner and not model:  # which has trained no critic
            weights = {name: array for name, array in weights.items() if not name.startswith("critic")}
        save_agent(user_path(path), weights, self.games[0], facts, model, inputs)
