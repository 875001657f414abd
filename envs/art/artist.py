"""The `art` hook of a game: all that pictures and the page need to know of how it looks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol

from sunwise.envs.art.shapes import Drawing

Board = dict[str, Any]  # what lies on show in a view, as plain data
WIDTH, MARGIN, HEADER, FOOTER = 960, 16, 48, 32  # of a picture, in pixels


class Canvas(Protocol):
    """A picture being drawn. A card is its id, or -1 - s for back s."""

    def text(
        self, words: str, x: int, y: int, size: int = ..., fill: str = ..., anchor: str = ..., room: int = ...
    ) -> None: ...
    def tag(self, words: str, x: int, y: int) -> None: ...
    def card(self, card: int, x: float, y: int, width: int, marked: bool = ...) -> None: ...
    def row(
        self, cards: Sequence[int], x: int, y: int, room: int, width: int, marked: Sequence[int] = ...
    ) -> None: ...
    def panel(self, y: int, height: int, title: str, to_move: bool) -> None: ...


class Artist(ABC):
    """Draws a game's cards and table. Each `game` and `view` below is of the artist's own kind of game."""

    def backs(self, game: Any) -> list[int]:
        return [0]

    def cards(self, game: Any) -> list[int]:
        """The ids that can be on show."""
        return list(range(game.num_cards))

    @abstractmethod
    def name(self, game: Any, card: int, language: str) -> str: ...

    @abstractmethod
    def face(self, game: Any, card: int, language: str) -> Drawing: ...

    @abstractmethod
    def back(self, back: int, language: str) -> Drawing: ...

    @abstractmethod
    def board(self, view: Any) -> Board:
        """The game's own part of a board, with a mapping for each seat under `seats`."""

    @abstractmethod
    def height(self, game: Any) -> int:
        """Of what `draw` draws, below HEADER."""

    @abstractmethod
    def draw(self, canvas: Canvas, game: Any, board: Board, titles: list[str]) -> None: ...

    def legend(self, game: Any, language: str) -> dict[str, Any]:
        """What else the page needs that depends on no match."""
        return {}


def hand_row(seat: Board) -> list[int]:
    return [-1 - back for back in seat["hidden"]] + seat["hand"]
