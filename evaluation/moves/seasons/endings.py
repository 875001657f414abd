"""What a move of Seasons does at once, and where the cards end up in its rollouts."""

from collections import Counter

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.agents.search.whole_moves import after_move
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, PLAY, STEAL, TAKE
from sunwise.envs.seasons.cards import BACKS, FACES, WILD, listed, wilds_in
from sunwise.envs.seasons.legal import price
from sunwise.envs.seasons.links import fitting
from sunwise.envs.seasons.scoring import area_points, hand_points
from sunwise.envs.seasons.state import WILDS
from sunwise.envs.seasons.view import SeasonsView
from sunwise.evaluation.moves.wording import Share

# Where points and cards end up: in the mover's melds, in its hand, in rivals' melds and in their hands.
TABLED, HELD, THEIRS, THEIR_HANDS = range(4)


@kernel
def _add_up(states: Array, rules: Array, seat: int, points: Array, faces: Array) -> None:
    """The points in each of the four places, and how many cards of each face."""
    for state in states:
        for each in range(rules[0].players):
            at, share = (TABLED, 1.0) if each == seat else (THEIRS, 1 / (rules[0].players - 1))
            points[at] += share * area_points(state, rules[0], each)
            points[at + 1] += share * hand_points(state.hands[each], rules[0], each)
            for back in range(BACKS):
                for place, cards in ((at + 0, state.areas[each, back]), (at + 1, state.hands[each, back])):
                    faces[place, WILD] += wilds_in(cards)
                    for face in range(WILD):
                        faces[place, face] += cards >> face & 1


@kernel
def _playable(states: Array, rules: Array, seat: int, out: Array) -> None:
    """The faces that fit the seat's melds and its rivals', then those with which each can steal a Wild."""
    for each in range(rules[0].players):
        out[int(each != seat)] |= fitting(states[0], rules[0], each)
        for wild in range(WILDS):
            out[2 + int(each != seat)] |= price(states[0], rules[0], each, wild)


class Made:
    """What a move does at once."""

    def __init__(self, view: SeasonsView, move: Move) -> None:
        self.first, self.states = move[0], after_move(view.batch, move).states
        hand = Counter(listed(self.states["hands"][0, view.seat]))
        self.gone = list((Counter(view.hand) - hand).elements())
        self.taken = (
            list((hand - Counter(view.hand)).elements()) if self.first >= TAKE else []
        )  # not a stock's
        self.discard = self.first - DISCARD if DISCARD <= self.first < NEW_RUN else None
        self.is_play, self.is_steal = self.first >= NEW_RUN, STEAL <= self.first < PLAY
        self.left = hand.total() - self.is_play  # after the turn's discard
        self.goes_out = self.first >= DISCARD and self.left == 0
        before, after = (_summed(view, each)[0] for each in (after_move(view.batch, ()).states, self.states))
        self.tabled, self.burden, gift, _ = (after - before).tolist()
        self.gift = round(gift * (view.players - 1))
        self.sought = max(int(self.states["dug"][0]), -1) if len(self.taken) > 1 else (*self.taken, -1)[0]


def _summed(view: SeasonsView, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points, faces = np.zeros(4), np.zeros((4, FACES))
    _add_up(states, view.game.rules, view.seat, points, faces)
    return points / len(states), faces / len(states)


def playable(view: SeasonsView, states: np.ndarray) -> list[int]:
    faces = np.zeros(4, np.int64)
    _playable(states, view.game.rules, view.seat, faces)
    return faces.tolist()


class Endings(Made):
    """A move, with the means over its rollouts."""

    def __init__(self, view: SeasonsView, move: Move, states: np.ndarray) -> None:
        super().__init__(view, move)
        self.points, self.faces = _summed(view, states)
        self._states, self._seat = states, view.seat

    def rate(self, card: int, is_own: bool) -> Share:
        """How often the card ends in the mover's melds, or in a rival's."""
        holders = self._states["areas"][:, :, card // FACES] >> card % FACES & 1
        return Share(
            (holders[:, self._seat] if is_own else holders.sum(axis=1) - holders[:, self._seat]).mean()
        )

    def stolen(self, wilds: np.ndarray) -> float:
        """How often one of these Wilds leaves the meld that the move puts it in."""
        return float(
            (self._states[("wild_meld")][:, wilds] != self.states["wild_meld"][0, wilds]).any(axis=1).mean()
        )
