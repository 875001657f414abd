"""Reasons as facts, and their sentences in each language. `reasons.yaml` has the words."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sunwise.agents.search.rollouts import Move
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.yaml_files import read_yaml

LANGUAGES = ("en", "ru")
WORSE, BETTER = 0, 1  # the order of every pair


class Words(NamedTuple):
    """A name in each of LANGUAGES, and the cards or the combination that it stands for."""

    en: str
    ru: str
    ids: tuple[int, ...] = ()

    @classmethod
    def listing(cls, names: list["Words"]) -> "Words":
        def joined(parts: list[str], last: str) -> str:
            return f" {last} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))

        english, russian = [name.en for name in names], [f"«{name.ru}»" for name in names]
        return cls(joined(english, "and"), joined(russian, "и"), sum((name.ids for name in names), ()))


class Count(int):
    """`{count:card/cards}` adds the noun in the form that the number takes. Russian has three."""

    def __format__(self, spec: str) -> str:
        forms, ones, tens = spec.split("/"), abs(self) % 10, abs(self) % 100 // 10
        if len(forms) == 3:
            return f"{int(self)} {forms[2 if tens == 1 or not 0 < ones < 5 else ones > 1]}"
        return f"{int(self)} {forms[self != 1]}" if spec else str(int(self))


class Share(float):
    """A sampled chance, which is never printed as none or all. Its format is the number of decimals."""

    def __format__(self, spec: str) -> str:
        digits = int(spec or 0)
        step = 10.0 ** -(2 + digits)
        if step <= self <= 1 - step:
            return f"{float(self):.{digits}%}"
        return f"<{step:.{digits}%}" if self < step else f">{1 - step:.{digits}%}"


@cache
def phrases() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("reasons.yaml"))


@dataclass(frozen=True)
class Fact:
    """A key of `reasons.yaml`, and what its words name. A `pair` is a figure after each of two moves."""

    key: str
    names: dict[str, Any] = field(default_factory=dict)
    pair: tuple[Any, Any] | None = None

    @property
    def is_active(self) -> bool:
        return phrases()[self.key].get("active", False)

    def text(self, language: str, side: int, common: dict[str, str]) -> str:
        def worded(value: Any) -> Any:
            if isinstance(value, Fact):
                return value.text(language, side, common)
            return getattr(value, language) if isinstance(value, Words) else value

        entry, fields = phrases()[self.key], {name: worded(value) for name, value in self.names.items()}
        if self.pair:
            fields |= {"this": self.pair[side], "that": self.pair[1 - side]}
        return entry.get(("against", "for")[side], entry)[language].format(**common | fields)


class Reason(NamedTuple):
    """What a move does with these cards that another does not, and the figures that bear it out."""

    facts: tuple[Fact, ...]
    figures: tuple[Fact, ...]
    moves: tuple[Move, Move]  # the worse and the better
    side: int = WORSE  # the one that it is told beside
    other: Fact = Fact("better_move")  # what the other one is called
    subject: Fact = Fact("this_move")

    def _sentences(self, facts: tuple[Fact, ...], language: str) -> str:
        if language not in LANGUAGES:
            raise InputError(unknown("language", language, LANGUAGES))
        common = {name: getattr(self, name).text(language, self.side, {}) for name in ("subject", "other")}
        sentences = (fact.text(language, self.side, common) for fact in facts)
        text = " ".join(each[0].upper() + each[1:] for each in sentences)
        return re.sub(r"(?<=\d)\.(?=\d)", ",", text) if language == "ru" else text

    def plain(self, language: str = "en") -> str:
        """The reason without its figures."""
        return self._sentences(self.facts, language)

    def evidence(self, language: str = "en") -> str:
        """Its figures alone."""
        return self._sentences(self.figures, language)

    def text(self, language: str = "en") -> str:
        """The reason in words, in English (`en`) or Russian (`ru`)."""
        return self._sentences(self.facts + self.figures, language)

    def __str__(self) -> str:
        return self.text()
