"""A network's features: the `rich` ones, followed by any further inputs that it was trained with."""

from collections.abc import Sequence

import numpy as np

from sunwise.agents.insight import MOST_SEATS, add_input, compiled, insight_of, standing
from sunwise.configs.errors import InputError, unknown
from sunwise.envs import Game, Views
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.layout import put_all
from sunwise.envs.core.odds import OddsTable, chance_after, odds_of, swing
from sunwise.envs.core.verbs import NOBODY, Array
from sunwise.envs.core.view import Features

EQUITY = "equity"
_STEPS = (0.25, 0.5, 0.8, 1.2, 1.7, 2.4, 3.3)  # gains and losses, in standard deviations of a round
_EQUITY_SIZE = 2 * len(_STEPS) + 4
_STAKES = np.dtype(
    [
        ("left", "i8"),
        ("totals", "f8", (MOST_SEATS,)),
        ("level", "f8"),
        ("unit", "f8"),
        ("changes", "f4", (2 * len(_STEPS),)),
    ]
)


def input_sizes(game: Game, inputs: Sequence[str]) -> np.ndarray:
    """Where each part ends, for positions and for moves. The first row is for the `rich` features."""
    sizes = [(game.position_layout.size, game.move_layout.size)]
    for name in inputs:
        own = insight_of(game).inputs
        if name != EQUITY and name not in own:
            raise InputError(unknown(f"input of {game.name}", name, [*own, EQUITY]))
        sizes.append((_EQUITY_SIZE, 0) if name == EQUITY else own[name].sizes(game))
    return np.cumsum(sizes, axis=0)


def described(views: Views, inputs: Sequence[str]) -> Features:
    if not inputs:
        return views.features()
    game, ends = views.game, input_sizes(views.game, inputs).tolist()
    features = views.features(ends[-1])
    for name, at in zip(inputs, ends, strict=False):
        if name == EQUITY:
            given = views.records, game.rules, odds_of(game).table, game.players, game.max_rounds
            compiled(game, add_equity, "standing")(*given, features.positions, at[0])
        else:
            own = insight_of(game).inputs[name]
            add_each = compiled(game, add_to_each, add_input=own.add)
            add_each(views.records, game.rules, views.options, own.table(game), *features, *at)
    return features


def add_to_each(
    views: Array,
    rules: Array,
    options: Array,
    table: Array,
    positions: Array,
    moves: Array,
    starts: Array,
    at: int,
    move_at: int,
) -> None:
    for i in range(len(views)):
        own = moves[starts[i] : starts[i + 1]]
        add_input(views[i], rules[0], options[i, : len(own)], table, positions[i, at:], own, move_at)


@kernel
def _put_stakes(odds: OddsTable, now: Array, seat: int, left: int, out: Array) -> tuple[float, float]:
    """Writes what gains by the seat and by its best rival would do. Gives its chance now, and the unit."""
    rival, anyone, blur = (seat + 1) % len(now), NOBODY + 0, odds.spread / 16
    for other in range(len(now)):
        rival = other if other != seat and now[other] > now[rival] else rival
    level, unit = chance_after(odds, now, seat, left, anyone, 0.0), 2 * swing(odds, now, seat, left)
    for side, gainer in enumerate((seat, rival)):
        total = now[gainer]
        for k in range(len(_STEPS)):
            now[gainer] = total + _STEPS[k] * odds.spread
            change = chance_after(odds, now, seat, left, anyone, blur) - level
            out[side * len(_STEPS) + k] = min(max(change / unit, -3.0), 3.0)
        now[gainer] = total
    return level, unit


def add_equity(
    views: Array, rules: Array, odds: OddsTable, players: int, rounds: int, positions: Array, at: int
) -> None:
    """What various ends of the round would do to the chance of the match, in units of a usual round's."""
    now, ending = scratch(MOST_SEATS, np.float64)[:players], scratch(MOST_SEATS, np.float64)[:players]
    # Rollouts of one position often share their totals, so each seat's latest stakes are kept.
    memory = scratch(MOST_SEATS, _STAKES)
    for seat in range(players):
        memory[seat].left = -2
    for i in range(len(views)):
        view, out, anyone = views[i], positions[i, at:], NOBODY + 0
        seat, left = view.seat + 0, rounds - view.rounds_scored - 1
        standing(view, rules[0], now, ending)
        kept = memory[seat]
        is_new = kept.left != left
        for other in range(players):
            is_new |= kept.totals[other] != now[other]
            kept.totals[other] = now[other]
        if is_new:
            kept.left = left
            kept.level, kept.unit = _put_stakes(odds, now, seat, left, kept.changes)
        change = (chance_after(odds, ending, seat, left, anyone, 0.0) - kept.level) / kept.unit
        rest = min(max(change, -3.0), 3.0), 2 * kept.level - 1, kept.unit, 1.0 * (left == 0)
        put_all(out, put_all(out, 0, kept.changes), rest)
