"""A table of Seasons, as data and as a picture."""

from collections import Counter
from typing import Any

import numpy as np

from sunwise.envs.art.artist import HEADER, MARGIN, WIDTH, Artist, Board, Canvas, hand_row
from sunwise.envs.art.calendar import SEASONS
from sunwise.envs.art.shapes import INK, Drawing
from sunwise.envs.core.verbs import NOBODY
from sunwise.envs.seasons.art import cards
from sunwise.envs.seasons.cards import BACKS, FACES, WILD, listed
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.view import Meld, SeasonsView

SEAT_HEIGHT = 224


def wild_months(meld: Meld) -> list[int | None]:
    """For each card of a meld: the month that it stands for, if it is a Wild."""
    months = iter(sorted((wild.month for wild in meld.wilds), key=lambda month: (month - meld.month) % 12))
    return [next(months) if card % FACES == WILD else None for card in meld.cards]


def _melds(canvas: Canvas, melds: list[Board], y: int) -> None:
    """One row, or two of smaller cards if the corners would be hidden."""
    room = WIDTH - 2 * MARGIN
    crowded = sum(20 * len(meld["cards"]) + 44 for meld in melds) > room
    width, half = (30, (len(melds) + 1) // 2) if crowded else (56, len(melds))
    for line, part in enumerate((melds[:half], melds[half:])):
        covered = sum(len(meld["cards"]) - 1 for meld in part)
        step = max(min(width * 0.6, (room - len(part) * (width + 8)) / max(covered, 1)), 1)
        x = float(MARGIN)
        for meld in part:
            left = round(x)
            for card, month in zip(meld["cards"], meld["stands"], strict=True):
                canvas.card(card, x, y + 47 * line, width)
                if month and not crowded:
                    canvas.text(f"={month}", round(x) + 3, y + 41, 11, INK, room=max(round(step) - 3, 22))
                x += step
            x += width + 8 - step
            canvas.tag(str(meld["index"] + 1), left, y + 47 * line + round(1.5 * width) - 13)


class SeasonsArtist(Artist):
    def backs(self, game: Seasons) -> list[int]:
        return sorted(game.backs)

    def cards(self, game: Seasons) -> list[int]:
        return [FACES * back + face for back in self.backs(game) for face in range(FACES)]

    def name(self, game: Seasons, card: int, language: str) -> str:
        return cards.name(game, card, language)

    def face(self, game: Seasons, card: int, language: str) -> Drawing:
        return cards.face(game, card, language)

    def back(self, back: int, language: str) -> Drawing:
        return cards.back(back, language)

    def board(self, view: SeasonsView) -> Board:
        record, seats, melds = view.record, [], view.melds
        columns = view.game.options.backs, view.piles, view.points, view.stock_sizes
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
                    "stock_back": int(record["stock_backs"][record["stock_top"][seat]]) - 1
                    if stock
                    else None,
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

    def height(self, game: Seasons) -> int:
        return game.players * SEAT_HEIGHT

    def draw(self, canvas: Canvas, game: Seasons, board: Board, titles: list[str]) -> None:
        for index, seat in enumerate(board["seats"]):
            y = HEADER + index * SEAT_HEIGHT
            title = f"{titles[index]}, {SEASONS['en'][seat['season']]}{', out' if seat['out'] else ''}"
            canvas.panel(y, SEAT_HEIGHT, title, board["mover"] == index)
            canvas.row(hand_row(seat), MARGIN, y + 28, 500, 56)
            canvas.text(f"stock {seat['stock']}", 540, y + 8, 13)
            if seat["stock"]:
                canvas.card(-1 - seat["stock_back"], 540, y + 28, 56)
            canvas.text("discards", 616, y + 8, 13)
            canvas.row(seat["pile"], 616, y + 28, WIDTH - 616 - MARGIN, 56)
            _melds(canvas, seat["melds"], y + 120)

    def legend(self, game: Seasons, language: str) -> dict[str, Any]:
        return {"points": game.deck.points.model_dump(), "backs": self.backs(game)}


ARTIST = SeasonsArtist()
