"""The network, reward and algorithm that a config names, loaded. Torch loads only if one needs it."""

import inspect
import logging
import sys
from dataclasses import replace
from operator import attrgetter
from typing import Any

from sunwise.agents.loading.registry import load_agent
from sunwise.agents.networks.inputs import input_sizes
from sunwise.agents.networks.scorer import GATE, FrozenNetwork, Network
from sunwise.agents.networks.spec import MLP, NetworkSpec, loaded
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.rewards import make_reward
from sunwise.training.schema import Config, ModelConfig, NetworkConfig

MOST_BYTES = 8 * 2**30  # of a rollout's observations

log = logging.getLogger(__name__)


class Parts:
    """It holds the code itself, so that a run can go where the user's modules are not."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.spec = _spec(config)  # None for the compiled scorer
        self.reward = loaded(config.reward, "reward")
        self.algorithm = loaded(config.algorithm, "algorithm")

    def check(self, games: list[Game]) -> None:
        """Makes the reward and the network once, so that a mistake shows before any training."""
        for game in games:
            make_reward(self.reward, game)
        if not self.spec and isinstance(scorer := self.config.network, NetworkConfig):
            if len(set(scorer.inputs)) < len(scorer.inputs):
                raise InputError("network.inputs: one is named twice")
            if len({tuple(input_sizes(game, scorer.inputs)[-1]) for game in games}) > 1:
                raise InputError("other_rules: one network cannot read decks with other combinations")
        if self.spec:
            from sunwise.agents.networks.torch_module import ModuleNetwork

            network = ModuleNetwork(self.spec, games[0])
            ppo = self.config.ppo
            if (size := 4 * network.observation_size * (ppo.rollout + ppo.games)) > MOST_BYTES:
                raise InputError(
                    f"a rollout of {self.spec.encoder_name} would take {size / 2**30:.0f} GiB, "
                    f"and the most is {MOST_BYTES >> 30}; lower ppo.rollout"
                )
            for game in games:
                if misfit := network.misfit(game):
                    raise InputError(f"players: one network cannot learn all these table sizes: {misfit}")

    def check_start(self, start: FrozenNetwork) -> None:
        """Refuses a network to start from that is not of the config's kind and size."""
        if self.spec and isinstance(start, Network):
            raise InputError(
                f"start_from plays by the built-in scorer, not by {self.spec.model_name}; "
                "to learn from its moves, name it as imitation.agent"
            )
        if theirs := getattr(start, "spec", None):
            if not self.spec:
                raise InputError(
                    f"start_from is a network of {theirs.model_name} on the encoder {theirs.encoder_name}; "
                    "set network.model and encoder to those"
                )
            if theirs.encoder_name != self.spec.encoder_name and isinstance(theirs.encoder, str):
                raise InputError(f"start_from reads the encoder {theirs.encoder_name}; set encoder to that")
        elif isinstance(network := self.config.network, NetworkConfig):
            width, head = (len(start.weights[bias]) for bias in ("position_bias", "head_bias"))
            if width > network.width or head > network.head:
                raise InputError(
                    f"start_from is a network of width {width} and head {head}; "
                    "set network.width and network.head to those, or higher"
                )
            if GATE in start.weights and not network.gated:
                raise InputError("start_from is a gated network; set network.gated to true")
            if (inputs := list(getattr(start, "inputs", ()))) != network.inputs[: len(inputs)]:
                raise InputError(f"start_from reads more; begin network.inputs with [{', '.join(inputs)}]")

    def code(self) -> list[object]:
        """The user's own objects among them."""
        network = [self.spec.model, self.spec.encoder] if self.spec else []
        return [part for part in (self.reward, self.algorithm, *network) if not isinstance(part, str)]

    def warn_of_nameless(self) -> None:
        """A stored agent keeps only the names of its model and its encoder."""
        for what in ("model", "encoder") if self.spec else ():
            part, name = getattr(self.spec, what), getattr(self.spec, f"{what}_name")
            if not isinstance(part, str) and _found(name) is not part:
                log.warning(
                    "The %s %s is not a class or function at the top of a module, so the saved agent may not "
                    "load by its folder's name. run.agent() gives it.",
                    *(what, name),
                )


def start_agent(config: Config, game: Game) -> TrainedAgent:
    if not isinstance(agent := load_agent(str(config.start_from), game, 0), TrainedAgent):
        raise InputError(f"start_from should be a trained agent, not {config.start_from}")
    return agent


def _found(name: str) -> object:
    module, _, attribute = name.partition(":")
    try:
        return attrgetter(attribute)(sys.modules[module])
    except (KeyError, AttributeError):
        return None


def _spec(config: Config) -> NetworkSpec | None:
    network = config.network
    if isinstance(network, ModelConfig):
        plain = NetworkSpec.of(network.model, {}, config.encoder or "cards")
        given = (network.model_extra or {}).items()
        return replace(
            plain, keywords={key: value for key, value in given if _is_meant_for(plain.model, key)}
        )
    if config.encoder in (None, "rich"):
        return None
    return NetworkSpec.of(MLP, {"width": network.width}, config.encoder)


def _is_meant_for(model: Any, key: str) -> bool:
    """A preset's settings for the scorer stay behind when `network.model` is set over it."""
    if key not in NetworkConfig.model_fields:
        return True
    if model == MLP or (not inspect.isroutine(model) and not inspect.isclass(model)):
        return model == MLP and key == "width"
    parameters = inspect.signature(model).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return key in parameters or (takes_any and not key.startswith(("critic", "centring")))
