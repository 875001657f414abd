"""The trained policy, compiled: one small scorer shared by all legal actions.

    context = relu(position · W + b) · W + b
    score   = relu(relu(move · W + context) · W + b) · w

Playing needs no torch, and a view's scores do not depend on the batch that it is in.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from sunwise.agents.vectors import WIDE, active, add_times, load, store
from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import float_kernel, kernel
from sunwise.envs.compile.streams import below, derive, uniform
from sunwise.envs.core.game import Game
from sunwise.envs.core.verbs import Array
from sunwise.envs.core.view import Features, Views


class NotFiniteError(InputError):
    """A network gave NaN or infinity."""


class FrozenNetwork(ABC):
    """What a trained agent plays by: a logit for each legal action."""

    threadsafe = True

    @property
    @abstractmethod
    def weights(self) -> dict[str, np.ndarray]:
        """All that an agent file keeps of it."""

    @abstractmethod
    def misfit(self, game: Game) -> str | None:
        """Why it cannot read this game's views, if it cannot."""

    @abstractmethod
    def describe(self, views: Views) -> Features:
        """Its inputs: a row for each view, and one for each legal action."""

    @abstractmethod
    def scores(self, features: Features, key: int = 0) -> np.ndarray:
        """A logit for each row of `features.moves`. Any chance in the network comes from `key`."""

    def choose(
        self, features: Features, temperature: float, key: int, epsilon: float = 0.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each view: which of its legal actions to take, and that choice's log-probability.

        A temperature of 0 takes the best. With chance `epsilon`, any is taken at random instead.
        """
        count = len(features.positions)
        slots, log_probs = np.empty(count, np.int64), np.empty(count, np.float32)
        scores = self.scores(features, key)
        _choose(scores, features.starts, float(temperature), float(epsilon), key, slots, log_probs)
        return slots, log_probs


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


class Network(FrozenNetwork):
    """A copy of the scorer's weights."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = {name: np.array(array, np.float32, order="C") for name, array in weights.items()}
        self._arrays = tuple(_padded(self._weights[name]) for name in actor_shapes(0, 0, 0, 0))
        self._widest = max(max(array.shape) for array in self._arrays)

    def __reduce__(self) -> tuple[type, tuple[dict[str, np.ndarray]]]:
        return Network, (self._weights,)  # a copy must be aligned afresh

    @property
    def weights(self) -> dict[str, np.ndarray]:
        return self._weights

    def misfit(self, game: Game) -> str | None:
        own = len(self._weights["position_weight"]), len(self._weights["move_weight"])
        given = game.position_layout.size, game.move_layout.size
        if own == given:
            return None
        return (
            f"it reads {own[0]} features of a position and {own[1]} of a move, "
            f"and this deck's kinds of card and combinations give {given[0]} and {given[1]}"
        )

    def describe(self, views: Views) -> Features:
        return views.features()

    def scores(self, features: Features, key: int = 0) -> np.ndarray:
        scores = np.empty(len(features.moves), np.float32)
        _score(*features, self._arrays, np.zeros((5, self._widest), np.float32), scores)
        return scores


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
    scores: Array, starts: Array, temperature: float, epsilon: float, key: int, slots: Array, log_probs: Array
) -> None:
    for view in range(len(slots)):
        own, slot = scores[starts[view] : starts[view + 1]], 0
        for i in range(len(own)):
            slot = i if own[i] > own[slot] else slot
        best, total = own[slot], 0.0
        for i in range(len(own)):  # from scores to odds
            own[i] = np.exp((own[i] - best) / temperature) if temperature > 0 else 1.0 * (i == slot)
            total += own[i]
        draw = derive(key, view)
        rest = uniform(draw) * total
        for i in range(len(own)):
            rest -= own[i]
            if rest < 0:
                slot = i
                break
        if uniform(derive(draw, 0)) < epsilon:
            slot = below(derive(draw, 1), len(own))
        slots[view], log_probs[view] = slot, np.log((1 - epsilon) * (own[slot] / total) + epsilon / len(own))
