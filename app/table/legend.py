"""What the page needs to show a deck: drawings, names and combinations. None of it depends on a match."""

from typing import Any

from sunwise.envs.art.calendar import month_name
from sunwise.envs.art.decks import DeckArt, deck_svgs
from sunwise.envs.compile.bits import members


def legend(game: Any, language: str) -> dict[str, Any]:
    art = DeckArt(game, language)
    common = {
        "engine": game.engine,
        "lines": game.lines,
        "drawings": deck_svgs(art),
        "names": {card: art.name(card) for card in art.cards},
        "months": [month_name(month, language) for month in range(1, 13)],
    }
    if game.engine != "fishing":
        return common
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
    return common | {"combinations": combinations, "ranks": game.deck.card_ranks()}
