"""The verbs that a game may leave out. They know nothing of it, so they go by the bits of its records."""

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import record_bytes
from sunwise.envs.core.events import MOVE, NONE, SEEN, digest, keep_private, tell
from sunwise.envs.core.layout import Layout, Part
from sunwise.envs.core.verbs import Array, Record

KEY_BYTES = 8  # every state begins with its key, which is no feature


def bits_layout(state_dtype: np.dtype) -> Layout:
    """Of `encode`: each field's bits, lowest first, with any padding that follows it."""
    names = state_dtype.names or ()
    offsets = [state_dtype.fields[name][1] for name in names] + [state_dtype.itemsize]  # type: ignore[index]
    return Layout(
        Part(name, 8 * size) for name, size in zip(names[1:], np.diff(offsets)[1:].tolist(), strict=True)
    )


@kernel
def encode(view: Record, rules: Record, out: Array) -> int:
    data = record_bytes(view)[KEY_BYTES:]
    for at in range(8 * len(data)):
        out[at] = data[at // 8] >> at % 8 & 1
    return 8 * len(data)


@kernel
def describe(view: Record, rules: Record, actions: Array, position: Array, moves: Array) -> None:
    encode(view, rules, position)
    for i, action in enumerate(actions):
        moves[i, action] = 1


@kernel
def describe_hidden(state: Record, rules: Record, out: Array) -> None:
    encode(state, rules, out)


encode_state = encode


@kernel
def narrate_start(view: Record, rules: Record, events: Array, at: int) -> int:
    return keep_private(events, at, tell(events, at, SEEN, NONE, NONE, NONE, digest(view)))


@kernel
def narrate(
    before: Record, after: Record, rules: Record, mover: int, action: int, events: Array, at: int
) -> int:
    """A rival's action may be a secret, so a seat is told only its own, and that its view has changed."""
    if mover == after.seat:
        at = keep_private(events, at, tell(events, at, MOVE, mover, action, NONE, 0))
    return narrate_start(after, rules, events, at) if digest(after) != digest(before) else at


@kernel
def narrate_openly(
    before: Record, after: Record, rules: Record, mover: int, action: int, events: Array, at: int
) -> int:
    """`narrate` for a game in which everyone sees every action."""
    return narrate_start(after, rules, events, tell(events, at, MOVE, mover, action, NONE, 0))
