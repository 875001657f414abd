"""Shares a run's work between cores. Work is cut by the config alone, so no result depends on the threads."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import Self, TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

LEAST_ROWS = 128  # in a shard, below which Python's own time outweighs it


def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))


class ThreadPool:
    """Kernels and torch release the GIL, so threads are enough."""

    def __init__(self, shards: int = 1, threads: int = 1) -> None:
        self.shards = shards
        self._threads = threads
        self._start_threads()

    def _start_threads(self) -> None:
        shared = min(self._threads, self.shards)
        self._process = os.getpid()
        self._pool = _pool(shared) if shared > 1 else None
        self._aside = _pool(1) if self._threads > 1 else None

    def _survive_fork(self) -> None:
        if self._process != os.getpid():  # threads do not
            self._start_threads()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def spans(self, rows: int) -> list[slice]:
        count = max(min(self.shards, rows // LEAST_ROWS), 1)
        return [slice(*ends) for ends in pairwise(rows * index // count for index in range(count + 1))]

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The results in order. On threads the work begins at once, and the caller may do more meanwhile."""
        self._survive_fork()
        return self._pool.map(work, tasks) if self._pool else map(work, tasks)

    @contextmanager
    def meanwhile(self, work: Callable[[], None]) -> Iterator[None]:
        """Does the work on another thread as the block runs, or without one, before it."""
        self._survive_fork()
        if not self._aside:
            work()
            yield
            return
        done = self._aside.submit(work)
        try:
            yield
        finally:
            done.result()

    def close(self) -> None:
        for pool in filter(None, [self._aside, self._pool]):
            pool.shutdown(cancel_futures=True)
        self._aside = self._pool = None
