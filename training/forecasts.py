"""Fits the value function that measures luck, by TD(λ) on rounds that agents play."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from sunwise.agents import Agent, load_agent
from sunwise.agents.insight import insight_of
from sunwise.agents.networks.forecast import OUTPUTS, Forecast, described
from sunwise.agents.networks.scorer import Network, actor_shapes
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, game_class, make_game
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, TERMINATED
from sunwise.evaluation.jobs.news import Progress
from sunwise.training.algorithms.precision import product_type
from sunwise.training.runs.provenance import commit

POSITIONS = 20_000_000
WIDTH, HEAD = 128, 64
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


class Examples(NamedTuple):
    """Arrays by position; all but the first are then by seat."""

    positions: np.ndarray
    rows: np.ndarray
    points: np.ndarray  # still to come, in the forecast's units
    misses: np.ndarray  # by how much the margin missed the forecast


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
            lanes = playing[(player != last)[playing]] if insight_of(self.game).horizon else playing
            seen.append((lanes, take_records(tables.states, lanes)))
            movers = np.where(tables.counts > 1, self.seating[np.arange(LANES), player], UNSEATED)
            forced = np.where(tables.counts > 0, tables.options[:, 0], WAIT).astype(np.int64)
            tables.play(ask_agents(tables, movers, enumerate(agents), forced))
            last = player
        points = tables.scores - before
        self._begin(np.flatnonzero(tables.states["status"] >= TERMINATED))
        return seen, points


def _examples(source: _Source, network: Network, scale: float) -> Examples:
    (seen, points), game = source.play_round(), source.game
    states = np.concatenate([each.view(np.uint8) for _, each in seen]).view(game.state_dtype)
    features, banked = described(game, states, len(network.weights["move_weight"]), True)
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
    order = source.random.permutation(np.flatnonzero(usable))
    scaled = (((each[order]) / scale).astype(np.float32) for each in (targets - banked, np.abs(misses)))
    return Examples(features.positions[order], features.moves.reshape(*banked.shape, -1)[order], *scaled)


def _loss(weights: nn.ParameterDict, batch: Sequence[np.ndarray]) -> torch.Tensor:
    positions, rows, points, misses = map(torch.from_numpy, batch)
    products = product_type("auto", positions.device)
    w = {name: weight.to(products) for name, weight in weights.items()}
    hidden = torch.addmm(w["position_bias"], positions.to(products), w["position_weight"]).relu_()
    context = torch.addmm(w["context_bias"], hidden, w["context_weight"])
    hidden = (rows.to(products) @ w["move_weight"] + context[:, None]).relu_()
    outputs = (hidden @ w["head_weight"] + w["head_bias"]).relu_().float() @ weights["score_weight"].T
    errors = outputs[..., 0] - points
    common = errors.mean(dim=1, keepdim=True)  # it cancels in a margin, and matters only near a target
    huber = nn.functional.huber_loss  # a stalled round of Seasons may end hundreds of points off
    loss = huber(errors, common.expand_as(errors), delta=2.0) + 0.2 * huber(
        common, 0 * common.detach(), delta=2.0
    )
    return loss + 0.05 * huber(outputs[..., 1], (np.pi / 2) ** 0.5 * misses, delta=2.0)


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
) -> Forecast:
    """Fits a value function for luck-adjusted results. `encoded()` of the result is its file's bytes.

    Args:
        game: the game's name.
        players: one table size. By default it learns them all.
        rules: rule options.
        agents: who plays the rounds that it learns from. By default `ppo`, `heuristic` and `greedy`.
        positions: how many positions to learn from.
        seed: the same seed gives the same result.
    """
    positions, key = whole_number("positions", positions, 1), seed_key(seed, "forecast")
    tables = _tables(game, players, rules or {})
    first, playing = next(iter(tables)), dict.fromkeys(agents, 1.0) if agents else dict(PLAYERS)
    (general, width), scale = insight_of(first).seat_sizes(first), odds_of(first).table.spread / 2
    if not agents:
        try:
            load_agent("ppo", first)
        except InputError:  # it cannot read this deck
            del playing["ppo"]
    sources = [_Source(table, playing, derive(key, at)) for at, table in enumerate(tables)]
    shares, random = np.array(list(tables.values())), np.random.default_rng(key % 2**64)

    shapes = actor_shapes(2 * width, width, WIDTH, HEAD) | {"score_weight": (OUTPUTS, HEAD)}
    weights = nn.ParameterDict({name: torch.zeros(shape) for name, shape in shapes.items()})
    generator = torch.Generator().manual_seed(key % 2**63)
    for name, weight in weights.items():
        if weight.dim() == 2:
            nn.init.orthogonal_(weight, 0.1 if name == "score_weight" else 1.0, generator)
    optimizer, done = torch.optim.Adam(weights.values(), betas=(0.9, 0.99), fused=True), 0

    def arrays() -> dict[str, np.ndarray]:
        return {name: weight.detach().numpy().copy() for name, weight in weights.items()}

    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # so that the seed alone decides the result
    try:
        while done < positions:
            network = Network(arrays())
            batches: list[list[np.ndarray]] = []
            for source in random.choice(len(sources), 6, p=shares / shares.sum()):
                examples = _examples(sources[source], network, scale)
                starts = range(0, max(len(examples.points) - BATCH, 0) + 1, BATCH)
                batches += [[each[at : at + BATCH] for each in examples] for at in starts]
            for index in random.permutation(len(batches)):
                batch = batches[index]
                if random.random() < UNKNOWN_DECK:
                    batch[0].reshape(-1, 2, width)[..., general:] = batch[1][..., general:] = 0
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * max(1 - done / positions, 0.01)
                optimizer.zero_grad()
                _loss(weights, batch).backward()
                optimizer.step()
                done += len(batch[0])
            if progress:
                progress("fitting", min(done, positions), positions)
    finally:
        torch.set_num_threads(threads)
    facts = {"game": first.name, "decks": sorted({table.deck_id for table in tables}), "scale": scale}
    history = {
        "players": players,
        "rules": dict(rules or {}),
        "agents": list(playing),
        "positions": positions,
    }
    return Forecast(arrays(), facts | {"fitted": history | {"seed": seed, "commit": commit()}})
