"""Values every call in recorded matches."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.io.writing import new_path, write_new
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.fishing.calls import at_call, call_features, has_calls
from sunwise.envs.fishing.state import CONTINUE
from sunwise.envs.records import Record
from sunwise.evaluation.calls.tabulate import Finding, mean_over, plain
from sunwise.evaluation.calls.values import MAX_SAMPLES, Model, appraise, make_model
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.moves.reviews import FEW_PLAYERS, matches_of
from sunwise.evaluation.reports.formatting import for_spreadsheets
from sunwise.evaluation.statistics import Estimate

SAMPLES = 500
_ANSWERS = np.array(["stop", "continue"])


class Review(NamedTuple):
    """The review of recorded calls. `calls` has a row for each.

    The better answer is chosen on one set of samples, and the values are measured on another.
    """

    calls: pd.DataFrame
    agent: str
    seed: int
    player: str | None = None  # whose calls these are, if not everyone's

    def overview(self) -> Finding:
        """A column for all calls, and one for each recorded answer."""
        calls = self.calls
        agrees, continued = calls["agent"] == calls["called"], calls["called"] == "continue"
        worth = calls["gain"].where(~continued, -calls["gain"])  # of the other answer
        parts = {
            "all calls": calls,
            "recorded stops": calls[~continued],
            "recorded continues": calls[continued],
        }
        cells: dict[str, dict[str, Any]] = {}
        for column, part in parts.items():
            measures = {
                "calls": len(part),
                "the agent agrees": mean_over(part, agrees, 1),
                "its answer's gain, a disagreement": mean_over(part[~agrees[part.index]], worth, 1),
                "its answer's gain, a call": mean_over(part, worth * ~agrees, 1),
                "rollouts agree": mean_over(part, calls["best"] == calls["called"], 1),
                "their answer's gain, a call": mean_over(part, calls["cost"], 1),
            }
            for row, measure in measures.items():
                cells.setdefault(row, {})[column] = measure
        matches = calls["match"].nunique()
        note = f"Gains are in points of margin, if {self.agent} plays every seat from the call on. " + (
            "Brackets hold 95% intervals over whole matches."
            if matches > 1
            else "One match is too few for intervals on these averages."
        )
        title = (
            f"Calls {'' if self.player is None else f'by {self.player} '}in {matches:,} "
            f"{'match' if matches == 1 else 'matches'}, reviewed by {self.agent} with seed {self.seed}"
        )
        return Finding(title, note, "measure", cells, rates=("the agent agrees", "rollouts agree"))

    def by_player(self) -> Finding:
        """A row for each name that has a call, or no rows if there are more than FEW_PLAYERS."""
        calls, names = self.calls, self.calls["player"].unique()
        cells = {}
        for name in names if len(names) <= FEW_PLAYERS else ():
            own = calls[calls["player"] == name]
            cells[name] = {
                "calls": len(own),
                "the agent agrees": mean_over(own, own["agent"] == own["called"], 1),
                "rollouts agree": mean_over(own, own["best"] == own["called"], 1),
                "cost a call": mean_over(own, own["cost"], 1),
            }
        note = "A call's cost is the gain of the rollouts' answer over the recorded one."
        return Finding("By player", note, "player", cells, rates=("the agent agrees", "rollouts agree"))

    def costliest(self, count: int = 10) -> pd.DataFrame:
        """The costliest calls. They are picked on other samples than those that give the costs shown."""
        wrong = self.calls[self.calls["best"] != self.calls["called"]]
        picked = wrong["choosing_gain"].abs().nlargest(whole_number("top", count, 0)).index
        return wrong.loc[picked].sort_values("cost", ascending=False, kind="stable")

    def listing(self, count: int = 10) -> Finding:
        cells = {}
        for place, call in enumerate(self.costliest(count).to_dict("records"), 1):
            half = (call["gain_high"] - call["gain_low"]) / 2
            shown = "match", "round", "move", "player", "points", "turns", "called"
            cost = Estimate(call["cost"], call["cost"] - half, call["cost"] + half)
            lost = (call["match_if_continue"] - call["match_if_stop"]) * (
                1 if call["called"] == "stop" else -1
            )
            costs = {"cost": cost, "match chance lost": f"{lost:+.1%}"}
            cells[str(place)] = {name: call[name] for name in shown} | costs
        note = "Matches count from 1 in the file, and moves in the match. Costs are points of margin."
        return Finding("The costliest calls", note, "", cells, ".2f")

    def summary(self, count: int = 10) -> dict[str, Any]:
        """The review as plain data, ready for JSON."""
        costliest = self.costliest(count).to_dict("records")
        head = {"agent": self.agent, "seed": self.seed, "player": self.player, "calls": len(self.calls)}
        tables = {"overview": self.overview().cells, "players": self.by_player().cells}
        return plain({**head, **tables, "costliest": costliest})


def _review_match(
    number: int, record: Record, model: Model, samples: int, seed: int, player: str | None
) -> pd.DataFrame | None:
    if not record.actions:
        return None
    positions = record.positions()
    wanted = np.array([player in (None, name) for name in record.names])
    moves = np.flatnonzero(at_call(positions.views) & wanted[positions.views.records["seat"]])
    if not len(moves):
        return None
    views, continued = positions.views.take(moves), positions.actions[moves] == CONTINUE
    values = appraise(views, model, samples, seed_key(seed, "values"))
    choosing = appraise(views, model._replace(odds=None), samples, seed_key(seed, "choices"))[
        "gain"
    ].to_numpy()
    answers = model.agents[0].reseeded(seed_key(seed, "agent")).decide(views) == CONTINUE
    columns = {
        "match": number,
        "round": views.records["round"].astype(int),
        "move": moves + 1,
        "player": [record.names[seat] for seat in views.records["seat"]],
        **call_features(views),
        "called": _ANSWERS[continued.astype(int)],
        "agent": _ANSWERS[answers.astype(int)],
        "best": _ANSWERS[(choosing > 0).astype(int)],
        "cost": ((choosing > 0).astype(int) - continued) * values["gain"] + 0.0,
        "choosing_gain": choosing,
    }
    return pd.DataFrame(columns).join(values.drop(columns="points")).assign(reviewer=model.agents[0].name)


def review(
    records: str | Path | Iterable[Record],
    policy: Any = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    player: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Review:
    """Values each call in recorded matches. Matches of games without calls are skipped.

    Args:
        records: a file of records, or any records.
        policy: who plays on from each call. Its own answer is reported for comparison.
        samples: the deals on which the better answer is chosen. As many others measure it.
        seed: decides those deals.
        player: keeps only the calls that were made under this name.
        out: a new CSV file for `Review.calls`.
    """
    samples, seed = whole_number("samples", samples, 2, MAX_SAMPLES), whole_number("seed", seed, 0)
    out = None if out is None else new_path(out)
    matches, source = matches_of(records, player)
    models: dict[bytes, Model] = {}
    frames = []
    for number, record in enumerate(matches, 1):
        if has_calls(record.game):
            if (rules := record.game.rules.tobytes()) not in models:
                models[rules] = make_model(record.game, policy, None)
            frames.append(_review_match(number, record, models[rules], samples, seed, player))
        if progress:
            progress("matches", number, len(matches))
    if not (found := [frame for frame in frames if frame is not None]):
        whose = "" if player is None else f" by {player!r}"
        raise InputError(f"there is no call{whose} to review in {source}")
    names = dict.fromkeys(model.agents[0].name for model in models.values())
    calls = pd.concat(found, ignore_index=True)
    if out is not None:
        write_new(out, for_spreadsheets(calls))
    return Review(calls, " or ".join(names), seed, player)
