"""What the page needs to show a deck: drawings, names and combinations. None of it depends on a match."""

from typing import Any

from sunwise.envs import Game
from sunwise.envs.art.calendar import month_name
from sunwise.envs.art.decks import DeckArt, deck_svgs


def legend(game: Game, language: str) -> dict[str, Any]:
    art = DeckArt(game, language)
    common = {
        "engine": game.engine,
        "lines": game.lines,
        "drawings": deck_svgs(art),
        "names": {card: art.name(card) for card in art.cards},
        "months": [month_name(month, language) for month in range(1, 13)],
    }
    return common | art.artist.legend(game, language)
