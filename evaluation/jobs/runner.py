"""Runs pure tasks here, on this machine's cores or on a Ray cluster, with the same results.

A *job* is a picklable callable that holds what its tasks share. `job(task)` depends on nothing else,
so a task may run anywhere, and again if its worker dies.
"""

import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import cores
from sunwise.evaluation.jobs.cluster import Cluster
from sunwise.evaluation.jobs.news import listener
from sunwise.evaluation.jobs.packing import PackingError, outcome, pack
from sunwise.evaluation.jobs.processes import Worker

T = TypeVar("T")
R = TypeVar("R")
Hear = Callable[[Any], None]

# Threads start at once but share the GIL. With this much of a job left, processes repay the seconds that
# they take to start.
THREAD_SECONDS = 10.0
AHEAD = 3  # tasks under way for each worker, which bounds the results that wait in memory
AHEAD_OF_WAITS = 100  # the same where one task may wait far longer than the rest

log = logging.getLogger(__name__)
_thread = threading.local()


def stop_if_abandoned() -> None:
    """For a slow task to call now and then: a thread cannot be stopped from outside."""
    if (closed := getattr(_thread, "closed", None)) and closed.is_set():
        raise CancelledError


class Runner:
    """Workers, for the length of a `with` block.

    Args:
        workers: how many tasks run at once (default: one for each core). One is this very thread.
        ray: the address of a Ray cluster to use instead, all of it.
        concurrency: for tasks that mostly wait, the default of `workers`. Threads then suffice.
    """

    def __init__(
        self, workers: int | None = None, ray: str | None = None, concurrency: int | None = None
    ) -> None:
        if ray is not None and workers is not None:
            raise InputError("give either a number of workers or a Ray address, not both")
        self.waits = concurrency is not None
        self.workers = whole_number(
            "workers", (concurrency or cores()) if workers is None else workers, 1, 1024
        )
        self.cluster = None if ray is None else Cluster(ray)
        self.cores = self.workers  # a cluster's are counted now and then, as tasks are sent
        self._threads = ThreadPoolExecutor(self.workers)
        self._processes: list[Worker] = []
        self._closed, self._starting = threading.Event(), threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_single(self) -> bool:
        """Whether every task runs on the calling thread."""
        return self.workers == 1 and not self.cluster

    def close(self) -> None:
        """Abandons what is still running. A worker process gets SIGTERM, and time to save its work."""
        if self._closed.is_set():
            return
        if self.cluster:
            self.cluster.close()
        with self._starting:
            self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.stop()
        for process in self._processes:
            process.join()
        self._threads.shutdown()

    def map(
        self,
        job: Callable[[T], R],
        tasks: Iterable[T],
        count: int,
        threadsafe: bool = False,
        hear: Hear = lambda _: None,
    ) -> Iterator[R]:
        """The results of `count` tasks, in order.

        A `threadsafe` job may run on several threads at once. `hear` gets the tasks' news, on this thread.
        """
        work = _Work(self, job, hear, threadsafe)
        if (count < 2 and not self.cluster) or work.is_inline:
            yield from map(work.perform_here, tasks)
            return
        waiting: deque[Future[Any]] = deque()
        try:
            for sent, task in enumerate(tasks):
                work.foresee(sent - len(waiting), count - sent)
                waiting.append(work.submit(task))
                while len(waiting) >= (AHEAD_OF_WAITS if self.waits else AHEAD) * work.slots():
                    yield work.result(waiting.popleft())
            while waiting:
                yield work.result(waiting.popleft())
        except BaseException as error:
            if self.waits and work.on_threads and not isinstance(error, GeneratorExit):
                self.close()  # waits for the answers that are on their way
                work.pass_on_news()
            raise

    def drain(
        self, job: Callable[[T], R], source: Callable[[], T | None], hear: Hear, cores: int = 1, gpus: int = 0
    ) -> Iterator[R]:
        """Results as they come, of tasks that take `cores` each, and on a cluster `gpus` too.

        `source` gives the next task, or None. It is asked again after each result, which may call for more.
        """
        work = _Work(self, job, hear, False, cores, gpus)
        if work.is_inline:
            yield from map(work.perform_here, iter(source, None))
            return
        running: set[Future[Any]] = set()
        while True:
            while len(running) < work.slots() and (task := source()) is not None:
                running.add(work.submit(task))
            if not running:
                return
            running -= (done := work.first_of(running))
            yield from map(work.result, done)

    def _on_thread(self, job: Callable[[T], R], task: T, hear: Hear) -> R:
        _thread.closed = self._closed
        listener.set(hear)
        return job(task)

    def _in_process(self, job: bytes, task: bytes, hear: Hear) -> Any:
        """Each thread tends one process."""
        with self._starting:
            if self._closed.is_set():
                raise CancelledError
            if not hasattr(_thread, "process"):
                _thread.process = Worker()
                self._processes.append(_thread.process)
        return outcome(_thread.process.perform(job, task, hear))


class _Work(Generic[T, R]):
    """One job on a runner's workers."""

    def __init__(
        self,
        runner: Runner,
        job: Callable[[T], R],
        hear: Hear,
        threadsafe: bool,
        cores: int = 1,
        gpus: int = 0,
    ) -> None:
        self.runner, self.cluster, self.job, self.cores, self.gpus = runner, runner.cluster, job, cores, gpus
        self.hear, self.on_threads = hear, threadsafe
        self.news: deque[Any] = deque()
        self.started = time.monotonic()
        if self.cluster:
            self.cluster.check_room(cores, gpus)
        self._slots, self._counted_at = max(runner.workers // cores, 1), -float("inf")

    @cached_property
    def packed(self) -> Any:
        if self.cluster:
            return self.cluster.share(pack(self.job))
        try:
            return pack(self.job)
        except PackingError as error:
            log.warning("%s; playing in this process instead", error)
            return None

    @property
    def is_inline(self) -> bool:
        return self.runner.is_single or not (self.cluster or self.on_threads or self.packed)

    def foresee(self, done: int, left: int) -> None:
        """Moves a job that proves long from threads to processes."""
        if self.on_threads and done and not self.runner.waits:
            if done == 1:  # the first task may have had to compile
                self.started = time.monotonic()
            seconds = time.monotonic() - self.started
            if done > 1 and seconds >= THREAD_SECONDS / 10 and seconds / (done - 1) * left > THREAD_SECONDS:
                self.on_threads = not self.packed

    def slots(self) -> int:
        if self.cluster and time.monotonic() - self._counted_at > 5:  # nodes come and go
            self.runner.cores = max(self.cluster.total("CPU"), 1)
            room = self.runner.cores // self.cores
            room = min(room, self.cluster.total("GPU") // self.gpus) if self.gpus else room
            self._slots, self._counted_at = max(room, 1), time.monotonic()
        return self._slots

    def perform_here(self, task: T) -> R:
        (context := copy_context()).run(listener.set, self.hear)
        return context.run(self.job, task)

    def submit(self, task: T) -> Future[Any]:
        runner = self.runner
        if self.cluster:
            return self.cluster.submit(self.packed, pickle.dumps(task), self.cores, self.gpus)
        if self.on_threads:
            return runner._threads.submit(runner._on_thread, self.job, task, self.news.append)
        return runner._threads.submit(runner._in_process, self.packed, pickle.dumps(task), self.news.append)

    def pass_on_news(self) -> None:
        for _ in range(len(self.news)):
            self.hear(self.news.popleft())

    def first_of(self, futures: set[Future[Any]]) -> set[Future[Any]]:
        """Waits in short spells, between which it passes on the news, and Windows can deliver Ctrl-C."""
        while True:
            done = wait(futures, 0.2, FIRST_COMPLETED).done
            self.pass_on_news()
            if done:
                return done

    def result(self, future: Future[Any]) -> R:
        self.first_of({future})
        return outcome(self.cluster.reply(future)) if self.cluster else future.result()
