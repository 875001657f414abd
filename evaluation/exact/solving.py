"""Finds the equilibrium of a small game."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.solved.agent import SolvedAgent
from sunwise.agents.solved.keys import alike_cards
from sunwise.agents.solved.strategy import SolvedFor, Strategy, environment_of
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.fishing.game import FishingGame
from sunwise.evaluation.exact.cfr import equilibrium
from sunwise.evaluation.exact.deals import Dealt, check_size, deals_of, opening_tables, two_player_fishing
from sunwise.evaluation.exact.tree import Cuts, idle_hand, sequence_form
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.runner import Runner

TOLERANCE = 1e-5
LEAST_TOLERANCE = 1e-6  # chances are stored as float32


@dataclass(frozen=True)
class Solution:
    """A strategy for both seats. The game's true value is within twice `exploitability` of `value`."""

    game: FishingGame
    strategy: Strategy

    @property
    def value(self) -> float:
        """The dealer's margin a round."""
        return self.strategy.facts.value

    @property
    def exploitability(self) -> float:
        """A best response's margin a round, averaged over the two seats."""
        return self.strategy.facts.exploitability

    @property
    def information_states(self) -> int:
        """Those with a choice that can matter, counting cards that are alike as one."""
        return self.strategy.facts.information_states

    def agent(self, seed: int | None = None) -> SolvedAgent:
        """An agent that plays this strategy. `seed` decides its random choices."""
        return SolvedAgent(self.game, self.strategy, seed)

    def save(self, path: str | Path) -> Path:
        """Writes a file that any command takes as an agent. It never replaces another."""
        return self.strategy.save(path)


class _Part(NamedTuple):
    """The solution of some opening tables."""

    moves: np.ndarray
    chances: np.ndarray
    sums: np.ndarray  # of the value, the exploitability, the deals and the information states


def solve(
    game: str | Game,
    *,
    tolerance: float = TOLERANCE,
    workers: int | None = None,
    progress: Progress | None = None,
    **rules: Any,
) -> Solution:
    """Solves one round of a small two-player fishing game. Other keywords are its rule options.

    Args:
        game: `dovolno`, `prigorok` or `koikoi`, or one from `make_game`.
        tolerance: the exploitability to reach, in points a round.
        workers: how many cores to use; by default all. The result does not depend on it.
        progress: is told the stage, the work done and the work in all.
    """
    if not tolerance >= LEAST_TOLERANCE:
        raise InputError(f"tolerance should be at least {LEAST_TOLERANCE:f}, not {tolerance}")
    small = two_player_fishing(game, rules)
    alike = alike_cards(small.rules)
    check_size(small, alike, most_of_a_table=10**8)
    tasks, parts = opening_tables(small, alike), list[_Part]()
    report = progress or (lambda *_: None)
    report("solving", 0, len(tasks))
    with Runner(workers) as runner:
        for part in runner.map(partial(_solve_tables, small, alike, tolerance), tasks, len(tasks), True):
            parts.append(part)
            report("solving", len(parts), len(tasks))
    value, exploitability, ways, states = np.sum([part.sums for part in parts], axis=0).tolist()
    facts = SolvedFor(
        game=small.name,
        environment=environment_of(small),
        deck=small.deck_id,
        rules=small.changed_rules(),
        value=value / ways,
        exploitability=exploitability / ways,
        information_states=int(states),
    )
    moves = np.concatenate([part.moves for part in parts])
    order = moves.argsort()
    return Solution(
        small, Strategy(facts, moves[order], np.concatenate([p.chances for p in parts])[order], alike)
    )


def _solve_tables(game: FishingGame, alike: np.ndarray, tolerance: float, tables: list[Dealt]) -> _Part:
    cuts = Cuts(stops_with=(idle_hand(game.rules),) * 2)
    form = sequence_form(game.rules, deals_of(game, tables, alike), alike, cuts)
    policy, value, exploitability = equilibrium(form, tolerance)
    chances = policy[2:].astype(np.float32)
    sums = np.array([value, exploitability, form.ways, len(form.decisions)])
    return _Part(form.move_keys()[chances > 0], chances[chances > 0], sums)
