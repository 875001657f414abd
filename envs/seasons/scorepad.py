"""Scores a typed area and hand."""

from collections.abc import Sequence

import numpy as np

from sunwise.envs.core.game import Game
from sunwise.envs.seasons.cards import Typed, check_copies, parse_cards, parse_season
from sunwise.envs.seasons.knowledge import receive_openly
from sunwise.envs.seasons.rounds import clear_table
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import LINES, STATE
from sunwise.envs.seasons.typed_melds import TypedMeld, check_meld, lay_meld


def scorepad(
    game: Game, season: str, runs: Sequence[Typed] = (), sets: Sequence[Typed] = (), hand: Typed = ""
) -> dict[str, int]:
    """The points of every line in `game.lines`, for a player of `season`. Their sum is the round's score.

    Runs are read from low to high. A card has the player's back unless marked, and any of the four
    backs may appear. An illegal meld raises InputError, which names the rule that it breaks.

    >>> sum(scorepad(make_game("seasons"), "winter", runs=["C11 C12 NY C1"]).values())
    31
    """
    back = parse_season(season)
    melds = [
        TypedMeld(kind, parse_cards(cards, back))
        for kind, typed in (("run", runs), ("set", sets))
        for cards in ([typed] if isinstance(typed, str) else typed)
    ]
    held = parse_cards(hand, back)
    rules, state = game.rules.copy()[0], np.zeros(1, STATE)[0]
    rules["season"][0] = back
    for meld in melds:  # each alone first, since a broken rule says more than a repeated card does
        check_meld(rules, 0, meld)
    check_copies([*(card for meld in melds for card in meld.cards), *held])
    clear_table(state)
    for meld in melds:
        lay_meld(state, rules, 0, meld)
    for card in held:
        receive_openly(state, 0, card)
    lines = np.zeros(LINES, np.int64)
    score_lines(state, rules, 0, lines)
    return dict(zip(game.lines, lines.tolist(), strict=True))
