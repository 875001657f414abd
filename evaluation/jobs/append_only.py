"""A results file that only grows, and that a resumed job cuts back to its checkpoint."""

import os
import zlib
from pathlib import Path

from sunwise.configs.errors import InputError
from sunwise.configs.files import append_whole

_BLOCK = 1 << 20


class GrowingFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = self._crc = 0

    def create(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
        except OSError as error:
            cause = "it already exists; choose another name" if self.path.exists() else error.strerror
            raise InputError(f"cannot write {self.path}: {cause}") from None

    def add(self, text: str) -> None:
        data = text.encode(errors="replace")
        append_whole(self.path, data)
        self.size, self._crc = self.size + len(data), zlib.crc32(data, self._crc)

    def mark(self) -> dict[str, int]:
        """Where the file stands, once that much is safely on the disk."""
        with self.path.open("ab") as file:
            os.fsync(file.fileno())
        return {"bytes": self.size, "crc32": self._crc}

    def go_back(self, mark: dict[str, int] | None) -> None:
        """Drops what was added after `mark`, which will be added again. None marks the start."""
        size, crc = (mark["bytes"], mark["crc32"]) if mark else (0, 0)
        if not size and not self.path.exists():
            self.create()
        try:
            with self.path.open("r+b") as file:
                while block := file.read(min(_BLOCK, size - self.size)):
                    self.size, self._crc = self.size + len(block), zlib.crc32(block, self._crc)
                if (self.size, self._crc) != (size, crc):
                    raise InputError(f"cannot resume: {self.path} was changed after the last checkpoint")
                if file.read(1):
                    file.truncate(size)
        except OSError as error:
            raise InputError(f"cannot resume: {self.path}: {error.strerror}") from None
