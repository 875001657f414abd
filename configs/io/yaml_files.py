"""Reads YAML as people save it, and writes results without losing any.

Every scalar stays text until a schema gives it a type. YAML's own guesses would read `010` as 8,
`1:30` as 90 and `3e-4` as a word.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml

from sunwise.configs import DECKS, FOLDER, RECIPES
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import BeforeComma, Schema, check_format, comma_advice
from sunwise.configs.io.typos import check_scalar, explained, lines_of, tidied
from sunwise.configs.machine import user_path

MAX_BYTES = 100_000
MAX_DEPTH = 20
MAX_VALUES = 10_000  # after aliases are expanded
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp1252", "cp866"]
_QUICK_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # its error messages say less
_AFTER_COMMA = re.compile(r",(\d+(?:[eE][-+]?\d+)?)(?=\s*[,\]}#])")
S = TypeVar("S", bound=Schema)


def read_text(path: Path, most: int = MAX_BYTES) -> str:
    """The text of a file that someone has typed."""
    try:
        with user_path(path).open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most:
        raise InputError(f"{path} is larger than {most:,} bytes")
    import chardet  # slow to import, and shipped files need no judging

    try:
        return data.decode(chardet.detect(data, include_encodings=_ENCODINGS)["encoding"] or "utf-8")
    except UnicodeError:
        raise InputError(f"{path} is not text in an encoding that Sunwise reads; save it as UTF-8") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """A file of `key: value` lines as dictionaries, lists, text and None."""
    shipped = path.parent in (FOLDER, DECKS, RECIPES) and path.is_file()
    text = path.read_text("utf-8-sig") if shipped else read_text(path)
    data = parse_yaml(text, str(path), shipped=shipped and path.parent == DECKS)
    if not isinstance(data, dict):
        raise InputError(f"{path} should hold `key: value` lines, with a space after each colon")
    return data


def read_deck(source: Path | Mapping[str, Any], schema: type[S], newest: int) -> S:
    """A deck, from its file or from that file's contents."""
    data, name = (read_yaml(source), str(source)) if isinstance(source, Path) else (source, "deck")
    check_format(data, newest, name)
    return schema.parse(data, name)


def parse_yaml(text: str, source: str, shipped: bool = False) -> Any:
    """One YAML document. `source` names it in errors. A `shipped` one needs no guards, only speed."""
    values = 0

    def build(node: yaml.Node, depth: int) -> Any:
        nonlocal values
        values += 1
        _check_size(depth, values, source)
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":null"):
                return None
            return node.value.strip() if shipped else _scalar(node, text, source)
        if isinstance(node, yaml.SequenceNode):
            return [build(item, depth + 1) for item in node.value]
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = build(key_node, depth + 1)
            where = f"{source}, line {key_node.start_mark.line + 1}"
            if not isinstance(key, str):
                raise InputError(f"{where}: a key should be a word")
            if key in mapping:
                raise InputError(f"{where}: the key {key!r} is repeated")
            mapping[key] = value = build(value_node, depth + 1)
            if isinstance(value, BeforeComma):  # in braces, the rest of the number would become a key
                raise InputError(f"{where}: {key}: {comma_advice(f'{value},{value.after}')}")
        return mapping

    text = text if shipped else tidied(text, source)
    try:
        if not shipped:
            _screen(text, source)
        root = yaml.compose(text, Loader=_QUICK_LOADER if shipped else yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise explained(error, text, source) from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two from an escape that is no character
        raise InputError(f"{source} holds characters that are not text") from None
    return None if root is None else build(root, 0)


def _scalar(node: yaml.ScalarNode, text: str, source: str) -> str:
    """A scalar's text, marked if it may be the first half of a number that a comma has parted."""
    check_scalar(node, source)
    if lines := lines_of(node, text):
        return lines
    after = _AFTER_COMMA.match(text, node.end_mark.index)
    if not after or node.style or not re.fullmatch(r"[-+\N{MINUS SIGN}]?\d+", node.value):
        return str(node.value).strip()
    first = BeforeComma(node.value)
    first.after = after[1]
    return first


def _check_size(depth: int, values: int, source: str) -> None:
    if depth > MAX_DEPTH or values > MAX_VALUES:
        raise InputError(f"{source} has more than {MAX_DEPTH} levels or {MAX_VALUES:,} values")


def _screen(text: str, source: str) -> None:
    """Stops early at a huge document."""
    depth = 0
    for values, event in enumerate(yaml.parse(text, Loader=yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        _check_size(depth, values, source)


def assignments(values: Mapping[str, Any]) -> list[str]:
    """The words that `parse_assignments` would read as these values."""
    texts = (value if isinstance(value, str) else json.dumps(value) for value in values.values())
    return [f"{key}={text}" for key, text in zip(values, texts, strict=True)]


def parse_assignments(items: list[str], flag: str) -> dict[str, Any]:
    """`KEY=VALUE` words from the command line. A value in [] or {} is read as YAML."""
    values: dict[str, Any] = {}
    for item in items:
        is_share = item.strip().lower().startswith("opponents.")  # an agent's own settings have = too
        key, equals, value = (part.strip() for part in (item.rpartition if is_share else item.partition)("="))
        if not key or not equals:
            raise InputError(f"{flag} takes KEY=VALUE, not {item!r}")
        if key in values:
            raise InputError(f"{flag} sets {key!r} twice")
        if value.count("[") > value.count("]") and value.startswith("["):
            raise InputError(f"{flag} {item}: the list is not closed; put quotes around one with spaces")
        structured = value.startswith(("[", "{")) or value == "null"
        values[key] = parse_yaml(value, f"{flag} {key}") if structured else value
    return values
