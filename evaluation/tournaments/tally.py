"""Sums of results by group of deals: all that the intervals need, in bounded memory."""

from copy import copy
from typing import Self

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.verbs import Array
from sunwise.evaluation.tournaments.matches import Played

MAX_GROUPS = 2048
_WIN_PARTS = 420  # a win that is shared among up to seven is a whole number of these
_SQUARE_PARTS = 2**12  # sums of whole numbers of these do not depend on their order

# For each sum, its flat indices that are not 0, and their values.
Sparse = dict[str, tuple[np.ndarray, np.ndarray]]


class Tally:
    """Deal d falls in group d mod `groups`, with all its rotations and in every line-up.

    Groups are therefore independent of each other, while the matches within one are not.
    """

    def __init__(self, deals: int, agents: int, seats: int, lines: int, adjusted: bool = False) -> None:
        self.groups = groups = min(deals, MAX_GROUPS)
        # By agent, over the matches that count for it.
        self.matches, self.wins, self.margin, self.rounds, self.truncated = np.zeros((5, groups, agents))
        self.margin_squares = np.zeros((groups, agents))
        self.made = np.zeros((groups, agents, lines))
        # By agent and rival, over each pair of their seats.
        self.meetings, self.above, self.lead, self.met_rounds = np.zeros((4, groups, agents, agents))
        # By place in the turn order, over all matches.
        self.all_matches, self.all_rounds = np.zeros((2, groups))
        self.wins_by_place, self.margin_by_place, self.margin_by_turn = np.zeros((3, groups, seats))
        self.is_adjusted = adjusted
        if adjusted:  # by agent: its luck, and the squares of its matches' results without that
            self.margin_luck, self.win_luck = np.zeros((2, groups, agents))
            self.adjusted_margin_squares, self.adjusted_win_squares = np.zeros((2, groups, agents))

    def take(self, groups: np.ndarray) -> Self:
        """A tally of those groups alone."""
        part = copy(self)
        vars(part).update({name: sums[groups] for name, sums in self.sums().items()}, groups=len(groups))
        return part

    def without_empty_groups(self) -> Self:
        """For a tournament that ended early, whose intervals must not count groups that it never reached."""
        return self.take(np.flatnonzero(self.all_matches))

    def sums(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def add(self, played: Played) -> None:
        group, seats = played.deal % self.groups, played.scores.shape[1]
        margin, agents = margins(played.scores), self.matches.shape[1]

        match, seat = np.nonzero(played.counted)
        at, rounds = group[match] * agents + played.agent[match, seat], played.rounds[match]
        _add(self.matches, at, np.ones(len(at)))
        _add(self.wins, at, played.shares[match, seat])
        _add(self.margin, at, margin[match, seat])
        _add(self.margin_squares, at, margin[match, seat] ** 2)
        _add(self.rounds, at, rounds)
        _add(self.truncated, at, played.truncated[match])
        _add(self.made, at, played.made[match, seat])
        if played.luck is not None:
            in_margin, in_wins = played.luck[:, match, seat]
            _add(self.margin_luck, at, in_margin)
            _add(self.win_luck, at, in_wins)
            for squares, rest in (
                (self.adjusted_margin_squares, margin[match, seat] - in_margin),
                (self.adjusted_win_squares, played.shares[match, seat] - in_wins - 1 / seats),
            ):
                _add(squares, at, np.rint(rest**2 * _SQUARE_PARTS) / _SQUARE_PARTS)

        for steps in range(1, seats):
            rival = (seat + steps) % seats
            pair = at * agents + played.agent[match, rival]
            lead = played.scores[match, seat] - played.scores[match, rival]
            won = np.sign(played.shares[match, seat] - played.shares[match, rival])
            order = np.where(played.truncated[match], 0, np.where(won != 0, won, np.sign(lead)))
            _add(self.meetings, pair, np.ones(len(at)))
            _add(self.above, pair, (order + 1) / 2)
            _add(self.lead, pair, lead)
            _add(self.met_rounds, pair, rounds)

        by_place = (played.first_starter[:, None] + np.arange(seats)) % seats
        _add(self.all_matches, group, np.ones(len(group)))
        _add(self.all_rounds, group, played.rounds)
        _add(self.wins_by_place, group, np.take_along_axis(played.shares, by_place, axis=1))
        _add(self.margin_by_place, group, np.take_along_axis(margin, by_place, axis=1))
        _add(self.margin_by_turn, group, played.margin_by_turn)
        self._round()

    def sparse(self) -> Sparse:
        """What `merge` takes. It is small, however many agents sat at no table."""
        places = {name: np.flatnonzero(sums).astype(np.int32) for name, sums in self.sums().items()}
        return {name: (at, getattr(self, name).ravel()[at]) for name, at in places.items()}

    def merge(self, other: Sparse) -> None:
        for name, (at, values) in other.items():
            _add(getattr(self, name), at.astype(np.int64), values)
        self._round()

    def _round(self) -> None:
        """Makes sums of fractions exact, so that rotations cancel and the order of adding does not show."""
        rivals = self.wins_by_place.shape[1] - 1
        if rivals > 1:  # with two seats they are halves, which add exactly
            for parts, arrays in (
                (rivals, (self.margin, self.margin_by_place, self.margin_by_turn)),
                (rivals**2, (self.margin_squares,)),
                (_WIN_PARTS, (self.wins, self.wins_by_place)),
            ):
                for sums in arrays:
                    sums[:] = np.rint(sums * parts) / parts


def _add(sums: np.ndarray, at: np.ndarray, values: np.ndarray) -> None:
    """`np.add.at` for flat indices, several times as fast. A value is a number or a row."""
    width = values.shape[1] if values.ndim == 2 else 1
    if width:  # a game may have no scoring lines
        _add_rows(sums.reshape(-1, width), at, np.ascontiguousarray(values, float).reshape(-1, width))


@kernel
def _add_rows(sums: Array, at: Array, rows: Array) -> None:
    for i in range(len(at)):
        for j in range(rows.shape[1]):
            sums[at[i], j] += rows[i, j]
