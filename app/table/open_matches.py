"""The matches that pages can reach, each under an id. With a folder, they are saved as they go."""

import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from sunwise.app.table.match import Match
from sunwise.app.table.saved import Note, SavedMatches
from sunwise.app.table.words import RefusalError
from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import members
from sunwise.envs.records import Record

MAX_MATCHES = 64  # in memory
IDLE_SECONDS = 3600  # after which a match that is not saved may be closed to make room

log = logging.getLogger(__name__)


@dataclass
class _Open:
    match: Match | None = None  # until it is read from its file
    version: int | None = None  # of the file, as this server last wrote or read it
    unsaved: bool = True  # whether it has moves that no file has
    lock: Lock = field(default_factory=Lock)
    used: float = field(default_factory=time.monotonic)

    def is_spare(self) -> bool:
        lost = self.match is not None and self.unsaved and not self.match.view.over
        return not self.lock.locked() and (not lost or self.used < time.monotonic() - IDLE_SECONDS)


class OpenMatches:
    def __init__(self, folder: Path | None, resume: Callable[[Record, Note], Match]) -> None:
        """`resume` seats the agents of a match that is read from its file."""
        self._saved, self._resume = folder and SavedMatches(folder), resume
        self._open: dict[str, _Open] = {}
        self._lock = Lock()

    def _admit(self, key: str, entry: _Open) -> _Open:
        """When full, it closes the stalest match that is saved, finished or abandoned."""
        with self._lock:
            if key not in self._open and len(self._open) >= MAX_MATCHES:
                spare = [key for key, each in self._open.items() if each.is_spare()]
                if not spare:
                    raise RefusalError("full", 429)
                del self._open[min(spare, key=lambda key: self._open[key].used)]
            return self._open.setdefault(key, entry)

    def add(self, match: Match) -> str:
        """Opens a match and gives its id."""
        key = secrets.token_urlsafe(12)
        with (entry := self._admit(key, _Open(match))).lock:
            self._save(key, entry, match)
        return key

    @contextmanager
    def match(self, key: str) -> Iterator[Match]:
        """A match, for one request at a time. If that moves it on, it is saved."""
        if key not in self._open and not (self._saved and self._saved.stamp(key)):
            raise RefusalError("unknown_match", 404)
        with (entry := self._admit(key, _Open())).lock:
            entry.used = time.monotonic()
            match = self._latest(key, entry)
            turn = match.turn
            yield match
            if match.turn != turn and key in self._open:
                self._save(key, entry, match)

    def _latest(self, key: str, entry: _Open) -> Match:
        """Another server on the same folder may have moved the match on."""
        if self._saved and (version := self._saved.version(key)) not in (None, entry.version):
            try:
                note, record = self._saved.note(key), self._saved.record(key)
            except InputError as error:
                log.warning("%s", error)  # which may name cards of the match
                raise RefusalError("damaged") from None
            entry.match, entry.version, entry.unsaved = self._resume(record, note), version, False
        if entry.match is None:
            raise RefusalError("unknown_match", 404)
        return entry.match

    def _save(self, key: str, entry: _Open, match: Match) -> None:
        if not self._saved:
            return
        view = match.view
        shown = {"game": match.game.name, "names": match.names, "round": view.round, "totals": view.scores}
        result = {"over": view.over, "winners": members(view.record["winners"])}
        own = {name: getattr(match, name) for name in ("seat", "seed", "turn", "retry")}
        note = Note.parse(own | shown | result, key)
        try:
            with self._saved.locked():
                if self._saved.version(key) not in (None, entry.version):  # another server moved first
                    raise RefusalError("stale", 409)
                self._saved.write(key, match.record_so_far(), note)
                entry.version, entry.unsaved = self._saved.version(key), False
        except RefusalError:
            raise
        except InputError as error:  # play goes on, and the next move tries again
            log.warning("The match is not saved: %s", error)
            entry.unsaved = True

    def is_saved(self, key: str) -> bool | None:
        """None where matches are not saved at all."""
        entry = self._open.get(key)
        return entry is not None and not entry.unsaved if self._saved else None

    def close(self, key: str) -> None:
        """Forgets a match, and deletes its file."""
        with self._lock:
            entry = self._open.pop(key, _Open())
        with entry.lock:  # or a move in progress could write the file again
            if self._saved:
                self._saved.delete(key)

    def listing(self) -> list[dict[str, Any]]:
        return self._saved.listing() if self._saved else []
