"""A game's rule options as the fields of the page's form. They come from the options' schema."""

from functools import cache
from typing import Any

from sunwise.app.table.moves import Form
from sunwise.app.table.turns import moves_of
from sunwise.configs.io.schema import Schema
from sunwise.envs import Game

# A page sets no file, and none of the limits that keep a match finite.
FIXED_RULES = ("players", "deck", "max_rounds", "max_steps")


@cache
def _properties(options: type[Schema]) -> dict[str, Any]:
    return options.model_json_schema()["properties"]


def _rule(name: str, described: dict[str, Any], default: Any, is_house_rule: bool) -> dict[str, Any]:
    schema, *or_null = described.get("anyOf", [described])
    return {
        "name": name,
        "type": schema["type"],
        "choices": schema.get("items", schema).get("enum"),
        "default": default,
        "least": schema.get("minimum", schema.get("ge")),
        "most": schema.get("maximum", schema.get("le")),
        "nullable": bool(or_null),
        "house": is_house_rule,
        "description": described.get("description", ""),
    }


def form(game: Game) -> Form:
    """The fields, with this game's options as their first values."""
    moves, values = moves_of(game), dict(game.options)
    rules = [
        _rule(name, described, values[name], name in moves.house_rules)
        for name, described in _properties(game.options_schema).items()
        if name not in FIXED_RULES
    ]
    house_rules_set = any(name in moves.house_rules for name in game.changed_rules())
    return moves.adapted_form(game, {"deals": {}, "house_rules_set": house_rules_set, "rules": rules})


def rules_in_force(game: Game) -> list[dict[str, Any]]:
    """Each option that has a value, and whether that is the usual one."""
    usual = game.options_schema.model_fields
    return [
        {"name": rule["name"], "value": value, "usual": value == usual[rule["name"]].default}
        | {"description": rule["description"]}
        for rule in form(game)["rules"]
        if (value := rule["default"]) is not None
    ]
