"""The page's English phrases, for refusals, the terminal and GIF captions."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.envs.labels import capitalised, labels

STATIC = Path(__file__).parent / "static"

Event = dict[str, Any]  # a `verb`, and the seats and cards that its phrases mention


@cache
def page_words(name: str) -> dict[str, str]:
    """One of the page's files of phrases, such as `ru` or `rules-en`."""
    return json.loads((STATIC / "words" / f"{name}.json").read_text(encoding="utf-8"))


def _english() -> dict[str, str]:
    return page_words("en")


def page_labels(language: str) -> dict[str, str]:
    """The catalogue of labels. On the page, all but a choice stand at the start of a line."""
    words = labels(language)
    return {key: text if key.startswith("choice.") else capitalised(text) for key, text in words.items()}


def phrase(key: str, game: str = "", language: str = "en") -> str:
    """A game may have words of its own, as Koi-Koi has for the call."""
    return page_words(language).get(f"{key}@{game}") or page_words(language)[key]


def in_words(tense: str, event: Event, game: str, names: Sequence[str], name: Callable[[int], str]) -> str:
    """An event as a move to make (the tense `do`) or a line of the log (`did`)."""
    fields: dict[str, str] = {key: names[event[key]] for key in ("seat", "owner") if key in event}
    for key in "cards", "took", "dug":
        months = event.get("stands", []) if key == "cards" else []
        marks = [f" as {month}" if month else "" for month in months] or [""] * len(event.get(key, []))
        fields[key] = ", ".join(
            name(card) + mark for card, mark in zip(event.get(key, []), marks, strict=True)
        )
    key = f"{tense}.{event['verb']}"
    own = event.get("own") and f"{key}.own" in _english()  # of the mover's own stock or meld
    text = phrase(f"{key}.own" if own else key, game).format(**event | fields)
    return phrase("do.dig_then").format(**fields) + text if "dug" in event else text


def endings_in_words(pad: Event, game: str, names: Sequence[str]) -> list[str]:
    """Why a round ended as it did."""
    return [
        phrase(f"ended.{each['topic']}", game).format(seat=names[each.get("seat", 0)])
        for each in pad["endings"]
    ]


class RefusalError(InputError):
    """A request that changed nothing. The page translates `code`; `cause` may tell other callers more."""

    def __init__(self, code: str, status: int = 422, cause: str = "") -> None:
        super().__init__(cause or _english().get(f"no.{code}", code))
        self.code, self.status = code, status
