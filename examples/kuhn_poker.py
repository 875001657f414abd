"""Kuhn poker as a registered game. Its rules alone give it environments, search, tournaments and training.

    python kuhn_poker.py
    sunwise tournament kuhn_poker:Kuhn search random

Each player antes 1 and gets one of three cards. They pass or bet 1 in turn. A pass after a bet folds;
otherwise the higher card takes the pot. The functions are compiled by Numba, so they use plain numbers.
"""

import sys
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field

from sunwise.envs.authoring import (
    NOBODY,
    Array,
    Game,
    Options,
    Record,
    Verbs,
    below,
    derive,
    end_round,
    narrate_openly,
    register_game,
    start_round,
    start_view,
    state_dtype,
)

PASS, BET = 0, 1
JACK, QUEEN, KING = 1, 2, 3
HIDDEN = 0


def begin(state: Record, rules: Record, key: int, setup: Record) -> None:
    state.key, state.seat = key, NOBODY


def deal(state: Record, rules: Record, setup: Record) -> None:
    key = start_round(state, state.round % 2)  # the players take turns to go first
    state.moves, state.shown = 0, False
    state.stakes[0] = state.stakes[1] = 1
    state.cards[0] = JACK + below(key, 3)
    state.cards[1] = (state.cards[0] + below(derive(key, 0), 2)) % 3 + JACK  # one of the other two


def legal(state: Record, rules: Record, actions: Array) -> int:
    actions[0], actions[1] = PASS, BET
    return 2


def play(state: Record, rules: Record, action: int) -> None:
    seat, rival = state.player, 1 - state.player
    state.moves += 1
    state.stakes[seat] += action == BET
    folds = state.stakes[seat] < state.stakes[rival]
    if folds or (state.moves > 1 and state.stakes[seat] == state.stakes[rival]):
        loser = seat if folds or state.cards[seat] < state.cards[rival] else rival
        state.scores[1 - loser] += state.stakes[loser]  # only the winner scores, so margins are in chips
        state.shown = not folds
        end_round(state, 2, state.round == rules.rounds)
    else:
        state.player = rival


def conceal(state: Record, rules: Record, seat: int) -> None:
    start_view(state, seat)
    if not state.shown:
        state.cards[1 - seat] = HIDDEN


def resample(view: Record, rules: Record, key: int) -> None:
    view.cards[1 - view.seat] = (view.cards[view.seat] + below(key, 2)) % 3 + JACK
    view.key, view.seat = derive(key, 0), NOBODY


class KuhnOptions(Options):
    rounds: Annotated[int, Field(ge=1, le=1000)] = (
        2  # numbers and truth values reach the functions above as `rules`
    )


@register_game
class Kuhn(Game):
    name = "kuhn"
    title = "Kuhn poker"
    options_schema = KuhnOptions
    num_actions = 2
    state_dtype = state_dtype(2, [("cards", "i1", 2), ("stakes", "i1", 2), ("moves", "i1"), ("shown", "?")])
    verbs = Verbs(begin, deal, legal, play, conceal, resample, narrate=narrate_openly)

    def action_name(self, action: int) -> str:
        return ("pass", "bet")[action]


if __name__ == "__main__":
    from sunwise import tournament, train

    small = "--small" in sys.argv
    with TemporaryDirectory() as folder:
        run = train({"game": "kuhn", "steps": 4096 if small else 300_000}, out=f"{folder}/kuhn")
        agents = [f"{folder}/kuhn", "search,samples=32", "random"]
        print(tournament("kuhn", agents, matches=40 if small else 4000, seed=0).table)
