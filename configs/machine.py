"""What this process has to work with."""

import os
import re
import shlex
import sys


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def command_line(*words: object) -> str:
    """A command to print, quoted so that it can be pasted into this machine's shell."""
    texts = [str(word) for word in words]
    if sys.platform == "win32":  # cmd.exe knows no single quotes, and splits at & and the like
        return " ".join(text if re.fullmatch(r"[-\w=:./\\]+", text) else f'"{text}"' for text in texts)
    return shlex.join(texts)
