"""The games, agents and parts that a config names, loaded, so that a run can go where their files are not."""

from pathlib import Path
from typing import Any

from sunwise.agents import Agent, load_agent
from sunwise.agents.copies import fresh, weights_id
from sunwise.agents.identity import code_of
from sunwise.envs import Game
from sunwise.envs.compile.streams import seed_key
from sunwise.training.parts import Parts, start_agent
from sunwise.training.schema import CURRENT, SNAPSHOTS, Config


class Participants:
    def __init__(self, config: Config) -> None:
        self.games = config.games()
        self.other_games = config.other_games()
        self.random_games = config.random_games()
        self.parts = Parts(config)
        self.deck = Path(config.rules["deck"]).read_bytes() if config.rules.get("deck") else None
        first = self.games[0]
        self.start = start_agent(config, first) if config.start_from else None
        names = [name for name in config.opponents if name not in (CURRENT, SNAPSHOTS)]
        names += [config.imitation.agent] if config.imitation.steps else []
        names += [config.start_from] if config.start_from else []
        wanted = [(name, first) for name in names]
        wanted += [(name, game) for game in self.games for name in config.evaluation.baselines]
        self._agents = {(name, game.players): load_agent(name, game, 0) for name, game in wanted}
        self._code = code_of(self.games, self._agents.values(), self.parts.code())

    @property
    def is_built_in(self) -> bool:
        """Whether none of the user's code runs, which might draw on the global generators."""
        return not self.parts.code() and all(agent.threadsafe for agent in self._agents.values())

    def agent(self, name: str, game: Game, seed: int = 0) -> Agent:
        """What `load_agent` would give."""
        return fresh(self._agents[name, game.players], seed_key(seed, "agent"))

    def identity(self) -> dict[str, Any]:
        """What must not change in the course of a run, and yet is not in its config."""
        weights = {f"{name} at {size}": weights_id(agent) for (name, size), agent in self._agents.items()}
        return game_identity(self.games[0]) | {
            "weights": {name: digest for name, digest in weights.items() if digest},
            "code": self._code,
        }


def game_identity(game: Game) -> dict[str, Any]:
    """The part of `Participants.identity` that needs no agent."""
    return {
        "environment": f"{game.name}-v{game.version}",
        "encoder": f"rich-v{game.features_version}",
        "deck": game.deck_id,
    }
