"""What stopping and continuing are worth at a call, from the caller's view alone."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import BUILT_IN, Agent, load_agent
from sunwise.agents.calls import LANES, continued, sample_keys, stand_in
from sunwise.agents.reading import learn_reading
from sunwise.agents.rollouts import view_keys
from sunwise.configs.errors import InputError
from sunwise.configs.schema import whole_number
from sunwise.envs import Game, View, Views
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.fishing.calls import at_call, margin_of, require_calls, stopped
from sunwise.evaluation.calls.odds import MatchOdds
from sunwise.evaluation.statistics import Estimate, row_means

SAMPLES = 2000
MAX_SAMPLES = 1_000_000
TYPICAL_GAIN = 5.0  # points by which the other answer to a call changes its round, in the shipped decks
MATCH_SWING = 0.5  # by how much an ending that no sample showed might move the chance of winning the match
_KEPT_MODELS = 8
_models: dict[Any, "Model"] = {}

log = logging.getLogger(__name__)


class Basis(NamedTuple):
    """What a value rests on."""

    agent: str  # who plays on for the caller
    rivals: str
    samples: int
    seed: int

    def __str__(self) -> str:
        seats = (
            "in every seat" if self.rivals == self.agent else f"for you, and {self.rivals} for your rivals"
        )
        return f"{self.agent} plays on {seats}; {self.samples:,} deals of the hidden cards, seed {self.seed}."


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
    """Margins are this round's, as `reward="margin"` pays them. Intervals are 95%, over the samples."""

    basis: Basis  # no field of the tuple, so that programs can go on unpacking the nine figures


def default_policy(game: Game) -> Agent:
    """The shipped `ppo`, or `heuristic` for a deck or table that has none."""
    try:
        return load_agent("ppo", game, 0)
    except InputError as error:
        log.warning("heuristic stands in for ppo: %s", error)
        return load_agent("heuristic", game, 0)


def load_players(game: Game, policy: Any, rivals: Any) -> list[Agent]:
    """The agent that plays on for the caller, and the one for its rivals (default: the same)."""
    require_calls(game)
    own = default_policy(game) if policy is None else load_agent(policy, game, 0)
    agents = [own, own if rivals is None else load_agent(rivals, game, 0)]
    for agent in agents:
        if agent.threadsafe and stand_in(agent) is not agent:
            raise InputError(f"{agent.name} plays rollouts of its own, so it is too slow to play these")
    return agents


class Model(NamedTuple):
    """What a value assumes about the players."""

    agents: Sequence[Agent]  # the caller's, and its rivals'
    reading: np.ndarray | None  # of rivals' hands; None deals the hidden cards uniformly
    odds: MatchOdds | None  # None leaves the chances of winning the match out


def make_model(game: Game, policy: Any, rivals: Any) -> Model:
    """Kept between calls for built-in agents, whose names always mean the same play."""
    built_in = all(name is None or (isinstance(name, str) and name in BUILT_IN) for name in (policy, rivals))
    key = (game.name, game.rules.tobytes(), policy, rivals) if built_in else None
    if (model := _models.get(key)) is None:
        agents = load_players(game, policy, rivals)
        model = Model(agents, learn_reading(game, agents), MatchOdds(game, agents))
        if built_in:
            if len(_models) >= _KEPT_MODELS:
                _models.clear()
            _models[key] = model
    return model


def appraise(views: Views, model: Model, samples: int, key: int) -> pd.DataFrame:
    """`value_calls` for checked arguments."""
    step = max(LANES // samples, 1)
    parts = [
        _appraise_part(views.take(np.arange(start, min(start + step, len(views)))), model, samples, key)
        for start in range(0, len(views), step)
    ]
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _appraise_part(views: Views, model: Model, samples: int, key: int) -> dict[str, np.ndarray]:
    agents, reading, odds = model
    callers, keys = views.records["seat"].astype(np.int64), view_keys(views, key)
    rules, results = views.game.rules[0], []
    # A round that nobody stops is drawn, even where its dealer is paid for that.
    by_stopping = rules["combinations"] if rules["dealer_points"] else -1
    for done in range(0, samples, LANES):
        batch = range(done, min(done + LANES, samples))
        tables, points = continued(views, sample_keys(keys, batch), agents, reading)
        seats = np.repeat(callers, len(batch))
        made = tables.states["made"][:, : views.game.players] & by_stopping != 0
        won = made[np.arange(len(seats)), seats]
        endings = won, made.any(axis=1) & ~won, ~made.any(axis=1)
        match = odds.after_round(tables, seats) if odds else np.full(len(seats), np.nan)
        results.append(np.reshape([margin_of(seats, points), match, *endings], (5, len(views), -1)))
    margin, match, *chances = np.concatenate(results, axis=2)

    tables, points = stopped(views)
    stop_margin = margin_of(callers, points)
    columns = {"points": points[np.arange(len(views)), callers], "stop_margin": stop_margin}
    swing = margin_swing(stop_margin)
    columns |= _interval("continue_margin", margin, swing)
    columns |= _interval("gain", margin - stop_margin[:, None], swing)
    for name, happened in zip(("caller_wins", "rival_wins", "drawn"), chances, strict=True):
        columns[name] = happened.mean(axis=1)
    columns["match_if_stop"] = odds.after_round(tables, callers) if odds else np.full(len(views), np.nan)
    chance = _interval("match_if_continue", match, MATCH_SWING)
    return columns | {name: ends.clip(0, 1) for name, ends in chance.items()}


def margin_swing(stop_margin: np.ndarray) -> np.ndarray:
    """By how much an ending that no sample showed might move the margin, as when a rival scores instead."""
    return 2 * np.maximum(np.abs(stop_margin), TYPICAL_GAIN)


def _interval(name: str, values: np.ndarray, swing: float | np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), row_means(values, swing), strict=True))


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
    """`value_calls` for one view."""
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
