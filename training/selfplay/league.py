"""The opponents that the learner meets: itself, its frozen snapshots, and other agents."""

from dataclasses import dataclass

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.networks.scorer import FrozenNetwork
from sunwise.agents.trained import TrainedAgent
from sunwise.training.schema import CURRENT, SNAPSHOTS, Config
from sunwise.training.selfplay.participants import Participants

LEARNER = 0  # the id of the policy that is being trained
MEMORY = 2000  # about how many of its latest matches decide how hard a snapshot is


@dataclass
class Snapshot:
    id: int
    score: float = 0.5  # the learner's results against it, where 0.5 is even, over `matches`
    matches: float = 1.0


class League:
    """Hands out opponents by id. An id's agent never changes."""

    def __init__(
        self, config: Config, participants: Participants, random: np.random.Generator, temperature: float
    ) -> None:
        self.temperature = temperature  # at which snapshots play
        self.settings = config.league
        self.game = participants.games[0]
        self.random = random
        self.agents: dict[int, Agent] = {}
        self.snapshots: list[Snapshot] = []
        self.snapshot_share = config.opponents.get(SNAPSHOTS, 0.0)
        self.shares = {LEARNER: config.opponents.get(CURRENT, 0.0)}  # of the opponents that are no snapshots
        self.last_id = LEARNER
        for name, share in config.opponents.items():
            if name not in (CURRENT, SNAPSHOTS):
                self.shares[self._enrol(participants.agent(name, self.game, self._seed()))] = share

    def _seed(self) -> int:
        return int(self.random.integers(2**32))

    def _enrol(self, agent: Agent) -> int:
        self.last_id += 1
        self.agents[self.last_id] = agent
        return self.last_id

    def add_snapshot(self, network: FrozenNetwork) -> None:
        """Adds to the pool. A full pool first loses its oldest, or when picking by hardness its easiest."""
        if len(self.snapshots) == self.settings.size:
            scores = [snapshot.score for snapshot in self.snapshots]
            self.snapshots.pop(int(np.argmax(scores)) if self.settings.pick == "hardest" else 0)
        self.snapshots.append(Snapshot(self._enrol(self.snapshot_agent(network, self._seed()))))

    def snapshot_agent(self, network: FrozenNetwork, seed: int) -> Agent:
        return TrainedAgent(self.game, network, self.temperature, seed)

    def release(self, seated: set[int]) -> None:
        """Forgets snapshots that have left the pool, once they have finished their last matches."""
        kept = seated | set(self.shares) | {snapshot.id for snapshot in self.snapshots}
        self.agents = {id_: agent for id_, agent in self.agents.items() if id_ in kept}

    def chances(self) -> dict[int, float]:
        """Each id's chance of being the next match's opponent.

        Hardness is prioritised fictitious self-play: (1 - score)², as in Vinyals et al. (2019).
        """
        shares = dict(self.shares)
        if self.snapshots:
            hardness = np.array([(1 - snapshot.score) ** 2 + 1e-3 for snapshot in self.snapshots])
            weights = hardness if self.settings.pick == "hardest" else np.ones_like(hardness)
            for snapshot, weight in zip(self.snapshots, weights / weights.sum(), strict=True):
                shares[snapshot.id] = self.snapshot_share * weight
        total = sum(shares.values())
        return {id_: share / total for id_, share in shares.items()}

    def draw(self, count: int) -> np.ndarray:
        chances = self.chances()
        return self.random.choice(list(chances), count, p=list(chances.values()))

    def record(self, opponents: np.ndarray, scores: np.ndarray) -> None:
        """Notes finished matches: the share of its rivals that the learner finished above in each."""
        for snapshot in self.snapshots:
            if len(results := scores[opponents == snapshot.id]):
                weight = min(snapshot.matches, MEMORY)
                snapshot.matches = weight + len(results)
                snapshot.score = (snapshot.score * weight + results.sum()) / snapshot.matches
