"""Fills a rollout with the learner's decisions, from every table size and against the whole league."""

from collections.abc import Iterator

import numpy as np

from sunwise.training.schema import Config
from sunwise.training.selfplay.arena import Arena, Chooser, Decider
from sunwise.training.selfplay.league import League
from sunwise.training.selfplay.participants import Participants
from sunwise.training.selfplay.rollout import Rollout


class Collector:
    def __init__(
        self,
        config: Config,
        participants: Participants,
        league: League,
        rollout: Rollout,
        random: np.random.Generator,
    ) -> None:
        self.league, self.rollout = league, rollout
        others = round(config.ppo.games * config.other_rules_share) if participants.other_games else 0
        drawn = round(config.ppo.games * config.random_rules_share) if participants.random_games else 0
        self.arenas = [
            Arena(game, max(lanes // len(games), 1), config, participants.parts.reward, league, random)
            for games, lanes in (
                (participants.games, config.ppo.games - others - drawn),
                (participants.other_games, others),
                (participants.random_games, drawn * len(participants.random_games)),
            )
            for game in games
        ]
        self._steady = len(self.arenas) - len(participants.random_games)

    def _moving(self) -> list[Arena]:
        """Random rule sets take turns, since a move in a few lanes of each would be slow."""
        drawn = sorted(self.arenas[self._steady :], key=lambda arena: arena.moves_played)
        return self.arenas[: self._steady] + drawn[:1]

    def watch(self, decide: Decider, wanted: int) -> int:
        """Plays at least so many decisions, which the rollout is not told of. Gives their number."""
        steps = 0
        while steps < wanted:
            steps += sum(arena.move(decide, self.rollout) for arena in self._moving())
        return steps

    def play(self, choose: Chooser, wanted: int, whole_returns: bool) -> Iterator[int]:
        """Plays until there are `wanted` new decisions and some to learn from. Yields each move's count."""
        steps = 0
        self.rollout.reset()
        while steps < wanted or self.rollout.ready(whole_returns).sum() < 2:
            made = sum(arena.step(choose, self.rollout) for arena in self._moving())
            steps += made
            yield made

    def renumber(self, carried: np.ndarray) -> None:
        """Follows the decisions that a rollout has set aside for the next."""
        for arena in self.arenas:
            arena.renumber(carried)

    def release_snapshots(self) -> None:
        self.league.release({int(id_) for arena in self.arenas for id_ in np.unique(arena.opponent)})
