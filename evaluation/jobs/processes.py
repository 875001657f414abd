"""Worker processes on this machine.

Unlike multiprocessing's, they never import the user's script again, so it needs no `__main__` guard,
and they stop when their parent dies: the end of their input is the signal. Unlike loky's, a stopped one
has time to save its work, and a busy one can say how far it is.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from sunwise.configs.errors import InputError
from sunwise.evaluation.jobs.news import listener
from sunwise.evaluation.jobs.packing import perform

GRACE = 20  # seconds for a stopped worker to save a checkpoint
_NEWS, _REPLY = b"n", b"r"  # the first byte of what a worker sends


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not size or len(message := pipe.read(size)) < size:
        raise EOFError
    return message


class Worker:
    """A process that performs one task at a time."""

    def __init__(self) -> None:
        path = os.pathsep.join(entry or os.curdir for entry in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OMP_NUM_THREADS": "1", **os.environ, "PYTHONPATH": path},
            # Ctrl-C is for the parent, which then stops its workers. The second of these is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._tasks, self._replies = self._process.stdin, self._process.stdout

    def perform(self, job: bytes, task: bytes, hear: Callable[[Any], None]) -> bytes:
        try:
            _send(self._tasks, job)
            _send(self._tasks, task)
            while (message := _receive(self._replies)).startswith(_NEWS):
                hear(pickle.loads(message[1:]))
            return message[1:]
        except (EOFError, OSError):
            raise InputError(
                f"a worker process ended with status {self._process.wait()}: "
                "it ran out of memory, was killed, or a bot made it exit"
            ) from None

    def stop(self) -> None:
        with suppress(OSError):
            self._tasks.close()

    def join(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self._process.kill()
        self._process.wait()
        self._replies.close()


def serve() -> None:
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a bot prints is no result
    sys.stdout = sys.stderr
    inbox: SimpleQueue[tuple[bytes, bytes]] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError):
            while True:
                inbox.put((_receive(tasks), _receive(tasks)))
        signal.raise_signal(signal.SIGTERM)  # on Windows, `os.kill` would end it without its handler

    def forward(news: Any) -> None:
        with suppress(OSError):  # the parent is gone, and `listen` deals with that
            _send(replies, _NEWS + pickle.dumps(news))

    threading.Thread(target=listen, daemon=True).start()
    listener.set(forward)
    with suppress(OSError):
        while True:
            _send(replies, _REPLY + perform(*inbox.get()))
