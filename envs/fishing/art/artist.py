"""A fishing game's table, as data and as a picture."""

from textwrap import shorten
from typing import Any

from sunwise.envs.art.artist import HEADER, MARGIN, WIDTH, Artist, Board, Canvas, hand_row
from sunwise.envs.art.shapes import Drawing
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.art import cards
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.view import FishingView

TABLE_HEIGHT, SEAT_HEIGHT = 144, 128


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
        combinations = [
            {
                "key": each.name,
                "name": each.ru if language == "ru" else each.name,
                "points": each.points,
                "further": each.further,
                "cards": members(game.rules["required"][0, k]),
                "kind": each.kind,
                "need": each.need,
                "trump": each.trump,
            }
            for k, each in enumerate(game.combinations)
        ]
        return {"combinations": combinations, "ranks": game.deck.card_ranks()}


ARTIST = FishingArtist()
