"""Tasks on the user's Ray cluster."""

import logging
import os
import signal
import socket
import threading
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from sunwise.configs.errors import InputError
from sunwise.evaluation.jobs.packing import perform

RETRIES = 10  # of a task whose worker or node died
_GPUS = "CUDA_VISIBLE_DEVICES"


def _check_address(address: str) -> None:
    """Ray itself would retry a wrong address for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"a Ray address is HOST:PORT, ray://HOST:PORT or auto, not {address!r}")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise InputError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None


def perform_without_gpus(job: bytes, task: bytes) -> bytes:
    """Ray no longer hides the GPUs from a task that has reserved none. Its worker may serve others later."""
    before, os.environ[_GPUS] = os.environ.get(_GPUS), ""
    try:
        return perform(job, task)
    finally:
        if before is None:
            del os.environ[_GPUS]
        else:
            os.environ[_GPUS] = before


class Cluster:
    """A connection to a running cluster. One that the program already has is used, and left open."""

    def __init__(self, address: str) -> None:
        _check_address(address)
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise InputError('--ray needs the ray extra: pip install ".[ray]" in the checkout') from None
        self._ray: Any = ray
        self._ours = not ray.is_initialized()
        if self._ours:
            self._connect(address)
        self._perform = self._ray.remote(num_cpus=1, max_retries=RETRIES)(perform_without_gpus)
        # A process keeps the GPU that it first used, so it must not take a task that was given another.
        self._perform_on_gpu = self._ray.remote(max_retries=RETRIES, max_calls=1)(perform)
        self._running: dict[Future[bytes], Any] = {}

    def _connect(self, address: str) -> None:
        handler = signal.getsignal(signal.SIGTERM)
        try:
            self._ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, ImportError, self._ray.exceptions.RayError) as error:
            raise InputError(f"cannot join the Ray cluster at {address}: {error}") from None
        finally:
            if handler is not None and threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, handler)  # Ray's own would exit without a checkpoint

    def total(self, resource: str) -> int:
        """How many of "CPU" or "GPU" there are."""
        return int(self._ray.cluster_resources().get(resource, 0))

    def check_room(self, cores: int, gpus: int) -> None:
        """Ray would wait for ever for a node that fits. A cluster with no cores may be about to scale up."""
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        if not any(max(node.get("CPU", 0), 1) >= cores and node.get("GPU", 0) >= gpus for node in nodes):
            needs = f"{cores} {'core' if cores == 1 else 'cores'}{' and a GPU' if gpus else ''}"
            raise InputError(f"a task needs {needs}, which no node of the cluster has")

    def share(self, job: bytes) -> Any:
        """Sends a job once to each node, however many tasks it has."""
        return self._ray.put(job)

    def submit(self, job: Any, task: bytes, cores: int, gpus: int) -> Future[bytes]:
        call = self._perform_on_gpu if gpus else self._perform
        call = call if cores == 1 and not gpus else call.options(num_cpus=cores, num_gpus=gpus)
        reference = call.remote(job, task)
        self._running[future := reference.future()] = reference
        return future

    def reply(self, future: Future[bytes]) -> bytes:
        try:
            reply = future.result()
        except self._ray.exceptions.RayError as error:
            raise InputError(f"the Ray cluster failed a task; has every node Sunwise?\n{error}") from None
        del self._running[future]
        return reply

    def close(self) -> None:
        if self._ours:
            self._ray.shutdown()  # which ends its tasks too
        else:
            for reference in self._running.values():
                self._ray.cancel(reference)
