"""The trained policy, compiled: one small scorer shared by all legal actions.

    context = relu(position · W + b) · W + b
    score   = relu(relu(move · W + context) · W + b) · w

Playing needs no torch, and a view's scores do not depend on the batch that it is in.
"""

from collections.abc import Mapping

import numpy as np

from sunwise.agents.vectors import WIDE, active, add_times, load, store
from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import float_kernel, kernel
from sunwise.envs.compile.streams import derive, uniform
from sunwise.envs.core.verbs import Array
from sunwise.envs.core.view import Features


def actor_shapes(positions: int, moves: int, width: int, head: int) -> dict[str, tuple[int, ...]]:
    """Each array's shape, in the order in which `Network` uses them. Matrices are inputs × outputs."""
    return {
        "position_weight": (positions, width),
        "position_bias": (width,),
        "context_weight": (width, width),
        "context_bias": (width,),
        "move_weight": (moves, width),
        "head_weight": (width, head),
        "head_bias": (head,),
        "score_weight": (head,),
    }


class Network:
    """A frozen copy of a policy's weights."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = {name: np.array(array, np.float32, order="C") for name, array in weights.items()}
        self._arrays = tuple(_padded(self.weights[name]) for name in actor_shapes(0, 0, 0, 0))
        self._widest = max(max(array.shape) for array in self._arrays)

    def __reduce__(self) -> tuple[type, tuple[dict[str, np.ndarray]]]:
        return Network, (self.weights,)  # a copy must be aligned afresh

    def scores(self, features: Features) -> np.ndarray:
        """A logit for each row of `features.moves`."""
        scores = np.empty(len(features.moves), np.float32)
        _score(*features, self._arrays, np.zeros((5, self._widest), np.float32), scores)
        return scores

    def choose(self, features: Features, temperature: float, key: int) -> tuple[np.ndarray, np.ndarray]:
        """For each view: which of its legal actions to take, and that choice's log-probability.

        A temperature of 0 takes the best.
        """
        count = len(features.positions)
        slots, log_probs = np.empty(count, np.int64), np.empty(count, np.float32)
        _choose(self.scores(features), features.starts, temperature, key, slots, log_probs)
        return slots, log_probs


def _padded(array: np.ndarray) -> np.ndarray:
    """With zeros up to whole blocks, and starting on a cache line."""
    padded = np.pad(array, [(0, -length % WIDE) for length in array.shape])
    room = np.empty(padded.size + 16, np.float32)
    aligned = room[-room.ctypes.data % 64 // 4 :][: padded.size].reshape(padded.shape)
    aligned[...] = padded
    return aligned


@kernel
def _layer(inputs: Array, floor: np.float32, weight: Array, bias: Array, out: Array) -> None:
    """out = max(inputs, floor) · weight + bias, where floor is 0 or -inf. Most inputs are zero."""
    for j in range(0, weight.shape[1], WIDE):
        sums = load(bias, j)
        for first in range(0, weight.shape[0], WIDE):
            rest = active(load(inputs, first), floor)
            while rest:
                k = np.uint64(first + lowest(rest))
                sums = add_times(sums, inputs[k], load(weight[k], j))
                rest = without_lowest(rest)
        store(out, j, sums)


@float_kernel
def _score(positions: Array, moves: Array, starts: Array, arrays: Array, work: Array, scores: Array) -> None:
    position_weight, position_bias, context_weight, context_bias = arrays[:4]
    move_weight, head_weight, head_bias, score_weight = arrays[4:]
    position, move, hidden, context, head = work[0], work[1], work[2], work[3], work[4]
    raw, relu = np.float32(-np.inf), np.float32(0)
    for view in range(len(positions)):
        for j in range(positions.shape[1]):  # into whole blocks
            position[j] = positions[view, j]
        _layer(position, raw, position_weight, position_bias, hidden)
        _layer(hidden, relu, context_weight, context_bias, context)
        for row in range(starts[view], starts[view + 1]):
            for j in range(moves.shape[1]):
                move[j] = moves[row, j]
            _layer(move, raw, move_weight, context, hidden)
            _layer(hidden, relu, head_weight, head_bias, head)
            score = np.float32(0)
            for j in range(len(score_weight)):
                score += (head[j] if head[j] > 0 else relu) * score_weight[j]
            scores[row] = score


@kernel
def _choose(
    scores: Array, starts: Array, temperature: float, key: int, slots: Array, log_probs: Array
) -> None:
    for view in range(len(slots)):
        own, slot = scores[starts[view] : starts[view + 1]], 0
        for i in range(len(own)):
            slot = i if own[i] > own[slot] else slot
        slots[view], log_probs[view] = slot, 0
        if temperature > 0:
            best, total = own[slot], 0.0
            for i in range(len(own)):
                own[i] = np.exp((own[i] - best) / temperature)
                total += own[i]
            rest = uniform(derive(key, view)) * total
            for i in range(len(own)):
                rest -= own[i]
                if rest < 0:
                    slot = i
                    break
            slots[view], log_probs[view] = slot, np.log(own[slot] / total)
