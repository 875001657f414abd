"""The interface of an algorithm: how the learner explores, and how it learns from a rollout."""

import inspect
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import torch

from sunwise.agents.networks.scorer import NotFiniteError
from sunwise.agents.networks.spec import name_of
from sunwise.configs.code.parts import FAILURES, describe_failure
from sunwise.configs.errors import InputError
from sunwise.training.algorithms.policy import Policy, load_part
from sunwise.training.schema import Config
from sunwise.training.selfplay.rollout import Minibatch, Rollout

_GIVEN = ("policy", "config", "random", "progress")


class Algorithm:
    """The base class of a learning algorithm. Define `loss`, or `update` for full control.

    The constructor is given the config's `algorithm_settings`. The trainer then sets `policy`, `config`,
    `random` and `progress`.

    Attributes are saved with each checkpoint: numbers, tensors, arrays, modules, optimisers, and lists and
    dictionaries of those. Draws from `self.random` and from the global generators also resume exactly.
    """

    # How the learner plays. These may be properties that follow `progress`.
    temperature: float = 1.0  # 0 takes the best action. Snapshots play at the value that it has at the start
    epsilon: float = 0.0  # the chance of a uniformly random legal action instead
    monte_carlo: bool = False  # whether a decision waits for its whole return, in place of GAE's estimate

    # The trainer sets these.
    policy: Policy
    config: Config
    random: np.random.Generator
    progress: float = 0.0  # the share of the run that was done when this rollout began

    def start(self) -> None:
        """Called once `policy` and `config` are set. The place to make target networks and optimisers."""

    def along(self, schedule: Sequence[float]) -> float:
        """The present value of a schedule: one number, or the first and last of a straight line."""
        return schedule[0] + (schedule[-1] - schedule[0]) * min(self.progress, 1.0)

    def values(self, rollout: Rollout) -> torch.Tensor:
        """Each decision's value, from which advantages and returns are estimated. By default the critic's."""
        return self.policy.predict_values(rollout.tensor(rollout.situations[: rollout.size]))

    def loss(self, batch: Minibatch) -> torch.Tensor:
        """One number to minimise."""
        raise NotImplementedError

    def update(self, rollout: Rollout) -> Mapping[str, float] | None:
        """Learns from a rollout, and gives figures for TensorBoard. By default, Adam steps on `loss`."""
        settings, losses = self.config.ppo, []
        for _ in range(settings.epochs):
            for batch in rollout.get(settings.batch_size):
                losses.append(self.step(self.loss(batch), self.along(settings.learning_rate)))
        return {"loss": float(np.mean(losses)), "learning_rate": self.along(settings.learning_rate)}

    def step(self, loss: torch.Tensor, learning_rate: float) -> float:
        """One step of the policy's optimiser, with the gradient clipped. Gives the loss as a number."""
        whose = f"the loss of {name_of(self.config.algorithm)}"
        if not torch.is_tensor(loss) or loss.numel() != 1:
            found = f"of shape {tuple(loss.shape)}" if torch.is_tensor(loss) else type(loss).__name__
            raise InputError(f"{whose} should be a tensor of one number, not {found}")
        if not np.isfinite(number := loss.item()):
            raise NotFiniteError(f"{whose} is {'NaN' if np.isnan(number) else 'infinite'}")
        optimizer = self.policy.optimizer
        optimizer.param_groups[0]["lr"] = learning_rate
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.config.ppo.max_grad_norm)
        optimizer.step()
        return number

    def state_dict(self) -> dict[str, Any]:
        """What a resumed run needs, besides the policy and its optimiser."""
        own = {name: value for name, value in vars(self).items() if name not in _GIVEN}
        return {name: value for name, value in own.items() if not _is_code(value)}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Called after `start`."""
        for name, saved in state.items():
            part: Any = getattr(self, name, None)
            if hasattr(part, "load_state_dict") and isinstance(saved, Mapping):
                load_part(part, saved)
            elif torch.is_tensor(part) and part.requires_grad:  # an optimiser may hold this very tensor
                part.data.copy_(saved)
            else:
                setattr(self, name, saved)


def _is_code(value: object) -> bool:
    return inspect.isroutine(value) or inspect.isclass(value) or isinstance(value, partial)


def made_algorithm(found: Any, config: Config) -> Algorithm:
    """`found` is an algorithm to copy, or a class or function that makes one from `algorithm_settings`."""
    name, settings = name_of(config.algorithm), config.algorithm_settings
    is_maker = inspect.isclass(found) or (callable(found) and not isinstance(found, Algorithm))
    if settings and not is_maker:
        raise InputError(f"the algorithm {name} is ready-made, so it takes no algorithm_settings")
    if not inspect.isclass(found) or issubclass(found, Algorithm):
        try:
            found = found(**deepcopy(settings)) if is_maker else deepcopy(found)
        except FAILURES as error:
            raise InputError(f"the algorithm {name} cannot be made: {describe_failure(error)}") from error
    if not isinstance(found, Algorithm):
        raise InputError(f"the algorithm {name} should be a subclass of sunwise.training.Algorithm")
    if type(found).loss is Algorithm.loss and type(found).update is Algorithm.update:
        raise InputError(f"the algorithm {name} has neither a loss(batch) nor an update(rollout) method")
    return found
