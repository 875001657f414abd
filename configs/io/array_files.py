"""Safetensors files with a JSON header, under one checksum. Nothing in them is ever run."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy


class ArrayFile(NamedTuple):
    arrays: dict[str, np.ndarray]
    facts: dict[str, Any]
    has_checksum: bool


def _digest(arrays: Mapping[str, np.ndarray], header: str) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def encode_arrays(kind: str, arrays: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> bytes:
    """`kind` is the header's key for the facts."""
    arrays, header = {name: np.array(array, order="C") for name, array in arrays.items()}, json.dumps(facts)
    return safetensors.numpy.save(arrays, {kind: header, "sha256": _digest(arrays, header)})


def read_arrays(kind: str, path: Path) -> ArrayFile:
    """Raises KeyError for a file of another kind, and ValueError for one that is missing or damaged."""
    try:
        with safetensors.safe_open(path, "np") as file:
            metadata = file.metadata() or {}
            header = metadata[kind]
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
    except (safetensors.SafetensorError, OSError, TypeError) as error:
        raise ValueError(error) from None
    if not isinstance(facts := json.loads(header), dict):
        raise ValueError("its metadata is not a JSON object")
    if "sha256" in metadata and metadata["sha256"] != _digest(arrays, header):
        raise ValueError("it does not match its checksum")
    return ArrayFile(arrays, facts, "sha256" in metadata)
