"""Scores cards typed by name, with the code that scores a match."""

from collections.abc import Iterable

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs.compile.bits import to_bits
from sunwise.envs.fishing.cards import month_of
from sunwise.envs.fishing.game import FishingGame
from sunwise.envs.fishing.state import ALL_CARDS, MONTHS, STATE


def score(
    game: FishingGame,
    captures: Iterable[str],
    hand: Iterable[str] = (),
    month: int | None = None,
    continued: int = 0,
    rival_continued: bool = False,
) -> dict[str, int]:
    """One seat's scoring lines, name to points; their sum is what the round pays it.

    Each string is a card's English or Russian name, or several between commas. `month` is the trump
    month; without it Month is not scored. A hand with no captures is a dealt hand, which may be a Reaping
    or a lucky hand. `continued` is how often the player has continued in the round, and `rival_continued`
    whether anyone else has.
    """
    rules = game.rules[0]
    taken, held = _card_ids(game, captures), _card_ids(game, hand)
    for card in taken + held:
        if (taken + held).count(card) > 1:
            raise InputError(f"{game.deck.cards[card].name} is named twice, but the deck has only one")
    takes_hand, takes_month = rules["reaping"].any() or rules["lucky_hand"], game.trump_months
    if (held and not takes_hand) or (month is not None and not takes_month):
        lacks = " and no ".join(["hand"] * (not takes_hand) + ["trump month"] * (not takes_month))
        alone = "" if takes_hand else " scores captures alone: it"
        raise InputError(f"{game.title}{alone} takes no {lacks}")
    if len(held) > rules["hand_size"]:
        raise InputError(
            f"a hand holds at most {rules['hand_size']} cards with {game.players} players, not {len(held)}"
        )
    if month is not None and whole_number("month", month, 1, MONTHS) not in game.months:
        raise InputError(f"month {month} is not in play: the months are {game.months}")
    most_calls = int(min(rules["hand_size"] - 1, rules["max_continues"]))
    if rival_continued and not (rules["has_calls"] and rules["max_continues"]):
        raise InputError("nobody can continue under these rules")

    state = np.zeros(1, STATE)[0]
    state["captures"][0], state["hands"][0] = to_bits(taken), to_bits(held)
    state["continued"][:2] = whole_number("continued", continued, 0, most_calls), bool(rival_continued)
    # With no month given, only the whole deck is sure to hold the trump month.
    state["trump"] = ALL_CARDS if month is None else month_of(4 * month - 4)
    points, lines = game.standing(state, 0)
    if continued and not lines:
        raise InputError("these cards make no combination, so their player cannot have continued")
    if not rules["has_calls"]:
        return {"Card values": points - sum(lines.values()), **lines}
    if rival_continued and not taken:
        raise InputError("a dealt hand wins before anyone has continued")
    return game.payment(state, 0, dealt=not taken)


def _card_ids(game: FishingGame, typed: Iterable[str]) -> list[int]:
    text = typed if isinstance(typed, str) else ",".join(typed)
    return [game.card_in_play(name.strip()) for name in text.split(",") if name.strip()]
