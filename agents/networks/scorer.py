"""The trained policy, compiled: one small scorer shared by all legal actions.

    seen    = relu(position · W + b)
    context = seen · W + b
    score   = relu(relu(move · W × gate + context) · W + b) · w

The gate is 1, or in a gated scorer 1 + GATE_SCALE × seen · W: the position weighs the move's features.
Playing needs no torch, and a view's scores do not depend on the batch that it is in.
"""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from sunwise.agents.networks.inputs import described, input_sizes
from sunwise.agents.networks.vectors import IN_PAIRS, WIDE, add_times, load_strip, store_strip
from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.blocks import as_bits, load
from sunwise.envs.compile.jit import float_kernel, inline_kernel, kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.compile.streams import below, derive, uniform
from sunwise.envs.core.game import Game
from sunwise.envs.core.verbs import Array
from sunwise.envs.core.view import Features, Views

_LINE = 16  # float32s in a cache line
TILE = 32
GATE, GATE_SCALE = "gate_weight", 0.25
# A gated scorer reads no feature of a position as larger than this. Some grow with a house rule's stakes.
LARGEST_FEATURE = 6.0
# It rounds a score to so many steps in one. Twin cards then tie, whatever a machine's own rounding.
_STEPS = np.float32(2048)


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
        self,
        features: Features,
        temperature: float,
        key: int,
        epsilon: float = 0.0,
        bias: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each view: which of its legal actions to take, and that choice's log-probability.

        A temperature of 0 takes the best. With chance `epsilon`, any is taken at random instead.
        `bias` is added to the scores.
        """
        scores = self.scores(features, key)
        if bias is not None:
            scores += bias
        return choose_by(scores, features.starts, temperature, key, epsilon)


def choose_by(
    scores: np.ndarray, starts: np.ndarray, temperature: float, key: int, epsilon: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """`FrozenNetwork.choose` from its scores, which it overwrites."""
    slots, log_probs = np.empty(len(starts) - 1, np.int64), np.empty(len(starts) - 1, np.float32)
    choose_slots(scores, starts, float(temperature), float(epsilon), key, slots, log_probs)
    return slots, log_probs


def actor_shapes(
    positions: int, moves: int, width: int, head: int, *, gated: bool = False
) -> dict[str, tuple[int, ...]]:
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
    } | ({GATE: (width, width)} if gated else {})


class Network(FrozenNetwork):
    """A copy of the scorer's weights. `inputs` names what it reads besides the `rich` features.

    Where `score_weight` has several rows, so has each move that many scores, one after another.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], inputs: Sequence[str] = ()) -> None:
        self.inputs = tuple(inputs)
        self._weights = {name: np.array(array, np.float32, order="C") for name, array in weights.items()}
        *layers, last = (np.atleast_2d(self._weights[name]) for name in actor_shapes(0, 0, 0, 0))
        width = layers[0].shape[1]
        gate = GATE_SCALE * self._weights.get(GATE, np.zeros((0, width)))
        constants = np.array([[0], [1]]).repeat(width, axis=1)  # as the biases of moves and of gates
        self.layers = (*map(_padded, (*layers, gate, constants)), _padded(last, 2 * WIDE))
        self.work = _Work(max(array.shape[1] for array in self.layers))

    def __reduce__(self) -> tuple[type, tuple[dict[str, np.ndarray], Sequence[str]]]:
        return Network, (self._weights, self.inputs)  # a copy must be aligned afresh

    @property
    def weights(self) -> dict[str, np.ndarray]:
        return self._weights

    def misfit(self, game: Game) -> str | None:
        own = len(self._weights["position_weight"]), len(self._weights["move_weight"])
        given = tuple(input_sizes(game, self.inputs)[-1].tolist())
        if own == given:
            return None
        return (
            f"it reads {own[0]} features of a position and {own[1]} of a move, "
            f"and this deck's kinds of card and combinations give {given[0]} and {given[1]}"
        )

    def describe(self, views: Views) -> Features:
        return described(views, self.inputs)

    def scores(self, features: Features, key: int = 0) -> np.ndarray:
        scores = np.empty(len(features.moves) * len(self.layers[-1]), np.float32)
        positions, moves = (rows if rows.shape[1] >= WIDE else _padded(rows, WIDE) for rows in features[:2])
        score_rows(positions, moves, features.starts, self.layers, self.work.tiles, scores)
        return scores


class _Work(threading.local):
    """Each thread's room for the layers' outputs."""

    def __init__(self, width: int) -> None:
        self.tiles = _aligned((4, TILE, width))


def _aligned(shape: tuple[int, ...]) -> np.ndarray:
    """Zeros that start on a cache line."""
    room = np.zeros(math.prod(shape) + _LINE, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: room.size - _LINE].reshape(shape)


def _padded(array: np.ndarray, multiple: int = 32) -> np.ndarray:
    """With zeros after each row, up to a multiple of this length."""
    length = array.shape[-1]
    padded = _aligned((*array.shape[:-1], length + -length % multiple))
    padded[..., :length] = array
    return padded


@inline_kernel
def _in_use(one: Array, other: Array, first: int) -> int:
    """Which of the WIDE inputs from `first` on are not zero in both rows. Those past the end are."""
    start, zero = min(first, len(one) - WIDE), np.float32(0)
    return as_bits((load(one, start, WIDE) != zero) | (load(other, start, WIDE) != zero)) >> first - start


@kernel
def _span(
    inputs: Array,
    weight: Array,
    biases: Array,
    picks: Array,
    floor: np.float32,
    out: Array,
    at: int,
    length: int,
) -> None:
    """`_layer` for a constant `length` of outputs from `at` on."""
    for i in range(0, len(picks), 1 + IN_PAIRS):
        j = min(i + IN_PAIRS, len(picks) - 1)
        one, other = inputs[i], inputs[j]
        sums, others = load_strip(biases[picks[i]], at, length), load_strip(biases[picks[j]], at, length)
        for first in range(0, len(one), 2 * WIDE):
            rest = _in_use(one, other, first) | _in_use(one, other, first + WIDE) << WIDE
            while rest:
                k = np.uint64(first + lowest(rest))
                row = load_strip(weight[k], at, length)
                sums, others = add_times(sums, one[k], row), add_times(others, other[k], row)
                rest = without_lowest(rest)
        store_strip(out[i], at, sums, floor)
        if IN_PAIRS:
            store_strip(out[j], at, others, floor)


@kernel
def _layer(inputs: Array, weight: Array, biases: Array, picks: Array, floor: np.float32, out: Array) -> None:
    """out[i] = max(inputs[i] · weight + biases[picks[i]], floor), where floor is 0 or -inf.

    Most inputs are zero. Their rows hold at least WIDE, and zeros past the weight's size.
    """
    for at in range(0, weight.shape[1], 96):
        if weight.shape[1] - at >= 96:
            _span(inputs, weight, biases, picks, floor, out, at, 96)
        elif weight.shape[1] - at == 64:
            _span(inputs, weight, biases, picks, floor, out, at, 64)
        else:
            _span(inputs, weight, biases, picks, floor, out, at, 32)


@kernel
def _limit(rows: Array) -> None:
    most = np.float32(LARGEST_FEATURE)
    for i in range(len(rows)):
        for j in range(rows.shape[1]):
            rows[i, j] = min(max(rows[i, j], -most), most)


@float_kernel
def score_rows(
    positions: Array, moves: Array, starts: Array, arrays: Array, work: Array, scores: Array
) -> None:
    """Takes TILE rows through one layer at a time, so that its weights stay in the nearest cache."""
    position_weight, position_bias, context_weight, context_bias = arrays[:4]
    move_weight, head_weight, head_bias, gate_weight, constants, score_weight = arrays[4:]
    hidden, context, head, gates = work[0], work[1], work[2], work[3]
    raw, relu = np.float32(-np.inf), np.float32(0)
    zeros, owners = scratch(TILE, np.int64), scratch(TILE, np.int64)
    zeros[:] = 0
    for first in range(0, len(positions), TILE):
        views = min(TILE, len(positions) - first)
        if len(gate_weight):
            _limit(positions[first : first + views])
        _layer(positions[first:], position_weight, position_bias, zeros[:views], relu, hidden)
        _layer(hidden, context_weight, context_bias, zeros[:views], raw, context)
        if len(gate_weight):
            _layer(hidden, gate_weight, constants[1:], zeros[:views], raw, gates)
        owner = 0
        for start in range(starts[first], starts[first + views], TILE):
            rows = min(TILE, starts[first + views] - start)
            for i in range(rows):
                while starts[first + owner + 1] <= start + i:
                    owner += 1
                owners[i] = owner
            if len(gate_weight):
                _layer(moves[start:], move_weight, constants, zeros[:rows], raw, hidden)
                for i in range(rows):
                    own, gate, added = hidden[i], gates[owners[i]], context[owners[i]]
                    for j in range(move_weight.shape[1]):
                        own[j] = max(own[j] * gate[j] + added[j], relu)
            else:
                _layer(moves[start:], move_weight, context, owners[:rows], relu, hidden)
            _layer(hidden, head_weight, head_bias, zeros[:rows], relu, head)
            for i in range(rows):
                for output in range(len(score_weight)):
                    score, own, weight = np.float32(0), head[i], score_weight[output]
                    for j in range(len(weight)):
                        score += own[j] * weight[j]
                    if len(gate_weight):
                        score = np.floor(score * _STEPS + np.float32(0.5)) / _STEPS
                    scores[(start + i) * len(score_weight) + output] = score


@kernel
def choose_slots(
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
