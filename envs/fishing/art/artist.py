"""A fishing game's table, as data and as a picture."""

from typing import Any

import numpy as np

from sunwise.envs.art.artist import HEADER, MARGIN, WIDTH, Artist, Board, Canvas, hand_row
from sunwise.envs.art.shapes import Drawing
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.art import cards
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.options import HOUSE_RULES
from sunwise.envs.fishing.scoring import in_force, spoiled_by_captures, stake
from sunwise.envs.fishing.state import SNOW_IN_HAND
from sunwise.envs.fishing.view import FishingView

TABLE_HEIGHT, SEAT_HEIGHT = 144, 128


def _needs(game: Fishing, trump: int) -> list[tuple[int, int, int]]:
    """For each combination: the cards that it requires, its pool, and how many of those it needs."""
    columns = (game.rules[field][0].tolist() for field in ("required", "takes_trump", "pool", "need"))
    rows = zip(game.combinations, *columns, strict=False)
    return [(named | takes_trump & trump, pool, need) for _, named, takes_trump, pool, need in rows]


def _can_make(cards: int, required: int, pool: int, need: int) -> bool:
    return not required & ~cards and (pool & cards).bit_count() >= need


def _as_proved(view: FishingView) -> np.void:
    """The view's record, with First Snow in the hand that a call has shown to hold it."""
    record = view.batch.records.copy()[0]
    if view.first_snow_holder is not None and _snow_is_unseen(view):
        record["hands"][view.first_snow_holder] |= view.game.rules["snow"][0]
    return record


def _snow_is_unseen(view: FishingView) -> bool:
    record, rules = view.record, view.game.rules[0]
    shown = sum(record["captures"].tolist()) | sum(record["hands"].tolist()) | int(record["table"])
    shown |= 0 if view.pending is None else 1 << view.pending
    return bool(rules["snow_rule"] == SNOW_IN_HAND and rules["snow"] & rules["in_play"] & ~shown)


def _may_hold_snow(view: FishingView, seat: int) -> bool:
    hidden = seat != view.seat and view.hand_sizes[seat] and seat not in view.first_snow_ruled_out
    return bool(hidden) and view.first_snow_holder is None and _snow_is_unseen(view)


def _progress(view: FishingView, record: np.void, seat: int, made: dict[str, int]) -> list[dict[str, Any]]:
    """For each combination: the cards that count so far, those it takes, and whether it can still be made.

    `spoiled` is the card that switches it off, and `unsure` is set where a hidden First Snow might.
    """
    rules, captures = view.game.rules[0], record["captures"].tolist()
    own, snow = captures[seat], members(rules["snow"])
    left, spoiled = int(rules["in_play"]) & ~sum(captures) | own, spoiled_by_captures(rules, own)
    rows = [
        {
            "have": (own & required).bit_count() + min((own & pool).bit_count(), need),
            "need": required.bit_count() + need,
            "open": _can_make(left, required, pool, need) and not spoiled >> k & 1,
            "points": made.get(view.game.combinations[k].name, 0),
        }
        for k, (required, pool, need) in enumerate(_needs(view.game, int(record["trump"])))
    ]
    for k in members(rules["combinations"] & ~in_force(rules, int(record["hands"][seat]), own)):
        captured = [card for card in members(own & rules["spoilers"]) if rules["spoils"][card] >> k & 1]
        rows[k]["spoiled"] = (captured or snow)[0]
    for k in members(rules["spoilable"]):
        if rows[k]["points"] and _may_hold_snow(view, seat):
            rows[k]["unsure"] = snow[0]
    return rows


class FishingArtist(Artist):
    def name(self, game: FishingGame, card: int, language: str) -> str:
        return cards.name(game, card, language)

    def face(self, game: FishingGame, card: int, language: str) -> Drawing:
        return cards.face(game, card, language)

    def back(self, back: int, language: str) -> Drawing:
        return cards.back()

    def board(self, view: FishingView) -> Board:
        game, seats, record = view.game, [], _as_proved(view)
        assert isinstance(game, FishingGame)
        for seat, captures in enumerate(view.captures):
            hand = members(view.record["hands"][seat])
            points, made = game.standing(record, seat)
            paid = int(stake(record, game.rules[0], seat)[0])
            lines = game.payment(record, seat) if paid != points else {}
            dealt = game.payment(record, seat, dealt=True) if hand and not record["played"][seat] else {}
            seats.append(
                {
                    "hand": hand,
                    "hidden": [0] * (view.hand_sizes[seat] - len(hand)),
                    "captures": captures,
                    "points": int(points),
                    "stake": paid,
                    "declaring": int(sum(dealt.values())),  # what the hand would win as it was dealt
                    "extras": {line: int(more) for line, more in lines.items() if line not in made},
                    "continued": view.continued[seat],
                    "progress": _progress(view, record, seat, made),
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

    def height(self, game: FishingGame) -> int:
        return TABLE_HEIGHT + game.players * SEAT_HEIGHT

    def draw(self, canvas: Canvas, game: FishingGame, board: Board, titles: list[str]) -> None:
        top = HEADER + 6
        if board["stock"]:
            canvas.card(-1, MARGIN, top, 76)
        canvas.text(f"stock {board['stock']}", MARGIN + 38, top + 117, 12, anchor="ma")
        if board["spot"] is not None:
            canvas.card(board["spot"], MARGIN + 86, top, 76, marked=True)
        canvas.row(board["table"], 200, top, WIDTH - 200 - MARGIN, 76, board["marked"])
        ranks = game.deck.card_ranks()
        for index, seat in enumerate(board["seats"]):
            y = HEADER + TABLE_HEIGHT + index * SEAT_HEIGHT
            canvas.panel(y, SEAT_HEIGHT, titles[index], board["mover"] == index)
            canvas.row(hand_row(seat), MARGIN, y + 28, 480, 58)
            made = [name for name, row in zip(game.lines, seat["progress"], strict=False) if row["points"]]
            worth = f"captured {len(seat['captures'])}, points {seat['points']}"
            canvas.text(f"{worth}: {', '.join(made)}" if made else worth, 520, y + 8, 13)
            by_kind = sorted(seat["captures"], key=lambda card: -ranks[card])
            canvas.row(by_kind, 520, y + 34, WIDTH - 520 - MARGIN, 52)

    def legend(self, game: FishingGame, language: str) -> dict[str, Any]:
        needs, in_play = _needs(game, 0), int(game.rules["in_play"][0])
        combinations = [
            {
                "key": each.name,
                "name": each.ru if language == "ru" else each.name,
                "points": each.points,
                "further": each.further,
                "cards": members(needs[k][0]),
                "kind": each.kind,
                "need": each.need,
                "trump": each.trump,
                "group": each.group,
                "once_continued": each.once_continued,
                "spoiled_by": [game.deck.card_id(name) for name in each.spoiled_by],
                "spoiled_by_snow": each.spoiled_by_snow,
                "in_play": _can_make(in_play, *needs[k]),
            }
            for k, each in enumerate(game.combinations)
        ]
        fields = game.options_schema.model_fields
        house = {
            name: own for name, own in game.options if name in HOUSE_RULES and own != fields[name].default
        }
        return {
            "combinations": combinations,
            "ranks": game.deck.card_ranks(),
            "kinds": [card.kinds for card in game.deck.cards],
            "values": game.rules["values"][0].tolist(),
            "house_rules": house,
        }


ARTIST = FishingArtist()
