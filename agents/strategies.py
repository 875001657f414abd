"""The compiled strategies of each engine. `playout` is the one that search rolls out."""

from sunwise.agents.compiled import Strategy, at_random
from sunwise.agents.fishing.greedy import greedy as fishing_greedy
from sunwise.agents.fishing.heuristic import heuristic as fishing_heuristic
from sunwise.agents.seasons.greedy import greedy as seasons_greedy
from sunwise.agents.seasons.heuristic import heuristic as seasons_heuristic
from sunwise.envs import Game

STRATEGIES: dict[str, dict[str, Strategy]] = {
    "fishing": {"greedy": fishing_greedy, "heuristic": fishing_heuristic, "playout": fishing_heuristic},
    "seasons": {"greedy": seasons_greedy, "heuristic": seasons_heuristic, "playout": seasons_heuristic},
}


def strategy(name: str, game: Game) -> Strategy:
    return at_random if name == "random" else STRATEGIES[game.engine][name]


def search_caution(game: Game) -> float:
    """In Seasons the luckiest of many moves, on so long a round, is mostly worse than the policy's own."""
    return {"seasons": 2.0}.get(game.engine, 0.0)
