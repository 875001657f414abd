"""Search on top of a policy: from hands sampled by belief, and never far from that policy's own choice."""

from collections.abc import Sequence

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.networks.forecast import Forecast
from sunwise.agents.search.best_move import Search, best_move
from sunwise.agents.search.rollouts import Move, view_keys
from sunwise.agents.search.valuation import Model, has_long_rounds, horizon_of, reading_for
from sunwise.agents.search.whole_moves import Candidates
from sunwise.envs import Game, Views
from sunwise.envs.core.odds import odds_of

BUDGET = 4096  # rollouts for a decision at most


def usual_budget(game: Game) -> int:
    """Half as many where rounds are long, as rollouts are dear and a turn has many decisions."""
    return BUDGET // 2 if has_long_rounds(game) else BUDGET


class ExpertAgent(Agent):
    """The first of `agents` is its policy, and the last plays for its rivals.

    If it is `sure` that they play just so, it is a local best response to them (Lisý and Bowling, 2017).
    """

    lanes = 32

    def __init__(
        self,
        agents: Sequence[Agent],
        reward: str,
        budget: int,
        seed: int | None = None,
        sure: bool = False,
        forecast: Forecast | None = None,
    ) -> None:
        super().__init__(agents[0].game, seed)
        self.policy, self.rival = agents[0], agents[-1]
        self.reward, self.budget, self.sure = reward, budget, sure
        self.forecast = forecast
        self.threadsafe = self.policy.threadsafe and self.rival.threadsafe
        self.reading = reading_for(self.game, agents)

    def decide(self, views: Views) -> np.ndarray:
        actions, game = views.options[:, 0].astype(np.int64), views.game
        odds = odds_of(game) if self.reward == "win" else None
        agents = [self.policy, self.rival]
        horizon = horizon_of(game, agents, self.sure)
        model = Model(agents, self.reading, odds, horizon, self.sure, forecast=self.forecast)
        search = Search(model, self.reward, self.budget)
        for lane in np.flatnonzero(views.counts > 1).tolist():
            view = views.take([lane])
            key = int(view_keys(view, self._key)[0])  # so that one view always gets one move
            log_probs = self.policy.reseeded(key).log_probs(view)
            order = np.argsort(-log_probs, kind="stable")
            moves: list[Move] = [(action,) for action in view.options[0, order].tolist()]
            candidates = Candidates(moves, log_probs.max() - log_probs[order])
            actions[lane] = best_move(view, candidates, search, key)[0]
        return actions
