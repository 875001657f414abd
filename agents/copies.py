"""Copying an agent for a task, and what a checkpoint keeps of one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, TypeVar

from sunwise.agents.base import Agent
from sunwise.agents.networks.agent_file import weights_digest
from sunwise.agents.randomness import is_generator, reseed, seeded_random
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.code.parts import FAILURES
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.game import Game

T = TypeVar("T")


def fresh(agent: Agent, key: int) -> Agent:
    """The agent as it was loaded, with chance that depends on `key` alone.

    A user's bot is copied, with any random generator in it seeded anew, so that what it meets in one
    task cannot change its play in another. One that cannot be copied plays as it is.
    """
    if agent.threadsafe:
        return agent.reseeded(key)
    try:
        return reseeded_copy(agent, key)
    except FAILURES:  # copying runs the user's own code
        return agent.reseeded(key)


def reseeded_copy(original: T, key: int) -> T:
    """A deep copy, with every random generator in it seeded by `key`."""
    copies: dict[int, Any] = {}
    twin = deepcopy(original, copies)
    parts = [value for value in copies.values() if is_generator(value) or isinstance(value, Agent)]
    for index, part in enumerate(parts):
        seed = derive(key, index) % 2**32
        if isinstance(part, Agent):
            part._key = seed
        else:
            reseed(part, seed)
    return twin


@contextmanager
def seeded_globals(agents: Sequence[Agent], key: int) -> Iterator[None]:
    """Seeds the global generators for users' bots that draw on them, and puts them back afterwards."""
    if all(agent.threadsafe for agent in agents):
        yield
        return
    with seeded_random(key):
        yield


def parts_of(agent: Agent) -> Iterator[Agent]:
    """An agent, and those that it is built on."""
    yield agent
    for value in vars(agent).values():
        if isinstance(value, Agent):
            yield from parts_of(value)


def use_one_thread(agent: Agent) -> None:
    """For an agent among workers that already have a core each."""
    for part in parts_of(agent):
        if isinstance(part, SearchAgent):
            part.threads = 1


def stream_keys(agent: Agent) -> list[int]:
    """How far an agent is in its random streams: all that changes as a built-in one plays."""
    return [int(part._key) for part in parts_of(agent)]


def set_stream_keys(agent: Agent, keys: Sequence[int]) -> None:
    for part, key in zip(parts_of(agent), keys, strict=True):
        part._key = key


def weights_id(agent: Agent) -> str | None:
    """A digest of the weights that an agent plays by, if any. A path may come to hold other ones."""
    networks = [part.network.weights for part in parts_of(agent) if isinstance(part, TrainedAgent)]
    networks += [part.strategy.arrays for part in parts_of(agent) if isinstance(part, SolvedAgent)]
    return weights_digest(*networks)[:16] if networks else None


def is_off_its_deck(agent: Agent, game: Game) -> bool:
    """Whether it plays by a network that was trained on another deck than this game's."""
    return any(part.trained_on != game.deck_id for part in parts_of(agent) if isinstance(part, TrainedAgent))
