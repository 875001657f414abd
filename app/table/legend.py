"""What the page needs to show a game: drawings, names and rules. None of it depends on a match."""

from typing import Any

from sunwise.app.table.forms import rules_in_force
from sunwise.app.table.turns import moves_of
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.art.calendar import month_name
from sunwise.envs.art.decks import DeckArt, deck_svgs

ENGINES = "fishing", "seasons"  # those that static/table.js can draw


def check_drawn(game: Game, instead: str) -> None:
    if game.engine not in ENGINES:
        raise InputError(f"the browser page cannot draw {game.name}; {instead}")


def legend(game: Game, language: str) -> dict[str, Any]:
    art = DeckArt(game, language)
    common = {
        "engine": game.engine,
        "lines": game.lines,
        "topics": moves_of(game).topics(game),
        "rules": rules_in_force(game),
        "starting_points": game.starting_points,
        "drawings": deck_svgs(art),
        "names": {card: art.name(card) for card in art.cards},
        "months": [month_name(month, language) for month in range(1, 13)],
    }
    return common | art.artist.legend(game, language)
