"""Writes results whole or not at all, and never over a file of the user's."""

import errno
import io
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sunwise.configs.errors import InputError
from sunwise.configs.machine import user_path

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
Contents = bytes | str | Callable[[BinaryIO], None]  # a function writes what is too large to hold


def is_draft(name: str, of: str) -> bool:
    """Whether a file's name is that of an unfinished write of the file `of`."""
    return bool(re.fullmatch(rf"\.{re.escape(of)}(\.[0-9a-f]{{8}})?\.draft", name))


@contextmanager
def _drafted(path: Path, data: Contents) -> Iterator[Path]:
    """A whole copy beside `path`, under a name that no other writer has, for the block to move into place.

    After that, it deletes the drafts that killed writers left.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with tempfile.TemporaryFile(dir=path.parent) if callable(data) else io.BytesIO() as whole:
            if callable(data):
                data(whole)  # this may take long, and a file with no name does not outlive a kill
            else:
                whole.write(data.encode() if isinstance(data, str) else data)
            whole.seek(0)
            with draft.open("xb") as file:
                shutil.copyfileobj(whole, file)
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
    for left in path.parent.glob(".*.draft"):
        if is_draft(left.name, path.name):
            with suppress(OSError):
                left.unlink()


def write_atomically(path: Path, data: Contents, old_to: Path | None = None) -> None:
    """Replaces a file so that a reader, or a crash, finds either the old one or the whole new one.

    With `old_to`, the old file moves there once the new one is safely on the disk.
    """
    with _drafted(path, data) as draft:
        if old_to:
            path.replace(old_to)
        draft.replace(path)


def write_unless_open(path: Path, data: Contents) -> bool:
    """`write_atomically` for a file that people look at meanwhile. Windows cannot replace an open one."""
    try:
        write_atomically(path, data)
    except PermissionError:
        return False
    return True


def append_whole(path: Path, data: bytes) -> None:
    """Adds to a file all of `data`, or on a full disk none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        size, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(size)
            raise


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal to write into an InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def new_path(name: str | Path) -> Path:
    """The path for a user's output file. Ask before slow work, so that a taken name is refused at once."""
    if os.path.lexists(path := user_path(name)):
        raise _taken(path)
    return path


def _taken(path: Path) -> InputError:
    return InputError(f"cannot write {path}: it already exists; choose another name")


def write_new(name: str | Path, data: Contents) -> Path:
    """Makes a user's output file, whole or not at all, and never over another."""
    path = new_path(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path.parent}: {error.strerror}") from None
    with writing(path), _drafted(path, data) as draft:
        try:
            path.touch(exist_ok=False)  # of two writers, the system lets only one do this
        except FileExistsError:
            raise _taken(path) from None
        try:
            draft.replace(path)
        except BaseException:
            path.unlink()
            raise
    return path


def new_folder(name: str | Path) -> Path:
    """`new_path` for a folder, which may exist if it is empty."""
    path = user_path(name)
    with writing(path):
        return path if path.is_dir() and not any(path.iterdir()) else new_path(path)


def write_folder(name: str | Path, files: Mapping[str, bytes | str]) -> Path:
    """Fills a new or empty folder with all of these files, by their paths in it, or with none."""
    folder = new_folder(name)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            for path, data in files.items():
                Path(draft, path).parent.mkdir(parents=True, exist_ok=True)
                Path(draft, path).write_bytes(data.encode() if isinstance(data, str) else data)
            if len(list(folder.iterdir())) > 1:  # another writer has come meanwhile
                raise _taken(folder)
            for entry in list(Path(draft).iterdir()):
                entry.rename(folder / entry.name)
    return folder
