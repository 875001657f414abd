"""Plays one chunk of deals."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.copies import fresh, parts_of, seeded_globals
from sunwise.agents.external.program import ProgramBot
from sunwise.agents.external.shared_memory import audited, code_behind
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.agents.user_bot import BotError, UserBot
from sunwise.envs import Game
from sunwise.envs.compile.bits import lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.history import History, read_history
from sunwise.envs.core.rewards import margins, win_shares
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import ROUND_OVER, TRUNCATED, Array
from sunwise.evaluation.jobs.runner import stop_if_abandoned
from sunwise.evaluation.tournaments.lineups import Chunk, deal_keys, seat_agents
from sunwise.evaluation.tournaments.luck import Luck
from sunwise.evaluation.tournaments.monitor import Monitor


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
    history: list[History] | None  # if asked for
    luck: np.ndarray | None = None  # if asked for: in margin and in share of the win × matches × seats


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


@kernel
def _find_movers(seating: Array, player: Array, counts: Array, movers: Array) -> None:
    """The agent to move in each lane, or UNSEATED where the match is over."""
    for lane in range(len(movers)):
        movers[lane] = seating[lane, player[lane]] if counts[lane] else UNSEATED


def _place_of(error: BotError, chunk: Chunk, tables: Tables, move: int) -> str:
    """Where a bot failed, in the terms of matches.csv. Without its view, that is the whole batch."""
    lanes = np.flatnonzero(tables.counts)
    found = [lane for lane, view in zip(lanes, tables.views(lanes), strict=True) if view == error.view]
    if not found:
        return f"line-up {chunk.number}, deals {chunk.deals[0]} to {chunk.deals[-1]}, move {move}"
    deal, rotation = divmod(int(found[0]), tables.game.players)
    return f"line-up {chunk.number}, deal {chunk.deals[deal]}, rotation {rotation}, move {move}"


def play_chunk(
    game: Game,
    agents: Sequence[Agent],
    chunk: Chunk,
    recorded: bool = False,
    copied: bool = True,
    monitor: Monitor | None = None,
    luck: Luck | None = None,
) -> Played:
    """Plays every deal of the chunk in every rotation. Users' bots play as copies, if `copied`."""
    key = derive(derive(derive(chunk.key, -3), chunk.number), chunk.deals.start)
    places = _places(agents, chunk, copied)
    for bot in (agents[index] for index in chunk.lineup.agents if not agents[index].threadsafe):
        if "torch" in code_behind(bot).imports:
            import_module("torch")  # now, so that its generator is seeded from the first move
    with seeded_globals(agents, key):
        players, asked = {}, {}
        for place in np.unique(places).tolist():
            copy, index = divmod(place, len(agents))
            agent, own_key = agents[index], derive(derive(key, index), copy) if copy else derive(key, index)
            players[place] = (
                fresh(agent, own_key) if copied or _is_program(agent) else agent.reseeded(own_key)
            )
            asked[place] = audited(players[place], agent)
        try:
            with (monitor := monitor or Monitor(chunk.name)).over(players.values()):
                return _play(game, asked, places, chunk, recorded, monitor, luck)
        finally:
            for player in players.values():
                player.close()


def _places(agents: Sequence[Agent], chunk: Chunk, copied: bool) -> np.ndarray:
    """Matches × seats: the index of the agent there, plus the number of its copy times that of the agents.

    No copy of a user's bot sees a deal twice, so it cannot carry one seat's cards to another.
    """
    seating, seats = np.array(chunk.lineup.agents)[seat_agents(chunk)], len(chunk.lineup.agents)
    is_split = np.array([_might_take_notes(agent) and (copied or _is_program(agent)) for agent in agents])
    if not is_split.any():
        return seating
    by_deal = seating.reshape(len(chunk.deals), seats * seats)
    earlier = np.tril(by_deal[:, :, None] == by_deal[:, None, :], -1).sum(axis=2).reshape(seating.shape)
    return seating + len(agents) * earlier * is_split[seating]


def _is_program(agent: Agent) -> bool:
    return any(isinstance(part, ProgramBot) for part in parts_of(agent))


def _might_take_notes(agent: Agent) -> bool:
    """A stateful bot has a copy for each seat of each match already."""
    return any(isinstance(part, UserBot) and not part.stateful for part in parts_of(agent))


def _play(
    game: Game,
    players: dict[int, Agent],
    places: np.ndarray,
    chunk: Chunk,
    recorded: bool,
    monitor: Monitor,
    luck: Luck | None,
) -> Played:
    seats = game.players
    member = seat_agents(chunk)
    seating = np.array(chunk.lineup.agents)[member]
    deal = np.repeat(chunk.deals, seats)
    tables = Tables.dealt(game, keys := deal_keys(chunk, member))
    lucky: Any = luck.of_deals(np.zeros_like(tables.states), tables.states, keys) if luck else None

    first_starter = tables.states["starter"].astype(np.int64)
    rounds = np.zeros(len(deal), np.int64)
    by_turn = np.zeros((len(deal), seats), np.int64)
    made = np.zeros((len(deal), seats, len(game.lines)), np.int32)
    move, movers = 0, np.empty(len(deal), np.int64)
    while tables.counts.any():
        stop_if_abandoned()
        move += 1
        _find_movers(places, tables.states["player"], tables.counts, movers)
        try:
            actions = ask_agents(tables, movers, players.items())
        except BotError as error:
            raise BotError(f"at {_place_of(error, chunk, tables, move)}, {error}") from error.__cause__
        if luck:
            lucky += luck.of_moves(tables.states, actions)
        outcome = tables.play(actions)
        if outcome.ended:
            scored, starter, lines = (tables.states[name] for name in ("rounds_scored", "starter", "made"))
            _count_rounds(outcome.status, outcome.points, scored, starter, lines, rounds, by_turn, made)
            lanes = np.flatnonzero(outcome.status == ROUND_OVER) if luck else deal[:0]
            ended = take_records(tables.states, lanes)
            tables.deal()
            if luck and len(lanes):
                lucky[:, lanes] += luck.of_deals(ended, take_records(tables.states, lanes), keys[lanes])
        monitor.moved(lambda: np.where(tables.counts, rounds / game.max_rounds, 1).sum())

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
        history=[read_history(tables, lane) for lane in range(len(deal))] if recorded else None,
        luck=lucky,
    )
