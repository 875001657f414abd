"""Plain words for the keys of rule options and scoring lines. Files and JSON keep the keys."""

from functools import cache
from pathlib import Path
from typing import Any

from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs.core.game import Game


@cache
def labels(language: str = "en") -> dict[str, str]:
    """The catalogue in one language, by keys such as `rule.hand_size`, `choice.winner` and `line.Reaping`."""
    return {key: words[language] for key, words in read_yaml(Path(__file__).with_suffix(".yaml")).items()}


def label(key: str) -> str:
    """Of a rule option or a scoring line. A key of a user's game only loses its underscores."""
    return labels().get(f"rule.{key}") or labels().get(f"line.{key}") or key.replace("_", " ")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def rule_in_words(key: str, value: Any) -> str:
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, list):
        value = ", ".join(map(str, value))
    shown = "none" if value is None else str(value)
    return f"{label(key)}: {labels().get(f'choice.{shown}', shown)}"


def rules_in_words(game: Game) -> str:
    """A sentence that says under which rules a game was played."""
    changed = "; ".join(rule_in_words(key, value) for key, value in game.changed_rules().items())
    but = f", but for these. {capitalised(changed)}" if changed else ""
    return f"The rules are the defaults of {game.title} (version {game.version}){but}."
