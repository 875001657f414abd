"""Matches on disk, a file for each, so that they outlive the server.

A file has two lines of JSON: the match's record, and a note of what else the table needs.
"""

import json
import logging
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import Field

from sunwise.configs.errors import InputError
from sunwise.configs.io.json_files import parse_object, read_lines
from sunwise.configs.io.schema import Schema, Whole, check_format
from sunwise.configs.io.writing import write_atomically, writing
from sunwise.configs.machine import user_path
from sunwise.envs.records import Record, as_line, read_records

FORMAT = 2  # which added `retry`
LISTED = 200  # of the latest matches
_KEY = re.compile(r"[\w-]{1,64}", re.ASCII)  # so that no request can lead outside the folder

log = logging.getLogger(__name__)


class Retry(Schema):
    """Where a match that tries a position again took over."""

    move: Annotated[Whole, Field(ge=1)]  # the first action that was made anew, from 1
    original: str | None  # the id of the match that it came from, unless that was a file's


class Note(Schema):
    format: Annotated[Whole, Field(ge=1, le=FORMAT)] = FORMAT
    seat: Annotated[Whole, Field(ge=0)]
    seed: Annotated[Whole, Field(ge=0)]  # which deals the rounds to come
    turn: Annotated[Whole, Field(ge=0)]
    retry: Retry | None = None
    # The rest repeats the record, which cannot be read until its game is compiled.
    game: str
    names: list[str]
    round: Whole
    totals: list[Whole]
    over: bool
    winners: list[Whole]


def usual_folder() -> Path:
    chosen = os.environ.get("SUNWISE_DATA_DIR")
    return (user_path(chosen) if chosen else user_data_path("sunwise", appauthor=False)) / "matches"


class SavedMatches:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._damaged: set[Path] = set()  # each is reported once

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.match"

    def stamp(self, key: str) -> int | None:
        """When a match was last written, in nanoseconds; None if there is no such match."""
        try:
            return self._path(key).stat().st_mtime_ns if _KEY.fullmatch(key) else None
        except OSError:
            return None

    def version(self, key: str) -> int | None:
        """A checksum of a match's file, since two writes may fall within one tick of the clock."""
        try:
            return zlib.crc32(self._path(key).read_bytes()) if _KEY.fullmatch(key) else None
        except OSError:
            return None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Other servers on this folder wait, so that none writes between a look at a file and its change."""
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.folder.resolve()}.lock"):
                yield

    def write(self, key: str, record: Record, note: Note) -> None:
        with writing(path := self._path(key)):
            self.folder.mkdir(parents=True, exist_ok=True)
            text = as_line(record) + json.dumps(note.model_dump(), ensure_ascii=False) + "\n"
            write_atomically(path, text.encode(errors="replace"))

    def note(self, key: str) -> Note:
        path = self._path(key)
        lines = [text for _, text in read_lines(path)]
        if len(lines) != 2:
            raise InputError(f"{path} should have two lines, a record and a note, not {len(lines)}")
        data = parse_object(lines[1], f"{path}, the note")
        check_format(data, FORMAT, str(path))
        return Note.parse(data, f"{path}, the note")

    def record(self, key: str) -> Record:
        return next(read_records(self._path(key)))

    def delete(self, key: str) -> None:
        if self.stamp(key) is not None:
            with writing(self._path(key)):
                self._path(key).unlink(missing_ok=True)

    def listing(self) -> list[dict[str, Any]]:
        """The latest first. A row holds nothing hidden, so it has no seed."""
        stamps = {
            path.stem: stamp for path in self.folder.glob("*.match") if (stamp := self.stamp(path.stem))
        }
        rows = []
        for key in sorted(stamps, key=stamps.__getitem__, reverse=True)[:LISTED]:
            try:
                shown = self.note(key).model_dump(exclude={"format", "seed", "turn"})
                rows.append({"id": key, "time": stamps[key] // 10**6, **shown})
            except InputError as error:
                if self._path(key) not in self._damaged:
                    self._damaged.add(self._path(key))
                    log.warning("A saved match is passed over: %s", error)
        return rows
