"""Records as JSON Lines, a match to a line."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sunwise.configs.errors import InputError
from sunwise.configs.io.json_files import MAX_LINE, parse_object, read_lines
from sunwise.configs.io.schema import Schema, Whole, check_format, fold
from sunwise.configs.io.writing import append_whole, write_new, writing
from sunwise.configs.machine import user_path
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.registry import game_class
from sunwise.envs.records.record import Record, Round

FORMAT = 1


def _dealt(item: Any) -> Any:
    """A card id, which may be in quotes or have a point, or a deck of card names."""
    if isinstance(item, float) and item.is_integer():
        return int(item)
    if isinstance(item, bool) or not isinstance(item, int | str):
        raise ValueError(f"should be a card id or a deck of card names, not {item!r:.60}")
    return int(item) if isinstance(item, str) and item.strip().isdecimal() else item


class _Round(Schema):
    starter: Whole
    deal: list[Annotated[Any, BeforeValidator(_dealt)]]
    actions: list[Whole]
    scores: list[Whole] | None = None


class _Line(Schema):
    format: Annotated[Whole, Field(ge=1, le=FORMAT)]
    game: str
    version: Whole
    rules: dict[str, Any] = Field(default_factory=dict)
    names: list[str]
    finished: bool
    rounds: list[_Round]
    deck: dict[str, Any] | None = None


def read_records(path: str | Path) -> Iterator[Record]:
    """The file's matches, one at a time, each replayed first. An InputError names the first fault."""
    empty = True
    for number, text in read_lines(user_path(path)):
        where = f"{path}, line {number}"
        if text in ("[", "{"):
            raise InputError(f"{where}: this is JSON over many lines, but a record is one object on one line")
        data = parse_object(text, where)
        if "format" not in data and {"info", "record"} <= set(data):
            raise InputError(
                f"{path} is a KoiKoi-AI match; convert it with `sunwise import koikoi-ai PATH --out FILE`"
            )
        if not empty and "rounds" not in data and {"seat", "seed", "turn"} <= set(data):
            continue  # the note that follows the record in a match that the browser table saved
        check_format(data, FORMAT, where)
        line = _Line.parse(data, where)
        try:
            game = _game(game_class(line.game), line.version, json.dumps([line.rules, line.deck]))
            rounds = [Round(Deal(r.starter, r.deal), r.actions, r.scores) for r in line.rounds]
            record = Record(game, line.names, rounds, line.finished)
            record.check()
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        empty = False
        yield record
    if empty:
        raise InputError(f"{path} holds no records")


@lru_cache(maxsize=8)
def _game(kind: type[Game], version: int, rules_and_deck: str) -> Game:
    """Lines with equal rules share one Game, which costs more to build than a match does to replay."""
    rules, deck = json.loads(rules_and_deck)
    if version != kind.version:
        raise InputError(
            f"this is {kind.name} version {version}, but this Sunwise plays version {kind.version}"
        )
    if any(fold(key) == "deck" and value is not None for key, value in rules.items()):
        raise InputError("rules: a record cannot name a deck file; the deck's data goes under the key `deck`")
    return kind(deck, **rules)


def as_line(record: Record) -> str:
    """The record as a line of a file, with its line break."""
    game = record.game
    data = {
        "format": FORMAT,
        "game": game.name,
        "version": game.version,
        "rules": game.options.model_dump(mode="json", exclude={"deck"}),
        "names": record.names,
        "finished": record.finished,
        "rounds": [
            {"starter": deal.starter, "deal": deal.cards, "actions": actions, "scores": scores}
            for deal, actions, scores in record.rounds
        ],
    }
    if game.has_custom_deck:
        data["deck"] = game.deck.model_dump(mode="json", exclude_defaults=True)
    line = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    if len(line) > MAX_LINE:
        raise InputError(f"a match of {len(record.actions):,} moves is too long for a record")
    return line + "\n"


@contextmanager
def record_writer(path: str | Path) -> Iterator[Callable[[Record], None]]:
    """Makes a new file, and gives a function that adds a record to it. A file left empty is removed."""
    made, written = write_new(path, b""), False

    def write(record: Record) -> None:
        nonlocal written
        with writing(made):
            append_whole(made, as_line(record).encode(errors="replace"))
        written = True

    try:
        yield write
    finally:
        if not written:
            made.unlink(missing_ok=True)


def write_records(path: str | Path, records: Iterable[Record]) -> int:
    """Writes a new file, never over an old one, and counts the records."""
    count = 0
    with record_writer(path) as write:
        for record in records:
            write(record)
            count += 1
    return count
