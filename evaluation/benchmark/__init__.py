"""The public benchmark: one score for an agent, from frozen matches or from frozen positions."""

from sunwise.evaluation.benchmark.results import Result, read_result
from sunwise.evaluation.benchmark.running import evaluate

__all__ = ["Result", "evaluate", "read_result"]
