"""What stopping and continuing are worth at a call, from the caller's view alone."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import Agent
from sunwise.agents.calls.policies import LANES, sample_keys
from sunwise.agents.search.rollouts import view_keys
from sunwise.agents.search.valuation import Model, sample_moves
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, View, Views
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.fishing.calls import at_call, margin_of, require_calls, stopped
from sunwise.envs.fishing.state import CONTINUE
from sunwise.evaluation.moves.models import (
    MATCH_SWING,
    MAX_SAMPLES,
    Basis,
    batches,
    model_of,
    rollout_players,
)
from sunwise.evaluation.moves.models import default_policy as default_policy
from sunwise.evaluation.statistics import Estimate, row_means

SAMPLES = 2000
TYPICAL_GAIN = 5.0  # points by which the other answer to a call changes its round, in the shipped decks


class _Figures(NamedTuple):
    points: int  # what stopping, or declaring Reaping, pays the caller
    stop_margin: float
    continue_margin: Estimate
    gain: Estimate  # continuing less stopping
    caller_wins: float  # these three are the chances of the round's endings after continuing
    rival_wins: float
    drawn: float
    match_if_stop: float  # the chance of winning the match; a win shared among k counts 1/k
    match_if_continue: Estimate


class CallValue(_Figures):
    """What stopping and continuing are worth at one call.

    `points` is what stopping pays, and `stop_margin` is that as a margin. `continue_margin` is this round's
    expected margin after continuing, and `gain` is that less `stop_margin`. `caller_wins`, `rival_wins` and
    `drawn` are the chances of each ending after continuing. `match_if_stop` and `match_if_continue` are
    chances of winning the match. Intervals are 95%, over the sampled deals.
    """

    basis: Basis  # no field of the tuple, so that programs can go on unpacking the nine figures


def load_players(game: Game, policy: Any, rivals: Any) -> list[Agent]:
    """The agent that plays on for the caller, and the one for its rivals (default: the same)."""
    require_calls(game)
    return rollout_players(game, policy, rivals)


def make_model(game: Game, policy: Any, rivals: Any) -> Model:
    require_calls(game)
    return model_of(game, policy, rivals)


def appraise(views: Views, model: Model, samples: int, key: int) -> pd.DataFrame:
    """`value_calls` for checked arguments."""
    step = max(LANES // samples, 1)
    parts = [
        _appraise_part(views.take(np.arange(start, min(start + step, len(views)))), model, samples, key)
        for start in range(0, len(views), step)
    ]
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _appraise_part(views: Views, model: Model, samples: int, key: int) -> dict[str, np.ndarray]:
    callers, keys, odds = views.seat, view_keys(views, key), model.odds
    rules, results, hands = views.game.rules[0], [], []
    # A round that nobody stops is drawn, even where its dealer is paid for that.
    by_stopping = rules["combinations"] if rules["dealer_points"] else -1
    for batch in batches(samples, 1):
        (margin, match, states), guesses = sample_moves(views, [(CONTINUE,)], model, sample_keys(keys, batch))
        made = states["made"][:, : views.game.players] & by_stopping != 0
        won = made[np.arange(len(made)), callers.repeat(len(batch))]
        endings = won, made.any(axis=1) & ~won, ~made.any(axis=1)
        results.append([each.reshape(len(views), -1) for each in (margin, match, *endings)])
        hands.append(guesses)
    (margin, match, *chances), clusters = np.concatenate(results, axis=2), np.concatenate(hands, axis=1)

    def interval(name: str, values: np.ndarray, swing: float | np.ndarray) -> dict[str, np.ndarray]:
        return dict(
            zip((name, f"{name}_low", f"{name}_high"), row_means(values, swing, clusters), strict=True)
        )

    tables, points = stopped(views)
    stop_margin = margin_of(callers, points)
    columns = {"points": points[np.arange(len(views)), callers], "stop_margin": stop_margin}
    swing = margin_swing(stop_margin)
    columns |= interval("continue_margin", margin, swing)
    columns |= interval("gain", margin - stop_margin[:, None], swing)
    for name, happened in zip(("caller_wins", "rival_wins", "drawn"), chances, strict=True):
        columns[name] = happened.mean(axis=1)
    columns["match_if_stop"] = (
        odds.after(tables.states)[np.arange(len(views)), callers] if odds else np.full(len(views), np.nan)
    )
    chance = interval("match_if_continue", match, MATCH_SWING)
    return columns | {name: ends.clip(0, 1) for name, ends in chance.items()}


def margin_swing(stop_margin: np.ndarray) -> np.ndarray:
    """By how much an ending that no sample showed might move the margin, as when a rival scores instead."""
    return 2 * np.maximum(np.abs(stop_margin), TYPICAL_GAIN)


def value_calls(
    views: Views,
    policy: Any = None,
    rivals: Any = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    infer: bool = True,
) -> pd.DataFrame:
    """A row for each view, with the fields of CallValue; an interval's ends are NAME_low and NAME_high.

    The frame's `attrs` hold the fields of Basis, which name the agents.

    Args:
        views: each at a call or asked about Reaping, and of the seat that must answer.
        policy: who plays on for the caller, later calls included: anything that `load_agent` takes.
            Default: the shipped `ppo`, or `heuristic` for a deck that has none.
        rivals: who plays on for the other seats. Default: `policy`.
        samples: deals of the hidden cards for each call.
        seed: with policies that use no chance, a row depends on its view and the seed alone.
        infer: whether deals of the hidden cards lean as the rivals' play suggests, or are uniform.
    """
    if not isinstance(views, Views) or not len(views):
        raise InputError("value_calls takes a batch of one or more views, such as batch.views().take(…)")
    require_calls(views.game)
    samples = whole_number("samples", samples, 2, MAX_SAMPLES)
    if len(others := np.flatnonzero(~at_call(views))):
        which = "this view" if len(views) == 1 else f"view {others[0]}"
        raise InputError(f"{which} is not at a call: its seat has no choice of stopping or continuing")
    model = make_model(views.game, policy, rivals)
    frame = appraise(
        views, model if infer else model._replace(reading=None), samples, seed_key(seed, "values")
    )
    frame.attrs.update(Basis(model.agents[0].name, model.agents[-1].name, samples, seed)._asdict())
    return frame


def value_call(
    view: View,
    policy: Any = None,
    rivals: Any = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    infer: bool = True,
) -> CallValue:
    """Values stopping and continuing at one call. The arguments are those of `value_calls`."""
    if not isinstance(view, View):
        raise InputError(f"value_call takes a view, such as env.view(), not {type(view).__name__}")
    frame: Any = value_calls(view.batch, policy, rivals, samples, seed, infer=infer)
    row = frame.to_dict("records")[0]
    fields: dict[str, Any] = {
        name: Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"])
        if f"{name}_low" in row
        else row[name]
        for name in CallValue._fields
    }
    value = CallValue(**fields)
    value.basis = Basis(**frame.attrs)
    return value
