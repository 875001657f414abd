"""The `baselines` hook of Seasons."""

from sunwise.agents.seasons.greedy import greedy
from sunwise.agents.seasons.heuristic import heuristic

BASELINES = {"greedy": greedy, "heuristic": heuristic, "playout": heuristic}
