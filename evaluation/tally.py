"""Sums of results by group of deals: all that the intervals need, in bounded memory."""

from copy import copy
from typing import Self

import numpy as np

from sunwise.envs.rewards import margins
from sunwise.evaluation.matches import Played

MAX_GROUPS = 2048


class Tally:
    """Deal d falls in group d mod `groups`, with all its rotations and in every line-up.

    Groups are therefore independent of each other, while the matches within one are not.
    """

    def __init__(self, deals: int, agents: int, seats: int, lines: int) -> None:
        self.groups = groups = min(deals, MAX_GROUPS)
        # By agent, over the matches that count for it.
        self.matches, self.wins, self.margin, self.rounds, self.truncated = np.zeros((5, groups, agents))
        self.made = np.zeros((groups, agents, lines))
        # By agent and rival, over each pair of their seats.
        self.meetings, self.above, self.lead, self.met_rounds = np.zeros((4, groups, agents, agents))
        # By place in the turn order, over all matches.
        self.all_matches, self.all_rounds = np.zeros((2, groups))
        self.wins_by_place, self.margin_by_place, self.margin_by_turn = np.zeros((3, groups, seats))

    def without_empty_groups(self) -> Self:
        """For a tournament that ended early, whose intervals must not count groups that it never reached."""
        reached, part = self.all_matches > 0, copy(self)
        vars(part).update(
            {name: sums[reached] for name, sums in self.sums().items()}, groups=int(reached.sum())
        )
        return part

    def sums(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def add(self, played: Played) -> None:
        group, seats = played.deal % self.groups, played.scores.shape[1]
        margin = margins(played.scores)

        match, seat = np.nonzero(played.counted)
        at = group[match], played.agent[match, seat]
        np.add.at(self.matches, at, 1.0)
        np.add.at(self.wins, at, played.shares[match, seat])
        np.add.at(self.margin, at, margin[match, seat])
        np.add.at(self.rounds, at, played.rounds[match].astype(float))
        np.add.at(self.truncated, at, played.truncated[match].astype(float))
        np.add.at(self.made, at, played.made[match, seat].astype(float))

        for steps in range(1, seats):
            rival = (seat + steps) % seats
            pair = *at, played.agent[match, rival]
            lead = (played.scores[match, seat] - played.scores[match, rival]).astype(float)
            won = np.sign(played.shares[match, seat] - played.shares[match, rival])
            order = np.where(played.truncated[match], 0, np.where(won != 0, won, np.sign(lead)))
            np.add.at(self.meetings, pair, 1.0)
            np.add.at(self.above, pair, (order + 1) / 2)
            np.add.at(self.lead, pair, lead)
            np.add.at(self.met_rounds, pair, played.rounds[match].astype(float))

        by_place = (played.first_starter[:, None] + np.arange(seats)) % seats
        np.add.at(self.all_matches, group, 1.0)
        np.add.at(self.all_rounds, group, played.rounds.astype(float))
        np.add.at(self.wins_by_place, group, np.take_along_axis(played.shares, by_place, axis=1))
        np.add.at(self.margin_by_place, group, np.take_along_axis(margin, by_place, axis=1))
        np.add.at(self.margin_by_turn, group, played.margin_by_turn)
