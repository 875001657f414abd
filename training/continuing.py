"""The settings that a run takes from the agent that it goes on from, and from its reward."""

import logging
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.agents.loading.stored import ShippedSettings
from sunwise.agents.names import split_name
from sunwise.agents.networks.agent_file import read_agent
from sunwise.agents.networks.scorer import GATE, Network
from sunwise.agents.networks.shipped import shipped_weights
from sunwise.agents.networks.spec import loaded, name_of
from sunwise.agents.randomness import seeded_random
from sunwise.agents.trained import TrainedAgent
from sunwise.configs import RECIPES
from sunwise.configs.code.fingerprints import Fingerprint
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold
from sunwise.envs import GAMES, Game
from sunwise.envs.core.rewards import REWARDS, Ended, Reward, make_reward
from sunwise.training.parts import start_agent
from sunwise.training.schema import EXPERT_ITERATION, Config, ModelConfig

# The rates with which a run begins from scratch would undo a trained agent in a few updates.
SAFE_RATES: dict[str, Any] = {
    "ppo.learning_rate": [1e-4, 0],
    "ppo.entropy": 0.003,
    "ppo.clip_range": 0.2,
    "mmd.magnet": 0.003,
    "dmc.epsilon": 0.01,
    "expert_iteration.learning_rate": [1e-4, 0],
    "imitation.steps": 0,
}
# For a scorer that search taught. It has no critic, and a new one would favour whatever pays soonest.
WITHOUT_CRITIC: dict[str, Any] = {"ppo.gae_lambda": 1.0, "ppo.learning_rate": [3e-6, 0]}
_AIMS = "reward", "ppo.horizon", "ppo.reward_scale"  # what its policy is for, and the unit of its critic
FITTED_KEYS = {*SAFE_RATES, *WITHOUT_CRITIC, *_AIMS, "network", "encoder"}

log = logging.getLogger(__name__)


def taken_from_start(config: Config, chosen: Set[str]) -> dict[str, Any]:
    """Overrides that fit a config to its `start_from`. `chosen` are the keys that the user has set."""
    agent = start_agent(config, config.games()[0])
    settings = SAFE_RATES | ({} if "reward" in chosen else _aims(agent.config))
    if agent.config.get("algorithm") == EXPERT_ITERATION:
        settings |= WITHOUT_CRITIC
    unused = {"mmd", "dmc", "expert_iteration"} - {name_of(config.algorithm).replace("-", "_")}
    unused |= {"ppo"} if config.algorithm == EXPERT_ITERATION else set()
    free = {
        key: value
        for key, value in settings.items()
        if key not in chosen and key.partition(".")[0] not in unused
    }
    if isinstance(agent.network, Network):
        return free | _scorer(config, agent, chosen)
    return free | _module(config, agent, chosen)


def _aims(trained: Mapping[str, Any]) -> dict[str, Any]:
    """A stored file names no code, so a reward of its maker's own is not taken."""
    if trained.get("reward") not in REWARDS:
        return {}
    ppo = {} if trained.get("algorithm") == EXPERT_ITERATION else trained.get("ppo", {})  # it has no critic
    values = trained["reward"], ppo.get("horizon"), ppo.get("reward_scale")
    return {key: value for key, value in zip(_AIMS, values, strict=True) if value is not None}


def _scorer(config: Config, agent: TrainedAgent, chosen: Set[str]) -> dict[str, Any]:
    """The user may widen it and add inputs, which begin with no say. It cannot lose any."""
    network: Any = agent.network
    own, weights = config.network, network.weights
    if isinstance(own, ModelConfig):
        return {}  # which is refused, with the advice to imitate
    inputs = [*network.inputs, *(name for name in own.inputs if name not in network.inputs)]
    shape: dict[str, Any] = {"network.inputs": inputs}
    for key, bias in ("width", "position_bias"), ("head", "head_bias"), ("critic_width", "critic_input_bias"):
        least = len(weights.get(bias, ())) or getattr(own, key)
        wanted = getattr(own, key) if f"network.{key}" in chosen else least
        if wanted < least and key != "critic_width":  # a smaller critic is simply made anew
            log.warning("network.%s is %d, since the network of start_from has that many units.", key, least)
            wanted = least
        shape[f"network.{key}"] = wanted
    shape["network.gated"] = own.gated or GATE in weights
    trained = agent.config.get("network", {})
    for key, usual in ("critic_sees_hidden", False), ("centring", 0):
        if f"network.{key}" not in chosen:
            shape[f"network.{key}"] = trained.get(key, usual)
    return shape


def _module(config: Config, agent: TrainedAgent, chosen: Set[str]) -> dict[str, Any]:
    """Its code has been loaded, so the user has named it or trusts it."""
    made = agent.network.spec  # type: ignore[attr-defined]
    network = {"network": {**made.keywords, "model": made.model_name}}
    is_named = isinstance(config.network, ModelConfig)
    return ({} if is_named else network) | ({} if "encoder" in chosen else {"encoder": made.encoder_name})


def with_true_start(config: Config) -> Config:
    """Migrates a run's config from release 0.2.0.

    There `ppo` was version 1 if version 2 did not fit, and the recipes' first stages lay in another folder.
    """
    start = Path(config.start_from or "")
    if start.parts[-3:-1] == ("configs", "stages") and (moved := RECIPES / "stages" / start.name).is_file():
        return config.model_copy(update={"start_from": str(moved.resolve())})
    base, settings = split_name(config.start_from or "")
    own, settings = config.network, {fold(key): value for key, value in settings.items()}
    if (
        fold(base) != "ppo"
        or "version" in settings
        or isinstance(own, ModelConfig)
        or own.gated
        or config.game not in GAMES
    ):
        return config
    chosen = ShippedSettings.parse(settings, "start_from")
    second = read_agent(
        shipped_weights(GAMES[config.game](players=config.players[0]), chosen.reward, 2, chosen.players)
    )
    width, head = (len(second.weights[bias]) for bias in ("position_bias", "head_bias"))
    if width <= own.width and head <= own.head and second.inputs == own.inputs[: len(second.inputs)]:
        return config
    return config.model_copy(update={"start_from": f"{config.start_from},version=1"})


def horizon_for_reward(config: Config, chosen: Set[str]) -> dict[str, Any]:
    """What a reward pays for the end of a match reaches earlier rounds only if returns run on to that end."""
    game = config.games()[0]
    if config.ppo.horizon == "match" or config.reward in tuple(REWARDS) or game.max_rounds == 1:
        return {}
    reward = loaded(config.reward, "reward")
    code = Fingerprint([reward], skims=True)
    depends, pays_earlier = bool({"winners", "rounds_left"} & code.names), True
    if not code.written:  # trying a reward that keeps count would change it
        as_last, as_earlier = _payments(make_reward(config.reward, game), game)
        depends, pays_earlier = depends or not np.allclose(as_last, as_earlier), bool(as_earlier.any())
    if depends and "ppo.horizon" not in chosen:
        return {"ppo.horizon": "match"}
    if depends and not pays_earlier:
        raise InputError("reward: it pays only as the match ends, so it needs ppo.horizon: match")
    return {}


def _payments(reward: Reward, game: Game) -> list[np.ndarray]:
    """What it pays for some made-up rounds if they end the match, and if another round follows."""
    random, shape = np.random.default_rng(0), (256, game.players)
    points = random.integers(1, 30, shape) * (
        random.integers(game.players, size=(256, 1)) == np.arange(game.players)
    )
    scores = points + random.integers(2 ** random.integers(1, 11, (256, 1)), size=shape)
    winners, payments = scores == scores.max(axis=1, keepdims=True), []
    for left in 0, 1:
        with seeded_random(0):
            payments.append(
                reward(Ended(points.copy(), scores.copy(), np.full(256, left), winners & (left == 0)))
            )
    return payments
