"""A run's TensorBoard log."""

import io
import time
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import KVWriter
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from sunwise.configs.io.writing import append_whole


class EventFile(KVWriter):
    """Scalars that reach the disk with each checkpoint, so that a resumed run's lines never double back.

    The stock writer starts a file each time, and meets a full disk on a thread of its own.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._waiting = io.BytesIO()

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, Any], step: int = 0) -> None:
        values = [
            Summary.Value(tag=tag, simple_value=float(value))
            for tag, value in key_values.items()
            if "tensorboard" not in (key_excluded[tag] or ())
        ]
        event = Event(wall_time=time.time(), step=step, summary=Summary(value=values))
        RecordWriter(self._waiting).write(event.SerializeToString())

    def flush(self) -> None:
        append_whole(self.path, self._waiting.getvalue())
        self._waiting = io.BytesIO()

    def close(self) -> None:
        self.flush()
