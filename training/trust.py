"""A run folder is a stored file, so the code that its config names runs only if the user says so."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sunwise.agents.names import is_path, split_name
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Schema, fold, is_list
from sunwise.training.schema import Config

TRUSTED = ",trust=true"


class _Settings(Schema):
    trust: bool = False


def split_trust(source: str | Path) -> tuple[str, bool]:
    """A config's name without its `,trust=true`, and whether it had that."""
    found = re.fullmatch(r"(.*),\s*trust\s*=\s*(\w+)\s*", str(source), re.IGNORECASE | re.DOTALL)
    if found and not is_path(str(source)):  # a folder cannot grant it by its own name
        return found[1].strip(), _Settings.parse({"trust": found[2]}, str(source)).trust
    return str(source), False


def _runs_code(agent: Any) -> bool:
    """Whether an agent's name, or any of its settings, may stand for a module, a command or trust."""
    if not isinstance(agent, str):
        return agent is not None
    base, settings = split_name(agent)
    has_colon = ":" in re.sub(r"^[A-Za-z]:[\\/]", "", base)  # other than a drive's
    return has_colon or any(fold(key) == "trust" or _runs_code(value) for key, value in settings.items())


def _agents(config: Config) -> list[str]:
    teachers = [config.imitation.agent] if config.imitation.steps else []
    return [*config.opponents, *config.evaluation.baselines, *teachers, *filter(None, [config.start_from])]


def _parts(config: Config) -> list[str]:
    model = getattr(config.network, "model", None)
    parts = config.game, config.encoder, config.reward, model, config.algorithm
    return [part for part in parts if isinstance(part, str) and ":" in part]


def code_named(config: Config) -> list[str]:
    """The names in a config that would have code imported or run."""
    return list(dict.fromkeys([*_parts(config), *filter(_runs_code, _agents(config))]))


def _words(value: Any) -> list[str]:
    """Every text in some overrides. What the user names needs no trust."""
    if isinstance(value, Mapping):
        return [str(key).removeprefix("opponents.") for key in value] + _words(list(value.values()))
    return [word for each in value for word in _words(each)] if is_list(value) else [str(value)]


def check_trust(stored: Mapping[str, Any], config: Config, source: str, overrides: Mapping[str, Any]) -> None:
    """Refuses a config that still has code from the `stored` keys, after the user's own overrides."""
    saved = Config.parse(stored, source)
    named = [*code_named(saved), saved.imitation.agent]  # an override may wake a teacher that had no steps
    if needed := [name for name in code_named(config) if name in named and name not in _words(overrides)]:
        raise InputError(
            f"{source} needs {', '.join(needed)}, and opening it would run that code. "
            f"If you trust the file and the code, name it as {source}{TRUSTED}"
        )
