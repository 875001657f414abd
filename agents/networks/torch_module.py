"""Any torch module as an agent's network. All that the module answers is checked here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import nn

from sunwise.agents.networks.mlp import Mlp
from sunwise.agents.networks.scorer import FrozenNetwork, NotFiniteError
from sunwise.agents.networks.spec import MLP, NetworkSpec
from sunwise.agents.randomness import global_generators, held_generator, reseed, seeded_random, state_of
from sunwise.configs.code.parts import FAILURES, describe_failure, wanted_by
from sunwise.configs.errors import InputError
from sunwise.envs import Game, Views
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.encoders import Encoder, make_encoder
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.view import Features

CHUNK = 1024  # observations in one pass without gradients, which bounds the memory that attention takes
CPU = torch.device("cpu")


class NetworkChangedError(InputError):
    """A model's code no longer makes the layers that its stored weights came from."""


def _generators_in(*modules: nn.Module) -> list[Any]:
    values = (value for module in modules for part in module.modules() for value in vars(part).values())
    return list(filter(None, map(held_generator, values)))


@contextmanager
def seeded(key: int, *modules: nn.Module) -> Iterator[None]:
    """Makes dropout and every other draw of a user's code depend on `key` alone.

    The global generators are put back afterwards. Those that the modules keep as attributes are seeded too.
    """
    with seeded_random(key):
        for index, generator in enumerate(_generators_in(*modules)):
            reseed(generator, derive(key, index) % 2**32)
        yield


class ModuleNetwork(FrozenNetwork):
    """A module with its encoder. It is made afresh from its spec, and tried once, before any use."""

    threadsafe = False  # it draws on the global generators, and may keep state

    def __init__(
        self,
        spec: NetworkSpec,
        game: Game,
        weights: Mapping[str, np.ndarray] | None = None,
        device: torch.device = CPU,
    ) -> None:
        self.spec, self.game, self.device = spec, game, device
        self._encoders: dict[bytes, Encoder] = {}
        self.observation_size = self._encoder(game).layout.size
        with seeded(spec.seed):
            self.module = self._made().to(device)
        self.module.eval()
        views = Tables.dealt(game, np.arange(3)).views()
        self._draws = True
        self.scores(features := self.describe(views), spec.seed)  # which also gives lazy layers their shapes
        self._draws = self._draws_as_it_plays(features)
        if weights is not None:
            self.load(weights)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return ModuleNetwork, (self.spec, self.game, self.weights)  # not every module can be copied

    def _fault(self, problem: str) -> str:
        return f"the network {self.spec.model_name} {problem}"

    def _encoder(self, game: Game) -> Encoder:
        """One agent may sit at tables of several sizes and rules."""
        if (rules := game.rules.tobytes()) not in self._encoders:
            self._encoders[rules] = make_encoder(self.spec.encoder, game)
        return self._encoders[rules]

    def _made(self) -> nn.Module:
        model, encoder = self.spec.model, self._encoder(self.game)
        maker = Mlp if model == MLP else model
        offered = {
            name: getattr(encoder, name) for name in ("layout", "vocabulary") if hasattr(encoder, name)
        }
        try:
            if isinstance(maker, nn.Module):
                if self.spec.keywords:
                    raise InputError("it is ready-made, so it takes no keywords")
                return deepcopy(maker)
            keywords = wanted_by(maker, offered) | deepcopy(dict(self.spec.keywords))
            module = maker(self.observation_size, self.game.num_actions, **keywords)
        except FAILURES as error:
            cause = error if isinstance(error, InputError) else describe_failure(error)
            raise InputError(self._fault(f"cannot be made: {cause}")) from error
        if not isinstance(module, nn.Module):
            raise InputError(self._fault(f"should be a torch.nn.Module, not {type(module).__name__}"))
        return module

    def _state(self) -> dict[str, Any]:
        """With the buffers that are not persistent, which training may change all the same."""
        return dict(self.module.named_buffers()) | self.module.state_dict()

    @property
    def weights(self) -> dict[str, np.ndarray]:
        arrays = {}
        for name, value in self._state().items():
            try:
                arrays[name] = value.detach().cpu().numpy().copy()
            except (AttributeError, TypeError):
                kind = getattr(value, "dtype", type(value).__name__)
                problem = (
                    f"cannot be stored: {name} is {kind}, and should be a tensor of a type that NumPy has"
                )
                raise InputError(self._fault(problem)) from None
        return arrays

    def load(self, weights: Mapping[str, np.ndarray]) -> None:
        """Takes weights that this very model gave."""
        own = self._state()
        for name in *own, *weights:
            now, then = (
                f"of shape {tuple(its[name].shape)}" if name in its else "absent" for its in (own, weights)
            )
            if now != then:
                raise NetworkChangedError(
                    self._fault(f"does not fit the stored weights: {name} was {then} and is now {now}")
                )
        tensors = {name: torch.tensor(array) for name, array in weights.items()}
        persistent = self.module.state_dict()
        self.module.load_state_dict({name: tensors[name] for name in persistent})
        for name in own.keys() - persistent.keys():
            own[name].copy_(tensors[name])

    def misfit(self, game: Game) -> str | None:
        if (size := self._encoder(game).layout.size) == self.observation_size:
            return None
        return (
            f"it reads {self.observation_size} numbers, and the encoder {self.spec.encoder_name} "
            f"gives {size} for {game.players} players and these rules"
        )

    def describe(self, views: Views) -> Features:
        """A move's one feature is its action id."""
        legal = np.arange(views.options.shape[1]) < views.counts[:, None]
        starts = np.concatenate([[0], np.cumsum(views.counts)])
        actions = views.options[legal].astype(np.float32)[:, None]
        return Features(self._encoder(views.game).encode(views), actions, starts)

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The module's logits for every action, and its values."""
        try:
            answer = self.module(observations.clone())  # it may change its input in place
        except FAILURES as error:
            raise InputError(self._fault(f"failed: {describe_failure(error)}")) from error
        if not (isinstance(answer, tuple | list) and len(answer) == 2 and all(map(torch.is_tensor, answer))):
            raise InputError(
                self._fault(f"should return two tensors, logits and value, not {_kinds(answer)}")
            )
        (logits, values), count, actions = answer, len(observations), self.game.num_actions
        if logits.shape != (count, actions):
            wrong = f"gave logits of shape {tuple(logits.shape)}, not {(count, actions)}: one for each action"
            raise InputError(self._fault(wrong))
        if values.shape not in ((count,), (count, 1)):
            wrong = f"gave a value of shape {tuple(values.shape)}, not {(count,)}: one for each observation"
            raise InputError(self._fault(wrong))
        return logits.float(), self._finite(values.float().reshape(count), "its value")

    def score(
        self, observations: torch.Tensor, owners: torch.Tensor, actions: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits of these actions of these observations, and each observation's value."""
        logits, values = self.forward(observations)
        chosen = logits.reshape(-1).gather(0, owners * self.game.num_actions + actions)
        return self._finite(chosen, "the logit of a legal action"), values

    def _finite(self, numbers: torch.Tensor, what: str) -> torch.Tensor:
        if not numbers.isfinite().all():
            raise NotFiniteError(
                self._fault(f"gave {'NaN' if numbers.isnan().any() else 'infinity'} as {what}")
            )
        return numbers

    def _draws_as_it_plays(self, features: Features) -> bool:
        """Most do not, and so need no turn at the global generators."""
        generators, self._draws = [*global_generators(), *_generators_in(self.module)], False
        with seeded(0, self.module):
            before = list(map(state_of, generators))
            self.scores(features)
            return before != list(map(state_of, generators))

    def scores(self, features: Features, key: int = 0) -> np.ndarray:
        observations, actions, starts = features
        scores = np.empty(len(actions), np.float32)
        with torch.no_grad(), seeded(key, self.module) if self._draws else nullcontext():
            for first in range(0, len(observations), CHUNK):
                ends = starts[first : first + CHUNK + 1]
                owners, moves = np.repeat(np.arange(len(ends) - 1), np.diff(ends)), slice(ends[0], ends[-1])
                arrays = observations[first : first + CHUNK], owners, actions[moves, 0].astype(np.int64)
                chosen, _ = self.score(*(torch.from_numpy(array).to(self.device) for array in arrays))
                scores[moves] = chosen.cpu().numpy()
        return scores


def _kinds(answer: object) -> str:
    if isinstance(answer, tuple | list):
        return f"({', '.join(type(each).__name__ for each in answer)})"
    return f"one {type(answer).__name__}"
