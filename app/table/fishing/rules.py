"""What the page explains of a fishing game: the rules in force, and why a round ended as it did."""

from sunwise.app.table.moves import Topics
from sunwise.app.table.words import Event
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.deck import DEALERS_POINT
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.scoring import doubled
from sunwise.envs.fishing.state import MAX_HAND, SNOW_NEVER, SNOW_RULES
from sunwise.envs.fishing.view import FishingView


def topics(game: FishingGame) -> Topics:
    rules = {name: game.rules[name][0].tolist() for name in game.rules.dtype.names or ()}
    calls, scaled = rules["has_calls"], rules["adding_calls"] < MAX_HAND
    _, reaping, long_reaping = (doubled(game.rules[0], points) for points in rules["reaping"])
    possible: list[tuple[str, object, dict[str, int]]] = [
        ("goal", True, {"rounds": rules["rounds"]}),
        ("turn", True, {"hand": rules["hand_size"], "table": rules["table_size"]}),
        ("values", not calls, {}),
        ("call", calls, {}),
        ("exhausted", calls and not rules["dealer_points"], {}),
        ("dealer_point", rules["dealer_points"], {"points": rules["dealer_points"]}),
        ("last_turn", rules["last_turn_stops"], {}),
        ("limit", rules["max_continues"] < MAX_HAND, {"times": rules["max_continues"]}),
        ("trump", game.trump_months, {}),
        ("reaping", reaping, {"points": reaping, "long": long_reaping}),
        ("lucky", rules["lucky_hand"], {"points": rules["lucky_hand"]}),
        (f"snow_{SNOW_RULES[rules['snow_rule']]}", rules["snow_rule"] != SNOW_NEVER and rules["snow"], {}),
        ("bonus", rules["continue_bonus"] and not scaled, {"points": rules["continue_bonus"]}),
        ("bonus_scale", scaled, {"calls": rules["adding_calls"]}),
        ("doubling", rules["doubling_from"], {"points": rules["doubling_from"]}),
        ("penalty", rules["penalty"] > 1, {"factor": rules["penalty"]}),
        ("loser_pays", rules["loser_pays"], {"points": rules["starting_points"]}),
    ]
    return {name: figures for name, in_force, figures in possible if in_force}


def was_forced(before: FishingView, after: FishingView, mover: int) -> bool:
    """Whether the mover's new combination ended the round with no call."""
    rules = after.game.rules[0]
    won = rules["has_calls"] and after.record["made"][mover] & rules["combinations"]
    return bool(won) and before.phase in ("play", "take")


def endings(before: FishingView, after: FishingView, mover: int) -> list[Event]:
    game, rules = after.game, after.game.rules[0]
    made = [game.lines[line] for lines in after.record["made"] for line in members(lines)]
    found: list[Event] = []
    if was_forced(before, after, mover):
        at_limit = after.continued[mover] >= rules["max_continues"]
        found.append({"topic": "limit" if at_limit else "last_turn", "seat": mover})
    if rules["has_calls"] and made in ([], [DEALERS_POINT]):
        found.append({"topic": "dealer_point" if made else "exhausted"})
    if rules["loser_pays"]:
        found += [{"topic": "loser_pays", "seat": at} for at, total in enumerate(after.scores) if total <= 0]
    return found
