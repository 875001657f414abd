"""What this process has to work with."""

import os
import re
import shlex
import sys
from pathlib import Path


def cores() -> int:
    """How many cores this process may use, given its affinity and its container's quota."""
    from loky import cpu_count  # slow to import, and most commands never ask

    return int(cpu_count())


def command_line(*words: object) -> str:
    """A command to print, quoted so that it can be pasted into this machine's shell."""
    texts = [str(word) for word in words]
    if sys.platform == "win32":  # cmd.exe knows no single quotes, and splits at & and the like
        return " ".join(text if re.fullmatch(r"[-\w=:./\\]+", text) else f'"{text}"' for text in texts)
    return shlex.join(texts)


def user_path(path: str | Path) -> Path:
    """A path with `~` expanded. An unknown `~name` stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
