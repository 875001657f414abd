"""A table as a picture. Its size depends on the game and the number of players alone, as a video needs."""

from collections.abc import Sequence
from functools import lru_cache
from textwrap import shorten

import numpy as np
from PIL import Image, ImageDraw

from sunwise.envs.art.boards import Board, read_board
from sunwise.envs.art.calendar import SEASONS, month_name
from sunwise.envs.art.decks import DeckArt
from sunwise.envs.art.raster import font, rasterise
from sunwise.envs.art.shapes import GOLD, INK, PAPER
from sunwise.envs.core.view import View

FELT, PANEL = "#1d4d3b", "#173e30"
WIDTH, MARGIN, HEADER, FOOTER = 960, 16, 48, 32
FISHING_TABLE, FISHING_SEAT, SEASONS_SEAT = 144, 128, 224


@lru_cache(maxsize=1024)
def _sprite(art: DeckArt, card: int, width: int) -> Image.Image:
    """A face by its id, or the back of season s as -1 - s."""
    return rasterise(art.face(card) if card >= 0 else art.back(-1 - card), width)


class _Canvas:
    def __init__(self, art: DeckArt, height: int) -> None:
        self.art = art
        self.image = Image.new("RGB", (WIDTH, height), FELT)
        self.pen = ImageDraw.Draw(self.image)

    def text(self, words: str, x: int, y: int, size: int = 14, fill: str = PAPER, anchor: str = "la") -> None:
        self.pen.text((x, y), shorten(words, 115, placeholder="…"), fill, font(size, size > 13), anchor)

    def card(self, card: int, x: float, y: int, width: int, marked: bool = False) -> None:
        sprite, left = _sprite(self.art, card, width), round(x)
        if marked:
            self.pen.rounded_rectangle((left - 4, y - 4, left + width + 3, y + sprite.height + 3), 8, GOLD)
        self.image.paste(sprite, (left, y), sprite)

    def row(
        self, cards: Sequence[int], x: int, y: int, room: int, width: int, marked: Sequence[int] = ()
    ) -> None:
        """Cards side by side, overlapping as much as they must."""
        step = min(width + 5, (room - width) / max(len(cards) - 1, 1))
        for place, card in enumerate(cards):
            self.card(card, x + place * step, y, width, card in marked)

    def panel(self, y: int, height: int, title: str, to_move: bool) -> None:
        edges = MARGIN // 2, y, WIDTH - MARGIN // 2, y + height - 6
        self.pen.rounded_rectangle(edges, 8, PANEL, GOLD if to_move else None, 2)
        self.text(("▶ " if to_move else "") + title, MARGIN, y + 6)


def _hand(seat: Board) -> list[int]:
    return [-1 - back for back in seat["hidden"]] + seat["hand"]


def _fishing(canvas: _Canvas, board: Board, titles: list[str]) -> None:
    top = HEADER + 6
    if board["stock"]:
        canvas.card(-1, MARGIN, top, 76)
    canvas.text(f"stock {board['stock']}", MARGIN + 38, top + 117, 12, anchor="ma")
    if board["spot"] is not None:
        canvas.card(board["spot"], MARGIN + 86, top, 76, marked=True)
    canvas.row(board["table"], 200, top, WIDTH - 200 - MARGIN, 76, board["marked"])
    game = canvas.art.game
    ranks = game.deck.card_ranks()
    for index, seat in enumerate(board["seats"]):
        y = HEADER + FISHING_TABLE + index * FISHING_SEAT
        canvas.panel(y, FISHING_SEAT, titles[index], board["mover"] == index)
        canvas.row(_hand(seat), MARGIN, y + 28, 480, 58)
        made = [name for name, row in zip(game.lines, seat["progress"], strict=False) if row["points"]]
        canvas.text(shorten(", ".join([f"captures: {seat['points']}", *made]), 58), 520, y + 8, 13)
        by_kind = sorted(seat["captures"], key=lambda card: -ranks[card])
        canvas.row(by_kind, 520, y + 34, WIDTH - 520 - MARGIN, 52)


def _melds(canvas: _Canvas, melds: list[Board], y: int) -> None:
    """One row, or two of smaller cards if the corners would be hidden."""
    room = WIDTH - 2 * MARGIN
    crowded = sum(20 * len(meld["cards"]) + 44 for meld in melds) > room
    width, half = (30, (len(melds) + 1) // 2) if crowded else (56, len(melds))
    for line, part in enumerate((melds[:half], melds[half:])):
        covered = sum(len(meld["cards"]) - 1 for meld in part)
        step = max(min(width * 0.6, (room - len(part) * (width + 8)) / max(covered, 1)), 1)
        x = float(MARGIN)
        for meld in part:
            for card, month in zip(meld["cards"], meld["stands"], strict=True):
                canvas.card(card, x, y + 47 * line, width)
                if month and not crowded:
                    canvas.text(f"={month}", round(x) + 3, y + 41, 11, INK)
                x += step
            x += width + 8 - step


def _seasons(canvas: _Canvas, board: Board, titles: list[str]) -> None:
    for index, seat in enumerate(board["seats"]):
        y = HEADER + index * SEASONS_SEAT
        title = f"{titles[index]}, {SEASONS['en'][seat['season']]}{', out' if seat['out'] else ''}"
        canvas.panel(y, SEASONS_SEAT, title, board["mover"] == index)
        canvas.row(_hand(seat), MARGIN, y + 28, 500, 56)
        canvas.text(f"stock {seat['stock']}", 540, y + 8, 13)
        if seat["stock"]:
            canvas.card(-1 - seat["stock_back"], 540, y + 28, 56)
        canvas.text("discards", 616, y + 8, 13)
        canvas.row(seat["pile"], 616, y + 28, WIDTH - 616 - MARGIN, 56)
        _melds(canvas, seat["melds"], y + 120)


def draw_board(art: DeckArt, board: Board, names: Sequence[str] = (), caption: str = "") -> Image.Image:
    game, fishing = art.game, art.game.engine == "fishing"
    body = FISHING_TABLE + game.players * FISHING_SEAT if fishing else game.players * SEASONS_SEAT
    canvas = _Canvas(art, HEADER + body + FOOTER)
    names = [name[:24] for name in names] or [f"player_{seat}" for seat in range(game.players)]
    heading = f"{game.title}  ·  round {board['round']}" + (
        f" of {board['rounds']}" if board["rounds"] else ""
    )
    if board.get("trump"):
        heading += f"  ·  trump month {month_name(board['trump'], 'en')}"
    canvas.text(heading, MARGIN, 14, 18)
    titles = [f"{name}: total {seat['total']}" for name, seat in zip(names, board["seats"], strict=True)]
    (_fishing if fishing else _seasons)(canvas, board, titles)
    if board["winners"]:
        caption = f"{caption} Won by {' and '.join(names[seat] for seat in board['winners'])}."
    canvas.text(caption, MARGIN, HEADER + body + 4, 13, GOLD)
    return canvas.image


def frame(view: View) -> np.ndarray:
    """A view as height × width × 3 bytes."""
    return np.array(draw_board(DeckArt(view.game), read_board(view)))
