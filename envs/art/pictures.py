"""A table as a picture. Its size depends on the game and the number of players alone, as a video needs."""

from collections.abc import Sequence
from functools import lru_cache
from textwrap import wrap

import numpy as np
from PIL import Image, ImageDraw

from sunwise.envs.art.artist import FOOTER, HEADER, MARGIN, WIDTH, Board
from sunwise.envs.art.boards import read_board
from sunwise.envs.art.calendar import month_name
from sunwise.envs.art.decks import DeckArt
from sunwise.envs.art.raster import font, rasterise
from sunwise.envs.art.shapes import GOLD, INK, PAPER
from sunwise.envs.core.view import View

FELT, PANEL = "#1d4d3b", "#173e30"
SMALLEST_TEXT, TITLE_ROOM = 8, 496  # pixels
LONGEST_NAME, CAPTION_LINE = 36, 125  # characters


@lru_cache(maxsize=1024)
def _sprite(art: DeckArt, card: int, width: int) -> Image.Image:
    """A face by its id, or the back of season s as -1 - s."""
    return rasterise(art.face(card) if card >= 0 else art.back(-1 - card), width)


class _Canvas:
    def __init__(self, art: DeckArt, height: int) -> None:
        self.art = art
        self.image = Image.new("RGB", (WIDTH, height), FELT)
        self.pen = ImageDraw.Draw(self.image)

    def text(
        self, words: str, x: int, y: int, size: int = 14, fill: str = PAPER, anchor: str = "la", room: int = 0
    ) -> None:
        """In smaller letters if it needs more than `room` pixels (default: up to the right margin)."""
        words, room, bold = " ".join(words.split()), room or WIDTH - MARGIN - x, size > 13
        while size > SMALLEST_TEXT and font(size, bold).getlength(words) > room:
            size -= 1
        while font(size, bold).getlength(words) > room:
            words = words[:-2] + "…"
        self.pen.text((x, y), words, fill, font(size, bold), anchor)

    def tag(self, words: str, x: int, y: int) -> None:
        """A short label that stands out on a card."""
        self.pen.rounded_rectangle((x - 2, y, x + 4 + 7 * len(words), y + 14), 4, INK)
        self.text(words, x + 1, y, 11)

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
        self.text(("▶ " if to_move else "") + title, MARGIN, y + 6, room=TITLE_ROOM)


def seat_labels(names: Sequence[str]) -> list[str]:
    """Names that fit and differ. A long one loses its middle, and equal ones get their seats' numbers."""
    half = LONGEST_NAME // 2
    short = [name if len(name) <= LONGEST_NAME else f"{name[: half - 4]}…{name[-half:]}" for name in names]
    return [f"{name} {seat}" if short.count(name) > 1 else name for seat, name in enumerate(short, 1)]


def _title(board: Board, seat: int, name: str, points: Sequence[int]) -> str:
    title = f"{name}: total {board['seats'][seat]['total']}" + (f" ({points[seat]:+d})" if points else "")
    won = "wins" if len(board["winners"]) == 1 else "shares the win"
    return f"★ {title}, {won}" if seat in board["winners"] else title


def draw_board(
    art: DeckArt, board: Board, names: Sequence[str] = (), caption: str = "", points: Sequence[int] = ()
) -> Image.Image:
    """`points` are each seat's in a round that has just been scored."""
    game, body = art.game, art.artist.height(art.game)
    canvas = _Canvas(art, HEADER + body + FOOTER)
    names = seat_labels(names) or [f"player_{seat}" for seat in range(game.players)]
    heading = f"{game.title}  ·  round {board['round']}" + (
        f" of {board['rounds']}" if board["rounds"] else ""
    )
    if board.get("trump"):
        heading += f"  ·  trump month {month_name(board['trump'], 'en')}"
    canvas.text(heading, MARGIN, 14, 18)
    art.artist.draw(canvas, game, board, [_title(board, *each, points) for each in enumerate(names)])
    lines = wrap(caption, max(CAPTION_LINE, len(caption) // 2 + LONGEST_NAME))
    for at, line in enumerate(lines):
        canvas.text(line, MARGIN, HEADER + body + (4 if len(lines) == 1 else 16 * at - 3), 13, GOLD)
    return canvas.image


def frame(view: View) -> np.ndarray:
    """A view as height × width × 3 bytes."""
    return np.array(draw_board(DeckArt(view.game), read_board(view)))
