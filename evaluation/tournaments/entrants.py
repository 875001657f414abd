"""The agents of a tournament, loaded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sunwise.agents import Agent, load_agent
from sunwise.agents.copies import use_one_thread
from sunwise.envs import Game
from sunwise.envs.compile.streams import derive, seed_key


@dataclass(frozen=True)
class Entrants:
    given: Sequence[Any]  # as the caller named them
    players: list[Agent]

    @classmethod
    def load(cls, game: Game, agents: Sequence[Any], seed: int) -> Self:
        key = seed_key(seed, "bots")
        players = [load_agent(name, game, derive(key, index) % 2**32) for index, name in enumerate(agents)]
        return cls(agents, players)

    @property
    def names(self) -> list[str]:
        """With the repeats of a name numbered, so that tables can tell them apart."""
        seen: Counter[str] = Counter()
        labels = []
        for name in (player.label or player.name for player in self.players):
            seen[name] += 1
            labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
        return labels

    @property
    def kinds(self) -> list[int]:
        """For each, the index of the first that is the same object or has the same name."""
        keys = [agent if isinstance(agent, str | Path) else id(agent) for agent in self.given]
        return [keys.index(key) for key in keys]

    @property
    def concurrency(self) -> int | None:
        """How many deals the players that wait for their moves can have under way."""
        return min((player.concurrency for player in self.players if player.concurrency), default=None)

    @property
    def are_one(self) -> bool:
        return not any(self.kinds)

    @property
    def has_bot_object(self) -> bool:
        """Whether a user's bot was given as an object, which its owner may well look into afterwards."""
        pairs = zip(self.given, self.players, strict=True)
        objects = (player for agent, player in pairs if not isinstance(agent, str | Path))
        return any(not player.threadsafe and not player.concurrency for player in objects)

    def use_one_thread_each(self) -> None:
        """An agent that was given as an object is its owner's, and stays as it is."""
        for agent, player in zip(self.given, self.players, strict=True):
            if isinstance(agent, str):
                use_one_thread(player)
