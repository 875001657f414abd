"""The one way to value a move: make it on guessed deals, let policies play on, and see how the round ends."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.insight import insight_of
from sunwise.agents.networks.forecast import shipped_forecast
from sunwise.agents.search.belief import believed, every_deal
from sunwise.agents.search.rollouts import Move, as_array, play_out, roll_out, seated
from sunwise.envs import Game, Views
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import MatchOdds, odds_of
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING

BLOCK = 192  # deals between two looks at which moves are still worth trying
# A move displaces the policy's own if it leads by CAUTION standard errors and by PRICE usual swings of a
# round. Each has a second term, for every unit of log-probability by which the policy likes the move less.
CAUTION = 0.6, 0.1
PRICE = 0.0, 0.001
FORECAST_PRICE = 0.01  # more, where a forecast ends the rollouts, since its errors do not average out
UNTHINKABLE = 14.0  # a move that the policy likes this much less is not tried
TIE_BREAK = 0.01  # playing to win, the weight of points beside the match, each in its usual swings


class Model(NamedTuple):
    """What a value assumes about the players."""

    agents: Sequence[Agent]  # the mover's, and its rivals'
    reading: np.ndarray | None  # for beliefs about rivals' hands; None deals the hidden cards uniformly
    odds: MatchOdds | None  # None leaves the chances of winning the match out
    # The turns after which a forecast ends a rollout, or 0 to play the round out. A forecast's errors do not
    # average out, so it may help to choose a move, but no figure with an interval can rest on it.
    horizon: int = 0


class Samples(NamedTuple):
    """The mover's results, by view, deal and move."""

    margin: np.ndarray  # in this round
    match: np.ndarray  # the chance of winning it
    states: np.ndarray  # where the rollouts ended, in that order


def horizon_of(game: Game) -> int:
    """The `Model.horizon` with which a search of this game saves time."""
    return insight_of(game).horizon * game.players if game.insight else 0


def reading_for(game: Game, agents: Sequence[Agent]) -> np.ndarray | None:
    return insight_of(game).learn_reading(game, agents) if game.insight else None


def _after_turns(tables: Tables, seats: np.ndarray, turns: int) -> Callable[[Tables], np.ndarray]:
    last, taken = seats.copy(), np.zeros(len(tables), np.int64)

    def pause(at: Tables) -> np.ndarray:
        taken[:] += at.states["player"] != last
        last[:] = at.states["player"]
        return taken >= turns

    return pause


def try_moves(views: Views, deals: Tables, moves: np.ndarray, model: Model, key: int) -> Samples:
    """Each of `moves` (moves × actions, padded with WAIT) on as many deals of each view."""
    game, shape = views.game, (len(views), len(deals) // len(views), len(moves))
    seats, turns = views.seat.repeat(shape[1] * shape[2]), model.horizon
    move = seated(model.agents, seats, key)
    tables, points = roll_out(
        deals, moves, lambda at: play_out(at, move, _after_turns(at, seats, turns) if turns else None)
    )
    points, states = points.astype(float), tables.states
    chances = model.odds.after(states) if model.odds else np.full(points.shape, np.nan)
    if len(cut := np.flatnonzero(states["status"] == PLAYING)):
        points[cut], chances[cut] = shipped_forecast(game)(game, take_records(states, cut))
        points[cut] -= tables.scores[cut]
    own = np.arange(len(seats)), seats
    return Samples(margins(points)[own].reshape(shape), chances[own].reshape(shape), states)


def sample_moves(
    views: Views, moves: Sequence[Move], model: Model, keys: np.ndarray, sure: bool = False
) -> tuple[Samples, np.ndarray]:
    """`try_moves` on a believed deal for each of `keys` (views × samples). Gives `Deals.hands` too."""
    deals = believed(views, keys, model.reading, model.agents[-1], sure)
    return try_moves(views, deals.tables, as_array(moves), model, int(keys[0, 0])), deals.hands


def match_swing(view: Views) -> float:
    """About how far a round moves this one view's chance of winning the match."""
    game = view.game
    return odds_of(game).swings(game.totals(view.records), game.max_rounds - view.round)[0, view.seat[0]]


def merits(view: Views, samples: Samples, reward: str) -> np.ndarray:
    """Deals × moves for one view, in usual swings of a round."""
    in_points = samples.margin[0] / odds_of(view.game).table.spread
    return in_points if reward == "margin" else samples.match[0] / match_swing(view) + TIE_BREAK * in_points


def best_move(
    view: Views,
    moves: Sequence[Move],
    log_prob_gaps: np.ndarray,
    model: Model,
    reward: str,
    budget: int,
    key: int,
    sure: bool = False,
) -> int:
    """Which of `moves` to make, after about `budget` rollouts at most. A clear choice takes fewer.

    The first is the policy's own, and `log_prob_gaps` are how much lower the others' log-probabilities are.
    """
    if exact := every_deal(view, budget // len(moves), model.agents[-1], sure):
        allowed = np.flatnonzero(log_prob_gaps < 20 * UNTHINKABLE)  # all but those that a guard forbids
        samples = try_moves(view, exact[0], as_array([moves[at] for at in allowed.tolist()]), model, key)
        return int(allowed[(exact[1] @ merits(view, samples, reward) - 1e-9 * allowed).argmax()])
    price = PRICE[0] + FORECAST_PRICE * bool(model.horizon) + PRICE[1] * log_prob_gaps
    caution, tried = CAUTION[0] + CAUTION[1] * log_prob_gaps, np.flatnonzero(log_prob_gaps < UNTHINKABLE)
    sums, squares = np.zeros((2, len(moves)))
    done, best = 0, 0
    while len(tried) > 1 and (size := min(BLOCK, budget // len(tried))) >= (BLOCK // 4 if done else 2):
        keys = derive_keys(derive(key, done), np.arange(size))[None]
        values = merits(
            view, sample_moves(view, [moves[at] for at in tried.tolist()], model, keys, sure)[0], reward
        )
        gains = values - values[:, :1]
        sums[tried] += gains.sum(axis=0)
        squares[tried] += (gains**2).sum(axis=0)
        done, budget = done + size, budget - gains.size
        means = sums[tried] / done
        errors = np.sqrt(np.maximum(squares[tried] / done - means**2, 0) / done)
        leads = (means - price[tried] - caution[tried] * errors) * (tried > 0)
        best = int(tried[leads.argmax()])
        hopeful = (leads + 2 * errors > leads.max()) | (tried == best)
        if hopeful.sum() == 1 and (not best or leads.max() > 2 * errors[leads.argmax()]):
            break
        tried = tried[hopeful | (tried == 0)]
    return best
