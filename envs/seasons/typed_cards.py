"""Lists of Seasons' cards as people type them: in one text, an item to a line, or as a YAML list."""

import re
from dataclasses import dataclass
from typing import Any

from sunwise.configs.io.schema import is_list
from sunwise.envs.core.typed import NOTHING
from sunwise.envs.seasons.cards import card_words


def cards(value: Any) -> str:
    """One group of cards, with spaces between their codes."""
    parts = [part for part in value if part is not None] if is_list(value) else "" if value is None else value
    words = re.sub("[;«»\"“”„‘’']", " ", " ".join(card_words(parts))).split()
    if len(words) == 1 and words[0].lower() in NOTHING:
        return ""
    if any(re.search("[-–—…]|\\.\\.", word) for word in words):
        raise ValueError(
            f"{' '.join(words)!r:.60} has a dash or dots, but a range is not read; name every card"
        )
    return " ".join(words)


def _parts(value: Any) -> list[Any]:
    """The groups as they were typed. Semicolons part them, even inside a list."""
    if is_list(value) and all(isinstance(part, str) for part in value) and ";" in "".join(value):
        value = " ".join(value)
    if isinstance(value, str):
        return re.split(r" *;\s*|\n\s*", re.sub(r",\s*\n", " ", value.strip()))
    if value is not None and not is_list(value):
        raise ValueError(f"should be cards, as in 'C7 M12@winter W', not {value!r:.60}")
    return list(value or ())


def _are_single(value: Any, groups: list[str]) -> bool:
    """Whether this is a flat list of cards, such as [P3, P4, W, P6]."""
    is_flat = is_list(value) and all(isinstance(part, str) and ";" not in part for part in value)
    return is_flat and all(len(group.split()) == 1 for group in groups)


def melds(value: Any) -> list[str]:
    groups = list(map(cards, _parts(value)))
    return [" ".join(groups)] if _are_single(value, groups) else groups


@dataclass(frozen=True)
class Groups:
    """A group of cards for each seat."""

    groups: list[str]
    spare: int  # of the last ones, which are blank, and may come of a closing semicolon
    sure: int  # how many seats they show beyond doubt

    def fitted(self, seats: int) -> list[str]:
        return self.groups[: max(seats, len(self.groups) - self.spare)]


def by_seat(value: Any) -> Groups:
    parts = _parts(value)
    groups, blank = list(map(cards, parts)), [isinstance(part, str) and not part.strip() for part in parts]
    spare = len(parts) - max((at + 1 for at, is_blank in enumerate(blank) if not is_blank), default=0)
    named = len(parts) - spare
    # A stray semicolon, a wrapped line or a list of cards must not seat another player.
    is_wrapped = isinstance(value, str) and "\n" in value.strip() and value.count(";") < named - 1
    is_doubtful = any(blank[:named]) or is_wrapped or _are_single(value, groups)
    return Groups(groups, spare, 0 if is_doubtful else named)
