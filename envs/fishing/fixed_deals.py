"""Deals as lists of cards: the `dealer` and `deals` of `reset(options=...)`, and those of records."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import is_list, whole_number
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.game import Deal
from sunwise.envs.core.lists import put_members
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import is_lucky, whole_months
from sunwise.envs.fishing.rules import next_dealer
from sunwise.envs.fishing.state import CARDS, SETUP
from sunwise.envs.fishing.stock import read_stock


def parse_setup(rules: np.void, options: Mapping[str, Any]) -> np.ndarray:
    setup = np.zeros(1, SETUP)
    if options.get("dealer") is not None:
        setup["has_dealer"] = True
        setup["dealer"] = whole_number("dealer", options["dealer"], 0, int(rules["players"]) - 1)
    deals = options.get("deals")
    if deals is not None:
        if not (is_list(deals) or isinstance(deals, np.ndarray)):
            raise InputError(f"deals should be a list of deals, not {deals!r}")
        for index, deal in enumerate(deals):
            cards = _checked_deal(rules, deal, f"deal {index + 1}")
            if index < rules["rounds"]:
                setup["deals"][0, index, : len(cards)] = cards
        setup["deal_count"] = min(len(deals), rules["rounds"])
    return setup


@kernel
def list_deal(state: Record, rules: Record, cards: Array) -> int:
    """Undoes the deal of a state in which nobody has moved: writes its cards in order, and counts them."""
    stock, count = scratch(CARDS, np.int8), 0
    for place in range(rules.players + 1):
        count = put_members(cards, count, state.hands[place] if place < rules.players else state.table)
    read_stock(state, rules, stock)
    for height in range(state.stock_size):
        cards[count + height] = stock[state.stock_size - 1 - height]
    return count + state.stock_size


def dealt_cards(rules: np.void, state: np.void) -> list[int]:
    cards = np.empty(CARDS, np.int64)
    return cards[: list_deal(state, rules, cards)].tolist()


def setup_for(rules: np.void, state: np.void, deal: Deal) -> np.ndarray:
    """The dealer is fixed for the first round alone. After that the rules say who deals."""
    setup = parse_setup(rules, {"dealer": deal.starter})
    cards = _checked_deal(rules, deal.cards, "the deal")
    setup["deals"][0, state["round"], : len(cards)] = cards
    setup["deal_count"] = state["round"] + 1
    return setup


def _checked_deal(rules: np.void, deal: Any, name: str) -> list[int]:
    try:
        given = np.asarray(deal)
    except ValueError:
        given = np.asarray(None)
    in_play = members(rules["in_play"])
    which = "from 0 to 47" if len(in_play) == CARDS else "of the months in play"
    if given.shape != (len(in_play),) or given.dtype.kind not in "iu":
        raise InputError(f"{name} should be a list of the {len(in_play)} card ids {which}, not {deal!r:.80}")
    cards = given.tolist()
    if lacking := sorted(set(in_play) - set(cards)):
        raise InputError(f"{name} should hold each id {which} once, but lacks {lacking}")
    size, players = int(rules["hand_size"]), int(rules["players"])
    places = {"on the table": cards[players * size :][: rules["table_size"]]}
    hands = [cards[seat * size :][:size] for seat in range(players)]
    if rules["redeals_hands"]:
        places |= {f"in seat {seat}'s hand": hand for seat, hand in enumerate(hands)}
    for place, there in places.items():
        if whole := members(whole_months(to_bits(there))):
            raise InputError(f"{name} would be dealt again: all of month {whole[0] // 4 + 1} is {place}")
    if rules["lucky_hand"] and all(is_lucky(to_bits(hand)) for hand in hands):
        raise InputError(f"{name} would be dealt again: both hands hold four of a month or four pairs")
    return cards


@kernel
def next_dealers(states: Array, rules: Array, dealers: Array) -> None:
    for lane in range(len(states)):
        dealers[lane] = next_dealer(states[lane], rules[0])
