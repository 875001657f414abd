"""A view as text for a language model or a person. Its rules are in the words of the page's own help."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import page_labels, page_words
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import Game, View
from sunwise.envs.art.artist import Board
from sunwise.envs.art.boards import read_board
from sunwise.envs.art.calendar import LANGUAGES
from sunwise.envs.core.events import Event

_OF_THE_PAGE = ("take_back",)  # topics that are no rules of the game


@cache
def _phrases(language: str) -> dict[str, str]:
    own = {key: words[language] for key, words in read_yaml(Path(__file__).with_suffix(".yaml")).items()}
    return page_words(language) | page_words(f"rules-{language}") | page_labels(language) | own


class Prompter(ABC):
    """The `prompter` hook. An engine words its scoring, its position and its actions."""

    version = 1  # rises whenever the text of some prompt changes, since scores depend on it

    def __init__(self, game: Game, language: str) -> None:
        if language not in LANGUAGES:
            raise InputError(unknown("language", language, LANGUAGES))
        self.game: Any = game
        self.language, self.artist = language, game.hook("art")

    @abstractmethod
    def scoring(self) -> list[str]:
        """Lines on what scores."""

    @abstractmethod
    def position(self, view: Any, board: Board) -> list[str]: ...

    @abstractmethod
    def move(self, view: Any, action: int) -> str:
        """A legal action of this view."""

    def say(self, key: str, **fields: object) -> str:
        """A game may have words of its own."""
        phrases = _phrases(self.language)
        return (phrases.get(f"{key}@{self.game.name}") or phrases[key]).format(**fields)

    def word(self, prefix: str, name: str) -> str:
        """The name itself, if a user's deck brought it."""
        return _phrases(self.language).get(f"{prefix}.{name}", name)

    def card(self, card: int) -> str:
        return self.artist.name(self.game, card, self.language)

    def listed(self, items: Iterable[str]) -> str:
        return ", ".join(items) or self.say("prompt.nothing")

    def cards(self, cards: Iterable[int]) -> str:
        return self.listed(map(self.card, cards))

    def seat(self, view: View, seat: int) -> str:
        return self.say("prompt.you" if seat == view.seat else "prompt.rival", number=seat + 1)

    def told(self, view: View, event: Event, **fields: object) -> str:
        """An event of this round, or nothing for one that the position shows anyway."""
        if (key := f"prompt.did.{event.kind}") not in _phrases(self.language):
            return ""
        seat = "" if event.seat is None else self.seat(view, event.seat)
        return self.say(key, seat=seat, cards=self.cards(event.cards), **fields)

    def _rules(self) -> list[str]:
        topics = moves_of(self.game).topics(self.game)
        return [
            f"{self.say(f'topic.{topic}')}: {self.say(f'learn.{topic}', **figures)}"
            for topic, figures in topics.items()
            if topic not in _OF_THE_PAGE
        ]

    def _history(self, view: View) -> list[str]:
        """Each earlier round's points, and all of this one."""
        lines: list[str] = []
        this_round: Sequence[Event] = ()
        for at, event in enumerate(view.history):
            if event.kind in ("deal", "position"):
                this_round, number = view.history[at:], event.value if event.kind == "deal" else view.round
            elif event.kind == "score" and event.seat is not None:
                if not event.seat:
                    lines.append(self.say("prompt.round_scored", round=number))
                lines[-1] += f"{';' * bool(event.seat)} {self.seat(view, event.seat)} {event.value:+d}"
        lines.append(self.say("prompt.this_round", round=view.round))
        return lines + [f"- {text}" for event in this_round if (text := self.told(view, event))]

    def moves(self, view: View) -> dict[int, str]:
        return {action: self.move(view, action) for action in view.legal_actions}

    def _question(self, view: View) -> list[str]:
        return [
            *(f"{action}: {words}" for action, words in self.moves(view).items()),
            "",
            self.say("prompt.ask"),
        ]

    def rules(self) -> str:
        """The part that is the same all through a match. It comes first, so that servers can cache it."""
        title = self.word("game", self.game.name)
        parts = {"rules": self._rules(), "scoring": self.scoring()}
        return (
            f"{self.say('prompt.opening', game=title, players=self.game.players)}\n\n{self._sections(parts)}"
        )

    def situation(self, view: View) -> str:
        parts = {"history": self._history(view), "position": self.position(view, read_board(view))}
        return self._sections(parts | ({"moves": self._question(view)} if view.legal_actions else {}))

    def _sections(self, parts: dict[str, list[str]]) -> str:
        return "\n\n".join(
            "\n".join([f"## {self.say(f'prompt.{key}')}", *lines]) for key, lines in parts.items()
        )

    def prompt(self, view: View) -> str:
        return f"{self.rules()}\n\n{self.situation(view)}"

    def retry(self, view: View) -> str:
        """What follows an illegal answer."""
        return "\n".join([self.say("prompt.illegal"), *self._question(view)])
