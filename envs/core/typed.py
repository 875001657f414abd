"""What the typed positions of every game share."""

import re
from collections.abc import Mapping
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.configs.schema import fold

FORMAT = 2  # of a position file. Format 1 held a call of a fishing game
NOTHING = ("", "-", "none", "нет")


def items(value: Any) -> Any:
    """A list, from one or from text with commas or semicolons."""
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[,;\n]", value) if fold(item) not in NOTHING]
    return [] if value is None else [value] if isinstance(value, int) else value


def table_options(rules: Mapping[str, Any], players: int | None, implied: int) -> dict[str, Any]:
    """The rule options, with the table's size."""
    if "players" not in map(fold, rules):
        return {**rules, "players": implied if players is None else players}
    if players is not None:
        raise InputError("players is given twice, by itself and under rules")
    return dict(rules)
