"""A person at the terminal, named `human`, who is shown what a language model is."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.external.answers import Language, chosen_move
from sunwise.agents.user_bot import BotError
from sunwise.configs.io.schema import Schema
from sunwise.envs import Game, View, Views

_rules_shown: set[str] = set()  # each task has a copy of the agent, and the person needs them once


class PersonSettings(Schema):
    language: Language = "en"


class Person(Agent):
    threadsafe, lanes, concurrency = False, 1, 1

    def __init__(self, game: Game, settings: Mapping[str, Any]) -> None:
        super().__init__(game, 0)
        self.prompter = game.hook("prompter")(
            game, PersonSettings.parse(settings, "the agent human").language
        )

    def decide(self, views: Views) -> np.ndarray:
        return np.array([self._move(view) for view in views], np.int64)

    def _move(self, view: View) -> int:
        if len(moves := self.prompter.moves(view)) == 1:
            return view.legal_actions[0]
        if (rules := self.prompter.rules()) not in _rules_shown:
            _rules_shown.add(rules)
            print(f"\n{rules}", file=sys.stderr)
        question = self.prompter.situation(view)
        while True:
            print(f"\n{question}\n> ", end="", file=sys.stderr, flush=True)
            if not (answer := sys.stdin.readline()):
                raise BotError("the input of the agent human has ended")
            if (action := chosen_move(answer, moves)) is not None:
                return action
            question = self.prompter.retry(view)
