"""Reads an agent's name: whether it is built in, a path or a program, and what its settings are."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.configs.machine import user_path

BASELINES = ("random", "greedy", "heuristic")
LEVELS = ("easy", "medium", "hard", "expert")
BUILT_IN = (*BASELINES, "search", "ppo", *LEVELS)
PROGRAM, CHAT_MODEL = "exec:", "llm:"
_PROGRAM_SETTING = re.compile(r"\s*(timeout|calls|label|stateful|concurrency|prompt)\s*=", re.IGNORECASE)
_CONNECTION = "url", "key_variable", "concurrency", "timeout", "reconnects"


def split_name(name: str) -> tuple[str, dict[str, Any]]:
    """An agent's name and its settings. A path or a command may itself hold commas."""
    parts = name.strip().split(",")
    if is_program(name):
        length = len(parts) - len(list(takewhile(_PROGRAM_SETTING.match, reversed(parts[1:]))))
    elif is_built_in(parts[0]) or is_chat_model(name):
        length = 1
    else:
        length = next((n for n in range(len(parts), 1, -1) if is_path(",".join(parts[:n]))), 1)
    base = ",".join(parts[:length]).strip()
    return base, parse_assignments(parts[length:], f"the agent {base}")


def is_program(name: str) -> bool:
    return fold(name).startswith(PROGRAM)


def is_chat_model(name: str) -> bool:
    return fold(name).startswith(CHAT_MODEL)


def without_server(name: str) -> str:
    """A chat model's name as results store it. They are shared, and its server is no part of who it is."""
    if not is_chat_model(name):
        return name
    return ",".join(part for part in name.split(",") if fold(part.partition("=")[0]) not in _CONNECTION)


def checked_label(label: object) -> str:
    if not isinstance(label, str) or not label or is_built_in(label):
        raise InputError(f"label should be some text other than a built-in agent's name, not {label!r}")
    return label


def is_path(name: str) -> bool:
    try:
        return bool(name) and user_path(name).exists()
    except (OSError, ValueError):
        return False


def is_built_in(name: str) -> bool:
    """No file can take such a name. One that is called `hard` is named as `./hard`."""
    return fold(name) in (*BUILT_IN, "ismcts", "human")


def path_name(path: Path) -> str:
    """A name that stands for this file and nothing else."""
    text = str(path)
    return (
        f"./{text}"
        if is_built_in(text.partition(",")[0]) or is_program(text) or is_chat_model(text)
        else text
    )
