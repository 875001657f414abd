"""Chooses a move by rollouts, and keeps the policy's own unless another is clearly better."""

from typing import NamedTuple

import numpy as np

from sunwise.agents.search.belief import every_deal
from sunwise.agents.search.early_stopping import Race
from sunwise.agents.search.rollouts import Move, as_array
from sunwise.agents.search.valuation import (
    Model,
    Samples,
    has_long_rounds,
    match_swing,
    sample_moves,
    try_moves,
)
from sunwise.agents.search.whole_moves import Candidates, whole_turns
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.odds import odds_of

BLOCK = 64, 1024  # the least and the most deals between two looks at which moves are still worth trying
LOOKS = 32  # within those, a block is this part of the budget
LEAST_BLOCK = 16
# A move stays in the race if so many standard errors would put it ahead by more than the budget can tell.
HOPEFUL_ERRORS = 1.4
# LOOKS and HOPEFUL_ERRORS where a forecast cuts a short round shorter. Samples are then cheap and less noisy.
SHORT_RACE = 64, 1.7
UNSEEN = 0.5  # the square of an outcome that no sample has shown, in usual swings of a round
CAREFUL_TURNS = 7  # of a rollout, the mover's included; errors later in the round hardly change the choice
TIE_BREAK = 0.01  # playing to win, the weight of points beside the match, each in its usual swings

# A move's gap is how much lower its log-probability is than that of the policy's own move. To displace that
# move, it must lead by some standard errors and by some usual swings of a round.
LEAD_ERRORS = 0.25
LEAD_ERRORS_PER_GAP = 0.035
LEAD_SWINGS_PER_GAP = 0.0002
LEAD_SWINGS_OF_FORECAST = 0.01  # where it ends a long round, since its errors do not average out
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
    model, reward, budget = search
    model = model._replace(careful_turns=0 if model.sure else CAREFUL_TURNS, pool_share=1)
    gaps = candidates.log_prob_gaps
    moves = {at: move for at, move in enumerate(candidates.moves) if gaps[at] < MAX_SAMPLED_GAP}
    is_long = bool(model.horizon) and has_long_rounds(view.game)
    looks, hopeful_errors = SHORT_RACE if model.horizon and not is_long else (LOOKS, HOPEFUL_ERRORS)
    if is_long and len(moves) > 1:  # turns are long too, and many orders of actions end alike
        moves = whole_turns(view, moves, model.agents[0])
    lead_swings = LEAD_SWINGS_OF_FORECAST * is_long + LEAD_SWINGS_PER_GAP * gaps
    lead_errors = LEAD_ERRORS + LEAD_ERRORS_PER_GAP * gaps
    block, resolution = int(np.clip(budget // looks, *BLOCK)), budget**-0.5
    race, best = Race(len(gaps)), 0
    race.keep(np.isin(race.open, list(moves)))
    while len(race.open) > 1:
        tried = race.open
        size = min(block, budget // len(tried))
        if size < (LEAST_BLOCK if race.samples else 2):
            break
        budget -= size * len(tried)
        keys = derive_keys(derive(key, race.samples), np.arange(size))
        samples, _ = sample_moves(view, [moves[at] for at in tried.tolist()], model, keys[None])
        values = _utilities(view, samples, reward).T
        means, errors = race.add(values - values[0])
        errors = np.sqrt(errors**2 + UNSEEN / race.samples**2)

        leads = means - lead_swings[tried] - lead_errors[tried] * errors
        leads[0] = 0
        leader = leads.argmax()
        best, errors[0] = int(tried[leader]), errors[leader]
        hopeful = leads + hopeful_errors * errors > leads[leader] + resolution
        hopeful[leader] = False
        if not hopeful.any():
            break
        hopeful[[0, leader]] = True
        race.keep(hopeful)
    return best
