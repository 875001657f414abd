"""A frozen value function: how a round will end, given every hand but not the order of any stock.

It measures luck, and it ends the rollouts of a long round. An agent gives it imagined hands alone.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from sunwise.agents.insight import MOST_SEATS, compiled, describe_seats, insight_of, settle
from sunwise.agents.networks.agent_file import weights_digest
from sunwise.agents.networks.scorer import Network, actor_shapes
from sunwise.configs.errors import InputError
from sunwise.configs.io.array_files import encode_arrays, read_arrays
from sunwise.configs.io.schema import Real, Schema, check_format
from sunwise.envs import Game
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import OddsTable, chance_after, odds_of
from sunwise.envs.core.verbs import NOBODY, PLAYING, Array
from sunwise.envs.core.view import Features

FORMAT = 1
FORECASTS = Path(__file__).parent / "forecasts"
OUTPUTS = 2  # for each seat: the points still to come, and how far its margin may be from the forecast
_ROWS = 1024  # seats described at once, which stay in cache
_KIND = "forecast"
_QUANTILES = (0.21, 0.67, 1.38)  # the middles of a normal distribution's upper three sixths


class Outlook(NamedTuple):
    """States × seats."""

    totals: np.ndarray  # expected as the round ends
    chances: np.ndarray  # of winning the match


class Facts(Schema):
    """A file's header."""

    format: int = FORMAT
    game: str
    decks: list[str]  # whose combinations it knows
    scale: Annotated[Real, Field(gt=0)]  # the points in a unit of its outputs
    fitted: dict[str, Any]  # how


def _describe_each(
    states: Array, rules: Array, own_deck: bool, positions: Array, rows: Array, banked: Array, work: Array
) -> None:
    """A position is the mover's row, and then each feature's highest value among the other seats."""
    players, width = banked.shape[1], rows.shape[1]
    for lane in range(len(states)):
        state, own = states[lane], rows[players * lane : players * (lane + 1)]
        settle(state, rules[0])
        if state.status == PLAYING:
            describe_seats(state, rules[0], own_deck, own, banked[lane], work)
            first, rest = positions[lane], positions[lane, width:]
            for place in range(players):
                row, out = own[(state.player + place) % players], rest if place else first
                for j in range(width):
                    out[j] = max(out[j], row[j]) if place > 1 else row[j]


def described(game: Game, states: np.ndarray, width: int, own_deck: bool) -> tuple[Features, np.ndarray]:
    """Settles the states in place. Gives a row for each seat, and the points that each has so far."""
    count, players = len(states), game.players
    positions, rows = np.zeros((count, 2 * width), np.float32), np.zeros((count * players, width), np.float32)
    banked, work = np.zeros((count, players)), np.empty((game.max_legal, game.move_layout.size), np.float32)
    describe = compiled(game, _describe_each, "settle", "describe_seats")
    describe(states, game.rules, own_deck, positions, rows, banked, work)
    return Features(positions, rows, np.arange(count + 1) * players), banked


@cache
def _errors(players: int) -> np.ndarray:
    """Six ways in which the totals may miss a forecast, whose margins have a standard deviation near 1."""
    ways = np.random.default_rng(0).normal(size=(len(_QUANTILES), players))
    ways -= ways.mean(axis=1, keepdims=True)
    ways *= np.array(_QUANTILES)[:, None] / ways.std(axis=1, keepdims=True) * (players - 1) / players
    return np.concatenate([ways, -ways])


@kernel
def _chances(odds: OddsTable, totals: Array, spreads: Array, left: Array, errors: Array, out: Array) -> None:
    ending = scratch(MOST_SEATS, np.float64)[: totals.shape[1]]
    for lane in range(len(totals)):
        for way in errors:
            for seat in range(len(ending)):
                ending[seat] = totals[lane, seat] + spreads[lane] * way[seat]
            for seat in range(len(ending)):
                out[lane, seat] += chance_after(odds, ending, seat, left[lane], NOBODY + 0, spreads[lane] / 5)


class Forecast:
    """For one game at any table size and under any rules. It is rougher on a deck that it does not know."""

    def __init__(self, weights: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> None:
        self.network, self.facts = Network(weights), Facts.parse(facts, "a forecast")
        self.digest = weights_digest(weights)[:16]

    def __call__(self, game: Game, states: np.ndarray) -> Outlook:
        """A round that is over gives its own totals."""
        step = max(_ROWS // game.players, 1)
        states, odds = take_records(states, np.arange(len(states))), odds_of(game)
        parts = [
            self._points(game, states[start : start + step]) for start in range(0, len(states) or 1, step)
        ]
        points, spreads = map(np.concatenate, zip(*parts, strict=True))
        playing, totals = states["status"] == PLAYING, game.totals(states)
        points *= playing[:, None] & (totals == states["scores"][:, : game.players])  # none if eliminated
        chances, left = np.zeros(totals.shape), game.max_rounds - states["round"].astype(np.int64)
        _chances(odds.table, totals + points, spreads, left, _errors(game.players), chances)
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)
        if len(over := np.flatnonzero(~playing)):
            chances[over] = odds.after(take_records(states, over))
        return Outlook(states["scores"][:, : game.players] + points, chances)

    def _points(self, game: Game, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width = len(self.network.weights["move_weight"])
        own_deck = game.deck_id in self.facts.decks and insight_of(game).seat_sizes(game)[1] == width
        features, banked = described(game, states, width, own_deck)
        outputs = self.facts.scale * self.network.scores(features).reshape(len(states), game.players, OUTPUTS)
        return banked + outputs[..., 0], outputs[..., 1].mean(axis=1).clip(self.facts.scale / 20).astype(
            float
        )

    def encoded(self) -> bytes:
        return encode_arrays(_KIND, self.network.weights, self.facts.model_dump(mode="json"))


def _lineage(game: Game) -> list[str]:
    """Its name, and those of the games that it is a subclass of."""
    return [kind.name for kind in type(game).__mro__ if issubclass(kind, Game) and hasattr(kind, "name")]


def read_forecast(path: Path, game: Game) -> Forecast:
    try:
        weights, facts, _ = read_arrays(_KIND, path)
    except KeyError:
        raise InputError(f"{path} is not a value function that `sunwise fit-luck` wrote") from None
    except ValueError as error:
        raise InputError(f"{path} is missing or damaged: {error}") from None
    check_format(facts, FORMAT, str(path))
    if facts.get("game") not in _lineage(game):
        raise InputError(f"{path} was fitted for {facts.get('game')}, not for {game.name}")
    # Compiled code trusts these shapes.
    width = max(len(np.atleast_1d(weights.get("move_weight", ()))), insight_of(game).seat_sizes(game)[0])
    shapes = actor_shapes(
        2 * width, width, *(np.size(weights.get(f"{at}_bias", ())) for at in ("position", "head"))
    )
    shapes["score_weight"] = OUTPUTS, *shapes["score_weight"]
    for name, shape in shapes.items():
        if name not in weights or weights[name].shape != shape or not np.isfinite(weights[name]).all():
            raise InputError(f"{path} is damaged: {name} should be finite numbers of shape {shape}")
    return Forecast(weights, facts)


_shipped: dict[str, Forecast] = {}


def shipped_forecast(game: Game) -> Forecast:
    if game.name not in _shipped:
        if not (
            path := next(filter(Path.is_file, (FORECASTS / f"{n}.safetensors" for n in _lineage(game))), None)
        ):
            raise InputError(f"no value function is shipped for {game.name}, so its luck cannot be measured")
        _shipped[game.name] = read_forecast(path, game)
    return _shipped[game.name]
