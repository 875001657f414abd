"""OpenSpiel's information-set Monte Carlo tree search (ISMCTS), as a bot."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sunwise.configs.io.schema import Real, Schema, Whole
from sunwise.envs import View
from sunwise.envs.openspiel import SpielState, as_spiel_game

_spiel_game = lru_cache(4)(as_spiel_game)  # kept out of the bot, which is copied for each task


class IsmctsSettings(Schema):
    simulations: Annotated[Whole, Field(ge=2, le=1_000_000)] = 200
    exploration: Annotated[Real, Field(ge=0)] = 5.0  # UCT's constant, in points


class Ismcts:
    """Searches to the end of the round, for the margin, with one random rollout from each new leaf."""

    def __init__(self, seed: int | None = None, **settings: Any) -> None:
        self.settings = IsmctsSettings.parse(settings, "the agent ismcts")
        self.random = np.random.RandomState(np.random.MT19937(seed))

    def act(self, view: View) -> int:
        from open_spiel.python.algorithms import ismcts, mcts

        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        game, settings = _spiel_game(view.game), self.settings

        def imagined(*_: object) -> SpielState:
            return SpielState.imagined(game, view, int(self.random.random() * 2**53), one_round=True)

        rollouts = mcts.RandomRolloutEvaluator(1, self.random)
        bot = ismcts.ISMCTSBot(
            game, rollouts, settings.exploration, settings.simulations, random_state=self.random
        )
        bot.set_resampler(imagined)
        return int(bot.step(imagined()))
