"""The `baselines` hook of the fishing games."""

from sunwise.agents.fishing.greedy import greedy
from sunwise.agents.fishing.heuristic import heuristic

BASELINES = {"greedy": greedy, "heuristic": heuristic, "playout": heuristic}
