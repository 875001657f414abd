"""Fits the value function that measures luck, by TD(λ) on rounds that agents play."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sunwise.agents import Agent, load_agent
from sunwise.agents.insight import insight_of
from sunwise.agents.networks.forecast import OUTPUTS, Forecast, described, read_forecast
from sunwise.agents.search.valuation import has_long_rounds
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import user_path
from sunwise.envs import Game, game_class, make_game
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, TERMINATED
from sunwise.evaluation.jobs.news import Progress
from sunwise.training.algorithms.forecast_learner import Examples, ForecastLearner
from sunwise.training.runs.provenance import commit

POSITIONS = 20_000_000
LAMBDA = 0.5
LEARNING_RATE = 1.5e-3
BATCH = 1024
LANES = 512
# Who sits in a seat, and how often. Luck depends on who plays, so it should suit weak and strong players.
PLAYERS = {"ppo": 0.6, "heuristic": 0.32, "greedy": 0.08}
UNKNOWN_DECK = 0.08  # the share of batches that are shown nothing of the deck's own combinations
# With no table named it learns them all, the two-player one most, and these house rules too.
TWO_PLAYERS = 0.6
HOUSE_RULES: dict[str, list[dict[str, Any]]] = {
    "dovolno": [{"penalty": 2, "doubling_from": 7, "continue_bonus": 1}],
    "koikoi": [{"style": "nintendo"}],
}


class _Source:
    """Plays matches at one table, a round at a time."""

    def __init__(self, game: Game, agents: Mapping[str, float], key: int) -> None:
        self.game, self.random = game, np.random.default_rng(key % 2**64)
        self.agents = [load_agent(name, game, derive(key, at) % 2**32) for at, name in enumerate(agents)]
        self.shares = np.array(list(agents.values())) / sum(agents.values())
        self.tables, self.keys = Tables(game, LANES), (derive(key, ~number) for number in count())
        self.seating = np.zeros((LANES, game.players), np.int64)
        self._begin(np.arange(LANES))

    def _begin(self, lanes: np.ndarray) -> None:
        self.tables.begin(lanes, derive_keys(next(self.keys), np.arange(LANES))[lanes])
        self.seating[lanes] = self.random.choice(len(self.agents), self.seating[lanes].shape, p=self.shares)

    def play_round(self) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray]:
        """The lanes and states wherever a turn begins or a call is due, and the round's points."""
        tables, before, seen, last = self.tables, self.tables.scores, [], np.full(LANES, UNSEATED)
        agents: Sequence[Agent] = self.agents
        while len(playing := np.flatnonzero(tables.counts)):
            player = tables.player
            # Where a round is played out, the mover's own later decisions are worth forecasting too.
            lanes = playing[(player != last)[playing]] if has_long_rounds(self.game) else playing
            seen.append((lanes, take_records(tables.states, lanes)))
            movers = np.where(tables.counts > 1, self.seating[np.arange(LANES), player], UNSEATED)
            forced = np.where(tables.counts > 0, tables.options[:, 0], WAIT).astype(np.int64)
            tables.play(ask_agents(tables, movers, enumerate(agents), forced))
            last = player
        points = tables.scores - before
        self._begin(np.flatnonzero(tables.states["status"] >= TERMINATED))
        return seen, points


def _examples(source: _Source, forecast: Forecast) -> Examples:
    (seen, points), game = source.play_round(), source.game
    network, scale = forecast.network, forecast.facts.scale
    states = np.concatenate([each.view(np.uint8) for _, each in seen]).view(game.state_dtype)
    features, banked = described(game, states, forecast.width, True)
    values = banked + scale * network.scores(features).reshape(*banked.shape, OUTPUTS)[..., 0]
    usable = states["status"] == PLAYING  # settling may have ended the round
    targets, misses, later, end = (
        np.empty_like(values),
        np.empty_like(values),
        points.astype(float),
        len(states),
    )
    for lanes, _ in reversed(seen):
        rows, end = np.arange(end - len(lanes), end), end - len(lanes)
        lanes, rows = lanes[usable[rows]], rows[usable[rows]]
        targets[rows], misses[rows] = later[lanes], margins(points[lanes] - values[rows])
        later[lanes] += (1 - LAMBDA) * (values[rows] - later[lanes])
    spreads = (np.pi / 2) ** 0.5 * np.abs(misses)  # as for a normal distribution
    order = source.random.permutation(np.flatnonzero(usable))
    scaled = (((each[order]) / scale).astype(np.float32) for each in (targets - banked, spreads))
    return Examples(features.positions[order], features.moves.reshape(*banked.shape, -1)[order], *scaled)


def _tables(game: str, players: int | None, rules: Mapping[str, Any]) -> dict[Game, float]:
    """Each table's share of the rounds."""
    sizes = game_class(game).table_sizes if players is None else [players]
    tables = [make_game(game, players=size, **rules) for size in sizes]
    if players is None and not rules:
        tables += [make_game(game, **house) for house in HOUSE_RULES.get(tables[0].name, ())]
    rest = (1 - TWO_PLAYERS) / max(len(tables) - 1, 2)
    return {table: rest if at else TWO_PLAYERS for at, table in enumerate(tables)}


def fit_forecast(
    game: str,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    agents: Sequence[str] | None = None,
    positions: int = POSITIONS,
    seed: int = 0,
    progress: Progress | None = None,
    start: str | Path | None = None,
) -> Forecast:
    """Fits a value function for luck-adjusted results. `encoded()` of the result is its file's bytes.

    Args:
        game: the game's name.
        players: one table size. By default it learns them all.
        rules: rule options.
        agents: who plays the rounds that it learns from. By default `ppo`, `heuristic` and `greedy`.
        positions: how many positions to learn from.
        seed: the same seed gives the same result.
        start: the file of a value function to go on from, such as an expert iteration run's.
    """
    positions, key = whole_number("positions", positions, 1), seed_key(seed, "forecast")
    tables = _tables(game, players, rules or {})
    first, playing = next(iter(tables)), dict.fromkeys(agents, 1.0) if agents else dict(PLAYERS)
    learner = ForecastLearner(first, read_forecast(user_path(start), first) if start else None, key)
    general, decks = insight_of(first).seat_sizes(first)[0], sorted({table.deck_id for table in tables})
    if not agents:
        try:
            load_agent("ppo", first)
        except InputError:  # it cannot read this deck
            del playing["ppo"]
    sources = [_Source(table, playing, derive(key, at)) for at, table in enumerate(tables)]
    shares, random = np.array(list(tables.values())), np.random.default_rng(key % 2**64)
    done, rate = 0, LEARNING_RATE / (3 if learner.start else 1)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # so that the seed alone decides the result
    try:
        while done < positions:
            forecast, batches = learner.frozen(decks), list[Examples]()
            for source in random.choice(len(sources), 6, p=shares / shares.sum()):
                examples = _examples(sources[source], forecast)
                starts = range(0, max(len(examples.points) - BATCH, 0) + 1, BATCH)
                batches += [examples.part(slice(at, at + BATCH)) for at in starts]
            for index in random.permutation(len(batches)):
                batch = batches[index]
                if random.random() < UNKNOWN_DECK:
                    batch.positions.reshape(-1, 2, learner.width)[..., general:] = batch.rows[
                        ..., general:
                    ] = 0
                learner.learn(batch, rate * max(1 - done / positions, 0.01))
                done += len(batch.points)
            if progress:
                progress("fitting", min(done, positions), positions)
    finally:
        torch.set_num_threads(threads)
    history = {
        "players": players,
        "rules": dict(rules or {}),
        "agents": list(playing),
        "positions": positions,
    }
    return learner.frozen(decks, history | {"seed": seed, "commit": commit()})
