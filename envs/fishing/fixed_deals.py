"""Reads the `dealer` and `deals` of `reset(options=...)`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.schema import whole_number
from sunwise.envs.bits import members, to_bits
from sunwise.envs.fishing.cards import whole_months
from sunwise.envs.fishing.state import CARDS, SETUP


def parse_setup(rules: np.void, options: Mapping[str, Any]) -> np.ndarray:
    setup = np.zeros(1, SETUP)
    if options.get("dealer") is not None:
        setup["has_dealer"] = True
        setup["dealer"] = whole_number("dealer", options["dealer"], 0, int(rules["players"]) - 1)
    deals = options.get("deals")
    if deals is not None:
        if not isinstance(deals, list | tuple | np.ndarray):
            raise InputError(f"deals should be a list of deals, not {deals!r}")
        for index, deal in enumerate(deals):
            cards = _checked_deal(rules, deal, f"deal {index + 1}")
            if index < rules["rounds"]:
                setup["deals"][0, index] = cards
        setup["deal_count"] = min(len(deals), rules["rounds"])
    return setup


def _checked_deal(rules: np.void, deal: Any, name: str) -> list[int]:
    try:
        given = np.asarray(deal)
    except ValueError:
        given = np.asarray(None)
    if given.shape != (CARDS,) or given.dtype.kind not in "iu":
        raise InputError(f"{name} should be a list of the {CARDS} card ids, not {deal!r:.80}")
    cards = given.tolist()
    if lacking := sorted(set(range(CARDS)) - set(cards)):
        raise InputError(f"{name} should hold each id from 0 to {CARDS - 1} once, but lacks {lacking}")
    start = rules["players"] * rules["hand_size"]
    if whole := members(whole_months(to_bits(cards[start : start + rules["table_size"]]))):
        raise InputError(f"{name} would be dealt again: all of month {whole[0] // 4 + 1} is on the table")
    return cards
