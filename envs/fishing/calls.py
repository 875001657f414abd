"""What a call is about: what stopping pays, and the things that a person at the table can count."""

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.game import Game
from sunwise.envs.core.layout import put_all
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.core.view import Views
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.cards import months_of
from sunwise.envs.fishing.knowledge import unseen_cards
from sunwise.envs.fishing.outlook import lost_cards, missing, threat, wanted_cards
from sunwise.envs.fishing.scoring import best_of, in_force, required_cards, score_seat
from sunwise.envs.fishing.state import CALL, REAPING, STOP

FAR = 4  # a need of this many cards stands for any more, and for a combination out of reach

COUNTED = (
    "held",  # what the caller's combinations are worth before any doubling
    "turns",  # cards in the caller's hand
    "need",  # the fewest captures that would make or grow one of its combinations
    "useful",  # cards in its hand that would do so by themselves, once captured
    "ready",  # cards in its hand that would add points by capturing from the table as it lies
    "helpers",  # cards not yet captured, wherever they are, that would do so by themselves
    "safe_ready",  # of `ready`, those of months that every rival has left on the table, or cannot hold
    "prospects",  # the sum, over uncaptured cards, of the points that each would add by itself
    "hand_gain",  # the points that its hand would add, with the table cards of those months
    "month_gain",  # the points that all uncaptured cards of those months would add
    "rival_need",  # `need` for the nearest rival who still has a turn
    "rival_outs",  # unseen cards with which a rival would add points from the table as it lies
    "rival_new_outs",  # those of months that did not lie there at the rival's last turn
    "rival_points",  # the most that a rival's captures are worth now
    "rival_threat",  # the most that they would be worth after one of the outs; 0 with no outs
    "rival_prospects",  # the highest `prospects` of a rival, without the cards in the caller's hand
)
FEATURES = ("points", "reaping", *COUNTED)


def has_calls(game: Game) -> bool:
    return isinstance(game, Fishing) and bool(game.rules["has_calls"][0])


def require_calls(game: Game) -> None:
    if not has_calls(game):
        raise InputError(f"{game.name} has no call to stop or continue")


def at_call(at: Tables | Views) -> np.ndarray:
    """Which lanes or views must choose between stopping and continuing. Reaping counts as a call."""
    phases = (at.states if isinstance(at, Tables) else at.records)["phase"]
    return (at.counts > 1) & ((phases == CALL) | (phases == REAPING))


def is_asked(seats: np.ndarray | int, tables: Tables) -> np.ndarray:
    """`at_call` for one seat in each lane."""
    return at_call(tables) & (tables.states["player"] == seats)


def stopped(views: Views) -> tuple[Tables, np.ndarray]:
    """The tables after each caller stops, and the points that this pays, calls × seats."""
    tables = Tables.resampled(views, np.zeros(len(views), np.int64))
    return tables, tables.play(np.full(len(views), STOP)).points


def margin_of(seats: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For points of lanes × seats: the margin of one seat in each lane."""
    return margins(points)[np.arange(len(seats)), seats]


def call_features(views: Views) -> dict[str, np.ndarray]:
    """Each of FEATURES for views at a call. `points` is what stopping pays, all told."""
    counted = np.zeros((len(views), len(COUNTED)), np.float32)
    _count_each(views.records, views.game.rules, counted)
    points = stopped(views)[1][np.arange(len(views)), views.records["seat"]]
    columns = points, views.records["phase"] == REAPING, *counted.T
    return {name: column.astype(np.int32) for name, column in zip(FEATURES, columns, strict=True)}


@kernel
def _nearest(view: Record, rules: Record, seat: int) -> tuple[int, int]:
    """The fewest cards that would add to the seat's points, and the cards that would do it alone."""
    cards = view.captures[seat]
    lost = lost_cards(view, rules, seat)
    fewest, enough, among = FAR, 0, in_force(rules, view.hands[seat], cards)
    while among and view.hand_sizes[seat]:
        k = lowest(among)
        among = without_lowest(among)
        wanted = wanted_cards(rules, k, cards, view.trump) & ~lost
        outdone = best_of(rules, rules.group[k], cards, view.trump)[0] >= rules.points[k]
        if wanted and (rules.further[k] or not outdone):
            lacking = max(missing(rules, k, cards, lost, view.trump), 1)
            fewest = min(fewest, lacking)
            named = required_cards(rules, k, view.trump) & ~cards  # until it has those, no other card will do
            enough |= (named or wanted) if lacking == 1 else 0
    return fewest, enough


@kernel
def _added(view: Record, rules: Record, seat: int, taken: int) -> int:
    """The points that capturing these cards would add."""
    hand, cards = view.hands[seat], view.captures[seat]
    before, _ = score_seat(rules, hand, cards, view.trump)
    return score_seat(rules, hand & ~taken, cards | taken, view.trump)[0] - before


@kernel
def _prospects(view: Record, rules: Record, seat: int, cards: int) -> int:
    found = 0
    while cards:
        found += max(_added(view, rules, seat, bit(lowest(cards))), 0)
        cards = without_lowest(cards)
    return found


@kernel
def _count_each(views: Array, all_rules: Array, out: Array) -> None:
    rules = all_rules[0]
    for i in range(len(views)):
        view = views[i]
        me, table, trump = view.seat + 0, view.table, view.trump
        hand, cards, unseen = view.hands[me], view.captures[me], unseen_cards(view, rules, me)
        own, _ = score_seat(rules, hand, cards, trump)
        need, enough = _nearest(view, rules, me)
        in_play = in_force(rules, hand, cards)
        rival_need, rival_outs, new_outs, rival_points, rival_threat, rival_prospects = FAR, 0, 0, 0, 0, 0
        unwanted = months_of(table)
        for seat in range(rules.players):
            if seat != me and view.hand_sizes[seat]:
                left = months_of(table & view.faced[seat])
                unwanted &= left
                taken = view.captures[seat]
                held, _ = score_seat(rules, view.hands[seat], taken, trump)
                among = in_force(rules, view.hands[seat], taken)
                most, outs = threat(rules, among, taken, trump, table, unseen)
                _, new = threat(rules, among, taken, trump, table, unseen & ~left)
                rival_need = min(rival_need, _nearest(view, rules, seat)[0])
                rival_outs, new_outs = max(rival_outs, outs), max(new_outs, new)
                rival_points = max(rival_points, held)
                rival_threat = max(rival_threat, held + most if outs else 0)
                rival_prospects = max(rival_prospects, _prospects(view, rules, seat, table | unseen))
        _, ready = threat(rules, in_play, cards, trump, table, hand)
        _, safe_ready = threat(rules, in_play, cards, trump, table, hand & (unwanted | ~months_of(unseen)))
        live = hand | table | unseen
        prospects = _prospects(view, rules, me, live)
        hand_gain = _added(view, rules, me, (hand | table) & months_of(hand))
        month_gain = _added(view, rules, me, live & months_of(hand))
        at = put_all(out[i], 0, (own, size(hand), need, size(hand & enough), ready, size(enough)))
        at = put_all(out[i], at, (safe_ready, prospects, hand_gain, month_gain))
        put_all(out[i], at, (rival_need, rival_outs, new_outs, rival_points, rival_threat, rival_prospects))
