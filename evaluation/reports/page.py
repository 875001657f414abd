"""A report as one HTML file: its conclusion, its sections, and the meaning of the terms that it uses."""

import base64
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from sunwise.configs.io.writing import write_atomically
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.reports.glossary import NAMES

# A number, and what may follow it: an interval, and a short remark in parentheses.
_FIGURE = re.compile(r"(?P<value>[-+−]?[\d∞][\d,.]*%?|-)(?: (?P<ends>\[.*\]))?(?: (?P<remark>\(\w+\)))?")
# Widths, in digits.
_LONGEST_WORD = 20  # a longer one, such as a path, is broken
_SENTENCE = 22  # the least for a column of sentences
_PADDING = 2.3


class _Column(NamedTuple):
    name: str
    figures: bool  # whether it holds numbers, which align right, or text, which wraps and aligns left
    width: int  # the least that it needs


def _text_width(text: str) -> int:
    longest = min(max(map(len, text.split()), default=0), _LONGEST_WORD)
    return math.ceil(max(1.1 * longest, min(len(text) / 3, _SENTENCE)))


def _column(name: str, cells: Sequence[str], first: bool) -> _Column:
    filled = [cell for cell in cells if cell]
    numbers = [found for cell in filled if (found := _FIGURE.fullmatch(cell))]
    widths = [_text_width(cell) for cell in (name, *filled) if not _FIGURE.fullmatch(cell)]
    for found in numbers:  # an interval can go under its value, and is in smaller type
        widths += [len(found["value"]) + 1, math.ceil(0.85 * len(found["ends"] or ""))]
    return _Column(name, not first and 2 * len(numbers) > len(filled), max(widths, default=0))


def _columns(section: TextTable) -> list[_Column]:
    return [
        _column(name, [row[at] for row in section.rows], first=not at)
        for at, name in enumerate(section.header)
    ]


def _least_width(columns: Sequence[_Column]) -> int:
    """On a narrower page, the table's rows are shown as lists."""
    return math.ceil(sum(column.width for column in columns) + _PADDING * max(len(columns) - 1, 0))


def _mentions(text: str, term: str) -> bool:
    """In any letter case, and in the plural. A final N stands for a number, as in `threshold-N`."""
    pattern = re.sub(r"N$", r"\\d+", re.escape(term)) + (r"(e?s)?\b" if term[-1].isalnum() else "")
    return bool(re.search(rf"(?<!\w){pattern}", text, re.IGNORECASE))


def terms_in(text: str, terms: Mapping[str, str]) -> dict[str, str]:
    """The terms that the text uses, and those that their meanings use, in alphabetical order."""
    used: set[str] = set()
    while new := {term for term in terms.keys() - used if _mentions(text, term)}:
        used |= new
        text = "\n".join(terms[term] for term in new)
    return {term: terms[term] for term in sorted(used, key=str.casefold)}


def write_page(
    path: Path,
    kind: str,
    heading: str,
    conclusion: Sequence[str],
    sections: Sequence[TextTable],
    terms: Mapping[str, str],
) -> None:
    """Writes a page that needs no other file. All that it is given is shown as text, never as markup.

    Args:
        kind: what it reports on, such as "tournament".
        conclusion: its first paragraphs, the main one first.
        terms: meanings by term. The page ends with those that its text uses.
    """
    texts = [heading, *conclusion]
    for section in sections:
        texts += [section.title, section.note, *section.header, *map("\n".join, section.rows)]
    template = jinja2.Template(
        Path(__file__).with_name("report.html.jinja").read_text("utf-8"), autoescape=True, trim_blocks=True
    )
    tables = [_columns(section) for section in sections]
    page = template.render(
        kind=kind,
        heading=heading,
        conclusion=conclusion,
        sections=list(zip(sections, tables, map(_least_width, tables), strict=True)),
        names={name: NAMES[name] for name in NAMES if _mentions("\n".join(conclusion), name)},
        terms=terms_in("\n".join(texts), terms),
        as_figure=_FIGURE.fullmatch,
        inline=lambda image: base64.b64encode(image).decode(),
    )
    write_atomically(path, page)
