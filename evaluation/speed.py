"""Speed under random legal play, with the default observation and mask built for every decision."""

import random
import time
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, TypeVar

import numpy as np

from sunwise.envs import make_batch

K = TypeVar("K")
Workload = Callable[[], int]  # does a little work, and says how many decisions that was
LARGE_BATCH = 65_536  # enough for two threads to gain


def rate(work: Workload, seconds: float, clock: Callable[[], float] = time.process_time) -> float:
    """Decisions a second, after one call that is left for compiling."""
    work()
    decisions, start = 0, clock()
    while (elapsed := clock() - start) < seconds or not decisions:
        decisions += work()
    return decisions / elapsed


def repeat(
    measures: Mapping[K, Callable[[], float]], repeats: int, progress: Callable[[str, int, int], None]
) -> dict[K, np.ndarray]:
    """Takes the measurements in turn, again and again, so that a drift in the machine touches all alike."""
    rates = {key: np.empty(repeats) for key in measures}
    for done, (turn, key) in enumerate(product(range(repeats), measures)):
        progress("measuring", done, repeats * len(measures))
        rates[key][turn] = measures[key]()
    progress("measuring", 1, 1)
    return rates


def batch_workload(game: str, size: int = 1024, seed: int = 0, threads: int = 1, **options: Any) -> Workload:
    small = make_batch(game, 64, seed, **options)
    step = small.reset()
    while not step.round_ended.any():  # the end of a round compiles kernels of its own
        step = small.step(small.sample_actions())

    batch = make_batch(game, size, seed, threads=threads, **options)
    batch.reset()

    def work() -> int:
        for _ in range(8):
            batch.step(batch.sample_actions())
        return 8 * size

    return work


def aec_workload(env: Any, seed: int = 0) -> Workload:
    """The usual loop over one match, for any PettingZoo environment with action masks."""
    uniform = random.Random(seed).random
    env.reset(seed=seed)

    def work() -> int:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(int(legal[int(uniform() * len(legal))]))
                decisions += 1
        env.reset()
        return decisions

    return work
