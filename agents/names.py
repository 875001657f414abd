"""Reads an agent's name: whether it is built in, a path or a program, and what its settings are."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

from sunwise.configs.io.schema import fold
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.configs.machine import user_path

BASELINES = ("random", "greedy", "heuristic")
LEVELS = ("easy", "medium", "hard", "expert")
BUILT_IN = (*BASELINES, "search", "ppo", *LEVELS)
PROGRAM = "exec:"
_PROGRAM_SETTING = re.compile(r"\s*(timeout|calls|stateful)\s*=", re.IGNORECASE)


def split_name(name: str) -> tuple[str, dict[str, Any]]:
    """An agent's name and its settings. A path or a command may itself hold commas."""
    parts = name.strip().split(",")
    if is_program(name):
        length = len(parts) - len(list(takewhile(_PROGRAM_SETTING.match, reversed(parts[1:]))))
    elif is_built_in(parts[0]):
        length = 1
    else:
        length = next((n for n in range(len(parts), 1, -1) if is_path(",".join(parts[:n]))), 1)
    base = ",".join(parts[:length]).strip()
    return base, parse_assignments(parts[length:], f"the agent {base}")


def is_program(name: str) -> bool:
    return fold(name).startswith(PROGRAM)


def is_path(name: str) -> bool:
    try:
        return bool(name) and user_path(name).exists()
    except (OSError, ValueError):
        return False


def is_built_in(name: str) -> bool:
    """No file can take such a name. One that is called `hard` is named as `./hard`."""
    return fold(name) in (*BUILT_IN, "ismcts")


def path_name(path: Path) -> str:
    """A name that stands for this file and nothing else."""
    text = str(path)
    return f"./{text}" if is_built_in(text.partition(",")[0]) or is_program(text) else text
