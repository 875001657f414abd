"""Who sits with whom, and the playing of one chunk of deals."""

from collections.abc import Sequence
from itertools import combinations, permutations
from threading import Event
from typing import NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.envs import Game
from sunwise.envs.bits import lowest, without_lowest
from sunwise.envs.history import BatchHistory
from sunwise.envs.jit import kernel
from sunwise.envs.lanes import WAIT
from sunwise.envs.rewards import margins, win_shares
from sunwise.envs.streams import derive, derive_keys
from sunwise.envs.tables import Tables
from sunwise.envs.verbs import TRUNCATED, Array


class Lineup(NamedTuple):
    """The agents at one table, by index. The results of the first `counted` of them count."""

    agents: tuple[int, ...]
    counted: int


def lineups(agents: int, seats: int) -> list[Lineup]:
    """A round robin, or with too few agents each one alone against a table of each other one."""
    if agents >= seats:
        return [Lineup(table, seats) for table in combinations(range(agents), seats)]
    return [Lineup((lone, *[other] * (seats - 1)), 1) for lone, other in permutations(range(agents), 2)]


class Chunk(NamedTuple):
    """A unit of work. Its result depends on nothing else, so not on who plays it or when."""

    key: int
    number: int  # of the line-up
    lineup: Lineup
    deals: range


class Played(NamedTuple):
    """A chunk's matches, a row each. Columns are seats, unless said otherwise."""

    chunk: Chunk
    deal: np.ndarray
    agent: np.ndarray
    counted: np.ndarray
    scores: np.ndarray
    shares: np.ndarray  # of the win
    rounds: np.ndarray
    truncated: np.ndarray
    first_starter: np.ndarray
    margin_by_turn: np.ndarray  # summed over rounds; columns are places in each round's turn order
    made: np.ndarray  # matches × seats × lines: in how many rounds each line scored
    history: BatchHistory | None  # if asked for


def seat_agents(chunk: Chunk) -> np.ndarray:
    """Matches × seats: which member of the line-up sits where.

    Each deal draws an order round the table, so that nobody always follows the same rival, and is
    then played once in each rotation of it.
    """
    seats, deals = len(chunk.lineup.agents), np.array(chunk.deals)
    lots = derive_keys(derive(chunk.key, -2), (deals[:, None] * seats + np.arange(seats)).ravel())
    order = lots.reshape(-1, seats).argsort(axis=1)
    rotations = (np.arange(seats) - np.arange(seats)[:, None]) % seats
    return order[:, rotations].reshape(-1, seats)


@kernel
def _count_rounds(
    status: Array,
    points: Array,
    scored: Array,
    starter: Array,
    lines: Array,
    rounds: Array,
    by_turn: Array,
    made: Array,
) -> None:
    """Adds the rounds that have just been scored to the last three arrays. A truncated one was not."""
    seats = points.shape[1]
    for lane in range(len(status)):
        if status[lane] and scored[lane] > rounds[lane]:
            rounds[lane] += 1
            for seat in range(seats):
                by_turn[lane, (seat - starter[lane]) % seats] += points[lane, seat]
                rest = lines[lane, seat] + 0
                while rest:
                    made[lane, seat, lowest(rest)] += 1
                    rest = without_lowest(rest)


def play_chunk(
    game: Game, agents: Sequence[Agent], chunk: Chunk, stop: Event | None = None, recorded: bool = False
) -> Played | None:
    """Plays every deal of the chunk in every rotation. Gives None if `stop` is set meanwhile."""
    seats = game.players
    member = seat_agents(chunk)
    seating = np.array(chunk.lineup.agents)[member]
    deal = np.repeat(chunk.deals, seats)
    everyone = np.arange(len(deal))
    tables = Tables(game, len(deal))
    tables.begin(everyone, derive_keys(chunk.key, deal))
    own_key = derive(derive(derive(chunk.key, -3), chunk.number), chunk.deals.start)
    players = {index: agents[index].reseeded(derive(own_key, index)) for index in chunk.lineup.agents}

    first_starter = tables.states["starter"].astype(np.int64)
    rounds = np.zeros(len(deal), np.int64)
    by_turn = np.zeros((len(deal), seats), np.int64)
    made = np.zeros((len(deal), seats, len(game.lines)), np.int32)
    history = BatchHistory(tables) if recorded else None
    while tables.counts.any():
        if stop is not None and stop.is_set():
            return None
        movers = np.where(tables.counts > 0, seating[everyone, tables.states["player"]], -1)
        actions = np.full(len(deal), WAIT)
        for index, agent in players.items():
            if len(lanes := np.flatnonzero(movers == index)):
                actions[lanes] = agent.decide(tables.views(lanes))
        outcome = tables.play(actions)
        if history:
            history.note_step(tables, actions, outcome)
        if outcome.ended:
            scored, starter, lines = (tables.states[name] for name in ("rounds_scored", "starter", "made"))
            _count_rounds(outcome.status, outcome.points, scored, starter, lines, rounds, by_turn, made)
            tables.deal()
            if history:
                history.note_deals(tables, outcome)

    states = tables.states
    return Played(
        chunk=chunk,
        deal=deal,
        agent=seating,
        counted=member < chunk.lineup.counted,
        scores=tables.scores,
        shares=win_shares(states["winners"], seats),
        rounds=rounds,
        truncated=states["status"] == TRUNCATED,
        first_starter=first_starter,
        margin_by_turn=margins(by_turn),
        made=made,
        history=history,
    )
