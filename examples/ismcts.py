"""Information-set Monte Carlo tree search as a bot (Cowling, Powley and Whitehouse, 2012).

    python ismcts.py
    sunwise tournament dovolno ismcts:ISMCTS,simulations=200 greedy --rule rounds=1

Each simulation deals the hidden cards afresh with `view.resampled()`. A node of the tree is an
`information_state`, so every seat chooses by what it would know, and by nothing else.
"""

import math
import random
import sys
from collections import defaultdict
from dataclasses import dataclass

from sunwise import load_agent, tournament
from sunwise.envs import Game, View


@dataclass
class Edge:
    visits: int = 0
    total: float = 0.0


class ISMCTS:
    def __init__(
        self, game: Game, seed: int | None = None, simulations: int = 100, exploration: float = 4.0
    ) -> None:
        self.simulations, self.exploration = simulations, exploration
        self.random = random.Random(seed)
        self.playout = load_agent("greedy", game, seed)

    def act(self, view: View) -> int:
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        tree: dict[str, dict[int, Edge]] = defaultdict(lambda: defaultdict(Edge))
        for _ in range(self.simulations):
            self.simulate(view, tree)
        root = tree[view.information_state]
        return max(view.legal_actions, key=lambda action: (root[action].visits, root[action].total))

    def simulate(self, root: View, tree: dict[str, dict[int, Edge]]) -> None:
        """Follows the tree until it takes a new edge, and lets `greedy` play the rest of the round."""
        env = root.resampled(seed=self.random.getrandbits(32))
        path: list[tuple[str, Edge]] = []
        while (view := env.view()).round == root.round and not view.over:
            if not path or path[-1][1].visits:
                edges = tree[view.information_state]
                action = self.select(edges, view.legal_actions)
                path.append((env.agent_selection, edges[action]))
            else:
                action = self.playout.act(view)
            env.step(action)
        for name, edge in path:
            edge.visits += 1
            edge.total += env.rewards[name]

    def select(self, edges: dict[int, Edge], legal: list[int]) -> int:
        """UCB1."""
        if untried := [action for action in legal if not edges[action].visits]:
            return self.random.choice(untried)
        log_visits = math.log(sum(edge.visits for edge in edges.values()))

        def bound(action: int) -> float:
            edge = edges[action]
            return edge.total / edge.visits + self.exploration * math.sqrt(log_visits / edge.visits)

        return max(legal, key=bound)


if __name__ == "__main__":
    from sunwise.envs import make_game

    small = "--small" in sys.argv
    bot = ISMCTS(make_game("dovolno"), seed=0, simulations=8 if small else 100)
    print(tournament("dovolno", [bot, "greedy"], matches=4 if small else 200, seed=0, rounds=1).table)
