"""Reads JSON and JSON Lines as people save them, in bounded memory."""

import json
import re
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import accumulate
from pathlib import Path
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import MAX_DEPTH
from sunwise.configs.machine import user_path

MAX_LINE = 4_000_000

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# An unclosed string matches to the end, so that no text is scanned twice.
_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[^"\[\]{}]++', re.DOTALL)


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a Unicode file, stripped, without the blank ones.

    A few names are too little to tell an old code page by, so a file in one is refused.
    """
    number = 0
    try:
        with user_path(path).open("rb") as file:
            text = TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "surrogateescape")
            while line := text.readline(MAX_LINE + 2):
                number += 1
                if len(line) > MAX_LINE + 1:
                    raise InputError(f"{path}, line {number} is longer than {MAX_LINE:,} characters")
                if _HALF_CHARACTER.search(line):
                    raise InputError(f"{path}, line {number} is not text in UTF-8; save the file as UTF-8")
                if line := line.replace("\N{BYTE ORDER MARK}", "").strip():  # joined files have several
                    yield number, line
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not text in UTF-8 or UTF-16; save it as UTF-8") from None


def parse_object(text: str, source: str) -> dict[str, Any]:
    """One JSON object, without repeated keys or deep nesting. `source` names it in errors."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                raise InputError(f"{source}: the key {key!r:.60} is repeated")
            mapping[key] = value
        return mapping

    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
    if any(depth > MAX_DEPTH for depth in depths):
        raise InputError(f"{source} has more than {MAX_DEPTH} levels")
    try:
        data = json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it ends too soon" if cut_off else f"{error.msg} at character {error.pos + 1}"
        raise InputError(f"{source}: not valid JSON: {cause}") from None
    except ValueError:
        raise InputError(f"{source} has a number with too many digits") from None
    if "\\u" in text and _HALF_CHARACTER.search(json.dumps(data, ensure_ascii=False)):
        raise InputError(f"{source} has an escape that is only half a character")
    if not isinstance(data, dict):
        raise InputError(f"{source} should hold a JSON object, not {data!r:.60}")
    return data
