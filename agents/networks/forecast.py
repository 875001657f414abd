"""A frozen value function: how a round will end, given every hand but not the order of any stock.

It measures luck, and it ends the rollouts of a long round. An agent gives it imagined hands alone.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from sunwise.agents.insight import MOST_SEATS, add_to_seat, compiled, describe_seats, insight_of, settle
from sunwise.agents.networks.agent_file import weights_digest
from sunwise.agents.networks.scorer import Network, actor_shapes
from sunwise.agents.networks.shipped import FORECASTS, usual_version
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

FORMAT = 2  # in which a seat's row has the engine's `seat_input` too
OUTPUTS = 2  # for each seat: the points still to come, and how far its margin may be from the forecast
_ROWS = 1024  # seats described at once, which stay in cache
_KIND = "forecast"
_QUANTILES = (0.21, 0.67, 1.38)  # the middles of a normal distribution's upper three sixths


class Outlook(NamedTuple):
    points: np.ndarray  # states × seats: what each total will have gained as the round ends
    chances: np.ndarray  # states × seats: of winning the match
    spreads: np.ndarray  # how far a margin may be off


class Facts(Schema):
    """A file's header."""

    format: int = FORMAT
    game: str
    decks: list[str]  # whose combinations it knows
    scale: Annotated[Real, Field(gt=0)]  # the points in a unit of its outputs
    fitted: dict[str, Any]  # how


def row_size(game: Game, is_first_format: bool = False) -> int:
    insight = insight_of(game)
    further = insight.seat_input.sizes(game)[0] if insight.seat_input and not is_first_format else 0
    return insight.seat_sizes(game)[1] + further


def _describe_each(
    states: Array, rules: Array, own_deck: bool, rows: Array, banked: Array, work: Array
) -> None:
    players = banked.shape[1]
    for lane in range(len(states)):
        settle(states[lane], rules[0])
        if states[lane].status == PLAYING:
            describe_seats(states[lane], rules[0], own_deck, rows[players * lane :], banked[lane], work)


def _add_to_each(states: Array, rules: Array, players: int, table: Array, rows: Array, at: int) -> None:
    for row in range(len(rows)):
        if states[row // players].status == PLAYING:
            add_to_seat(states[row // players], rules[0], row % players, table, rows[row, at:])


@kernel
def _join_rows(movers: Array, rows: Array, positions: Array) -> None:
    """A position is the mover's row, and then each feature's highest value among the other seats."""
    players, width = len(rows) // max(len(movers), 1), rows.shape[1]
    for lane in range(len(movers)):
        for place in range(players):
            row = rows[players * lane + (movers[lane] + place) % players]
            out = positions[lane, width if place else 0 :]
            for j in range(width):
                out[j] = max(out[j], row[j]) if place > 1 else row[j]


def described(game: Game, states: np.ndarray, width: int, own_deck: bool) -> tuple[Features, np.ndarray]:
    """Settles the states in place. Gives a row for each seat, and the points that each has so far."""
    count, players, further = len(states), game.players, insight_of(game).seat_input
    positions, rows = np.empty((count, 2 * width), np.float32), np.zeros((count * players, width), np.float32)
    banked, work = np.zeros((count, players)), np.empty((game.max_legal, game.move_layout.size), np.float32)
    describe = compiled(game, _describe_each, "settle", "describe_seats")
    describe(states, game.rules, own_deck, rows, banked, work)
    if further and own_deck and width > (at := insight_of(game).seat_sizes(game)[1]):
        add = compiled(game, _add_to_each, add_to_seat=further.add)
        add(states, game.rules, players, further.table(game), rows, at)
    _join_rows(states["player"].astype(np.int64), rows, positions)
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
        self.width = len(weights["move_weight"])  # of a seat's row
        self.digest = weights_digest(weights)[:16]

    def __call__(self, game: Game, states: np.ndarray, with_chances: bool = True) -> Outlook:
        """A round that is over gains nothing."""
        step, before = max(_ROWS // game.players, 1), states["scores"][:, : game.players]
        states, odds = take_records(states, np.arange(len(states))), odds_of(game)
        parts = [self._points(game, states[at : at + step]) for at in range(0, len(states) or 1, step)]
        points, spreads = map(np.concatenate, zip(*parts, strict=True))
        playing, totals = states["status"] == PLAYING, game.totals(states)
        scores = states["scores"][:, : game.players]  # settling may have ended a round
        points *= playing[:, None] & (totals == scores)  # none if eliminated
        chances, left = np.zeros(totals.shape), game.max_rounds - states["round"].astype(np.int64)
        if with_chances:
            _chances(odds.table, totals + points, spreads, left, _errors(game.players), chances)
            chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)
            if len(over := np.flatnonzero(~playing)):
                chances[over] = odds.after(take_records(states, over))
        return Outlook(scores - before + points, chances, spreads * playing)

    def knows_deck(self, game: Game) -> bool:
        return game.deck_id in self.facts.decks and row_size(game, self.facts.format == 1) == self.width

    def _points(self, game: Game, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        features, banked = described(game, states, self.width, self.knows_deck(game))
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
    units, head = (np.size(weights.get(f"{at}_bias", ())) for at in ("position", "head"))
    shapes = actor_shapes(2 * width, width, units, head)
    shapes["score_weight"] = OUTPUTS, *shapes["score_weight"]
    for name, shape in shapes.items():
        if name not in weights or weights[name].shape != shape or not np.isfinite(weights[name]).all():
            raise InputError(f"{path} is damaged: {name} should be finite numbers of shape {shape}")
    return Forecast(weights, facts)


_shipped: dict[Path, Forecast] = {}


def shipped_forecast(game: Game, version: int | None = None) -> Forecast:
    """The one that came with this version of the networks."""
    number = max(version or usual_version(), 2)  # version 1 had none
    paths = (
        FORECASTS / f"{name}-{each}.safetensors" for each in range(number, 1, -1) for name in _lineage(game)
    )
    if not (path := next(filter(Path.is_file, paths), None)):
        raise InputError(f"no value function is shipped for {game.name}, so its luck cannot be measured")
    if path not in _shipped:
        _shipped[path] = read_forecast(path, game)
    return _shipped[path]
