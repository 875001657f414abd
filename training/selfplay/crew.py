"""Shares a run's work between cores. Work is cut by `shards` alone, so no result depends on the threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Self, TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

LEAST_ROWS = 128  # in a shard, below which Python's own time outweighs it


class Crew:
    """Kernels and torch release the GIL, so threads are enough."""

    def __init__(self, shards: int = 1, threads: int = 1) -> None:
        self.shards = shards
        threads = min(threads, shards)
        self._pool = (
            ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
            if threads > 1
            else None
        )

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def spans(self, rows: int) -> list[slice]:
        count = max(min(self.shards, rows // LEAST_ROWS), 1)
        return [slice(*ends) for ends in pairwise(rows * index // count for index in range(count + 1))]

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The results in order. On threads the work begins at once, and the caller may do more meanwhile."""
        return self._pool.map(work, tasks) if self._pool else map(work, tasks)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
