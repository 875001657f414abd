"""Every drawing and name of a game's deck. Faces go by card id, and backs by season."""

from functools import lru_cache

from sunwise.envs.art import svg
from sunwise.envs.art.artist import Artist
from sunwise.envs.art.shapes import Drawing
from sunwise.envs.core.game import Game


class DeckArt:
    """Two are equal if they draw alike, so that one can key a cache of pictures."""

    def __init__(self, game: Game, language: str = "en") -> None:
        self.game, self.language = game, language
        self.artist: Artist = game.hook("art")
        self.backs, self.cards = self.artist.backs(game), self.artist.cards(game)
        self._identity = game.name, language, tuple(self.backs), game.deck and game.deck.model_dump_json()

    def name(self, card: int) -> str:
        return self.artist.name(self.game, card, self.language)

    def face(self, card: int) -> Drawing:
        return self.artist.face(self.game, card, self.language)

    def back(self, season: int = 0) -> Drawing:
        return self.artist.back(season, self.language)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DeckArt) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


@lru_cache(maxsize=32)
def deck_svgs(art: DeckArt) -> dict[str, str]:
    """Each drawing as an SVG file, under `card-ID` or `back-SEASON`."""
    faces = {f"card-{card}": svg.document(art.face(card)) for card in art.cards}
    return faces | {f"back-{season}": svg.document(art.back(season)) for season in art.backs}
