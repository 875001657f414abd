"""A game's rule options as the fields of the page's form. They come from the options' schema."""

from functools import cache
from typing import Any

from sunwise.configs.io.schema import Schema
from sunwise.envs import Game
from sunwise.envs.fishing.game import KoiKoi
from sunwise.envs.fishing.options import HOUSE_RULES

# A page sets no file, and none of the limits that keep a match finite.
FIXED_RULES = ("players", "deck", "max_rounds", "max_steps")
_CHOICES = {"seasons_in_year": [0, 3, 4]}  # of numbers, which a schema does not list


@cache
def _properties(options: type[Schema]) -> dict[str, Any]:
    return options.model_json_schema()["properties"]


def _rule(name: str, described: dict[str, Any], default: Any) -> dict[str, Any]:
    schema, *or_null = described.get("anyOf", [described])
    return {
        "name": name,
        "type": schema["type"],
        "choices": _CHOICES.get(name) or schema.get("items", schema).get("enum"),
        "default": default,
        "least": schema.get("minimum", schema.get("ge")),
        "most": schema.get("maximum", schema.get("le")),
        "nullable": bool(or_null),
        "house": name in HOUSE_RULES,
        "description": described.get("description", ""),
    }


def form(game: Game) -> dict[str, Any]:
    """The fields, with this game's options as their first values."""
    values, fields = dict(game.options), dict(_properties(game.options_schema))
    found: dict[str, Any] = {
        "deals": getattr(game, "deals", {}),
        "house_rules_set": any(name in HOUSE_RULES for name in game.changed_rules()),
    }
    if isinstance(game, KoiKoi):
        found["styles"] = {
            style: game.options.model_copy(update={"style": style}).defaults() | {"style": style}
            for style in fields["style"]["enum"]
        }
        if not game.trump_months:
            del fields["first_month"]
    found["rules"] = [_rule(key, each, values[key]) for key, each in fields.items() if key not in FIXED_RULES]
    return found


def rules_in_force(game: Game) -> list[dict[str, Any]]:
    """Each option that has a value, and whether that is the usual one."""
    usual = game.options_schema.model_fields
    return [
        {"name": rule["name"], "value": value, "usual": value == usual[rule["name"]].default}
        | {"description": rule["description"]}
        for rule in form(game)["rules"]
        if (value := rule["default"]) is not None
    ]
