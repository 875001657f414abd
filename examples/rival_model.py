"""A stateful bot that learns, during a match, how its rival answers the call.

    python rival_model.py
    sunwise tournament dovolno rival_model:ReadsTheRival heuristic,calls=continue

`stateful = True` gives each seat of each match a fresh copy, so the bot can count in its own attributes.
A rival that always plays on takes few rounds from a player who continues, so against one it is bolder.
"""

import sys

from sunwise import load_agent, tournament
from sunwise.envs import FishingView, Game, make_game

STOP, CONTINUE = 48, 49


class ReadsTheRival:
    stateful = True

    def __init__(self, game: Game) -> None:
        self.usual = load_agent("heuristic", game, seed=0)
        self.read = 0  # events of the history that have been counted
        self.calls = {"stop": 1, "continue": 0}  # until it shows otherwise, the rival is taken to stop

    def act(self, view: FishingView) -> int:
        if view.phase != "call":
            return self.usual.act(view)
        for event in view.history[self.read :]:
            if event.kind in self.calls and event.seat != view.seat:
                self.calls[event.kind] += 1
        self.read = len(view.history)
        if self.calls["continue"] > 3 * self.calls["stop"] and len(view.hand) > 2:
            return CONTINUE
        return self.usual.act(view)


if __name__ == "__main__":
    matches = 10 if "--small" in sys.argv else 2000
    for rival in "heuristic,calls=continue", "heuristic,calls=stop":
        for bot in ReadsTheRival(make_game("dovolno")), "heuristic":
            table = tournament("dovolno", [bot, rival], matches=matches, seed=0).table
            print(table.to_string(), end="\n\n")
