"""A results file that only grows. A resumed job cuts nothing from it that it cannot show to be its own."""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import append_whole, new_path, writing

Mark = dict[str, int]  # a length in `bytes`, and the `crc32` of that much
START: Mark = {"bytes": 0, "crc32": 0}
_BLOCK = 1 << 20


def _read_on(file: BinaryIO, mark: Mark, end: int) -> Mark:
    """The mark at `end`, or at the end of a shorter file, from the one where the file stands."""
    size, crc = mark["bytes"], mark["crc32"]
    while block := file.read(min(_BLOCK, end - size)):
        size, crc = size + len(block), zlib.crc32(block, crc)
    return {"bytes": size, "crc32": crc}


class GrowingFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.written = START
        self._found = 0  # the file's length on resuming

    def create(self) -> None:
        with writing(new_path(self.path)):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)

    def discard(self) -> None:
        """Deletes the file, unless something else has written to it."""
        if self.path.is_file() and self.path.stat().st_size == self.written["bytes"]:
            self.path.unlink()

    def add(self, text: str) -> None:
        """Where the file already goes on, it must go on with this very text."""
        data, size = text.encode(errors="replace"), self.written["bytes"]
        there = self._compare(data) if size < self._found else 0
        append_whole(self.path, data[there:])
        self.written = {"bytes": size + len(data), "crc32": zlib.crc32(data, self.written["crc32"])}

    def _compare(self, data: bytes) -> int:
        """How much of `data` is in the file already."""
        with self.path.open("rb") as file:
            file.seek(self.written["bytes"])
            if data.startswith(there := file.read(len(data))):
                return len(there)
            rest = self.written["bytes"] + next(at for at, byte in enumerate(there) if byte != data[at])
            file.seek(0)
            line = next(number for number, text in enumerate(file, 1) if (rest := rest - len(text)) < 0)
        raise InputError(
            f"cannot resume: from line {line:,} on, {self.path} holds what this job did not write. "
            "It is left as it is; move those lines to another file and resume again, or choose a new folder"
        )

    def mark(self) -> Mark:
        """Where the file stands, once that much is safely on the disk."""
        with self.path.open("ab") as file:
            os.fsync(file.fileno())
        return self.written

    def go_back(self, mark: Mark, last_written: Mark | None) -> None:
        """Goes on from a checkpoint's `mark`.

        What follows it is dropped only if the file is just as the job left it. Otherwise `add` checks it.
        """
        if not mark["bytes"] and not self.path.exists():
            self.create()
        try:
            with self.path.open("r+b") as file:
                if _read_on(file, START, mark["bytes"]) != mark:
                    raise InputError(f"cannot resume: {self.path} was changed after the last checkpoint")
                self.written, self._found = mark, os.fstat(file.fileno()).st_size
                if self._found > mark["bytes"] and _read_on(file, mark, self._found) == last_written:
                    self._found = file.truncate(mark["bytes"])
        except OSError as error:
            raise InputError(f"cannot resume: {self.path}: {error.strerror}") from None
