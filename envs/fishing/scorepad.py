"""Scores cards typed by name, with the code that scores a match."""

from collections.abc import Iterable

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.schema import whole_number
from sunwise.envs.compile.bits import to_bits
from sunwise.envs.fishing.cards import month_of, whole_months
from sunwise.envs.fishing.deck import CALL_BONUS
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.rules import reaping_points
from sunwise.envs.fishing.scoring import payout, stake
from sunwise.envs.fishing.state import ALL_CARDS, MONTHS, STATE


def score(
    game: FishingGame,
    captures: Iterable[str],
    hand: Iterable[str] = (),
    month: int | None = None,
    continued: int = 0,
) -> dict[str, int]:
    """One seat's scoring lines, name to points; their sum is what the round pays it.

    Each string is a card's English or Russian name, or several between commas. `month` is the trump
    month; without it Month is not scored. A hand with no captures is a dealt hand, which may be a Reaping.
    `continued` is how often a Koi-Koi player has called koi-koi in the round.
    """
    rules = game.rules[0]
    taken, held = _card_ids(game, captures), _card_ids(game, hand)
    for card in taken + held:
        if (taken + held).count(card) > 1:
            raise InputError(f"{game.deck.cards[card].name} is named twice, but the deck has only one")
    if not rules["first_month"] and (held or month is not None):
        raise InputError(f"{game.title} scores captures alone: it takes no hand and no trump month")
    if len(held) > rules["hand_size"]:
        raise InputError(
            f"a hand holds at most {rules['hand_size']} cards with {game.players} players, not {len(held)}"
        )

    state = np.zeros(1, STATE)[0]
    state["captures"][0], state["hands"][0] = to_bits(taken), to_bits(held)
    state["continued"][0] = whole_number("continued", continued, 0, int(rules["hand_size"]) - 1)
    # With no month given, only the whole deck is sure to hold the trump month.
    state["trump"] = ALL_CARDS if month is None else month_of(4 * whole_number("month", month, 1, MONTHS) - 4)
    points, lines = game.standing(state, 0)
    if continued and not lines:
        raise InputError("these cards make no combination, so their player cannot have continued")
    if not rules["has_calls"]:
        return {"Card values": points - sum(lines.values()), **lines}
    if not taken and (reaped := reaping_points(rules, to_bits(held))):
        months = whole_months(to_bits(held)).bit_count()
        points, lines = reaped, {"Reaping" if months == 1 else "Long Reaping": reaped}
    if rules["has_call_bonus"] and continued:
        lines[CALL_BONUS] = stake(state, rules, 0)[0] - points
    if extra := payout(rules, points) - points:
        lines["Doubling"] = extra
    return lines


def _card_ids(game: FishingGame, typed: Iterable[str]) -> list[int]:
    text = typed if isinstance(typed, str) else ",".join(typed)
    return [game.deck.card_id(name.strip()) for name in text.split(",") if name.strip()]
