"""Every drawing and name of a game's deck. Faces go by card id, and backs by season."""

from functools import lru_cache
from typing import Any

from sunwise.envs.art import svg
from sunwise.envs.art.shapes import Drawing
from sunwise.envs.fishing.art import cards as fishing_cards
from sunwise.envs.fishing.state import CARDS
from sunwise.envs.seasons.art import cards as seasons_cards
from sunwise.envs.seasons.cards import FACES


class DeckArt:
    """Two are equal if they draw alike, so that one can key a cache of pictures."""

    def __init__(self, game: Any, language: str = "en") -> None:
        self.game, self.language = game, language
        fishing = game.engine == "fishing"
        self._artist: Any = fishing_cards if fishing else seasons_cards
        self.backs = [0] if fishing else sorted(game.backs)
        self.cards = (
            list(range(CARDS)) if fishing else [FACES * b + face for b in self.backs for face in range(FACES)]
        )
        self._identity = game.name, language, tuple(self.backs), game.deck.model_dump_json()

    def name(self, card: int) -> str:
        return self._artist.name(self.game, card, self.language)

    def face(self, card: int) -> Drawing:
        return self._artist.face(self.game, card, self.language)

    def back(self, season: int = 0) -> Drawing:
        fishing = self._artist is fishing_cards
        return fishing_cards.back() if fishing else seasons_cards.back(season, self.language)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DeckArt) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


@lru_cache(maxsize=32)
def deck_svgs(art: DeckArt) -> dict[str, str]:
    """Each drawing as an SVG file, under `card-ID` or `back-SEASON`."""
    faces = {f"card-{card}": svg.document(art.face(card)) for card in art.cards}
    return faces | {f"back-{season}": svg.document(art.back(season)) for season in art.backs}
