"""Match equity: each seat's chance of winning the match, from the totals between two rounds.

Later rounds are drawn from a sample of played ones, as if the totals did not change the play. Working back
from the last round then gives a table of chances. It has room for two leads, or for one lead and the way
to a target. At a larger table, the chances of finishing above each rival are joined by Luce's rule.
"""

from functools import cached_property, lru_cache
from itertools import count, permutations
from typing import NamedTuple

import numpy as np

from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core.game import Game
from sunwise.envs.core.playing import Mover, at_random, chosen_by, play_out
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import NOBODY, TERMINATED, Array

ROUNDS = 4096  # sampled; a quarter as many where there is a target, since those rounds are long
REACH = 120  # the cells on either side of level; half as many in a table of two dimensions
SPREADS = 7.5  # how many of a round's standard deviations those cells cover
FAR_OFF = 24  # with a target, any more rounds left are as good as this many


class OddsTable(NamedTuple):
    """As kernels read it. The last place on the dealer's axis is for a dealer who is not known."""

    chances: np.ndarray  # rounds left × dealer × lead × second lead, or own total less the target
    unit: float  # the points in a cell
    spread: float  # the standard deviation of one round's lead
    target: float  # the total that ends the match, or infinity
    knockout: float  # the lead that does
    is_trio: bool  # whether its two dimensions are the leads over both rivals


def leads(scores: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """For scores of lanes × seats: one seat's lead over each rival, in turn order from it."""
    players = scores.shape[1]
    rotated = np.take_along_axis(scores, (seats[:, None] + np.arange(players)) % players, axis=1)
    return rotated[:, :1] - rotated[:, 1:]


@kernel
def _read(plane: Array, x: float, y: float) -> float:
    """Between the cells, counted from the middle."""
    across, down = plane.shape[0] - 1, plane.shape[1] - 1
    x, y = min(max(x + across / 2, 0.0), across), min(max(y + down / 2, 0.0), down)
    i, j = int(x), int(y)
    k, m, u, v = min(i + 1, across), min(j + 1, down), x - i, y - j
    return (1 - u) * ((1 - v) * plane[i, j] + v * plane[i, m]) + u * ((1 - v) * plane[k, j] + v * plane[k, m])


@kernel
def chance_before(odds: OddsTable, totals: Array, seat: int, left: int, dealer: int) -> float:
    """A seat's chance as a round begins, with `left` rounds to go at most, that one included."""
    players, turns, own = len(totals), odds.chances.shape[1] - 1, totals[seat]
    turn = turns if dealer == NOBODY or turns < players else (dealer - seat + players) % players
    plane = odds.chances[min(max(left, 1), len(odds.chances) - 1), turn]
    if odds.is_trio:
        return _read(
            plane, (own - totals[(seat + 1) % 3]) / odds.unit, (own - totals[(seat + 2) % 3]) / odds.unit
        )
    top, against = own, 0.0
    for total in totals:
        top = max(top, total)
    for rival in range(players):
        if rival != seat:
            lead = own - totals[rival]
            # Whoever leads the whole table decides how soon the target is reached.
            way = top + min(lead, 0.0) - odds.target if plane.shape[1] > 1 else 0.0
            above = _read(plane, lead / odds.unit, way / odds.unit)
            if above <= 0:
                return 0.0
            against += (1 - above) / above
    return 1 / (1 + against)


@kernel
def chance_after(odds: OddsTable, totals: Array, seat: int, left: int, dealer: int, blur: float) -> float:
    """A seat's chance if a round ends at these totals. `blur` is the points by which they may be off."""
    top = bottom = totals[0]
    for total in totals:
        top, bottom = max(top, total), min(bottom, total)
    if left > 0 and top < odds.target and top - bottom < odds.knockout:
        return chance_before(odds, totals, seat, left, dealer)
    sharing = 0.0
    for total in totals:
        sharing += np.exp((total - top) / (blur + 1e-6))
    return np.exp((totals[seat] - top) / (blur + 1e-6)) / sharing


@kernel
def swing(odds: OddsTable, totals: Array, seat: int, left: int) -> float:
    """About how far a round that starts from these totals moves a seat's chance, with `left` to follow."""
    own, mean, square = totals[seat], 0.0, 0.0
    for step, weight in (-3.0, 0.02), (-1.5, 0.13), (-0.5, 0.35), (0.5, 0.35), (1.5, 0.13), (3.0, 0.02):
        totals[seat] = own + step * odds.spread
        chance = chance_after(odds, totals, seat, left, NOBODY + 0, odds.spread / 4)
        mean, square = mean + weight * chance, square + weight * chance * chance
    totals[seat] = own
    return np.sqrt(max(square - mean * mean, 0.0)) + 0.005


@kernel
def _before_each(odds: OddsTable, totals: Array, left: Array, dealers: Array, out: Array) -> None:
    for lane in range(len(totals)):
        for seat in range(totals.shape[1]):
            out[lane, seat] = chance_before(odds, totals[lane], seat, left[lane], dealers[lane])


@kernel
def _swing_each(odds: OddsTable, totals: Array, left: Array, out: Array) -> None:
    for lane in range(len(totals)):
        for seat in range(totals.shape[1]):
            out[lane, seat] = swing(odds, totals[lane], seat, left[lane])


class MatchOdds:
    """For rounds as `move` plays them; by default the game's `playout` strategy, in every seat.

    If it plays seat 0 in a way of its own, say `one_sided`: each seat's chance is then that of such a player.
    """

    def __init__(self, game: Game, move: Mover | None = None, one_sided: bool = False) -> None:
        self.game, self.one_sided = game, one_sided
        self._sample = self._sample_rounds(move)

    def _sample_rounds(self, move: Mover | None) -> tuple[np.ndarray, np.ndarray]:
        """Each round's points, and its dealer with the next."""
        game, key, moves = self.game, seed_key(0, "odds"), count()
        strategy = game.hook("baselines").get("playout", at_random)
        tables = Tables.dealt(game, derive_keys(key, np.arange(ROUNDS // 4 if game.target_total else ROUNDS)))
        dealers = tables.states["starter"].astype(np.int64)
        points = play_out(
            tables,
            move or (lambda at, lanes: chosen_by(strategy, at.views(lanes), derive(key, ~next(moves)))),
        )
        return points, np.column_stack([dealers, game.next_starters(tables.states)])

    def _outcomes(self, is_trio: bool) -> tuple[np.ndarray, np.ndarray]:
        """Rows of how a round moves a seat across the table, and of its two dealers, counted from it."""
        (points, dealers), players = self._sample, self.game.players
        moved, turns = [], []
        for seat, rival in permutations(range(players), 2):
            if (seat and self.one_sided) or (is_trio and rival != (seat + 1) % 3):
                continue
            own = points[:, seat]
            second = own - points[:, (seat + 2) % 3] if is_trio else own * bool(self.game.target_total)
            moved.append(np.column_stack([own - points[:, rival], second]))
            turns.append((dealers - seat) % players * (players <= 3 and (dealers != NOBODY).all()))
        return np.concatenate(moved), np.concatenate(turns)

    @cached_property
    def table(self) -> OddsTable:
        game, target = self.game, self.game.target_total or np.inf
        is_trio, knockout = game.players == 3 and not game.target_total, game.knockout_lead or np.inf
        moved, turns = self._outcomes(is_trio)
        reach = np.array([REACH // 2] * 2 if is_trio or game.target_total else [REACH, 0])
        spread = max(float(moved[:, 0].std()), 1.0)
        unit = float(np.ceil(spread * SPREADS / reach[0]))
        x, y = (np.indices(2 * reach + 1) - reach[:, None, None]) * unit
        grid = np.array([x, y] if is_trio else [x])
        final = (grid >= 0).all(axis=0) / (1 + (grid == 0).sum(axis=0))
        decided = (np.abs(x) >= knockout) | (np.maximum(y, y - x) >= (0 if game.target_total else np.inf))

        # A round is a convolution, by dealer and next dealer. The padding keeps its ends from wrapping round.
        dealers, size = int(turns.max()) + 1, tuple(4 * reach + 1)
        rounds = np.zeros((dealers, dealers, *size))
        np.add.at(rounds, (*turns.T, *-np.rint(moved / unit).astype(int).clip(-reach, reach).T), 1)
        rounds = np.fft.rfft2(rounds / np.maximum(rounds.sum(axis=(1, 2, 3), keepdims=True), 1))
        most = min(game.max_rounds, FAR_OFF) if game.target_total else game.max_rounds
        chances = np.zeros((most + 1, dealers + 1, *final.shape), np.float32)
        chances[0], inside = final, tuple(slice(side, 3 * side + 1) for side in reach)
        for left in range(1, most + 1):
            later = np.where(decided, final, chances[left - 1, :dealers])
            later = np.fft.rfft2(np.pad(later, [(0, 0), *zip(reach, reach, strict=True)], "edge"))
            now = np.fft.irfft2((rounds * later).sum(axis=1), size)[:, *inside].round(7).clip(0, 1)
            chances[left] = [*now, now.mean(axis=0)]
        return OddsTable(chances, unit, spread, float(target), float(knockout), is_trio)

    def before(self, totals: np.ndarray, left: np.ndarray, dealers: np.ndarray) -> np.ndarray:
        """`chance_before` for lanes × seats."""
        chances = np.empty(totals.shape)
        _before_each(
            self.table, totals.astype(float), left.astype(np.int64), dealers.astype(np.int64), chances
        )
        return chances if self.one_sided else chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)

    def after(self, states: np.ndarray) -> np.ndarray:
        """Lanes × seats, for states whose round is over. A win that k seats share counts 1/k."""
        game = self.game
        left = game.max_rounds - states["rounds_scored"]
        chances = self.before(game.totals(states), left, game.next_starters(states))
        over = states["status"] == TERMINATED
        won = states["winners"][over, None] >> np.arange(game.players) & 1
        chances[over] = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
        return chances

    def swings(self, totals: np.ndarray, left: np.ndarray) -> np.ndarray:
        """`swing` for lanes × seats."""
        found = np.empty(totals.shape)
        _swing_each(self.table, totals.astype(float), left.astype(np.int64), found)
        return found


class _Rules:
    """A game, equal to any that plays alike."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __hash__(self) -> int:
        return hash(self.game.rules.tobytes())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Rules)
            and type(self.game) is type(other.game)
            and self.game.same_as(other.game)
        )


@lru_cache(128)
def _odds_of(rules: _Rules) -> MatchOdds:
    return MatchOdds(rules.game)


def odds_of(game: Game) -> MatchOdds:
    """The game's own odds, which depend on its rules alone."""
    return _odds_of(_Rules(game))
