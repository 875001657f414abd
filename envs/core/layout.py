"""Names for the parts of a flat feature vector."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box

from sunwise.envs.compile.jit import kernel


class Part(NamedTuple):
    """One named part of an observation, with its length and the bounds of its values."""

    name: str
    length: int = 1
    low: float = 0.0
    high: float = 1.0


class Layout(Mapping[str, slice]):
    """Maps each part's name to its slice: `observation[layout["hand"]]`."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = list(parts)
        self.size = 0
        self._slices = {}
        for part in self.parts:
            self._slices[part.name] = slice(self.size, self.size + part.length)
            self.size += part.length

    def __getitem__(self, name: str) -> slice:
        return self._slices[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{name}={at.start}:{at.stop}' for name, at in self.items())})"

    def space(self) -> Box:
        lengths = [part.length for part in self.parts]
        low = np.repeat(np.array([part.low for part in self.parts], np.float32), lengths)
        high = np.repeat(np.array([part.high for part in self.parts], np.float32), lengths)
        return Box(low, high, dtype=np.float32)


@kernel
def put(out: Any, at: int, value: Any) -> int:
    """Writes one feature and returns where the next goes. Encoders write in their layout's order."""
    out[at] = value
    return at + 1


@kernel
def put_all(out: Any, at: int, values: Any) -> int:
    """`put` for a tuple of values of one type."""
    for i in range(len(values)):
        out[at + i] = values[i]
    return at + len(values)


@kernel
def squash(value: Any, scale: Any) -> Any:
    """Maps any number into (-1, 1), reversibly; `scale` goes to 0.5."""
    return value / (abs(value) + scale)
