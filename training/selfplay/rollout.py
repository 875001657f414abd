"""The learner's decisions, stored with features of their legal actions only.

Several seats of one match learn at once, so a decision is linked to the same seat's next one
instead of to the next row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array
from sunwise.envs.core.view import Features

# What `following` holds when it is not a row.
OPEN = -1  # the seat has yet to decide again
ENDED = -2  # no return follows
CUT_OFF = -3  # a limit truncated the match: the decision's own value stands in for the rest

LEAST_KEPT = 64  # decisions, below which a rollout is not thinned

Device = torch.device | str

DECISION = np.dtype(
    [
        ("count", "i8"),  # of legal actions
        ("slot", "i8"),  # which of them was taken
        ("following", "i8"),
        ("log_prob", "f4"),
        ("reward", "f4"),  # all that the seat was paid from this decision until its next
    ]
)


class Inputs(NamedTuple):
    """What the policy sees of some decisions."""

    situations: torch.Tensor  # a module's observation. The scorer's position, then what only its critic uses
    moves: torch.Tensor  # a row for each legal action: a module's action id, or the scorer's features
    owners: torch.Tensor  # for each of those, its decision
    slots: torch.Tensor  # and its place among that decision's actions
    # In a thinned rollout, how many decisions each stands for, in proportion.
    weights: torch.Tensor | None = None


class Minibatch(NamedTuple):
    """Decisions to learn from, under Stable-Baselines3's names."""

    observations: Inputs
    actions: torch.Tensor  # each a place among its decision's legal actions
    old_values: torch.Tensor
    old_log_prob: torch.Tensor  # of that action, when it was taken
    advantages: torch.Tensor
    returns: torch.Tensor
    action_masks: None = None  # only legal actions are listed


class Rows(NamedTuple):
    decisions: np.ndarray
    situations: np.ndarray
    moves: np.ndarray


def ragged_inputs(
    situations: np.ndarray, moves: np.ndarray, counts: np.ndarray, device: Device = "cpu"
) -> Inputs:
    owners = np.repeat(np.arange(len(counts)), counts)
    slots = np.arange(len(moves)) - (np.cumsum(counts) - counts)[owners]
    return Inputs(*(torch.from_numpy(array).to(device) for array in (situations, moves, owners, slots)))


class Rollout:
    """A rollout buffer. `hidden_size` numbers at the end of each situation tell of the hidden cards."""

    def __init__(
        self,
        situation_size: int,
        move_size: int,
        random: np.random.Generator,
        device: Device = "cpu",
        hidden_size: int = 0,
    ) -> None:
        self.hidden_size = hidden_size
        self.lends_memory = False  # to tensors, which is quicker, but the next rollout then overwrites them
        self.is_finished = False
        self.random = random
        self.device = device
        self.size = 0
        self.decisions = np.zeros(0, DECISION)
        self.situations = np.zeros((0, situation_size), np.float32)
        self.moves = np.zeros((0, move_size), np.float32)
        self.starts = np.zeros(1, np.int64)
        self.values = self.advantages = self.returns = np.zeros(0, np.float32)
        self.weights: np.ndarray | None = None
        self.carried = self._take(np.zeros(0, np.int64))

    def _reserve(self, counts: np.ndarray) -> tuple[slice, slice]:
        """Room for decisions with these numbers of actions: their rows, and their rows of moves."""
        rows = slice(self.size, self.size + len(counts))
        moves = slice(self.starts[self.size], self.starts[self.size] + counts.sum())
        self.decisions, self.situations = (
            _grown(self.decisions, rows.stop),
            _grown(self.situations, rows.stop),
        )
        self.starts, self.moves = _grown(self.starts, rows.stop + 1), _grown(self.moves, moves.stop)
        self.starts[rows.start + 1 : rows.stop + 1] = moves.start + np.cumsum(counts)
        self.size = rows.stop
        return rows, moves

    def add(
        self, features: Features, hidden: np.ndarray | None, slots: np.ndarray, log_probs: np.ndarray
    ) -> np.ndarray:
        """Stores decisions, still open, and returns their rows."""
        counts = np.diff(features.starts)
        rows, moves = self._reserve(counts)
        self.moves[moves] = features.moves
        situations, decisions = self.situations[rows], self.decisions[rows]
        if situations.shape[1] == features.positions.shape[1]:
            situations[:] = features.positions
        else:
            summarise(*features, situations)
        if hidden is not None:
            situations[:, -hidden.shape[1] :] = hidden
        decisions["count"], decisions["slot"], decisions["log_prob"] = counts, slots, log_probs
        decisions["following"], decisions["reward"] = OPEN, 0
        return np.arange(rows.start, rows.stop)

    def _take(self, rows: np.ndarray) -> Rows:
        counts = self.decisions["count"][rows]
        moves = np.arange(counts.sum()) + np.repeat(self.starts[rows] - (np.cumsum(counts) - counts), counts)
        return Rows(self.decisions.take(rows), self.situations.take(rows, 0), self.moves.take(moves, 0))

    def _put(self, taken: Rows) -> None:
        rows, moves = self._reserve(taken.decisions["count"])
        self.decisions[rows], self.situations[rows], self.moves[moves] = taken

    def ready(self, whole_returns: bool) -> np.ndarray:
        """Which decisions can be learned from: the closed ones, or only those whose return is all known."""
        following = self.decisions["following"][: self.size].copy()
        while whole_returns and len(linked := np.flatnonzero(following >= 0)):
            following[linked] = following[following[linked]]  # halves the way to each chain's end
        return following != OPEN

    def finish(
        self, values: np.ndarray, gamma: float, gae_lambda: float, whole_returns: bool = False
    ) -> np.ndarray:
        """Works out advantages, and sets the decisions that are not `ready` aside for the next rollout.

        Dropping them would favour moves that end a round soon, such as stopping. Returns their
        present rows, in the order in which they will begin the next rollout.
        """
        decisions = self.decisions[: self.size]
        advantages = np.empty(self.size, np.float32)
        _estimate_advantages(decisions, values, gamma, gae_lambda, advantages)
        closed = self.ready(whole_returns)
        carried, kept = self._set_aside(closed), np.flatnonzero(closed)
        if len(carried):  # they are near the end, so closing the gaps moves little
            tail = self._take(kept[kept > carried[0]])
            self.size = int(carried[0])
            self._put(tail)
        self.values, self.advantages = values[kept], advantages[kept]
        self.returns = self.values + self.advantages
        return carried

    def _set_aside(self, closed: np.ndarray) -> np.ndarray:
        carried = np.flatnonzero(~closed)
        self.carried, self.is_finished = self._take(carried), True
        links = self.carried.decisions["following"]
        links[links >= 0] = np.searchsorted(carried, links[links >= 0])
        return carried

    def hand_over(self, other: "Rollout", whole_returns: bool) -> np.ndarray:
        """Leaves the decisions for `other` to finish, and carries on the ones that `finish` would."""
        carried = self._set_aside(self.ready(whole_returns))
        for name in "decisions", "situations", "moves", "starts":
            vars(self)[name], vars(other)[name] = vars(other)[name], vars(self)[name]
        self.size, other.size, other.weights = 0, self.size, None
        return carried

    def thin(self, share: float) -> None:
        """Keeps about this share of a finished rollout, favouring the decisions with large advantages.

        A kept decision's advantage and entropy are divided by its chance. The policy's gradient and the
        critic's are proportional to the advantage, so on average they are those of the whole rollout.
        """
        sizes = np.abs(self.advantages)
        if share == 1 or share * self.size < LEAST_KEPT or not 0 < sizes.mean() < np.inf:
            return
        chances = sizes + sizes.mean() / 4  # the entropy bonus needs some of every kind
        for _ in range(8):  # what the cap at 1 takes from some goes to the others
            chances = np.minimum(chances * (share / chances.mean()), 1)
        kept = np.flatnonzero(self.random.random(self.size) < chances)
        rows, self.size = self._take(kept), 0
        self._put(rows)
        self.weights = chances.mean() / chances[kept]
        self.values, self.advantages = self.values[kept], self.advantages[kept] * self.weights
        self.returns = self.values + self.advantages

    def unlearned(self) -> Rows:
        """What the next update needs of this rollout: the carried decisions, or in mid-play all of them."""
        return self.carried if self.is_finished else self._take(np.arange(self.size))

    def reset(self, rows: Rows | None = None) -> None:
        """Begins with these decisions; by default the `unlearned` ones."""
        rows = self.unlearned() if rows is None else rows
        self.size, self.is_finished, self.weights = 0, False, None
        self._put(rows)

    def clear(self) -> None:
        """Begins with no decisions, and carries none on."""
        self.reset(self._take(np.zeros(0, np.int64)))
        self.is_finished = True

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(self._given(array)).to(self.device)

    def _given(self, array: np.ndarray) -> np.ndarray:
        return array if self.lends_memory else array.copy()

    def inputs(self, rows: slice) -> Inputs:
        start, stop, _ = rows.indices(self.size)
        moves = self.moves[self.starts[start] : self.starts[stop]]
        counts = self.decisions["count"][start:stop]
        inputs = ragged_inputs(
            self._given(self.situations[start:stop]), self._given(moves), counts, self.device
        )
        return inputs if self.weights is None else inputs._replace(weights=self.tensor(self.weights[rows]))

    def batches(self, batch_size: int) -> Iterator[slice]:
        """Rows in random order. Neighbouring ones come from different matches, so none is copied."""
        count = max(round(self.size / batch_size), 1)
        for index in self.random.permutation(count).tolist():
            yield slice(self.size * index // count, self.size * (index + 1) // count)

    def get(self, batch_size: int) -> Iterator[Minibatch]:
        """Minibatches in random order."""
        for rows in self.batches(batch_size):
            decisions = self.decisions[rows]
            slots, log_probs = decisions["slot"].copy(), decisions["log_prob"].copy()
            yield Minibatch(
                observations=self.inputs(rows),
                actions=self.tensor(slots),
                old_values=self.tensor(self.values[rows]),
                old_log_prob=self.tensor(log_probs),
                advantages=self.tensor(self.advantages[rows]),
                returns=self.tensor(self.returns[rows]),
            )


def _grown(array: np.ndarray, length: int) -> np.ndarray:
    if len(array) >= length:
        return array
    larger = np.zeros((length * 3 // 2, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def summarise(positions: Array, moves: Array, starts: Array, situations: Array) -> None:
    """Begins each situation with its position and then, for the critic, each move feature's highest value."""
    width = positions.shape[1]
    for row in range(len(positions)):
        for j in range(width):
            situations[row, j] = positions[row, j]
        highest = situations[row, width:]
        for j in range(moves.shape[1]):
            highest[j] = 0
        for move in range(starts[row], starts[row + 1]):
            for j in range(moves.shape[1]):
                highest[j] = moves[move, j] if moves[move, j] > highest[j] else highest[j]


@kernel
def _estimate_advantages(
    decisions: Array, values: Array, gamma: float, gae_lambda: float, out: Array
) -> None:
    """Generalised advantage estimation (Schulman et al., 2016) along each seat's own chain of decisions."""
    for row in range(len(decisions) - 1, -1, -1):
        following, future = decisions[row].following, 0.0
        if following >= 0:
            future = values[following] + gae_lambda * out[following]
        elif following == CUT_OFF:
            future = values[row]
        out[row] = 0.0 if following == OPEN else decisions[row].reward + gamma * future - values[row]
