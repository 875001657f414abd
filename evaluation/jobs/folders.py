"""A long job's folder: one process at a time, and only the job that began there."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import check_format
from sunwise.configs.io.writing import NO_ROOM, is_draft

LOCK = ".lock"
IGNORED = "SUNWISE_IGNORE_EDITS"  # names modules, or `module:name`, whose changes stop no job from resuming


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so none is ever stale."""
    lock = FileLock(folder / LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder} is in use by another process") from None
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def _check_contents(folder: Path, marker: str, resume: bool) -> None:
    if (folder / marker).is_file():
        if not resume:
            raise InputError(
                f"{folder} already exists and is not empty; add --resume to go on, or choose another folder"
            )
    elif folder.is_dir() and not all(
        path.name == LOCK or is_draft(path.name, marker) for path in folder.iterdir()
    ):
        nothing = f", and has no {marker} to resume from" if resume else ""
        raise InputError(f"{folder} already exists and is not empty{nothing}; choose another folder")


def check_folder(folder: Path, marker: str, resume: bool) -> None:
    """Refuses what `held_folder` would, ahead of slow preparations, and leaves others' folders untouched."""
    if (folder / LOCK).exists():
        with _locked(folder):
            pass
    _check_contents(folder, marker, resume)


@contextmanager
def held_folder(folder: Path, marker: str, resume: bool) -> Iterator[None]:
    """Locks a folder that is new or empty, or with `resume` one that holds `marker`, the job's first file."""
    check_folder(folder, marker, resume)
    with _locked(folder):
        _check_contents(folder, marker, resume)
        try:
            yield
        except PermissionError as error:
            raise InputError(
                f"cannot write {error.filename2 or error.filename}: {error.strerror}. What was saved "
                "is intact; close any program that has the file open, and resume"
            ) from None
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            raise InputError(
                f"cannot write in {folder}: {error.strerror}. What was saved is intact; make room, and resume"
            ) from None


def read_json(path: Path, newest: int) -> dict[str, Any]:
    """One of a folder's own JSON files, of a format up to `newest`."""
    try:
        data = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is missing or damaged: {error}") from None
    check_format(data, newest, str(path))
    return data


def changes(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> list[str]:
    """Each key that differs, in words."""
    found = []
    for key in {**old, **new}:
        was: Any = old.get(key)
        now: Any = new.get(key)
        if key == "code" and not prefix:
            found += [] if was is None else _code_changes(was, now)  # release 0.2.0 noted no code
        elif isinstance(was, dict) and isinstance(now, dict):
            found += changes(was, now, f"{prefix}{key}.")
        elif was != now:
            was, now = (json.dumps(value, ensure_ascii=False) for value in (was, now))
            found.append(f"{prefix}{key} was {was} and is now {now}")
    return found


def _code_changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """By module. The keys are `module:name`, or a program's file."""
    ignored = os.environ.get(IGNORED, "").replace(",", " ").split()
    names: dict[str, list[str]] = defaultdict(list)
    for place in {**old, **new}:
        module, name = place.rpartition(":")[::2] if ":" in place else (place, "")
        if old.get(place) != new.get(place) and not {place, module} & set(ignored):
            names[module].append(place if name else module)
    return [
        f"the code or data of {module} has changed "
        f"(if that cannot bear on the results, set {IGNORED}={module if places[5:] else ','.join(places)})"
        for module, places in names.items()
    ]


def refuse_changes(folder: Path, found: list[str], advice: str = "") -> None:
    if found:
        raise InputError(f"cannot resume {folder} with other settings: {'; '.join(found)}{advice}")
