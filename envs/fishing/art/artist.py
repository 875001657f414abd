"""A fishing game's table, as data and as a picture."""

from textwrap import shorten
from typing import Any

from sunwise.envs.art.artist import HEADER, MARGIN, WIDTH, Artist, Board, Canvas, hand_row
from sunwise.envs.art.shapes import Drawing
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.art import cards
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.options import HOUSE_RULES
from sunwise.envs.fishing.scoring import spoiled_by_captures
from sunwise.envs.fishing.view import FishingView

TABLE_HEIGHT, SEAT_HEIGHT = 144, 128


def _needs(game: Fishing, trump: int) -> list[tuple[int, int, int]]:
    """For each combination: the cards that it requires, its pool, and how many of those it needs."""
    columns = (game.rules[field][0].tolist() for field in ("required", "takes_trump", "pool", "need"))
    rows = zip(game.combinations, *columns, strict=False)
    return [(named | takes_trump & trump, pool, need) for _, named, takes_trump, pool, need in rows]


def _can_make(cards: int, required: int, pool: int, need: int) -> bool:
    return not required & ~cards and (pool & cards).bit_count() >= need


def _progress(view: FishingView, seat: int, made: dict[str, int]) -> list[dict[str, Any]]:
    """For each combination: the cards that count so far, those it takes, and whether it can still be made."""
    rules, captures = view.game.rules[0], view.record["captures"].tolist()
    own = captures[seat]
    left, spoiled = int(rules["in_play"]) & ~sum(captures) | own, spoiled_by_captures(rules, own)
    return [
        {
            "have": (own & required).bit_count() + min((own & pool).bit_count(), need),
            "need": required.bit_count() + need,
            "open": _can_make(left, required, pool, need) and not spoiled >> k & 1,
            "points": made.get(view.game.combinations[k].name, 0),
        }
        for k, (required, pool, need) in enumerate(_needs(view.game, int(view.record["trump"])))
    ]


class FishingArtist(Artist):
    def name(self, game: FishingGame, card: int, language: str) -> str:
        return cards.name(game, card, language)

    def face(self, game: FishingGame, card: int, language: str) -> Drawing:
        return cards.face(game, card, language)

    def back(self, back: int, language: str) -> Drawing:
        return cards.back()

    def board(self, view: FishingView) -> Board:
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
            canvas.text(shorten(", ".join([f"captures: {seat['points']}", *made]), 58), 520, y + 8, 13)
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
                "in_play": _can_make(in_play, *needs[k]),
            }
            for k, each in enumerate(game.combinations)
        ]
        fields = game.options_schema.model_fields
        house = {
            name: own for name, own in game.options if name in HOUSE_RULES and own != fields[name].default
        }
        return {"combinations": combinations, "ranks": game.deck.card_ranks(), "house_rules": house}


ARTIST = FishingArtist()
