"""What stopping and continuing are worth at a call: the valuation of moves, for many callers at once."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import Agent
from sunwise.agents.search.valuation import LANES, Model
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, View, Views
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.fishing.calls import at_call, margin_of, require_calls, stopped
from sunwise.envs.fishing.state import CONTINUE
from sunwise.evaluation.moves.models import MAX_SAMPLES, Basis, model_of, rollout_players
from sunwise.evaluation.moves.trials import MATCH_SWING, outcomes_of
from sunwise.evaluation.reports.formatting import estimate_in, flatten
from sunwise.evaluation.statistics import Distribution, Estimate, distribution, row_means

SAMPLES = 2000
TYPICAL_GAIN = 5.0  # points by which the other answer to a call changes its round, in the shipped decks


class CallValue(NamedTuple):
    """What stopping and continuing are worth at one call.

    `points` is what stopping pays, and `stop_margin` is that as a margin. `continue_margin` is this round's
    expected margin after continuing, and `gain` is that less `stop_margin`. `caller_wins`, `rival_wins` and
    `drawn` are the chances of each ending after continuing. `match_if_stop` and `match_if_continue` are
    chances of winning the match. Intervals are 95%, over the sampled deals. `basis` names the agents.
    `outcomes` pairs each margin that continuing led to with its probability.
    """

    points: int
    stop_margin: float
    continue_margin: Estimate
    gain: Estimate
    caller_wins: float
    rival_wins: float
    drawn: float
    match_if_stop: float
    match_if_continue: Estimate
    basis: Basis
    outcomes: Distribution


def load_players(game: Game, policy: Any, rivals: Any) -> list[Agent]:
    """The agent that plays on for the caller, and the one for its rivals (default: the same)."""
    require_calls(game)
    return rollout_players(game, policy, rivals)


def make_model(game: Game, policy: Any, rivals: Any) -> Model:
    require_calls(game)
    return model_of(game, policy, rivals)


def appraise(views: Views, model: Model, samples: int, key: int, with_outcomes: bool = False) -> pd.DataFrame:
    """`value_calls` for checked arguments. As many calls are valued at once as fit in one batch."""
    at_once = max(LANES // samples, 1)
    parts = np.split(np.arange(len(views)), range(at_once, len(views), at_once))
    found = []
    outcomes: list[Any] = []
    for part in parts:
        figures, margins = _figures(views.take(part), model, samples, key)
        found.append(flatten(figures))
        outcomes += map(distribution, margins if with_outcomes else ())
    columns: dict[str, Any] = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    return pd.DataFrame(columns | ({"outcomes": outcomes} if with_outcomes else {}))


def _figures(views: Views, model: Model, samples: int, key: int) -> tuple[dict[str, Any], np.ndarray]:
    """The figures of CallValue as arrays, and each sample's margin. Stopping needs no rollouts."""
    callers = np.arange(len(views)), views.seat
    tables, points = stopped(views)
    stop_margin = margin_of(views.seat, points)
    outcomes = outcomes_of(views, [(CONTINUE,)], model, samples, key)
    margin, match, swing = outcomes.margin[..., 0], outcomes.match[..., 0], margin_swing(stop_margin)

    def means(values: np.ndarray, swing: float | np.ndarray) -> Any:
        return np.array(row_means(values, swing, outcomes.hands))

    return {
        "points": points[callers],
        "stop_margin": stop_margin,
        "continue_margin": Estimate(*means(margin, swing)),
        "gain": Estimate(*means(margin - stop_margin[:, None], swing)),
        **dict(zip(("caller_wins", "rival_wins", "drawn"), outcomes.stop_chances(0), strict=True)),
        "match_if_stop": model.odds.after(tables.states)[callers] if model.odds else stop_margin * np.nan,
        "match_if_continue": Estimate(*means(match, MATCH_SWING).clip(0, 1)),
    }, margin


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
    if not infer:
        model = model._replace(reading=None)
    frame = appraise(views, model, samples, seed_key(seed, "values"), with_outcomes=True)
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
    row |= {name: estimate_in(row, name) for name in ("continue_margin", "gain", "match_if_continue")}
    row["basis"] = Basis(**frame.attrs)
    return CallValue(*(row[name] for name in CallValue._fields))
