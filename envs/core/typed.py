"""What the typed positions of every game share."""

import re
from collections.abc import Mapping
from typing import Any

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import comma_advice, fold, is_list

FORMAT = 2  # of a position file. Format 1 held a call of a fishing game
NOTHING = ("", "-", "–", "—", "none", "нет")


def items(value: Any) -> Any:
    """A list, from one or from text with commas or semicolons."""
    if isinstance(value, str):
        if number := re.search(r"\d+,0\d+", value):
            raise ValueError(comma_advice(number[0]))
        return [item.strip() for item in re.split(r"[,;\n]", value) if fold(item) not in NOTHING]
    if is_list(value):
        parts = (items(item) if type(item) is str else [item] for item in value if item is not None)
        return [item for part in parts for item in part]
    return [] if value is None else [value] if isinstance(value, int) else value


def table_options(rules: Mapping[str, Any], players: int | None, implied: int) -> dict[str, Any]:
    """The rule options, with the table's size."""
    if "players" not in map(fold, rules):
        return {**rules, "players": implied if players is None else players}
    if players is not None:
        raise InputError("players is given twice, by itself and under rules")
    return dict(rules)
