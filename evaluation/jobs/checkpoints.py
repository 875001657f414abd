"""Checkpoints: safetensors arrays with JSON in the header, under one checksum. Nothing in them is run."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.configs.io.schema import check_format
from sunwise.configs.io.writing import write_atomically

FORMAT = 1
LATEST, PREVIOUS = "checkpoint.safetensors", "checkpoint-previous.safetensors"
SECONDS = 15.0  # half of the 30 that are promised, since the step under way has to end first

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    arrays: dict[str, np.ndarray]  # names are paths, such as `weights/head_bias`
    facts: dict[str, Any]


def nested(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The opposite of `nested`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}


def fields(records: np.ndarray) -> dict[str, np.ndarray]:
    """Records as an array for each field, so that no file depends on their layout in memory."""
    return {name: records[name] for name in records.dtype.names or ()}


def fill_fields(records: np.ndarray, saved: Mapping[str, np.ndarray]) -> None:
    """The opposite of `fields`. A field that is newer than the file is zero, as it is when a match begins."""
    for name, field in fields(records).items():
        if name in saved and not (saved[name].shape == field.shape and np.can_cast(saved[name], field.dtype)):
            raise InputError(f"its field {name!r} has another shape or type in this release")
        field[...] = saved.get(name, 0)


def encode(checkpoint: Checkpoint) -> bytes:
    return encode_arrays("checkpoint", checkpoint.arrays, {"format": FORMAT, **checkpoint.facts})


def read_checkpoint(path: Path) -> Checkpoint | None:
    """None for a file that is missing, cut off or otherwise damaged."""
    try:
        arrays, facts, has_checksum = read_arrays("checkpoint", path)
    except (KeyError, ValueError):
        return None
    if not has_checksum:
        return None
    check_format(facts, FORMAT, str(path))
    return Checkpoint(arrays, facts)


class Checkpoints:
    """A folder's last two checkpoints. Whenever a write fails, a whole one is left."""

    def __init__(self, folder: Path) -> None:
        self.latest, self.previous = folder / LATEST, folder / PREVIOUS
        self._latest_is_good = False
        self._saved_at = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS

    def load(self) -> Checkpoint | None:
        """The newest good one, or None if none was ever written."""
        if found := read_checkpoint(self.latest):
            self._latest_is_good = True
        elif found := read_checkpoint(self.previous):
            if self.latest.exists():
                log.warning("%s is damaged; going on from the checkpoint before it", self.latest)
        elif damaged := [str(path) for path in (self.latest, self.previous) if path.exists()]:
            raise InputError(f"every checkpoint is damaged; to start again, delete {' and '.join(damaged)}")
        return found

    def save(self, checkpoint: Checkpoint) -> None:
        self.put(encode(checkpoint))

    def put(self, data: bytes) -> None:
        """`save` for the bytes of a checkpoint file."""
        keep = self._latest_is_good and self.latest.exists()
        write_atomically(self.latest, data, self.previous if keep else None)
        self._latest_is_good, self._saved_at = True, time.monotonic()

    def clear(self) -> None:
        self.previous.unlink(missing_ok=True)
        self.latest.unlink(missing_ok=True)
