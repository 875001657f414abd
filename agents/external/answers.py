"""Reads a move from an answer in free text, as a language model or a person gives it."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from sunwise.configs.io.schema import AnyCase

Language = Annotated[Literal["en", "ru"], AnyCase]

_THOUGHTS = re.compile(r"^.*</think>|<think>.*$", re.DOTALL)
_MARKED = re.compile(r"\b(?:move|action|answer|ход|ответ)[\s*_\"']*[:=](.*)", re.IGNORECASE)
_CHOSEN = re.compile(
    r"\b(?:move|action|option|number|choose|pick|answer|choice|ход|номер|вариант|выбираю)"
    r"(?: is| be)?[\s*_#№\[(]+(\d{1,6})\b",
    re.IGNORECASE,
)


def _plain(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold().replace("ё", "е"))) + " "


def _named(text: str, moves: Mapping[int, str]) -> set[int]:
    """The moves whose words it holds, with or without what they have in parentheses."""
    text = _plain(text)
    for wording in (lambda words: words), (lambda words: re.sub(r"\(.*?\)", "", words)):
        if found := {action for action, words in moves.items() if _plain(wording(words)) in text}:
            return found
    return set()


def chosen_move(answer: str, moves: Mapping[int, str]) -> int | None:
    """The one of `moves` that the answer gives, by its number or its words; None if none, or several.

    The last `Move: …` decides. A number that comes first there, or in the answer, is the move's. Elsewhere
    numbers are mostly months and points, so one counts only after a word such as "move" or "choose".
    """
    answer = _THOUGHTS.sub("", answer)
    marked = _MARKED.findall(re.sub(r"([:=][*_]*)\s*\n\s*", r"\1 ", answer))
    text = marked[-1] if marked else answer
    if (first := re.match(r"[\W_]*?(-?\d{1,6})(?![.,]?\w)(.*)", text, re.DOTALL)) and (
        marked or not re.search(r"^\W*\d", first[2].partition("\n")[2], re.MULTILINE)
    ):
        found = {int(first[1])}
    else:
        found = _named(text, moves) or {int(number) for number in _CHOSEN.findall(text)}
    return found.pop() if len(found) == 1 and found <= moves.keys() else None
