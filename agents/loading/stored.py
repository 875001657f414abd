"""Loads agents from files: the shipped `ppo`, and users' runs. No file has code imported without trust."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from sunwise.agents.base import Agent
from sunwise.agents.hard import HardAgent
from sunwise.agents.names import path_name
from sunwise.agents.networks.agent_file import AgentFile, StoredModel, open_agent, read_agent
from sunwise.agents.networks.scorer import FrozenNetwork
from sunwise.agents.networks.shipped import NEWEST, shipped_weights, usual_version
from sunwise.agents.networks.spec import MLP, NetworkSpec
from sunwise.agents.trained import TrainedAgent, tell_of_deck
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import AnyCase, Real, Schema, Whole
from sunwise.configs.machine import user_path
from sunwise.envs import Game
from sunwise.envs.core.encoders import ENCODERS


class TrainedSettings(Schema):
    temperature: Annotated[Real, Field(ge=0)] = 0.0
    trust: bool = False


class ShippedSettings(TrainedSettings):
    reward: Annotated[Literal["margin", "win"], AnyCase] = "margin"  # what it was trained for
    version: Annotated[Whole, Field(ge=1, le=NEWEST)] | None = None
    players: Whole | None = None  # of the table whose weights to take, if not of this one


class StoredSettings(TrainedSettings):
    # Where the code is now, if it has moved. What the user names needs no trust.
    model: str | None = None
    encoder: str | None = None
    guard: bool = False  # against sure losses, as `hard` has


def load_shipped(settings: Mapping[str, Any], game: Game, seed: int | None, name: str = "ppo") -> Agent:
    shipped = ShippedSettings.parse(settings, f"the agent {name}")
    file = open_agent(shipped_weights(game, shipped.reward, shipped.version, shipped.players), game)
    version = shipped.version or usual_version()
    kind = HardAgent if shipped.reward == "win" and version > 1 else TrainedAgent
    agent = _seated(name, file, file.scorer(), game, shipped.temperature, seed, kind)
    agent.shipped_version = version
    return agent


def load_stored(path: str, settings: Mapping[str, Any], game: Game, seed: int | None) -> Agent:
    chosen = StoredSettings.parse(settings, f"the agent {path}")
    file = open_agent(user_path(path), game)
    if not file.model and (chosen.model or chosen.encoder):
        raise InputError(f"{path} plays by the built-in scorer, so it takes no model or encoder")
    parts = allowed_parts(path, file.model, chosen) if file.model else ()
    network, kind = stored_network(path, file, game, *parts), HardAgent if chosen.guard else TrainedAgent
    return _seated(path, file, network, game, chosen.temperature, seed, kind)


def agent_name(path: Path) -> str:
    """What the maker of a stored agent would name it as: with trust, if it needs their code."""
    stored = read_agent(path).model
    return path_name(path) + (",trust=true" if stored and _untrusted(stored, StoredSettings()) else "")


def _untrusted(stored: StoredModel, settings: StoredSettings) -> list[str]:
    needed = [] if settings.model or stored.name == MLP else [stored.name]
    needed += [] if settings.encoder or stored.encoder in ENCODERS else [stored.encoder]
    return [] if settings.trust else needed


def allowed_parts(path: str, stored: StoredModel, settings: StoredSettings) -> tuple[str, str]:
    """The names of an agent's model and encoder, if they are built in, or the user named or trusts them."""
    if needed := _untrusted(stored, settings):
        raise InputError(
            f"{path} needs {' and '.join(needed)}, and loading it would run that code. "
            f"If you trust the file and the code, name it as {path},trust=true"
        )
    return settings.model or stored.name, settings.encoder or stored.encoder


def stored_network(
    path: str | Path, file: AgentFile, game: Game, model: Any = None, encoder: Any = None
) -> FrozenNetwork:
    """A torch module needs its `model` and `encoder`, as names to import or as objects."""
    if not (stored := file.model):
        return file.scorer()
    try:
        spec = NetworkSpec.of(model, stored.keywords, encoder, stored.seed)
    except InputError as error:
        advice = f"To say where its code is now: {path},trust=true,model=MODULE:NAME (or encoder=)"
        raise InputError(f"{path}: {error}. {advice}") from error

    from sunwise.agents.networks.torch_module import ModuleNetwork  # and torch with it

    try:
        network = ModuleNetwork(spec, game)
        if network.observation_size != stored.observation_size:
            raise InputError(
                f"it reads {stored.observation_size} numbers, and the encoder {spec.encoder_name} gives "
                f"{network.observation_size} here. It was trained with --players {_table_size(file)}"
                f"{_own_deck(path, file, game, ' and ')}"
            )
        network.load(file.weights)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return network


def _table_size(file: AgentFile) -> str:
    return str(file.metadata.get("players", 2)).strip("[]")


def _own_deck(path: str | Path, file: AgentFile, game: Game, lead: str) -> str:
    """The flag that gives an agent the deck that it was trained on, if this game has another."""
    if file.metadata.get("deck") == game.deck_id:
        return ""
    if not (deck := file.metadata.get("config", {}).get("rules", {}).get("deck")):
        return f"{lead}the standard deck (no --rule deck=)"
    folder = user_path(path) if user_path(path).is_dir() else user_path(path).parent
    return f"{lead}--rule deck={folder / 'deck.yaml' if (folder / 'deck.yaml').is_file() else deck}"


def _seated(
    name: str,
    file: AgentFile,
    network: FrozenNetwork,
    game: Game,
    temperature: float,
    seed: int | None,
    kind: type[TrainedAgent],
) -> TrainedAgent:
    if misfit := network.misfit(game):
        advice = _own_deck(name, file, game, "Play it with ")
        raise InputError(
            f"{name} was made for another deck: {misfit}. {advice}, or train an agent on this deck: "
            f"sunwise train {game.name}-quick --set rules.deck=FILE"
        )
    agent = kind(game, network, temperature, seed)
    agent.config = file.metadata.get("config", {})
    if game.deck_id not in (file.metadata.get("deck"), *file.metadata.get("other_decks", ())):
        agent.trained_on = str(file.metadata.get("deck"))
        tell_of_deck(name, game)
    return agent
