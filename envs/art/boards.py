"""What lies on show in a view, as plain data. The page and the pictures are both drawn from this alone.

A revealed view (see `Tables.revealed`) has no seat, and shows every hand.
"""

from collections import Counter
from typing import Any

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.core.verbs import NOBODY, PLAYING
from sunwise.envs.core.view import View
from sunwise.envs.fishing.view import FishingView
from sunwise.envs.seasons.cards import BACKS, FACES, WILD, listed
from sunwise.envs.seasons.view import Meld, SeasonsView

Board = dict[str, Any]


def read_board(view: View) -> Board:
    assert isinstance(view, FishingView | SeasonsView)
    board = _fishing(view) if isinstance(view, FishingView) else _seasons(view)
    for seat, total in zip(board["seats"], view.scores, strict=True):
        seat["total"] = total
    return board | {
        "viewer": None if view.seat == NOBODY else view.seat,
        "round": view.round,
        "rounds": view.game.options.rounds,
        "mover": view.player if view.record["status"] == PLAYING else None,
        "phase": view.phase,
        "over": view.over,
        "winners": members(view.record["winners"]),
    }


def _progress(view: FishingView, seat: int, made: dict[str, int]) -> list[dict[str, Any]]:
    """For each combination: the cards that count so far, those it takes, and whether enough are left."""
    rules, captures = view.game.rules[0], view.record["captures"].tolist()
    own, lost, trump = captures[seat], sum(captures) - captures[seat], int(view.record["trump"])
    columns = (rules[field].tolist() for field in ("required", "takes_trump", "pool", "need"))
    rows = []
    for combination, named, takes_trump, pool, need in zip(view.game.combinations, *columns, strict=False):
        required = named | takes_trump & trump
        rows.append(
            {
                "have": (own & required).bit_count() + min((own & pool).bit_count(), need),
                "need": required.bit_count() + need,
                "open": not required & lost and (pool & ~lost).bit_count() >= need,
                "points": made.get(combination.name, 0),
            }
        )
    return rows


def _fishing(view: FishingView) -> Board:
    seats = []
    for seat, (captures, stake) in enumerate(zip(view.captures, view.stakes, strict=True)):
        hand = members(view.record["hands"][seat])
        points, made = view.game.standing(view.record, seat)
        seats.append(
            {
                "hand": hand,
                "hidden": [0] * (view.hand_sizes[seat] - len(hand)),
                "captures": captures,
                "points": int(points),
                "stake": int(stake),
                "continued": view.continued[seat],
                "progress": _progress(view, seat, made),
            }
        )
    return {
        "seats": seats,
        "dealer": view.dealer,
        "trump": view.trump_month,
        "stock": view.stock_size,
        "table": view.table,
        "spot": view.pending,  # the card being played
        "marked": [] if view.pending is None else view.matches(view.pending),  # those that it may take
    }


def wild_months(meld: Meld) -> list[int | None]:
    """For each card of a meld: the month that it stands for, if it is a Wild."""
    months = iter(sorted((wild.month for wild in meld.wilds), key=lambda month: (month - meld.month) % 12))
    return [next(months) if card % FACES == WILD else None for card in meld.cards]


def _seasons(view: SeasonsView) -> Board:
    record, seats, melds = view.record, [], view.melds
    columns = view.game.backs, view.piles, view.points, view.stock_sizes
    for seat, (season, pile, points, stock) in enumerate(zip(*columns, strict=True)):
        hand = listed(record["hands" if view.seat in (NOBODY, seat) else "known"][seat])
        shown = Counter(card // FACES for card in hand)
        hidden = record["held"][seat] - np.array([shown[back] for back in range(BACKS)])
        seats.append(
            {
                "season": season,
                "hand": hand,
                "hidden": np.repeat(range(BACKS), hidden).tolist(),
                "stock": stock,
                "stock_back": int(record["stock_backs"][record["stock_top"][seat]]) - 1 if stock else None,
                "pile": pile,
                "melds": [
                    {"index": index, "cards": meld.cards, "stands": wild_months(meld)}
                    for index, meld in enumerate(melds)
                    if meld.owner == seat
                ],
                "points": points,
                "out": seat not in view.active,
            }
        )
    return {"seats": seats, "dug": view.dug, "stolen": view.stolen, "target": view.game.options.target}
