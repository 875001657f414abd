"""The one way to value a move: make it on guessed deals, let policies play on, and see how the round ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.insight import insight_of
from sunwise.agents.networks.forecast import Forecast, Outlook, shipped_forecast
from sunwise.agents.search import network_rollouts
from sunwise.agents.search.belief import believed
from sunwise.agents.search.rollouts import Move, as_array, in_parts, roll_out, seated
from sunwise.envs import Game, Views
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import MatchOdds, odds_of
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING

LANES = 12_288  # rollouts in one batch, which share one pool of guesses at the hidden cards
SHORT_HORIZON = 5  # turns: the mover's next three, and its rival's between them
_NEVER = 2**62


class Model(NamedTuple):
    """What a value assumes about the players."""

    agents: Sequence[Agent]  # the mover's, and its rivals'
    reading: np.ndarray | None  # for beliefs about rivals' hands; None deals the hidden cards uniformly
    odds: MatchOdds | None  # None leaves the chances of winning the match out
    # The turns after which a forecast ends a rollout, or 0 to play the round out. A forecast's errors do not
    # average out, so it may help to choose a move, but no figure with an interval can rest on it.
    horizon: int = 0
    sure: bool = False  # whether the rivals are known to play just as their agent does
    # The turns after which rules of thumb may play for a network, or 0 for never. That too is for choosing
    # only.
    careful_turns: int = 0
    pool_share: int = 2  # the guesses that are weighed for each sample
    threads: int = 1  # for agents that `network_rollouts.can_play`, whose results do not depend on this
    forecast: Forecast | None = None  # for the horizon; by default the shipped one


class Samples(NamedTuple):
    """The mover's results, by view, deal and move."""

    margin: np.ndarray  # in this round
    match: np.ndarray  # the chance of winning it
    states: np.ndarray  # where the rollouts ended, in that order


def has_long_rounds(game: Game) -> bool:
    """Whether they are too long for a search to play out."""
    return game.insight is not None and insight_of(game).horizon > 0


def horizon_of(game: Game, agents: Sequence[Agent], sure: bool = False) -> int:
    """The `Model.horizon` with which a search by these agents saves time.

    Where rounds are short, a forecast does as well as the rest of a rollout only at the table that it was
    fitted most to, and for the networks that it has learnt from. A search that is `sure` of its rivals looks
    for what they have missed, and the forecast may have missed that too.
    """
    if has_long_rounds(game):
        return insight_of(game).horizon * game.players
    is_usual = game.players == 2 and set(game.changed_rules()) <= {"rounds"}
    are_known = all(getattr(agent, "shipped_version", 0) >= 3 for agent in agents)
    return SHORT_HORIZON if is_usual and are_known and not sure else 0


def reading_for(game: Game, agents: Sequence[Agent]) -> np.ndarray | None:
    return insight_of(game).learn_reading(game, agents) if game.insight else None


def play_on(tables: Tables, seats: np.ndarray, model: Model, key: int) -> None:
    """Plays to the end of the round or to the horizon, from a move that `seats` have just made."""
    turns = (tables.states["player"] != seats).astype(np.int64)
    if network_rollouts.can_play(tables.game, model.agents):
        limits = model.horizon or _NEVER, model.careful_turns or _NEVER

        def play(part: slice) -> None:
            network_rollouts.play_on(tables.part(part), model.agents, seats[part], turns[part], limits)

        in_parts(play, len(tables), model.threads)
        return
    movers = tables.player

    def is_at_horizon(at: Tables) -> np.ndarray:
        turns[:] += at.states["player"] != movers
        movers[:] = at.states["player"]
        return turns >= model.horizon

    play_out(tables, seated(model.agents, seats, key), is_at_horizon if model.horizon else None)


def try_moves(views: Views, deals: Tables, moves: np.ndarray, model: Model, key: int) -> Samples:
    """Each of `moves` (moves × actions, padded with WAIT) on as many deals of each view."""
    shape = len(views), len(deals) // len(views), len(moves)
    seats = views.seat.repeat(shape[1] * shape[2])
    tables, points = roll_out(deals, moves, lambda at: play_on(at, seats, model, key))
    ends, own = ends_of(tables, points, model), (np.arange(len(seats)), seats)
    return Samples(margins(ends.points)[own].reshape(shape), ends.chances[own].reshape(shape), tables.states)


def ends_of(tables: Tables, points: np.ndarray, model: Model) -> Outlook:
    """For rollouts that have scored these points: how their rounds end, by a forecast where they have not."""
    game, states, gains, spreads = tables.game, tables.states, points.astype(float), np.zeros(len(points))
    chances = model.odds.after(states) if model.odds else np.full(points.shape, np.nan)
    if len(cut := np.flatnonzero(states["status"] == PLAYING)):
        outlook = (model.forecast or shipped_forecast(game))(
            game, take_records(states, cut), bool(model.odds)
        )
        gains[cut], chances[cut], spreads[cut] = outlook
    return Outlook(gains, chances, spreads)


def sample_keys(keys: np.ndarray, samples: range) -> np.ndarray:
    """Views × samples, from a key for each view."""
    derived = derive_keys(np.repeat(keys, len(samples)), np.tile(samples, len(keys)))
    return derived.reshape(len(keys), -1)


def sample_moves(
    views: Views, moves: Sequence[Move], model: Model, keys: np.ndarray
) -> tuple[Samples, np.ndarray]:
    """`try_moves` on a believed deal for each of `keys` (views × samples). Gives `Deals.hands` too."""
    deals = believed(
        views, keys, model.reading, model.agents[-1], model.sure, model.pool_share, model.threads
    )
    return try_moves(views, deals.tables, as_array(moves), model, int(keys[0, 0])), deals.hands


def match_swing(view: Views) -> float:
    """About how far a round moves this one view's chance of winning the match."""
    game = view.game
    return odds_of(game).swings(game.totals(view.records), game.max_rounds - view.round)[0, view.seat[0]]
