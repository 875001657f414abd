"""Chooses a move by rollouts, and keeps the policy's own unless another is clearly better."""

from typing import NamedTuple

import numpy as np

from sunwise.agents.search.belief import every_deal
from sunwise.agents.search.early_stopping import Race
from sunwise.agents.search.rollouts import Move, as_array
from sunwise.agents.search.valuation import Model, Samples, match_swing, sample_moves, try_moves
from sunwise.agents.search.whole_moves import Candidates
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.odds import odds_of

BLOCK = 192  # deals between two looks at which moves are still worth trying
CLEAR_ERRORS = 2  # the standard errors by which a move is clearly ahead or behind
TIE_BREAK = 0.01  # playing to win, the weight of points beside the match, each in its usual swings

# A move's gap is how much lower its log-probability is than that of the policy's own move. To displace that
# move, it must lead by some standard errors and by some usual swings of a round.
LEAD_ERRORS = 0.6
LEAD_ERRORS_PER_GAP = 0.1
LEAD_SWINGS_PER_GAP = 0.001
LEAD_SWINGS_OF_FORECAST = 0.01  # where a forecast ends the rollouts, since its errors do not average out
MAX_SAMPLED_GAP = 14.0
MAX_EXACT_GAP = 280.0  # only a move that a guard forbids has more


class Search(NamedTuple):
    model: Model
    reward: str
    budget: int  # about how many rollouts a decision may take


def best_move(view: Views, candidates: Candidates, search: Search, key: int) -> Move:
    """Returns the best of one view's candidates. It stops early when one move is clearly ahead."""
    moves, model = candidates.moves, search.model
    exact = every_deal(view, search.budget // len(moves), model.agents[-1], model.sure)
    if not exact:
        return moves[_best_by_sampling(view, candidates, search, key)]
    deals, chances = exact
    allowed = np.flatnonzero(candidates.log_prob_gaps < MAX_EXACT_GAP)
    samples = try_moves(view, deals, as_array([moves[at] for at in allowed]), model, key)
    values = chances @ _utilities(view, samples, search.reward)
    values -= 1e-9 * allowed  # a tie goes to the likelier move
    return moves[allowed[values.argmax()]]


def _utilities(view: Views, samples: Samples, reward: str) -> np.ndarray:
    """Deals × moves for one view, in usual swings of a round."""
    in_points = samples.margin[0] / odds_of(view.game).table.spread
    return in_points if reward == "margin" else samples.match[0] / match_swing(view) + TIE_BREAK * in_points


def _best_by_sampling(view: Views, candidates: Candidates, search: Search, key: int) -> int:
    """Gains are measured against the policy's own move, the first, so that one stays in the race."""
    moves, gaps, _ = candidates
    model, reward, budget = search
    lead_swings = LEAD_SWINGS_OF_FORECAST * bool(model.horizon) + LEAD_SWINGS_PER_GAP * gaps
    lead_errors = LEAD_ERRORS + LEAD_ERRORS_PER_GAP * gaps
    race, best = Race(len(moves)), 0
    race.keep(gaps < MAX_SAMPLED_GAP)
    while len(race.open) > 1:
        tried = race.open
        size = min(BLOCK, budget // len(tried))
        if size < (BLOCK // 4 if race.samples else 2):
            break
        budget -= size * len(tried)
        keys = derive_keys(derive(key, race.samples), np.arange(size))
        samples, _ = sample_moves(view, [moves[at] for at in tried], model, keys[None])
        values = _utilities(view, samples, reward).T
        means, errors = race.add(values - values[0])

        leads = means - lead_swings[tried] - lead_errors[tried] * errors
        leads[0] = 0
        leader = leads.argmax()
        best = int(tried[leader])
        hopeful = leads + CLEAR_ERRORS * errors > leads[leader]
        hopeful[leader] = True
        if hopeful.sum() == 1 and (best == 0 or leads[leader] > CLEAR_ERRORS * errors[leader]):
            break
        hopeful[0] = True
        race.keep(hopeful)
    return best
